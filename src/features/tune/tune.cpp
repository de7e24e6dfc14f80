// Sets a search up, and words what it found.
#include "shaderlens/tune.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "features/tune/patch.hpp"
#include "features/tune/search.hpp"
#include "shaderlens/outputs.hpp"

namespace shaderlens {
namespace tuning {
namespace {

void check_tune_options(const Request& request, const TuneOptions& options) {
  const auto refuse_if = [](bool is_wrong, const std::string& message) {
    if (is_wrong) {
      throw Error(Status::WrongUsage, message);
    }
  };
  const double error = options.max_error.value_or(0);
  refuse_if(!(error >= 0) || error > 1, "the largest error is a number from 0 to 1, such as 0.01");
  refuse_if(!(options.budget.count() > 0) || options.budget > std::chrono::hours(24),
            "the budget is above 0 and at most 86400 seconds");
  refuse_if(!request.trace_source,
            "tune needs the source to be traced, to know where the time goes");
  refuse_if(!request.profile_file.empty(),
            "a profile's counts do not fit a changed shader, so tune takes none");
  refuse_if(std::ranges::count(request.targets, "device") != 0,
            "tune needs cards to estimate for, such as -t steamdeck; --device names the one that "
            "times the findings");
  for (const Knob& knob : options.knobs) {
    refuse_if(std::ranges::count(options.knobs, knob.name, &Knob::name) > 1,
              fmt::format("--vary names `{}` twice; give all its values at once", knob.name));
  }
}

void add_settings(const Request& before, const Request& after, TuneCandidate& candidate) {
  std::ranges::copy_if(after.options.defines, std::back_inserter(candidate.defines),
                       [&](const std::string& each) {
                         return std::ranges::count(before.options.defines, each) == 0;
                       });
  std::ranges::copy_if(
      after.constants, std::back_inserter(candidate.constants), [&](const Setting& each) {
        const auto old = std::ranges::find(before.constants, each.name, &Setting::name);
        return old == before.constants.end() || old->value != each.value;
      });
  if (after.workload.dispatch != before.workload.dispatch) {
    candidate.dispatch = after.workload.dispatch;
  }
}

TuneCandidate candidate_of(const TunedShader& subject, const Trial& trial, const Tuning& tuning) {
  const ProposedChange& first = trial.changes.front();
  const bool is_single = trial.changes.size() == 1;
  const CheckedOutputs checked = trial.checked.value_or(CheckedOutputs());
  TuneCandidate candidate{.kind = is_single ? first.kind : "all",
                          .times = trial.estimated.value_or(EstimatedChange()).times,
                          .error = checked.error,
                          .outputs = checked.outputs,
                          .measured = trial.measured,
                          .objection = trial.objection(),
                          .setting = is_single ? first.setting : std::nullopt};
  for (const ProposedChange& change : trial.changes) {
    candidate.change += (candidate.change.empty() ? "" : "; ") + change.text;
    std::ranges::copy(change.host, std::back_inserter(candidate.host));
  }
  add_settings(subject.built.request, trial.variant.request, candidate);
  add_patch(subject, trial.variant.texts, tuning.folder, candidate);
  return candidate;
}

void add_findings(const TunedShader& subject, const Findings& findings, Tuning& tuning) {
  const std::vector<ProposedChange> chosen = findings.best.value_or(Trial()).changes;
  for (const Trial& trial : findings.singles) {
    const std::string& text = trial.changes.front().text;
    if (trial.failure.empty()) {
      tuning.candidates.push_back(candidate_of(subject, trial, tuning));
      tuning.candidates.back().is_chosen =
          std::ranges::count(chosen, text, &ProposedChange::text) != 0;
    } else {
      tuning.diagnostics.push_back(
          {Severity::Warning, fmt::format("{} is left out: {}", text, trial.failure)});
    }
  }
  if (findings.best) {
    tuning.best = candidate_of(subject, *findings.best, tuning);
    tuning.best->is_chosen = true;
  }
}

void comment_on_search(const TunedShader& subject, Tuning& tuning) {
  const auto say = [&](Severity severity, const std::string& message) {
    tuning.diagnostics.push_back({severity, message});
  };
  double out_of_reach = 0;
  double whole = 0;
  for (const auto& [line, share] : subject.shares) {
    whole += share.first;
    out_of_reach += subject.files[line.first].is_editable ? 0 : share.first;
  }
  if (subject.files.empty()) {
    say(Severity::Note,
        "there is no source to edit, so only wave sizes and specialisation constants are tried");
  } else if (out_of_reach > whole / 4) {
    say(Severity::Note,
        fmt::format(
            "about {:.0f}% of the time is in included files, which only --headers lets it edit",
            100 * out_of_reach / whole));
  }
  if (!tuning.candidates.empty() && std::ranges::any_of(tuning.inputs, &InputValue::is_synthetic)) {
    say(Severity::Warning,
        "the errors were measured on made-up inputs, and yours may show more; give them with "
        "--input, --texture and --set");
  }
}

}  // namespace
}  // namespace tuning

Knob read_knob(const std::string& text) {
  const size_t sign = text.find('=');
  const auto trimmed = [](const std::string& part) {
    const size_t first = std::min(part.find_first_not_of(' '), part.size());
    return part.substr(first, part.find_last_not_of(' ') + 1 - first);
  };
  Knob knob{trimmed(text.substr(0, sign))};
  for (const std::string& value :
       live::split_values(sign == std::string::npos ? "" : text.substr(sign + 1))) {
    if (std::ranges::count(knob.values, trimmed(value)) == 0) {
      knob.values.push_back(trimmed(value));
    }
  }
  if (knob.name.empty() || std::ranges::count(knob.values, "") != 0 ||
      text.find('\n') != std::string::npos) {
    throw Error(Status::WrongUsage,
                "--vary takes NAME=A,B, such as TAPS=4,8,16, not `" + text + "`");
  }
  return knob;
}

Tuning tune(const Request& request, const TuneOptions& options) {
  using namespace tuning;
  check_tune_options(request, options);
  Request own = request;
  own.saved_profile.clear();
  const Request described = with_pictures_described(own);
  // These may set tools up, which the budget is not for.
  const Report report = estimate_all(described);
  // Many unproven variants run at once, and are killed at a deadline, which can hang a GPU.
  const outputs::Rig rig(live::software_device);
  const live::Connection clock(request.device);
  const outputs::BuiltPipeline built(own);
  const outputs::StagedPipeline staged = rig.stage(built, {own.workload});
  if (!staged.untaken.empty()) {
    throw Error(Status::WrongUsage, staged.untaken);
  }
  const TunedShader subject(built, report, staged.scene, options.edits_headers);
  std::vector<ProposedChange> knobs;
  for (const Knob& knob : options.knobs) {
    std::ranges::move(vary_knob(subject, knob, staged.inputs), std::back_inserter(knobs));
  }
  Tuning tuning{.times = compare_estimates(report, report, subject.source.stage).times,
                .folder = folder_for_patches(subject),
                .max_error = options.max_error.value_or(invisible_error),
                .device = rig.connection().facts().device,
                .workload = live::describe_workload(staged.scene),
                .inputs = staged.inputs,
                .files_read = report.files_read};
  std::ranges::copy(built.access->files_read(), std::back_inserter(tuning.files_read));
  std::ranges::sort(tuning.files_read);
  tuning.files_read.erase(std::ranges::unique(tuning.files_read).begin(), tuning.files_read.end());

  Schedule schedule(options);
  schedule.reach(0, "the unchanged shader");
  OutputChecker checker(rig, subject, staged, options.max_error);
  if (checker.prepare(schedule, tuning.diagnostics)) {
    const Trials trials(rig, clock, subject, checker, report, described.workload);
    tuning.timed_on = trials.has_gpu() ? clock.facts().device.name : "";
    add_findings(subject, search_changes(trials, report, knobs, schedule), tuning);
    tuning.input_sets = checker.describe_sets();
  }
  tuning.is_complete = schedule.is_complete();
  comment_on_search(subject, tuning);
  return tuning;
}

}  // namespace shaderlens
