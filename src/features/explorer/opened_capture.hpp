// The capture that the explorer was started on, with what the page has asked of it.
#pragma once

#include <list>
#include <mutex>

#include "base/temporary_folder.hpp"
#include "features/frame/json.hpp"
#include "features/frame/pictures.hpp"

namespace shaderlens {
namespace explorer {

struct PicturesReply {
  std::vector<EventPicture> pictures;
};

/// For any number of threads.
class OpenedCapture {
 public:
  OpenedCapture(Capture capture, std::string device)
      : capture_(std::move(capture)), device_(std::move(device)) {}

  [[nodiscard]] const Capture& capture() const { return capture_; }
  /// Where the inputs of the opened events are.
  [[nodiscard]] const std::filesystem::path& folder() const { return inputs_.path(); }

  ExportedPipeline open_event(Index event);
  PicturesReply list_pictures(Index event);

  /// As Workspace::captured_pixels().
  std::string pixels(Index event, size_t picture, uint32_t layer, uint32_t side, bool marks_draw);

 private:
  frame::EventPictures& pictures_of(Index event);

  Capture capture_;
  std::string device_;
  TemporaryFolder inputs_;
  std::mutex mutex_;
  std::map<Index, ExportedPipeline> opened_;
  /// The latest first.
  std::list<std::pair<Index, frame::EventPictures>> pictures_;
};

}  // namespace explorer

template <>
void describe_json(JsonObject<explorer::PicturesReply>& object);

}  // namespace shaderlens
