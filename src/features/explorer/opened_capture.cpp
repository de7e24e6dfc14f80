#include "features/explorer/opened_capture.hpp"

#include "features/frame/preview.hpp"

namespace shaderlens {
namespace explorer {

ExportedPipeline OpenedCapture::open_event(Index event) {
  const std::scoped_lock lock(mutex_);
  if (!opened_.contains(event)) {
    ExportedPipeline exported = export_event(capture_, event);
    for (Revision& revision : exported.project.revisions) {
      if (std::optional<std::string>& replay = revision.workload.replay) {
        const std::filesystem::path own =
            folder() / std::to_string(event) / std::filesystem::path(*replay).filename();
        if (std::filesystem::create_directory(own.parent_path())) {
          std::filesystem::rename(*replay, own);
        }
        replay = own;
      }
    }
    opened_[event] = std::move(exported);
  }
  return opened_[event];
}

frame::EventPictures& OpenedCapture::pictures_of(Index event) {
  constexpr size_t events_kept = 3;
  const auto found =
      std::ranges::find_if(pictures_, [&](const auto& each) { return each.first == event; });
  if (found != pictures_.end()) {
    pictures_.splice(pictures_.begin(), pictures_, found);
  } else if (pictures_.emplace_front(event, frame::EventPictures(capture_, event, device_));
             pictures_.size() > events_kept) {
    pictures_.pop_back();
  }
  return pictures_.front().second;
}

PicturesReply OpenedCapture::list_pictures(Index event) {
  return {shaderlens::list_pictures(capture_, event)};
}

std::string OpenedCapture::pixels(Index event, size_t picture, uint32_t layer, uint32_t side,
                                  bool marks_draw) {
  const std::scoped_lock lock(mutex_);
  frame::EventPictures& own = pictures_of(event);
  const Texture texture = own.texture(picture, layer);
  std::vector<bool> marks;
  if (marks_draw && own.list()[picture].role <= PictureRole::Depth) {
    marks = own.coverage(layer);
  }
  if (marks.size() != size_t{texture.extent[0]} * texture.extent[1]) {
    marks.clear();
  }
  const Texture preview = frame::preview_of(texture, side, marks);
  const std::array head = {
      preview.extent[0], preview.extent[1],
      marks.empty() ? ~0U : static_cast<uint32_t>(std::ranges::count(marks, true))};
  return std::string(reinterpret_cast<const char*>(head.data()), sizeof(head)) +
         preview.levels.front();
}

}  // namespace explorer

template <>
void describe_json(JsonObject<explorer::PicturesReply>& object) {
  object.name("PicturesReply");
  object.field("pictures", &explorer::PicturesReply::pictures);
}

}  // namespace shaderlens
