// From a revision to its analysis, and from the explorer's JSON to a revision.
#include <algorithm>

#include "engine/fingerprint.hpp"
#include "features/project/file_bytes.hpp"
#include "features/project/layout.hpp"
#include "model/settings.hpp"
#include "output/page_json.hpp"
#include "shaderlens/analyze.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/project.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

/// Its flags may say what the other fields do, and are taken as if they were pasted.
Input input_for(const ProjectStage& stage, const fs::path& project_folder, Request& request) {
  Request own{
      .inputs = {{stage.files.front(), stage.language, stage.stage, stage.entry, stage.profile}},
      .options = {.defines = stage.defines}};
  apply_compiler_command(stage.flags, own);
  if (own.inputs.size() != 1) {
    throw Error(Status::InputFailed, std::string("the flags of the ") +
                                         std::string(name_of(stage.stage)) +
                                         " stage name another file or entry point");
  }
  apply_settings({.include_folders = own.options.include_folders}, project_folder, request);
  Input& input = own.inputs.front();
  input.defines = own.options.defines;
  input.flags = own.options.flags;
  return input;
}

/// `prefix` goes before the names of its files.
void fill_request(const Revision& revision, const fs::path& project_folder, const fs::path& prefix,
                  Request& request) {
  check_revision(revision);
  const auto path_of = [&](const std::string& name) {
    return (prefix / name).lexically_normal().string();
  };
  const std::vector<std::string> overriding = request.options.defines;
  apply_settings(settings_of(revision), project_folder, request);
  for (const ProjectFile& file : revision.files) {
    request.texts[path_of(file.name)] = bytes_of(file);
  }
  request.inputs.clear();
  for (const ProjectStage& stage : revision.stages) {
    Input input = input_for(stage, project_folder, request);
    input.path = path_of(input.path);
    input.defines = without_overridden(input.defines, overriding);
    request.inputs.push_back(input);
    if (stage.language == Language::Shadertoy && stage.files.size() > 1) {
      request.inputs.push_back({path_of(stage.files[1]), stage.language});
    }
  }
}

Revision read_page_revision(Fields& fields) {
  Revision revision = read_revision(fields);
  for (Fields& file : fields.tables("files").value_or(std::vector<Fields>())) {
    revision.files.push_back({file.required_text("name"), file.text("text").value_or(""),
                              file.flag("binary"), file.text("form").value_or("")});
  }
  revision.folder = fields.text("folder").value_or("");
  if (const Json& result = fields.raw("result"); !result.is_null()) {
    revision.result = print_json(result);
  }
  if (const Json& measurement = fields.raw("measurement"); !measurement.is_null()) {
    revision.measurement = print_json(measurement);
  }
  return revision;
}

}  // namespace

Request request_for(const Project& project, const Revision& revision) {
  const fs::path folder = fs::absolute(project.folder.empty() ? "." : project.folder);
  Request request{.keep_intermediates = true,
                  .folder = (folder / folder_of_sources(project, revision)).lexically_normal()};
  fill_request(revision, folder, "", request);
  // Results name these files, and may be shared.
  Settings settings = settings_of(request);
  move_files(settings, request.folder, [&](const std::string& path) {
    return fs::path(path).lexically_proximate(request.folder);
  });
  set_settings(std::move(settings), request);
  request.saved_profile = revision.measurement;
  return request;
}

void add_revision(const Project& project, const Revision& revision, Request& request) {
  fill_request(revision, project.folder,
               fs::path(project.folder) / folder_of_sources(project, revision), request);
}

void apply_request(Request request, const std::string& folder, Settings& settings) {
  for (std::string& include : request.options.include_folders) {
    include = fs::proximate(fs::absolute(include), folder);
  }
  Settings given = settings_of(request);
  move_files(given, "",
             [&](const std::string& path) { return fs::proximate(fs::absolute(path), folder); });
  settings = merge_settings(std::move(given), settings);
  settings.targets = settings.targets.empty() ? Request().targets : settings.targets;
  std::vector<std::string>& folders = settings.include_folders;
  for (auto each = folders.begin(); each != folders.end(); ++each) {
    folders.erase(std::remove(std::next(each), folders.end(), *each), folders.end());
  }
}

bool is_as_stored(const Request& request, const Project& project, const Revision& revision) {
  Request stored;
  add_revision(project, revision, stored);
  stored.targets = request.targets;
  stored.workload = request.workload;
  stored.trips = request.trips;
  stored.cost_file = request.cost_file;
  stored.keep_intermediates = request.keep_intermediates;
  // Even a scan that is not complete tells their settings and texts apart.
  return scan_inputs(stored).value_or(InputScan()).hash ==
         scan_inputs(request).value_or(InputScan()).hash;
}

Json analysis_of(const Request& request) {
  // Before the analysis, so that a file that changes meanwhile makes the result stale.
  const std::optional<std::string> hash = fingerprint_inputs(request);
  Json result = page_json(analyze(request));
  result["input_hash"] = json_of(hash);
  return result;
}

std::string analyze_revision(const Request& request) {
  return compact_json(analysis_of(request));
}

Project with_revisions_of(const std::string& json, Project project) {
  const Document document = parse_document(json, "");
  Fields fields(document);
  project.current = fields.required_text("current");
  project.revisions.clear();
  for (Fields& own : fields.tables("revisions").value_or(std::vector<Fields>())) {
    project.revisions.push_back(read_page_revision(own));
  }
  return project;
}

Revision revision_from_json(const std::string& json) {
  const Document document = parse_document(json, "");
  Fields fields(document);
  return read_page_revision(fields);
}

}  // namespace shaderlens
