// Projects. Since they cannot change here, saving gives the project as it then is.
#include "binding.hpp"

namespace shaderlens::python {
namespace {

Project saved(Project project, bool overwrite) {
  save_project(project, overwrite);
  return project;
}

Project saved_as(Project project, const Path& folder) {
  save_project_as(project, folder);
  return project;
}

Revision revision_named(const Project& project, const std::string& name) {
  return find_revision(project, name);
}

Workload workload_for(const Project& project, const Revision& revision) {
  Workload workload;
  add_workload(project, revision, workload);
  return workload;
}

}  // namespace

void bind_projects(nb::module_& module) {
  bind_enum<Project::Kind>(module, "ProjectKind", {"SAVED", "FILES", "NEW"});
  bind_value<Settings>(module, "Settings", FIELD(Settings, targets), FIELD(Settings, compiler),
                       FIELD(Settings, include_folders), FIELD(Settings, defines),
                       FIELD(Settings, flags), FIELD(Settings, wave_size),
                       FIELD(Settings, constants), FIELD(Settings, pins), FIELD(Settings, channels),
                       FIELD(Settings, trips), FIELD(Settings, relaxed_as_half),
                       FIELD(Settings, state), FIELD(Settings, workload), FIELD(Settings, route));
  module.def("merge_settings", merge_settings, nb::arg("first"), nb::arg("fallback"));
  bind_value<ProjectFile>(module, "ProjectFile", FIELD(ProjectFile, name), FIELD(ProjectFile, text),
                          FIELD(ProjectFile, is_binary), FIELD(ProjectFile, form));
  bind_value<ProjectStage>(module, "ProjectStage", FIELD(ProjectStage, stage),
                           FIELD(ProjectStage, files), FIELD(ProjectStage, language),
                           FIELD(ProjectStage, entry), FIELD(ProjectStage, profile),
                           FIELD(ProjectStage, defines), FIELD(ProjectStage, flags));
  bind_value<Revision>(module, "Revision", FIELD(Revision, name), FIELD(Revision, files),
                       FIELD(Revision, stages), FIELD(Revision, settings), FIELD(Revision, result),
                       FIELD(Revision, workload), FIELD(Revision, measurement),
                       FIELD(Revision, folder), FIELD(Revision, source_folder));
  bind_result<DiskState>(module, "DiskState", FIELD(DiskState, folders), FIELD(DiskState, hashes),
                         FIELD(DiskState, manifest), FIELD(DiskState, source_hashes));
  bind_result<ProjectTemplate>(module, "ProjectTemplate", FIELD(ProjectTemplate, name),
                               FIELD(ProjectTemplate, title));
  bind_value<Project>(module, "Project", FIELD(Project, folder), FIELD(Project, kind),
                      FIELD(Project, current), FIELD(Project, revisions), FIELD(Project, disk));
  module.def("project_templates", project_templates);
  module.def("new_project", new_project, nb::arg("template"));
  module.def(
      "open_project", [](const Path& path) { return open_project(path); }, nb::arg("path"),
      WithoutGil());
  module.def("at_commit", at_commit, nb::arg("request"), nb::arg("commit"), WithoutGil(),
             "The request with its files as they were at a commit of git's.");
  module.def("save_project", saved, nb::arg("project"), nb::arg("overwrite") = false, WithoutGil(),
             "Writes what has changed, whole or not at all. Go on with the project that it gives.");
  module.def("save_project_as", saved_as, nb::arg("project"), nb::arg("folder"), WithoutGil(),
             "The folder must be new or empty.");
  module.def("changes_on_disk", changes_on_disk, nb::arg("project"), WithoutGil());
  module.def("find_revision", revision_named, nb::arg("project"), nb::arg("name") = "",
             "The current one if the name is empty.");
  module.def("request_for", request_for, nb::arg("project"), nb::arg("revision"));
  module.def("workload_for", workload_for, nb::arg("project"), nb::arg("revision"));
  module.def("analyze_revision", analyze_revision, nb::arg("request"), WithoutGil(),
             "What a revision keeps as its result.");
  module.def("to_measurement", to_measurement, nb::arg("profile"), nb::arg("baseline") = "",
             nb::arg("workload") = nb::none(), WithoutGil(), "What a revision keeps of a profile.");
}

}  // namespace shaderlens::python
