// `new`, and projects as the input of other commands.
#include <iostream>

#include "programs/cli/definition.hpp"
#include "programs/cli/dxc_offer.hpp"

namespace shaderlens::cli {
namespace {

struct NewOptions {
  std::string template_name;
  std::string folder;
  std::optional<Route> route;
};

Status run_new(const NewOptions& options) {
  Project project = new_project(options.template_name);
  Revision& revision = project.revisions.front();
  if (options.route == Route::Dxil && !revision.files.front().name.ends_with(".hlsl")) {
    throw Error(Status::WrongUsage, "the route dxil is only for HLSL, and the template `" +
                                        options.template_name + "` is in another language");
  }
  revision.settings.route = options.route;
  save_project_as(project, options.folder);
  std::cerr << "made " << options.folder
            << "; `shaderlens explore` opens it, and `analyze` takes it\n";
  return Status::Done;
}

CLI::App* define_new(CLI::App& app, NewOptions& options) {
  CLI::App* command = app.add_subcommand("new", "Start a project from a template");
  std::string names = "One of";
  for (const ProjectTemplate& each : project_templates()) {
    names += " " + each.name;
  }
  command->add_option("TEMPLATE", options.template_name, names)->required();
  command->add_option("DIR", options.folder, "A new or empty folder")->required();
  define_route(*command, options.route);
  return command;
}

}  // namespace

bool names_project(const Request& request) {
  return request.inputs.size() == 1 && is_project(request.inputs.front().path);
}

void resolve_inputs(AnalyzeOptions& options) {
  Request& request = options.request;
  apply_compiler_command(std::exchange(options.command, {}), request);
  if (names_project(request)) {
    const std::string& path = request.inputs.front().path;
    const Project& project = options.project.emplace(
        options.commit.empty() ? open_project(path) : open_project(path, options.commit));
    add_revision(project, find_revision(project, options.revision), request);
    request.targets = merge_settings(options.settings, {.targets = request.targets}).targets;
  } else if (!options.revision.empty()) {
    throw Error(Status::WrongUsage, "--revision needs a project");
  }
  if (!options.commit.empty()) {
    request = at_commit(std::move(request), options.commit);
  }
  offer_dxc(request);
}

Subcommand add_new(CLI::App& app) {
  const auto options = std::make_shared<NewOptions>();
  return {define_new(app, *options), Subcommand::Rest::Nothing,
          [options](const auto&) { return run_new(*options); }};
}

}  // namespace shaderlens::cli
