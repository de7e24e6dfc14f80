// The samples of a pipeline's stages. Each is made when a target first needs it.
#pragma once

#include <future>
#include <map>

#include "analysis/estimate/grounds.hpp"
#include "engine/build.hpp"

namespace shaderlens {

class StageSamples {
 public:
  /// Throws Error for a value or texture that does not fit, and warns of those that nothing reads.
  StageSamples(const Build& build, const Workload& workload, std::shared_ptr<const Replay> replay,
               Report& report);

  /// Makes, on another thread, the samples that this process last needed for the target. It is to
  /// be called before the driver, which is the first to know the wave sizes. Results do not change.
  void start_early(const std::string& target);

  /// It points into this, and into the profile.
  Grounds grounds_for(const BuiltStage& stage, unsigned wave_size, const Report& report);

 private:
  /// Null if it has too many blocks, or no origins.
  const live::CountedStage* counted(const BuiltStage& stage);
  const std::optional<sampling::Samples>& sampled(const BuiltStage& stage, unsigned wave_size);

  const Build& build_;
  const Workload& workload_;
  Scene scene_;
  std::map<const BuiltStage*, std::optional<live::CountedStage>> counted_;
  std::map<std::pair<const BuiltStage*, unsigned>, std::optional<sampling::Samples>> samples_;
  /// The one that is being compiled for, once start_early() has named it.
  std::string target_;
  /// It has the two maps to itself until it ends.
  std::future<void> early_;
};

/// For each of the user's stages and each of the wave sizes, on the scene that a profile ran.
std::vector<StageSample> sample_thoroughly(const Build& build, const Scene& scene,
                                           Workload workload, const std::set<unsigned>& wave_sizes);

}  // namespace shaderlens
