#include "features/outputs/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "analysis/outputs/differences.hpp"
#include "base/cancellation.hpp"
#include "model/formats.hpp"
#include "output/views.hpp"
#include "shaderlens/outputs.hpp"

namespace shaderlens {
namespace outputs {
namespace {

constexpr double largest_half = 65504;

std::string text_of_line(const BuiltPipeline& built, const ProbedLine& line) {
  return text_of(built.report, line.file, line.line, longest_quoted_line);
}

std::set<std::string> failing_lines(const Rig& rig, const BuiltPipeline& built,
                                    const Scene& scene) {
  std::set<std::string> texts;
  for (const ProbedLine& line : rig.probe(built, scene, true)) {
    if (line.values.failure_order) {
      texts.insert(text_of_line(built, line));
    }
  }
  return texts;
}

void refuse_untaken_by_both(const StagedPipeline& before, const StagedPipeline& after) {
  std::vector<Diagnostic> errors = after.untaken;
  std::erase_if(errors, [&](const Diagnostic& each) {
    return std::ranges::count(before.untaken, each.unread_input, &Diagnostic::unread_input) == 0;
  });
  if (!errors.empty()) {
    throw Error(Status::WrongUsage, std::move(errors));
  }
}

void warn_of_unrun_edits(const BuiltPipeline& before, const BuiltPipeline& after,
                         const std::vector<ProbedLine>& lines, std::vector<Diagnostic>& notes) {
  std::set<std::string> old_texts;
  for (const auto& [file, own] : before.report.sources) {
    for (unsigned line = 1; line <= own.size(); ++line) {
      old_texts.insert(text_of_line(before, {file, line}));
    }
  }
  const auto unrun = std::ranges::find_if(lines, [&](const ProbedLine& line) {
    return !line.values.range && !old_texts.contains(text_of_line(after, line));
  });
  if (unrun != lines.end()) {
    notes.push_back({Severity::Warning,
                     "this line was edited, but it gave no finite value on these inputs, so it may "
                     "not have run; give others with --set or --input",
                     unrun->file, unrun->line});
  }
}

void add_values(const Rig& rig, const BuiltPipeline& before, const Scene& old_scene,
                const BuiltPipeline& after, const Scene& scene, OutputComparison& comparison) {
  const std::vector<ProbedLine> lines = rig.probe(after, scene, false);
  for (const ProbedLine& line : lines) {
    if (const auto& range = line.values.range) {
      comparison.ranges.push_back(
          {line.file, line.line, text_of_line(after, line), range->first, range->second});
    }
  }
  if (std::ranges::any_of(comparison.outputs, &OutputDiff::new_non_finite)) {
    blame_non_finite(rig, after, scene, failing_lines(rig, before, old_scene), comparison.outputs);
  } else {
    warn_of_unrun_edits(before, after, lines, comparison.diagnostics);
  }
}

void warn_of_little_proof(const Rig& rig, const BuiltPipeline& before, const Scene& scene,
                          ComparedRuns& runs) {
  OutputComparison& comparison = runs.comparison;
  const auto warn = [&](const std::string& message) {
    comparison.diagnostics.push_back({Severity::Warning, message});
  };
  if (comparison.outputs.empty()) {
    warn("the shaders write no render target, image or buffer, so nothing was compared");
  } else if (!std::ranges::all_of(comparison.outputs, &OutputDiff::identical)) {
    for (const OutputDiff& again : compare_all(runs.before, rig.run(before, scene))) {
      if (!again.identical) {
        warn(fmt::format(
            "`{}` differs between two runs of the old side already, by up to {:.3g}, as "
            "it may with atomics or races",
            again.name, again.max_error));
      }
    }
  } else if (std::ranges::all_of(runs.before, is_flat)) {
    warn(
        "both sides write one value everywhere on these inputs, which proves little; give others "
        "with --set or --input");
  }
}

}  // namespace

StagedPipeline stage_like(const Rig& rig, const BuiltPipeline& built, InputSet inputs,
                          const std::vector<InputValue>& earlier, std::vector<Diagnostic>& notes) {
  StagedPipeline staged = rig.stage(built, inputs);
  inputs.former_names = find_renamed(earlier, staged.inputs);
  if (!inputs.former_names.empty()) {
    std::vector<std::string> pairs;
    pairs.reserve(inputs.former_names.size());
    for (const auto& [name, former] : inputs.former_names) {
      pairs.push_back(fmt::format("`{}` for `{}`", name, former));
    }
    notes.push_back(
        {Severity::Note,
         fmt::format("these inputs were taken to be renamed, and hold the same: {}",
                     shortened(fmt::to_string(fmt::join(pairs, ", ")), longest_quoted_line))});
    return rig.stage(built, inputs);
  }
  const std::vector<std::string> gone = inputs_beyond(earlier, staged.inputs);
  const std::vector<std::string> added = inputs_beyond(staged.inputs, earlier);
  if (!gone.empty() && !added.empty()) {
    notes.push_back(
        {Severity::Warning,
         fmt::format("only the old side has `{}`, and only the new one `{}`; if one stands "
                     "for the other, give them the same with --set or --input",
                     gone.front(), added.front())});
  }
  return staged;
}

void blame_non_finite(const Rig& rig, const BuiltPipeline& built, const Scene& scene,
                      const std::set<std::string>& known_failures,
                      std::vector<OutputDiff>& outputs) {
  const std::vector<ProbedLine> lines = rig.probe(built, scene, true);
  // If no instruction fails, a value was too large for the output's format.
  const auto rank = [&](const ProbedLine& line) {
    const auto [low, high] = line.values.range.value_or(std::pair(0.0F, 0.0F));
    if (!line.values.failure_order) {
      return std::pair(std::max(-low, high) > largest_half ? 1 : 3, 0U);
    }
    return std::pair(known_failures.contains(text_of_line(built, line)) ? 2 : 0,
                     *line.values.failure_order);
  };
  const auto first = std::ranges::min_element(lines, {}, rank);
  for (OutputDiff& output : outputs) {
    if (output.new_non_finite != 0 && first != lines.end() && rank(*first).first < 3) {
      output.file = first->file;
      output.line = first->line;
      output.text = text_of_line(built, *first);
    }
  }
}

ComparedRuns compare_runs(const Rig& rig, const Request& before, const Request& after) {
  const BuiltPipeline old(before);
  const BuiltPipeline now(after);
  ComparedRuns runs{{.device = rig.connection().facts().device}};
  OutputComparison& comparison = runs.comparison;
  const StagedPipeline old_staged = rig.stage(old, {before.workload});
  const StagedPipeline staged =
      stage_like(rig, now, {after.workload}, old_staged.inputs, comparison.diagnostics);
  if (old_staged.scene.is_dispatch() != staged.scene.is_dispatch()) {
    throw Error(Status::WrongUsage, "a dispatch and a draw cannot be compared");
  }
  refuse_untaken_by_both(old_staged, staged);
  runs.before = rig.run(old, old_staged.scene);
  runs.after = rig.run(now, staged.scene);
  runs.is_upside_down = staged.scene.is_upside_down;
  comparison.outputs = compare_all(runs.before, runs.after);
  comparison.workload = live::describe_workload(staged.scene);
  comparison.inputs = staged.inputs;
  warn_of_little_proof(rig, old, old_staged.scene, runs);
  try {
    add_values(rig, old, old_staged.scene, now, staged.scene, comparison);
  } catch (const Error& error) {
    throw_if_cancelled();
    comparison.diagnostics.push_back(
        {Severity::Warning, std::string("the values on each line are not known: ") + error.what()});
  }
  return runs;
}

}  // namespace outputs

OutputComparison compare_outputs(const Request& before, const Request& after) {
  return outputs::compare_runs(outputs::Rig(after.device), before, after).comparison;
}

Request with_pictures_described(Request request) {
  if (request.workload.files.empty()) {
    return request;
  }
  const outputs::BuiltPipeline built(request);
  live::WorkloadInputs inputs = outputs::inputs_of(built.request.workload, *built.access);
  const Scene scene = make_scene(built.build.job, scene_stages(built.build), inputs);
  for (const BoundInput& input : scene.inputs) {
    const ImageData& image = input.image;
    if (image.file.empty() ||
        std::ranges::any_of(scene.job.state.descriptors, [&](const Descriptor& each) {
          return each.set == input.set && each.binding == input.binding &&
                 each.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
        })) {
      continue;
    }
    const bool is_line =
        image.view == VK_IMAGE_VIEW_TYPE_1D || image.view == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    const size_t axes = image.view == VK_IMAGE_VIEW_TYPE_3D ? 3 : 2;
    std::vector<uint32_t> sides(image.extent.begin(), image.extent.begin() + (is_line ? 1 : axes));
    if (image.view >= VK_IMAGE_VIEW_TYPE_1D_ARRAY) {
      sides.push_back(image.layers / (image.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY ? 6 : 1));
    }
    std::string text =
        fmt::format("{},{}", describe_format(input.format).name, fmt::join(sides, "x"));
    // Of what the user said, only the filter is not in there yet.
    const Setting* given = inputs.texture_for(input.name);
    for (const std::string& part : live::split_values(given == nullptr ? "" : given->value)) {
      text += live::hints_at(part, {"nearest", "linear", "anisotropic"}) ? "," + part : "";
    }
    std::erase_if(request.workload.textures, [&](const Setting& each) {
      return given != nullptr && each.name == given->name;
    });
    request.workload.textures.push_back({input.name, text});
  }
  return request;
}

}  // namespace shaderlens
