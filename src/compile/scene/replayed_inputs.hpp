// Puts a captured event's inputs in the place of those that were made up for a scene.
#pragma once

#include "compile/scene/inputs.hpp"
#include "compile/sources/file_access.hpp"
#include "model/scene.hpp"

namespace shaderlens::live {

/// Null if the workload names none. Throws Error if its file cannot be read or is damaged.
std::shared_ptr<const Replay> load_replay(const Workload& workload, const FileAccess& access);

/// The event's workgroups, or as many of another size as cover the same invocations.
std::array<uint32_t, 3> replayed_groups(const Replay& replay,
                                        const std::array<uint32_t, 3>& group_size);

/// The user's values are laid over the recorded ones. An input that has the user's file or texture
/// stays as it is, and so does one that the event lacks. `bindings` has, for each input that was
/// moved to a binding of its own, that which the shader gave it.
void take_replayed_inputs(const std::map<size_t, uint32_t>& bindings,
                          WorkloadInputs& workload_inputs, Scene& scene);

}  // namespace shaderlens::live
