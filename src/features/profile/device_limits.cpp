#include "features/profile/device_limits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace shaderlens::live {

Scene within_limits(Scene scene, const DeviceFacts& facts, const ProfileOptions& options,
                    Report& report) {
  const bool only_counts = facts.device.is_cpu && !options.counts_whole && !options.baseline &&
                           !options.wants_picture && options.kept_buffers.empty() &&
                           options.kept_images.empty();
  const std::array<uint32_t, 3> whole = scene.groups;
  for (size_t axis = 0; axis < whole.size() && (only_counts || !options.workload.dispatch);
       ++axis) {
    scene.groups.at(axis) = std::min(whole.at(axis), facts.most_groups.at(axis));
  }
  if (scene.groups != whole) {
    report.diagnostics.push_back(
        {Severity::Note,
         fmt::format("this device takes only {} of the {} workgroups; what it measured is of "
                     "those, and the estimates are for all",
                     fmt::join(scene.groups, "x"), fmt::join(whole, "x"))});
  }
  for (BoundInput& input : scene.inputs) {
    BufferData& data = input.buffer;
    if (only_counts && !input.is_addressed() && !data.sources.empty() &&
        data.size > facts.largest_buffer) {
      data.may_shrink = true;
      report.diagnostics.push_back(
          {Severity::Note, fmt::format("`{}` is larger than this device takes, so its indices wrap "
                                       "round within a part of it",
                                       input.name)});
    }
  }
  return scene;
}

}  // namespace shaderlens::live
