// Holds what the shaders of a batch write to their references.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/outputs/differences.hpp"
#include "base/hash.hpp"
#include "features/batch/items.hpp"
#include "features/check/reference_file.hpp"
#include "features/outputs/comparison.hpp"
#include "model/workload.hpp"
#include "output/views.hpp"
#include "shaderlens/check.hpp"

namespace shaderlens {
namespace checks {
namespace {

/// References are kept in a repository, so they are small unless the user gives a resolution.
constexpr std::array<unsigned, 2> reference_resolution = {320, 180};

/// One pipeline of a batch, whatever the card.
struct BatchPipeline {
  Request request;
  /// It has only what makes its name.
  BatchItem item;
};

/// None if the work has a mistake, which the batch itself reports.
std::vector<BatchPipeline> pipelines_of(batch::Work work) {
  std::vector<BatchPipeline> all;
  const auto add = [&](const Request& request, const std::string& own_permutation) {
    BatchItem& item = all.emplace_back(request, BatchItem{.label = work.label}).item;
    item.permutation = work.permutation +
                       (work.permutation.empty() || own_permutation.empty() ? "" : " ") +
                       own_permutation;
    batch::name_after(request, item);
  };
  try {
    batch::open_work(work);
    Request request = work.request;
    if (!work.finds_entry_points) {
      add(request, "");
      return all;
    }
    for (const Program& program :
         find_entry_points(work.request.inputs.front(), work.request, [] { return true; })) {
      request.inputs = {program.input};
      add(request, program.permutation);
    }
  } catch (const Error&) {
    return {};
  }
  return all;
}

class OutputChecker {
 public:
  OutputChecker(const ReferenceOptions& options, CheckReport& report)
      : options_(options), report_(report), rig_(options.device) {}

  void check(const BatchPipeline& pipeline) {
    std::optional<outputs::BuiltPipeline> built;
    try {
      built.emplace(pipeline.request);
    } catch (const Error&) {
      // The batch has found that too.
      return;
    }
    const std::filesystem::path path = path_for(pipeline);
    std::optional<Reference> old;
    if (!options_.updates && std::filesystem::exists(path)) {
      old = read_reference(path);
    }
    outputs::StagedPipeline staged;
    Reference now{name_from_folder(pipeline), {}, {}, rig_.connection().facts().device.name};
    std::vector<Diagnostic> notes;
    Workload inputs = options_.inputs;
    for (Setting& file : inputs.files) {
      file.value = pipeline.request.folder.empty() ? file.value
                                                   : std::filesystem::absolute(file.value).string();
    }
    try {
      staged = outputs::stage_like(rig_, *built,
                                   {.workload = merge_workloads(inputs, pipeline.request.workload),
                                    .usual_resolution = reference_resolution},
                                   old ? old->inputs : std::vector<InputValue>(), notes);
      now.outputs = rig_.run(*built, staged.scene);
    } catch (const Error& error) {
      const bool is_beyond_us = !old && error.diagnostics().front().cause == Cause::Unsupported;
      add(is_beyond_us ? Finding::Kind::Unsupported : Finding::Kind::Failing, !is_beyond_us,
          pipeline, std::string("its output cannot be checked: ") + error.what());
      return;
    }
    note_files_taken(staged);
    if ((options_.updates || old) && std::ranges::all_of(now.outputs, outputs::is_flat)) {
      flat_.push_back(pipeline.item.name());
    }
    now.workload = live::describe_workload(staged.scene);
    now.inputs = staged.inputs;
    if (options_.updates) {
      record(pipeline, *built, staged.scene, now, path);
    } else if (old) {
      judge(pipeline, *built, staged.scene, *old, now);
    } else {
      add(Finding::Kind::New, false, pipeline, "its output has no reference; --update records one");
    }
  }

  void finish() {
    for (const Setting& file : options_.inputs.files) {
      if (count_ != 0 && !files_taken_.contains(file.name)) {
        throw Error(Status::WrongUsage, "no shader reads a texture or buffer `" + file.name + "`");
      }
    }
    if (count_ == 0) {
      report_.findings.push_back(
          {.kind = Finding::Kind::Missing,
           .is_fatal = true,
           .shader = "the references",
           .file = options_.folder,
           .message = fmt::format("no shader has one in {}; --outputs --update "
                                  "records them",
                                  options_.folder)});
    } else {
      report_.notes.push_back(fmt::format(
          "The outputs of {} were {} on {}.", counted(count_, "shader"),
          options_.updates ? "recorded" : "compared", rig_.connection().facts().device.name));
    }
    for (const std::string& name : flat_) {
      report_.notes.push_back(
          fmt::format("{} writes one value everywhere, so its reference proves little; give it "
                      "other inputs with --set, --texture or --input.",
                      name));
    }
    report_.checked = std::max(report_.checked, count_);
  }

 private:
  Finding& add(Finding::Kind kind, bool is_fatal, const BatchPipeline& pipeline,
               std::string message) {
    return report_.findings.emplace_back(Finding{.kind = kind,
                                                 .is_fatal = is_fatal,
                                                 .shader = pipeline.item.name(),
                                                 .file = pipeline.item.files.back(),
                                                 .message = std::move(message)});
  }

  void note_files_taken(const outputs::StagedPipeline& staged) {
    for (const Setting& file : options_.inputs.files) {
      if (std::ranges::count(staged.untaken, file.name, &Diagnostic::unread_input) == 0) {
        files_taken_.insert(file.name);
      }
    }
  }

  /// It is the same from any working folder, and in any checkout.
  [[nodiscard]] std::string name_from_folder(const BatchPipeline& pipeline) const {
    BatchItem item = pipeline.item;
    const FileAccess access(pipeline.request);
    for (std::string& file : item.files) {
      file = std::filesystem::proximate(access.locate(file),
                                        std::filesystem::absolute(options_.folder));
    }
    return item.name();
  }

  [[nodiscard]] std::filesystem::path path_for(const BatchPipeline& pipeline) const {
    constexpr size_t hash_digits = 12;
    return std::filesystem::path(options_.folder) /
           fmt::format("{}-{}.zip",
                       std::filesystem::path(pipeline.item.files.back()).filename().string(),
                       hash_of(name_from_folder(pipeline)).substr(0, hash_digits));
  }

  /// One that differs from run to run would fail at random.
  void record(const BatchPipeline& pipeline, const outputs::BuiltPipeline& built,
              const Scene& scene, const Reference& now, const std::filesystem::path& path) {
    for (const OutputDiff& again : outputs::compare_all(now.outputs, rig_.run(built, scene))) {
      if (!again.is_within(options_.max_error)) {
        add(Finding::Kind::Unsupported, false, pipeline,
            fmt::format("it gets no reference, since `{}` differs from run to run", again.name));
        std::filesystem::remove(path);
        return;
      }
    }
    std::filesystem::create_directories(path.parent_path());
    write_reference(path, now);
    ++count_;
  }

  void judge(const BatchPipeline& pipeline, const outputs::BuiltPipeline& built, const Scene& scene,
             const Reference& old, const Reference& now) {
    ++count_;
    std::vector<OutputDiff> diffs = outputs::compare_all(old.outputs, now.outputs);
    std::erase_if(diffs,
                  [&](const OutputDiff& each) { return each.is_within(options_.max_error); });
    if (std::ranges::any_of(diffs, &OutputDiff::new_non_finite)) {
      outputs::blame_non_finite(rig_, built, scene, {}, diffs);
    }
    for (const OutputDiff& diff : diffs) {
      Finding& finding =
          add(Finding::Kind::OutputChanged, true, pipeline,
              fmt::format("`{}`: {}{}", diff.name, describe_miss(diff), other_cause(old, now)));
      finding.metric = "output";
      finding.before = options_.max_error;
      finding.after = diff.error;
      finding.file = diff.line == 0 ? finding.file : diff.file;
      finding.line = diff.line;
    }
  }

  [[nodiscard]] std::string describe_miss(const OutputDiff& diff) const {
    if (!diff.problem.empty()) {
      return diff.problem;
    }
    if (diff.new_non_finite != 0) {
      return fmt::format(
          "{} values are newly NaN or infinite{}", grouped(diff.new_non_finite),
          diff.line == 0 ? "" : fmt::format(", first at {}:{}", diff.file, diff.line));
    }
    const bool is_local = diff.error <= options_.max_error;
    return fmt::format(
        "the error is {:.2g}{}, where {:g} is allowed; the largest difference is {:.3g}",
        is_local ? diff.worst_error : diff.error, is_local ? " in its worst part" : "",
        is_local ? 10 * options_.max_error : options_.max_error, diff.max_error);
  }

  /// What has changed besides the shader, if anything.
  static std::string other_cause(const Reference& old, const Reference& now) {
    for (const InputValue& input : now.inputs) {
      const auto earlier = std::ranges::find(old.inputs, input.name, &InputValue::name);
      if (earlier != old.inputs.end() && earlier->value != input.value) {
        return fmt::format("; the reference had {} = {}, and this run {}", input.name,
                           shortened(earlier->value, Page::width),
                           shortened(input.value, Page::width));
      }
    }
    return old.device == now.device ? "" : "; the reference was made on " + old.device;
  }

  const ReferenceOptions& options_;
  CheckReport& report_;
  outputs::Rig rig_;
  size_t count_ = 0;
  std::set<std::string> files_taken_;
  std::vector<std::string> flat_;
};

}  // namespace
}  // namespace checks

void check_outputs(const BatchOptions& batch, const ReferenceOptions& options,
                   CheckReport& report) {
  if (!(options.max_error >= 0)) {
    throw Error(Status::WrongUsage, "the error that is allowed starts at 0");
  }
  checks::OutputChecker checker(options, report);
  const batch::Plan plan(batch);
  for (size_t order = 0; order < plan.size(); ++order) {
    for (const checks::BatchPipeline& pipeline : checks::pipelines_of(plan.work(order))) {
      checker.check(pipeline);
    }
  }
  checker.finish();
}

}  // namespace shaderlens
