// `new` and `explore`, and projects as the input of other commands.
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "programs/cli/definition.hpp"
#include "programs/cli/dxc_offer.hpp"
#include "programs/server/server.hpp"

namespace shaderlens::cli {
namespace {

bool names_project(const Request& request) {
  return request.inputs.size() == 1 && is_project(request.inputs.front().path);
}

/// The address has been printed, so it does not matter if this fails.
void open_browser(std::string address) {
  std::string program = environment_value("BROWSER");
  if (program.empty() && environment_value("DISPLAY").empty() &&
      environment_value("WAYLAND_DISPLAY").empty() &&
      environment_value("WSL_DISTRO_NAME").empty()) {
    return;
  }
  program = program.empty() ? "xdg-open" : program;
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  const std::array<char*, 3> arguments = {program.data(), address.data(), nullptr};
  posix_spawnp(nullptr, program.c_str(), &streams, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
}

/// As the explorer's page and a project spell them: a default card goes by its target.
std::vector<std::string> names_for_page(const std::vector<std::string>& names) {
  std::vector<std::string> found = canonical_cards(names);
  for (const Target& target : targets()) {
    std::ranges::replace(found, target.card, target.name);
  }
  return found;
}

Project project_to_explore(const AnalyzeOptions& options) {
  Request request = options.request;
  if (!request.inputs.empty() && !names_project(request)) {
    offer_dxc(request);
    return open_files(request);
  }
  const std::string path = request.inputs.empty() ? "." : request.inputs.front().path;
  Project project = is_project(path) ? open_project(path) : new_project("graphics-hlsl");
  project.folder = std::filesystem::weakly_canonical(project.folder.empty() ? "." : project.folder);
  project.current = find_revision(project, options.revision).name;
  request.targets = names_for_page(options.settings.targets);
  apply_request(request, project.folder,
                std::ranges::find(project.revisions, project.current, &Revision::name)->settings);
  offer_dxc(request_for(project, find_revision(project)));
  return project;
}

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

CLI::App* define_explore(CLI::App& app, ExploreOptions& options) {
  CLI::App* command =
      app.add_subcommand("explore", "Edit a shader in the browser and watch its machine code");
  command->usage("Usage: shaderlens explore [FILE... | PROJECT] [OPTIONS]");
  command->footer("It also takes the options of `analyze`.");
  command->add_option("--port", options.port, "The default is any free one")
      ->check(CLI::Range(0, 65535))
      ->option_text("N");
  command->add_flag_callback(
      "--no-browser", [&] { options.opens_browser = false; }, "Only print the address");
  return command;
}

}  // namespace

void resolve_inputs(AnalyzeOptions& options) {
  Request& request = options.request;
  apply_compiler_command(std::exchange(options.command, {}), request);
  if (names_project(request)) {
    const Project& project = options.project.emplace(open_project(request.inputs.front().path));
    add_revision(project, find_revision(project, options.revision), request);
    request.targets = merge_settings(options.settings, {.targets = request.targets}).targets;
  } else if (!options.revision.empty()) {
    throw Error(Status::WrongUsage, "--revision needs a project");
  }
  offer_dxc(request);
}

Status run_explore(AnalyzeOptions options, const ExploreOptions& explore) {
  apply_compiler_command(options.command, options.request);
  options.request.targets = names_for_page(options.request.targets);
  std::optional<Capture> capture;
  if (std::vector<Input>& inputs = options.request.inputs;
      inputs.size() == 1 && is_capture(inputs.front().path)) {
    capture = open_capture(std::exchange(inputs, {}).front().path);
  }
  Workspace workspace(project_to_explore(options), options.request, std::move(capture));
  server::serve(workspace, explore.port, [&](const std::string& address) {
    std::cout << address << '\n' << std::flush;
    std::cerr << "the explorer is at that address until you press Ctrl+C\n";
    if (explore.opens_browser) {
      open_browser(address);
    }
  });
  return Status::Done;
}

Subcommand add_new(CLI::App& app) {
  const auto options = std::make_shared<NewOptions>();
  return {define_new(app, *options), Subcommand::Rest::Nothing,
          [options](const auto&) { return run_new(*options); }};
}

Subcommand add_explore(CLI::App& app) {
  const auto options = std::make_shared<ExploreOptions>();
  return {define_explore(app, *options), Subcommand::Rest::ArgumentsOfAnalyze,
          [options](const auto& rest) {
            return run_explore(parse_analyze(rest, "explore"), *options);
          }};
}

}  // namespace shaderlens::cli
