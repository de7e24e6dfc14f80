#include "engine/translated.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/specialisation.hpp"

namespace shaderlens {
namespace {

/// Its vertex shaders all write a point's size, which is no sign of points.
bool is_direct3d9(const direct3d::Layout& layout) {
  return layout.stages.front().bytecode.description.format == direct3d::Format::Direct3d9;
}

void apply_pins(const TranslatedJob& translated, Job& job) {
  for (size_t index = 0; index < translated.pins.size(); ++index) {
    std::vector<uint32_t>& words = job.stages[translated.codes[index]].spirv;
    words = to_words(with_pinned_loads(spirv::from_words(words), translated.pins[index]));
  }
}

}  // namespace

PipelineOptions with_direct3d_defaults(PipelineOptions options, const direct3d::Layout& layout) {
  options.robust_access = !options.robust_access.is_set() || options.robust_access;
  if (is_direct3d9(layout)) {
    options.topology = options.topology.value_or("triangles");
  }
  return options;
}

void state_layout(const direct3d::Layout& layout, const PipelineOptions& given, Report& report) {
  if (layout.is_direct3d12) {
    report.state.root_signature = layout.root_signature;
    report.state.push_constant_bytes = layout.push_bytes();
    report.assumptions.push_back({"root signature", layout.origin});
    if (given.root_signature.value_or("none") == "none") {
      report.inferred.emplace_back("root_signature");
    }
  } else if (is_direct3d9(layout)) {
    report.assumptions.push_back({"Direct3D 9", "no fog, alpha test or clip planes"});
  } else {
    report.assumptions.push_back({"Direct3D 11", "unless --root-signature gives one for 12"});
  }
  if (layout.record_bytes) {
    report.assumptions.push_back(
        {"work graph", "each workgroup of the dispatch runs this node once"});
    report.diagnostics.push_back(
        {Severity::Note,
         "Proton runs work graphs only as an experiment, which is off by default; this is the "
         "compute shader that it makes of the node, without the work between nodes"});
  }
  if (is_direct3d9(layout) && !given.topology) {
    report.inferred.emplace_back("topology");
  }
  if (!given.robust_access.is_set()) {
    report.inferred.emplace_back("robust_access");
  }
}

void pin_translated(TranslatedJob& translated, direct3d::NamedJob& named, const Request& request,
                    Report& report) {
  spirv::Matches matches;
  for (size_t index = 0; index < translated.codes.size(); ++index) {
    translated.pins.push_back(
        find_pinned_loads(spirv::from_words(named.job.stages[translated.codes[index]].spirv),
                          named.blocks[index], request.pins, matches));
  }
  state_pins(request, matches, report);
  apply_pins(translated, named.job);
}

Job proton_job_for(const TranslatedJob& translated, const Device& device, bool is_pinned) {
  Job job =
      proton_job(translated.tagged, translated.layout, translated.codes, device.binds_root_buffers);
  if (is_pinned) {
    apply_pins(translated, job);
  }
  const std::vector<unsigned>& sizes = device.target.wave_sizes;
  if (job.state.wave_size == 0 && sizes.size() > 1 &&
      std::ranges::count(sizes, translated.guessed_wave_size) != 0) {
    job.state.wave_size = translated.guessed_wave_size;
  }
  return job;
}

}  // namespace shaderlens
