#include "model/run.hpp"

#include "model/job_json.hpp"
#include "model/measurement_json.hpp"
#include "model/message.hpp"
#include "model/replay_file.hpp"

namespace shaderlens {

// The JSON library finds these by argument, so they cannot be in an anonymous namespace.
// NOLINTBEGIN(misc-use-internal-linkage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferData, bytes, repeat_from, size, addresses, may_shrink)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Texture, format, extent, layers, is_cube, levels)
void to_json(nlohmann::json& value, const std::shared_ptr<const Texture>& texture) {
  value = texture ? nlohmann::json(*texture) : nlohmann::json();
}
void from_json(const nlohmann::json& value, std::shared_ptr<const Texture>& texture) {
  texture = value.is_null() ? nullptr : std::make_shared<const Texture>(value.get<Texture>());
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageData, view, extent, layers, samples, texture, seed, levels,
                                   filter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BoundInput, set, binding, name, format, buffer, image,
                                   is_read_only, compares, attachment, table)
void to_json(nlohmann::json& value, const std::shared_ptr<const Replay>& replay) {
  value = replay ? nlohmann::json(encode(*replay)) : nlohmann::json();
}
void from_json(const nlohmann::json& value, std::shared_ptr<const Replay>& replay) {
  replay = value.is_null() ? nullptr : std::make_shared<const Replay>(decode_replay(value));
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scene, job, inputs, push_constants, vertex_buffers, groups,
                                   vertices, resolution, is_upside_down, push_constant_addresses,
                                   replay)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recording, job, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SamplePlan, units, budget, first_word, end_word, word_work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Written, kind, index, texture, element)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunJob, mode, device, validates, checks_bounds, scenes, counting,
                                   clocking, fewest_turns, most_turns, run_limit, counters,
                                   wants_images, kept_buffers, sampling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, device, storing_stages, ballot_stages,
                                   has_timestamps, has_statistics, has_clock, has_16_bit_interface,
                                   reports_executables, counters, largest_buffer, most_groups,
                                   compressions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, bytes, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunOutcome, status, cause, message, device_names, has_loader,
                                   facts, executables, times, counts, clocks, output, statistics,
                                   counter_values, counter_passes, written, kept_buffers,
                                   invocations, executable_counts, refusals, stride)
// NOLINTEND(misc-use-internal-linkage)

std::string encode(const RunJob& job) {
  return to_bytes(job);
}

std::string encode(const RunOutcome& outcome) {
  return to_bytes(outcome);
}

RunJob decode_run_job(const std::string& bytes) {
  return from_bytes<RunJob>(bytes);
}

RunOutcome decode_run_outcome(const std::string& bytes) {
  return from_bytes<RunOutcome>(bytes);
}

}  // namespace shaderlens
