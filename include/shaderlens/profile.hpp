// Running a pipeline on a Vulkan device, and laying what was measured over the static view.
#pragma once

#include "shaderlens/report.hpp"
#include "shaderlens/result.hpp"
#include "shaderlens/workload.hpp"

namespace shaderlens {

struct ProfileOptions {
  /// Whatever this leaves unset is taken from the request's workload.
  Workload workload;
  /// Timed runs. If empty, as many as fit in a few seconds.
  std::optional<unsigned> repeats;
  /// For one dispatch or draw.
  std::chrono::duration<double> run_limit{10};
  /// Made-up inputs may lead out of bounds, so accesses are checked unless this is false.
  bool checks_bounds = true;
  /// Hardware counters by name, or `all`.
  std::vector<std::string> counters;
  bool wants_picture = false;
  /// Storage buffers to give back as one run leaves them, by name.
  std::vector<std::string> kept_buffers;
  /// Another pipeline to time in turns with this one, on the same workload.
  std::optional<Request> baseline;
  /// Count every invocation, even where a sample would be much quicker.
  bool counts_whole = false;
  /// Render targets and storage images to give back as files: each one's name, or none for the
  /// first, and a path whose extension is the kind of file. Without an extension it is PNG.
  std::vector<Setting> kept_images;
};

/// Runs a compute shader, or a vertex and a fragment shader or either of them, on the request's
/// device. Then it is analyze(), with the counts in place of assumed trips and branch weights; the
/// request may have no targets. The runner, and lavapipe if there is no GPU, are set up first if
/// need be. Failures come back as the report's status and diagnostics.
Report profile(const Request& request, const ProfileOptions& options);

/// Whether its extension is that of PNG, JPEG, HDR, EXR, DDS or KTX2.
bool names_picture(const std::string& path);

/// `name` is as Request::device. Throws Error if there is no such device.
DeviceOffer describe_device(const std::string& name);

}  // namespace shaderlens
