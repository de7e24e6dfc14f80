// A replay comes from a file, so nothing that indexes or sizes by it may trust it before this.
#include <algorithm>
#include <bit>

#include "model/formats.hpp"
#include "model/packing.hpp"
#include "model/replay.hpp"

namespace shaderlens {
namespace {

/// Each is beyond every GPU.
constexpr uint32_t longest_image_side = 65536;
constexpr uint32_t most_image_layers = 16384;
constexpr uint64_t largest_replayed_buffer = uint64_t{64} << 30;
constexpr size_t most_step_slots = 64;

class ReplayChecker {
 public:
  explicit ReplayChecker(const Replay& replay) : replay_(replay) {}

  [[nodiscard]] bool is_sound() const {
    const auto all = [&](const auto& items) {
      return std::ranges::all_of(items, [&](const auto& each) { return fits(each); });
    };
    const auto has_job = [&](const ReplayStep& step) {
      return step.job == no_index || step.job < replay_.jobs.size();
    };
    return all(replay_.resources) && all(replay_.views) &&
           std::ranges::all_of(replay_.tables, all) && all(replay_.earlier) &&
           fits(replay_.event) && std::ranges::all_of(replay_.earlier, has_job);
  }

 private:
  static bool is_known(VkFormat format) { return !describe_format(format).name.empty(); }

  static bool is_part_of(const ReplayResource& whole, const ReplayPart& part) {
    if (!whole.is_image()) {
      return part.size <= page_bytes && part.offset <= whole.size &&
             part.size <= whole.size - part.offset;
    }
    return std::has_single_bit(part.aspect) && (part.aspect & aspects_of(whole.format)) != 0 &&
           part.level < whole.levels && part.layer < whole.layers &&
           part.size == image_part(whole, part.aspect, part.level, part.layer).size;
  }

  static bool fits(const ReplayResource& own) {
    const auto is_part = [&](const ReplayPart& part) { return is_part_of(own, part); };
    return (!own.is_image() || is_known(own.format)) && own.size <= largest_replayed_buffer &&
           own.address >> 62U == 0 && (own.address == 0 || own.size != 0) &&
           own.bytes.size() <= own.size && std::ranges::min(own.extent) > 0 &&
           std::ranges::max(own.extent) <= longest_image_side &&
           own.levels - 1 < static_cast<uint32_t>(std::bit_width(std::ranges::max(own.extent))) &&
           own.layers - 1 < most_image_layers && std::ranges::all_of(own.before, is_part) &&
           std::ranges::all_of(own.after, is_part);
  }

  [[nodiscard]] bool fits(const ReplayView& view) const {
    return view.resource < replay_.resources.size() && is_known(view.format);
  }

  /// Only one that is used has an image to fit.
  [[nodiscard]] bool is_view(uint32_t index) const {
    if (index >= replay_.views.size()) {
      return index == no_index;
    }
    const ReplayResource& image = replay_.resources[replay_.views[index].resource];
    const VkImageSubresourceRange& range = replay_.views[index].range;
    const uint32_t layers = image.type == VK_IMAGE_TYPE_3D ? image.extent[2] : image.layers;
    return image.is_image() && range.baseMipLevel < image.levels &&
           range.levelCount - 1 < image.levels - range.baseMipLevel &&
           range.baseArrayLayer < layers && range.layerCount - 1 < layers - range.baseArrayLayer &&
           (range.aspectMask & aspects_of(image.format)) != 0;
  }

  [[nodiscard]] bool fits(const BufferRange& range) const {
    if (range.resource >= replay_.resources.size()) {
      return range.resource == no_index;
    }
    const uint64_t size = replay_.resources[range.resource].size;
    return range.offset < size && range.size - 1 < size - range.offset;
  }

  [[nodiscard]] bool fits(const ReplaySlot& slot) const {
    return is_view(slot.view) && fits(slot.range) &&
           (slot.sampler == no_index || slot.sampler < replay_.samplers.size());
  }

  [[nodiscard]] bool fits(const ReplayStep& step) const {
    const ReplayTargets& targets = step.targets;
    const auto are_views = [&](const std::vector<uint32_t>& views) {
      return views.size() <= most_step_slots &&
             std::ranges::all_of(views, [&](uint32_t view) { return is_view(view); });
    };
    const auto is_one = [](const std::vector<uint32_t>& views) {
      return views.size() == 1 && views.front() != no_index;
    };
    return step.action <= ReplayAction::Resolve && fits(step.arguments) && fits(step.count) &&
           fits(step.indices) && step.vertex_buffers.size() <= most_step_slots &&
           std::ranges::all_of(step.vertex_buffers, [&](const auto& each) { return fits(each); }) &&
           std::ranges::all_of(step.bindings,
                               [&](const auto& each) {
                                 return each.table < replay_.tables.size() &&
                                        !replay_.tables[each.table].empty();
                               }) &&
           are_views(targets.colours) && are_views(targets.inputs) && is_view(targets.depth) &&
           std::max(targets.area.extent.width, targets.area.extent.height) <= longest_image_side &&
           step.scissors.size() == step.viewports.size() &&
           (step.action != ReplayAction::Clear || is_one(targets.colours) ||
            targets.depth != no_index) &&
           (step.action != ReplayAction::Resolve ||
            (is_one(targets.colours) && is_one(targets.inputs)));
  }

  const Replay& replay_;
};

}  // namespace

void check_replay(const Replay& replay) {
  if (!ReplayChecker(replay).is_sound()) {
    refuse_damaged("a size or an index is out of range");
  }
}

}  // namespace shaderlens
