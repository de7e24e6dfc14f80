// A captured pipeline as a project. Its source is compiled anew, maybe by another compiler than the
// application's, so the SPIR-V that ran is always there too, and the counts go with that.
// They go with the source as well if that compiles to the same.
#include <fmt/format.h>

#include "analysis/counts/counts.hpp"
#include "base/files.hpp"
#include "engine/analyze.hpp"
#include "engine/measured.hpp"
#include "features/capture/counting.hpp"
#include "features/capture/embedded.hpp"
#include "features/capture/event_replay.hpp"
#include "features/capture/json.hpp"
#include "features/project/layout.hpp"
#include "model/replay_file.hpp"

namespace shaderlens {
namespace capture {
namespace {

/// Stages share their files, unless they have different texts by one name.
void add_source_stage(EmbeddedSource source, const std::string& own_folder, Revision& revision) {
  const auto namesake = [&](const ProjectFile& file) {
    return std::ranges::find(revision.files, file.name, &ProjectFile::name);
  };
  const bool clashes = std::ranges::any_of(source.files, [&](const ProjectFile& file) {
    return namesake(file) != revision.files.end() && namesake(file)->text != file.text;
  });
  const std::string prefix = clashes ? own_folder + "/" : "";
  for (ProjectFile& file : source.files) {
    file.name.insert(0, prefix);
    if (namesake(file) == revision.files.end()) {
      revision.files.push_back(std::move(file));
    }
  }
  for (std::string& name : source.stage.files) {
    name.insert(0, prefix);
  }
  revision.stages.push_back(std::move(source.stage));
  revision.settings.compiler = source.compiler ? source.compiler : revision.settings.compiler;
}

std::optional<Revision> source_revision(const LoadedPipeline& pipeline,
                                        std::vector<std::string>& notes) {
  Revision revision{.name = "source", .settings = pipeline.settings};
  bool has_source = false;
  for (const LoadedStage& stage : pipeline.stages) {
    if (std::optional<EmbeddedSource> source = find_embedded_source(stage)) {
      add_source_stage(std::move(*source), std::filesystem::path(stage.file).stem(), revision);
      has_source = true;
    } else {
      add_spirv_stage(stage, revision);
    }
  }
  if (!has_source) {
    notes.emplace_back("the SPIR-V has no source in it, so the project has SPIR-V text");
    return std::nullopt;
  }
  try {
    check_revision(revision);
  } catch (const Error& error) {
    notes.push_back(std::string("its source is left out: ") + error.what());
    return std::nullopt;
  }
  return revision;
}

/// Only as far as SPIR-V. Empty, with a note, if that fails.
std::optional<Profile> try_building(const Revision& revision, const Measurer& measure,
                                    std::vector<std::string>& notes) {
  const TemporaryFolder empty;
  std::vector<Diagnostic> diagnostics;
  try {
    Report report = analyze_measured(confined_request(revision, empty), measure);
    if (report.status == Status::Done) {
      return std::move(report.profile);
    }
    diagnostics = std::move(report.diagnostics);
  } catch (const Error& error) {
    diagnostics = error.diagnostics();
  }
  const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  notes.push_back(fmt::format("the revision `{}` does not compile as it is: {}", revision.name,
                              first == diagnostics.end() ? "" : first->message));
  return std::nullopt;
}

ExportedPipeline export_loaded(const Capture& capture, Index pipeline, const LoadedPipeline& loaded,
                               bool has_inputs) {
  ExportedPipeline exported{.project = {.current = "captured"}, .notes = loaded.notes};
  Revision captured = spirv_revision(loaded);
  const std::optional<Profile> profile = try_building(
      captured, [&](const Build& build, Report&) { return profile_of(capture, pipeline, build); },
      exported.notes);
  const bool has_counts = profile && !profile->stages.empty();
  if (has_counts) {
    captured.measurement = to_measurement(*profile);
  }
  if (capture.kind == CaptureKind::Recording) {
    captured.files.push_back(
        {"measurements.json", print_json(measurements_json(capture, pipeline))});
  }
  exported.project.revisions.push_back(std::move(captured));
  if (std::optional<Revision> source = source_revision(loaded, exported.notes)) {
    bool counts_apply = true;
    const auto compare = [&](const Build& build, Report&) {
      for (const StageCounts& counts : has_counts ? profile->stages : std::vector<StageCounts>()) {
        counts_apply =
            counts_apply &&
            live::find_counted_stage(code_of(build.job, counts.stage)).hash == counts.spirv_hash;
      }
      return Profile();
    };
    const bool compiles = try_building(*source, compare, exported.notes).has_value();
    if (compiles && counts_apply) {
      source->measurement = exported.project.revisions.front().measurement;
    }
    // On the event's inputs, a profile counts the source anew.
    if (compiles && (counts_apply || has_inputs)) {
      exported.project.current = source->name;
    } else {
      exported.notes.emplace_back(
          "its current revision is `captured`, the SPIR-V that ran; edits in source/ count only "
          "with `--revision source`");
    }
    exported.project.revisions.push_back(std::move(*source));
  }
  return exported;
}

ExportedPipeline export_with_inputs(const Capture& capture, Index event) {
  const Index pipeline = pipeline_of_event(capture, event);
  const KeptEvent kept = kept_event(capture, event);
  const LoadedPipeline loaded = load_pipeline(capture, pipeline, kept.drawn());
  const Replay replay = exported_replay(capture, event, kept, loaded);
  const auto folder = std::make_shared<const TemporaryFolder>();
  const std::filesystem::path file = folder->path() / "event.slreplay";
  write_file(file, encode(replay));
  ExportedPipeline exported = export_loaded(capture, pipeline, loaded, true);
  exported.inputs = folder;
  std::ranges::copy(replay.caveats, std::back_inserter(exported.notes));
  for (Revision& revision : exported.project.revisions) {
    revision.workload.replay = file;
  }
  return exported;
}

}  // namespace
}  // namespace capture

PipelineDetails describe_pipeline(const Capture& capture, Index pipeline) {
  const capture::LoadedPipeline loaded = capture::load_pipeline(capture, pipeline);
  PipelineDetails details{.settings = loaded.settings, .notes = loaded.notes};
  for (const capture::LoadedStage& stage : loaded.stages) {
    capture::add_counts(capture, pipeline, stage, details);
  }
  return details;
}

Revision captured_revision(const Capture& capture, Index pipeline) {
  return capture::spirv_revision(capture::load_pipeline(capture, pipeline));
}

ExportedPipeline export_pipeline(const Capture& capture, Index pipeline) {
  return capture::export_loaded(capture, pipeline, capture::load_pipeline(capture, pipeline),
                                false);
}

ExportedPipeline export_event(const Capture& capture, Index event) {
  const Index pipeline = pipeline_of_event(capture, event);
  try {
    return capture::export_with_inputs(capture, event);
  } catch (const Error& error) {
    if (error.diagnostics().front().cause != Cause::Unsupported) {
      throw Error(error.status(), error.what(), capture.file);
    }
    ExportedPipeline exported = export_pipeline(capture, pipeline);
    exported.notes.push_back(
        fmt::format("a profile cannot run on the application's data: {}", error.what()));
    return exported;
  }
}

}  // namespace shaderlens
