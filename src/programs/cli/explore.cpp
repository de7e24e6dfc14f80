#include "programs/cli/explore.hpp"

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

bool open_browser(std::string address) {
  std::string program = environment_value("BROWSER");
  if (program.empty() && environment_value("DISPLAY").empty() &&
      environment_value("WAYLAND_DISPLAY").empty() &&
      environment_value("WSL_DISTRO_NAME").empty()) {
    return false;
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
  const int error =
      posix_spawnp(nullptr, program.c_str(), &streams, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  return error == 0;
}

std::vector<std::string> names_for_page(const std::vector<std::string>& names) {
  std::vector<std::string> found = canonical_cards(names);
  for (const Target& target : targets()) {
    std::ranges::replace(found, target.card, target.name);
  }
  return found;
}

std::filesystem::path state_folder() {
  const std::string own = environment_value("XDG_STATE_HOME");
  return std::filesystem::path(own.empty() ? environment_value("HOME") + "/.local/state" : own) /
         "shaderlens";
}

namespace {

bool names_tree(const Request& request) {
  return !names_project(request) && std::ranges::any_of(request.inputs, [](const Input& input) {
    return std::filesystem::is_directory(input.path) || is_manifest(input.path);
  });
}

/// A tree or a capture has no project until the page opens one, and gets a template.
Project project_to_explore(const AnalyzeOptions& options, const WorkspaceOptions& workspace) {
  const Request& request = options.request;
  const bool has_tree = !workspace.tree.empty();
  if (!has_tree && !request.inputs.empty() && !names_project(request)) {
    offer_dxc(request);
    return open_files(request);
  }
  std::filesystem::path path = request.inputs.empty() ? "." : request.inputs.front().path;
  Project project =
      !has_tree && is_project(path) ? open_project(path) : new_project("graphics-hlsl");
  if (project.kind == Project::Kind::New) {
    path = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    project.folder = std::filesystem::is_directory(path) ? path : path.parent_path();
    apply_request(workspace.given, project.folder, project.revisions.front().settings);
  }
  project.current = find_revision(project, options.revision).name;
  if (has_tree) {
    offer_dxc(BatchOptions{workspace.tree, workspace.excluded, workspace.given});
  } else {
    offer_dxc(request_for(project, find_revision(project)));
  }
  return project;
}

CLI::App* define_explore(CLI::App& app, ExploreOptions& options) {
  CLI::App* command =
      app.add_subcommand("explore", "Edit shaders in the browser, and watch their times");
  command->usage(
      "Usage: shaderlens explore [FILE... | PROJECT | FOLDER | MANIFEST | CAPTURE] [OPTIONS]");
  command->footer("It also takes the options of `analyze`.");
  command
      ->add_option("--port", options.port,
                   "The default is that of the last launch, or any free one")
      ->check(CLI::Range(0, 65535))
      ->option_text("N");
  command->add_flag_callback(
      "--no-browser", [&] { options.opens_browser = false; }, "Only print the address");
  add_repeated(
      *command, "--exclude", "PATTERN",
      [&](const std::string& pattern) { options.excluded.push_back(pattern); },
      "Leave these files or folders out of the tree");
  return command;
}

}  // namespace

Status run_explore(AnalyzeOptions options, const ExploreOptions& explore) {
  Request& request = options.request;
  apply_compiler_command(options.command, request);
  request.targets = names_for_page(request.targets);
  std::string subject = request.inputs.empty() ? std::filesystem::current_path() : "";
  for (const Input& input : request.inputs) {
    subject += std::filesystem::weakly_canonical(std::filesystem::absolute(input.path) / "") / "\n";
  }
  std::optional<Capture> capture;
  if (request.inputs.size() == 1 && is_capture(request.inputs.front().path)) {
    capture = open_capture(std::exchange(request.inputs, {}).front().path);
  }
  WorkspaceOptions given{
      .given = request, .excluded = explore.excluded, .drafts_folder = state_folder() / "drafts"};
  given.given.targets = names_for_page(options.settings.targets);
  given.given.inputs.resize(std::min<size_t>(request.inputs.size(), 1));
  if (names_tree(request)) {
    std::ranges::transform(request.inputs, std::back_inserter(given.tree), &Input::path);
  }
  Workspace workspace(project_to_explore(options, given), request, std::move(capture), given);
  stop_tracking_reads();
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGINT);
  sigaddset(&endings, SIGTERM);
  // The page may have to be built, which Ctrl+C must be able to stop.
  explorer_page();
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  const server::ExplorerServer server(workspace, {state_folder() / "launches", subject},
                                      explore.port);
  std::cout << server.address() << '\n' << std::flush;
  std::cerr << "the explorer is at that address until you press Ctrl+C\n";
  if (explore.opens_browser) {
    open_browser(server.address());
  }
  int signal = 0;
  sigwait(&endings, &signal);
  // A second one ends it without waiting for a compile.
  pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
  return Status::Done;
}

Subcommand add_explore(CLI::App& app) {
  const auto options = std::make_shared<ExploreOptions>();
  return {define_explore(app, *options), Subcommand::Rest::ArgumentsOfAnalyze,
          [options](const auto& rest) {
            return run_explore(parse_analyze(rest, "explore"), *options);
          }};
}

}  // namespace shaderlens::cli
