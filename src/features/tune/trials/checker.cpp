#include "features/tune/trials/checker.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/cancellation.hpp"
#include "output/views.hpp"

namespace shaderlens::tuning {
namespace {

/// Another order of the same operations on 32-bit floats stays within this.
constexpr double rounding_error = 1e-5;
constexpr double uniform_scale = 8;
constexpr std::array<unsigned, 2> small_resolution = {640, 360};

std::string why_too_different(const OutputDiff& output, double tolerance) {
  if (output.problem.empty() && output.new_non_finite == 0 && output.error > tolerance) {
    return fmt::format("the error in `{}` is over {:g}", output.name, tolerance);
  }
  if (output.problem.empty() && output.new_non_finite == 0 && !output.is_within(tolerance)) {
    return fmt::format("a part of `{}` has an error of {:.2g}", output.name, output.worst_error);
  }
  if (output.problem.empty() && output.new_non_finite != 0) {
    return fmt::format("`{}` gets new NaNs or infinities", output.name);
  }
  return fmt::format("`{}`: {}", output.name, describe_difference(output));
}

bool has_non_finite(const Output& output) {
  const auto is_spoilt = [](const outputs::Plane& plane) {
    return !std::ranges::all_of(plane, [](float value) { return std::isfinite(value); });
  };
  return output.hidden_non_finite != 0 ||
         (!output.is_buffer() &&
          std::ranges::any_of(outputs::channels_of(output.written.texture), is_spoilt));
}

/// Adds the branches of `#if` in which nothing was seen: another permutation compiles those.
void add_inactive_lines(const Syntax& syntax, SeenValues& seen) {
  for (size_t file = 0; file < syntax.files.size(); ++file) {
    std::set<unsigned> active = {0};
    for (const Lexeme& lexeme : syntax.files[file].code) {
      if (seen.largest.contains({file, lexeme.line})) {
        active.insert(lexeme.region);
      }
    }
    for (const Lexeme& lexeme : syntax.files[file].code) {
      if (!active.contains(lexeme.region)) {
        seen.unrun.emplace(file, lexeme.line);
      }
    }
  }
}

}  // namespace

void CheckedOutputs::add(CheckedOutputs later) {
  if (outputs.empty() || later.error > error) {
    error = later.error;
    outputs = std::move(later.outputs);
  }
  if (failed_sets.empty()) {
    objection = std::move(later.objection);
  }
  std::ranges::copy(later.failed_sets, std::back_inserter(failed_sets));
}

OutputChecker::OutputChecker(const outputs::Rig& rig, const TunedShader& subject,
                             const outputs::StagedPipeline& staged, std::optional<double> max_error)
    : rig_(rig), subject_(subject), max_error_(max_error) {
  const Workload& given = subject.built.request.workload;
  const bool makes_up = std::ranges::any_of(staged.inputs, &InputValue::is_synthetic);
  sets_.push_back(
      {{given}, makes_up ? fmt::format("seed {}", unsigned{given.seed}) : "the given inputs"});
  if (makes_up) {
    add_set({.has_charts = true, .is_harsh = true}, "with test charts and harsh values");
    add_set({.float_scale = 1 / uniform_scale, .usual_resolution = small_resolution},
            "with small uniforms");
    add_large_set(true);
  }
}

void OutputChecker::add_set(outputs::InputSet inputs, std::string_view how) {
  const Workload& given = subject_.built.request.workload;
  inputs.workload = given;
  inputs.workload.seed = given.seed + static_cast<unsigned>(sets_.size());
  sets_.push_back({inputs, fmt::format("seed {} {}", unsigned{inputs.workload.seed}, how)});
}

void OutputChecker::add_large_set(bool is_bright) {
  add_set({.has_charts = true,
           .is_bright = is_bright,
           .float_scale = uniform_scale,
           .usual_resolution = small_resolution},
          fmt::format("with {}test charts and large uniforms", is_bright ? "HDR " : ""));
}

bool OutputChecker::prepare(Schedule& schedule, std::vector<Diagnostic>& notes) {
  const outputs::BuiltPipeline& built = subject_.built;
  std::vector<Output> again;
  const auto run_set = [&](size_t index) {
    KnownSet& set = sets_[index % sets_.size()];
    try {
      std::vector<Output> outputs = rig_.run(built, rig_.stage(built, set.inputs).scene);
      (index < sets_.size() ? set.outputs : again) = std::move(outputs);
    } catch (const Error&) {
      throw_if_cancelled();
      if (index % sets_.size() == 0) {
        throw;
      }
      set.has_failed = true;
    }
  };
  if (!schedule.run(sets_.size() + 1, schedule.after(1), run_set)) {
    return false;
  }
  // A shader that overflows on highlights even in 32 bits is not meant for them.
  if (sets_.back().inputs.is_bright && std::ranges::any_of(sets_.back().outputs, has_non_finite) &&
      std::ranges::none_of(sets_[1].outputs, has_non_finite)) {
    sets_.pop_back();
    add_large_set(false);
    if (!schedule.run(1, schedule.after(1), [&](size_t) { run_set(sets_.size() - 1); })) {
      return false;
    }
  }
  std::erase_if(sets_, [](const KnownSet& set) { return set.has_failed; });
  const std::vector<Output>& first = sets_.front().outputs;
  can_tell_ = std::ranges::any_of(sets_, [](const KnownSet& set) {
    return !std::ranges::all_of(set.outputs, outputs::is_flat);
  });
  if (!can_tell_) {
    notes.push_back(
        {Severity::Warning,
         "on these inputs the shader writes one value everywhere or nothing, so no "
         "change to what it computes can be checked; give others with --set or --input"});
  }
  for (const outputs::OutputPair& pair : outputs::pair_outputs(first, again)) {
    if (const OutputDiff output = outputs::compare_pair(pair); !output.identical) {
      notes.push_back(
          {Severity::Warning,
           fmt::format(
               "`{}` differs between two runs of the unchanged shader, as it may with atomics or "
               "races, so a good change can fail the comparison",
               output.name)});
    }
  }
  if (can_tell_) {
    probe_lines(schedule);
  }
  return true;
}

void OutputChecker::probe_lines(Schedule& schedule) {
  std::vector<std::optional<std::vector<outputs::ProbedLine>>> probed(
      std::min<size_t>(sets_.size(), 2));
  schedule.run(probed.size(), schedule.after(0.25), [&](size_t index) {
    outputs::InputSet inputs = sets_[index].inputs;
    inputs.usual_resolution = {320, 180};
    try {
      probed[index] = rig_.probe(subject_.built, rig_.stage(subject_.built, inputs).scene, false);
    } catch (const Error&) {
      throw_if_cancelled();
    }
  });
  for (const auto& lines : probed) {
    if (!lines) {
      continue;
    }
    SeenValues& seen = values_ ? *values_ : values_.emplace();
    for (const outputs::ProbedLine& line : *lines) {
      const std::optional<size_t> file = subject_.file_named(line.file);
      if (const auto& range = line.values.range; file && range) {
        float& largest = seen.largest[{*file, line.line}];
        largest = std::max({largest, -range->first, range->second});
      } else if (file) {
        seen.unrun.emplace(*file, line.line);
      }
    }
    std::erase_if(seen.unrun, [&](const FileLine& line) { return seen.largest.contains(line); });
  }
  if (values_) {
    add_inactive_lines(subject_.syntax, *values_);
  }
}

double OutputChecker::tolerance_for(const Output& output) const {
  if (output.written.kind == Written::Kind::Depth) {
    return std::min(max_error_.value_or(rounding_error), rounding_error);
  }
  return max_error_.value_or(output.is_buffer() ? rounding_error : invisible_error);
}

bool OutputChecker::allows_error() const {
  return std::ranges::any_of(sets_.front().outputs, [&](const Output& output) {
    return tolerance_for(output) > rounding_error;
  });
}

CheckedOutputs OutputChecker::check(const Request& request, const OutputDemand& demand) const {
  const outputs::BuiltPipeline built(request);
  CheckedOutputs checked;
  for (size_t index = 0; index < sets_.size() && (demand.goes_on || checked.failed_sets.empty());
       ++index) {
    if (!demand.sets.empty() && std::ranges::count(demand.sets, index) == 0) {
      continue;
    }
    outputs::InputSet inputs = sets_[index].inputs;
    inputs.workload.dispatch = request.workload.dispatch;
    const std::vector<Output> now = rig_.run(built, rig_.stage(built, inputs).scene);
    CheckedOutputs own;
    for (const outputs::OutputPair& pair : outputs::pair_outputs(sets_[index].outputs, now)) {
      const OutputDiff& diff =
          own.outputs.emplace_back(outputs::compare_pair(pair, demand.coverage));
      const double tolerance =
          demand.share * tolerance_for(pair.before != nullptr ? *pair.before : *pair.after);
      own.error = std::max(own.error, diff.error);
      if (own.failed_sets.empty() &&
          (!diff.is_within(tolerance) || (demand.share == 0 && !diff.identical))) {
        own.failed_sets = {index};
        own.objection =
            why_too_different(diff, tolerance) +
            (index == 0 ? "" : ", on " + sets_[index].description) +
            (inputs.is_bright ? "; `--texture NAME=rgba8` says that a texture is not HDR" : "");
      }
    }
    checked.add(std::move(own));
  }
  return checked;
}

std::vector<size_t> OutputChecker::harshest_sets() const {
  std::vector<size_t> harshest;
  for (size_t index = 0; index < sets_.size(); ++index) {
    if (sets_[index].inputs.has_charts) {
      harshest.push_back(index);
    }
  }
  return harshest.empty() ? std::vector<size_t>{0} : harshest;
}

std::vector<std::string> OutputChecker::describe_sets() const {
  std::vector<std::string> all;
  std::ranges::transform(sets_, std::back_inserter(all), &KnownSet::description);
  return all;
}

}  // namespace shaderlens::tuning
