#include "features/frame/pictures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <numeric>
#include <ranges>

#include "compile/pictures/picture_files.hpp"
#include "features/frame/passes.hpp"
#include "features/frame/preview.hpp"
#include "model/formats.hpp"

namespace shaderlens {
namespace frame {
namespace {

/// Of one array of textures.
constexpr size_t most_listed = 256;

uint32_t layers_of(const Replay& replay, uint32_t view) {
  const ReplayView& own = replay.views[view];
  return replay.resources[own.resource].type == VK_IMAGE_TYPE_3D ? 1 : own.range.layerCount;
}

ReplayStep step_over(const Replay& replay, ReplayAction action, uint32_t view) {
  const ReplayView& own = replay.views[view];
  const auto [width, height, depth] =
      replay.resources[own.resource].shape().extent_at(own.range.baseMipLevel);
  return {.action = action,
          .targets = {
              .colours = {view}, .area = {{}, {width, height}}, .layers = layers_of(replay, view)}};
}

/// Gives the view of a new image with one sample.
uint32_t add_resolve(Replay& replay, uint32_t view) {
  ReplayView plain = replay.views[view];
  ReplayResource image = replay.resources[plain.resource];
  image.samples = 1;
  image.before.clear();
  plain.resource = static_cast<uint32_t>(replay.resources.size());
  replay.resources.push_back(std::move(image));
  replay.views.push_back(plain);
  const auto resolved = static_cast<uint32_t>(replay.views.size() - 1);
  replay.earlier.push_back(step_over(replay, ReplayAction::Resolve, resolved));
  replay.earlier.back().targets.inputs = {view};
  return resolved;
}

void mark_changes(const Texture& before, const Texture& after, std::vector<bool>& marks) {
  marks.resize(size_t{after.extent[0]} * after.extent[1]);
  const size_t bytes = after.levels.front().size() / marks.size() / after.extent[2];
  for (size_t pixel = 0; pixel < marks.size(); ++pixel) {
    marks[pixel] =
        marks[pixel] || before.levels.front().compare(pixel * bytes, bytes, after.levels.front(),
                                                      pixel * bytes, bytes) != 0;
  }
}

}  // namespace

EventPictures::EventPictures(const Capture& capture, Index event, std::string device)
    : capture_(capture), event_(event), device_(std::move(device)) {
  std::vector<Index> actions = actions_in(capture, event);
  const Event& own = capture.events[event];
  if (actions.empty() || (own.kind != EventKind::Pass && !own.is_action())) {
    throw Error(
        Status::WrongUsage,
        fmt::format(
            "event {} is no render pass with draws, draw or dispatch, so it has no pictures",
            event),
        capture.file);
  }
  // Without one of its draws, a pass would leave another picture.
  const auto lacking = std::ranges::find(
      actions, false, [&](Index each) { return capture.events[each].has_inputs; });
  kept_ = capture::kept_event(capture, lacking == actions.end() ? actions.back() : *lacking);
  const std::vector<ReplayStep>& steps = kept_.segment->replay.earlier;
  if (own.is_action()) {
    add_targets(steps[kept_.step].targets);
    add_bound(steps[kept_.step]);
  } else {
    kept_.step = steps.size() - 1;
    for (const ReplayStep& step : steps | std::views::reverse) {
      add_targets(step.targets);
    }
  }
  std::vector<size_t> order(pictures_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return pictures_[index].role; });
  const std::vector<EventPicture> pictures = pictures_;
  const std::vector<uint32_t> views = views_;
  for (size_t index = 0; index < order.size(); ++index) {
    pictures_[index] = pictures[order[index]];
    views_[index] = views[order[index]];
  }
}

void EventPictures::add(PictureRole role, const std::string& name, uint32_t view) {
  const Replay& replay = kept_.segment->replay;
  const ReplayView& own = replay.views[view];
  const ReplayResource& image = replay.resources[own.resource];
  const auto [width, height, depth] = image.shape().extent_at(own.range.baseMipLevel);
  EventPicture picture{role,
                       name,
                       std::string(describe_format(image.format).name),
                       {width, height},
                       own.range.levelCount,
                       layers_of(replay, view)};
  if (image.samples > 1 &&
      (role == PictureRole::Texture || describe_format(image.format).is_depth())) {
    picture.problem = "it is multisampled";
  } else if (role == PictureRole::Texture && image.before.empty()) {
    picture.problem = image.missing;
  }
  pictures_.push_back(std::move(picture));
  views_.push_back(view);
}

void EventPictures::add_targets(const ReplayTargets& targets) {
  const auto add_once = [&](PictureRole role, uint32_t view, size_t location) {
    if (view == no_index || std::ranges::count(views_, view) != 0) {
      return;
    }
    const size_t count = std::ranges::count(pictures_, role, &EventPicture::role);
    const std::string name =
        role == PictureRole::Target
            ? fmt::format("target{}", capture_.events[event_].is_action() ? location : count)
            : fmt::format("depth{}", count == 0 ? "" : std::to_string(count));
    add(role, name, view);
  };
  for (size_t location = 0; location < targets.colours.size(); ++location) {
    add_once(PictureRole::Target, targets.colours[location], location);
  }
  add_once(PictureRole::Depth, targets.depth, 0);
}

void EventPictures::add_bound(const ReplayStep& step) {
  auto names = capture::names_of_bindings(
      capture::load_pipeline(capture_, pipeline_of_event(capture_, event_)));
  for (const ReplayBinding& binding : step.bindings) {
    const std::vector<ReplaySlot>& slots = kept_.segment->replay.tables[binding.table];
    const std::string& name = names[{binding.set, binding.binding}];
    for (size_t index = 0, listed = 0; index < slots.size() && listed < most_listed; ++index) {
      if (slots[index].view != no_index) {
        add(binding.is_written ? PictureRole::Written : PictureRole::Texture,
            slots.size() == 1 ? name : fmt::format("{}[{}]", name, index), slots[index].view);
        ++listed;
      }
    }
  }
}

std::vector<Texture> EventPictures::read_back(Replay replay, uint32_t view) const {
  if (replay.resources[replay.views[view].resource].samples > 1) {
    view = add_resolve(replay, view);
  }
  for (ReplayResource& resource : replay.resources) {
    resource.after.clear();
  }
  for (uint32_t layer = 0; layer < layers_of(replay, view); ++layer) {
    replay.resources[replay.views[view].resource].after.push_back(
        picture_part(replay, view, layer));
  }
  capture::run_earlier_steps(live::Connection(device_), replay);
  std::vector<Texture> layers;
  for (uint32_t layer = 0; layer < layers_of(replay, view); ++layer) {
    const std::optional<Texture> own = picture_of(replay, view, layer, &ReplayResource::after);
    if (!own) {
      throw Error(Status::InputFailed, "nothing has been drawn to it yet");
    }
    layers.push_back(*own);
  }
  return layers;
}

Texture EventPictures::texture(size_t picture, uint32_t layer) {
  if (picture >= pictures_.size() || layer >= pictures_[picture].layers) {
    throw Error(Status::WrongUsage, fmt::format("event {} has no such picture", event_));
  }
  const EventPicture& own = pictures_[picture];
  if (!own.problem.empty()) {
    throw Error(Cause::Unsupported, fmt::format("`{}` cannot be shown: {}", own.name, own.problem));
  }
  const capture::Segment& segment = *kept_.segment;
  const uint32_t view = views_[picture];
  const bool is_read = own.role == PictureRole::Texture;
  const auto steps = std::span(segment.replay.earlier);
  std::optional<Texture> held;
  if (is_read) {
    const auto draws_to_it = [&](const ReplayStep& step) {
      SeenTables seen;
      return std::ranges::any_of(
          uses_of(segment.replay, {.targets = {step.targets.colours, {}, step.targets.depth}},
                  seen),
          [&](const ReplayUse& use) {
            return resource_of(segment.replay, use) == segment.replay.views[view].resource;
          });
    };
    held = std::ranges::any_of(steps.first(kept_.step), draws_to_it)
               ? std::nullopt
               : picture_of(segment.replay, view, layer, &ReplayResource::before);
  } else if (segment.is_whole && kept_.step + 1 == steps.size()) {
    held = picture_of(segment.replay, view, layer, &ReplayResource::after);
  }
  if (!held && !replayed_.contains(picture)) {
    replayed_[picture] =
        read_back(capture::replay_of_steps(capture_, segment, kept_.step + 1), view);
  }
  return held ? *held : replayed_[picture][layer];
}

// A draw may write the colour that a pixel had, but not both black and white.
const std::vector<bool>& EventPictures::coverage(uint32_t layer) {
  const auto shown = std::ranges::find(pictures_, "", &EventPicture::problem);
  if (coverage_.contains(layer) || capture_.events[event_].kind != EventKind::Draw ||
      shown == pictures_.end() || shown->role > PictureRole::Depth || layer >= shown->layers) {
    return coverage_[layer];
  }
  const uint32_t view = views_[shown - pictures_.begin()];
  const Replay whole = capture::replay_of_steps(capture_, *kept_.segment, kept_.step + 1);
  std::vector<bool> marks;
  if (shown->role == PictureRole::Depth) {
    // Without a pixel, the draw leaves what it found.
    Replay before = whole;
    std::ranges::fill(before.earlier.back().scissors, VkRect2D());
    mark_changes(read_back(before, view)[layer], texture(shown - pictures_.begin(), layer), marks);
  }
  for (const float value :
       shown->role == PictureRole::Depth ? std::vector<float>() : std::vector{0.0F, 1.0F}) {
    ReplayStep clear = step_over(whole, ReplayAction::Clear, view);
    clear.numbers.fill(describe_format(whole.format_of(view)).is_integer()
                           ? static_cast<uint32_t>(value)
                           : std::bit_cast<uint32_t>(value));
    clear.numbers.back() = VK_IMAGE_ASPECT_COLOR_BIT;
    Replay cleared = whole;
    cleared.earlier = {clear};
    Replay drawn = whole;
    drawn.earlier.insert(drawn.earlier.end() - 1, clear);
    mark_changes(read_back(cleared, view)[layer], read_back(drawn, view)[layer], marks);
  }
  return coverage_[layer] = std::move(marks);
}

}  // namespace frame

std::string_view name_of(PictureRole role) {
  constexpr std::array names = {"target", "depth", "written", "texture"};
  return names.at(static_cast<size_t>(role));
}

std::vector<EventPicture> list_pictures(const Capture& capture, Index event) {
  return frame::EventPictures(capture, event, "").list();
}

std::string picture_file(const Capture& capture, Index event, const std::string& name,
                         const std::string& path) {
  const std::optional<std::string> kind = picture_kind_of(path);
  if (!kind) {
    throw Error(Status::WrongUsage, "its extension is that of no picture file", path);
  }
  frame::EventPictures pictures(capture, event, "");
  const std::vector<EventPicture>& all = pictures.list();
  const auto found = name.empty() ? all.begin() : std::ranges::find(all, name, &EventPicture::name);
  if (found == all.end()) {
    throw Error(
        Status::WrongUsage,
        all.empty()
            ? fmt::format("event {} has no pictures", event)
            : fmt::format("event {} has no picture `{}`; it has {}", event, name,
                          fmt::join(all | std::views::transform(&EventPicture::name), ", ")));
  }
  Texture texture = pictures.texture(found - all.begin(), 0);
  for (; texture.layers < found->layers; ++texture.layers) {
    texture.levels.front() += pictures.texture(found - all.begin(), texture.layers).levels.front();
  }
  if (describe_format(texture.format).is_depth() && (kind == "png" || kind->starts_with("jp"))) {
    texture = frame::preview_of(texture, UINT32_MAX, {});
  }
  return write_picture_file(texture, *kind);
}

}  // namespace shaderlens
