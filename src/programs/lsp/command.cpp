#include "programs/lsp/command.hpp"

#include <unistd.h>

#include <iostream>
#include <utility>

#include "programs/lsp/session.hpp"

namespace shaderlens::lsp {
namespace {

/// Only the building of a driver takes longer to stop, and that resumes.
constexpr std::chrono::seconds time_to_end{2};

AnnotatorOptions annotator_options(cli::AnalyzeOptions options) {
  Request& request = options.request;
  apply_compiler_command(options.command, request);
  request.targets = options.settings.targets;
  AnnotatorOptions own;
  for (const Input& input : std::exchange(request.inputs, {})) {
    if (!is_project(input.path) && !is_manifest(input.path)) {
      throw Error(Status::WrongUsage,
                  "this is no project or manifest; the editor opens the shaders", input.path);
    }
    own.settings_files.push_back(input.path);
  }
  for (std::string& folder : request.options.include_folders) {
    folder = std::filesystem::absolute(folder);
  }
  own.given = std::move(request);
  return own;
}

/// It may be waiting for input when the program ends, so it shares the events.
void read_messages(const std::shared_ptr<Events>& events, MessageReader reader, Session& session) {
  try {
    while (std::optional<std::string> body = reader.next()) {
      events->post([&session, text = std::move(*body)] { session.take_message(text); });
    }
  } catch (const Error& error) {
    std::cerr << to_text(error.diagnostics().front(), false);
  }
  events->post([&session] { session.end(); });
}

Status run_lsp(const cli::AnalyzeOptions& options) {
  stop_tracking_reads();
  const auto events = std::make_shared<Events>();
  Session session(annotator_options(options), *events);
  if (isatty(STDIN_FILENO) != 0) {
    throw Error(Status::WrongUsage, "`lsp` is for an editor to start; docs/editors.md says how");
  }
  std::thread(read_messages, events, MessageReader(), std::ref(session)).detach();
  while (!session.has_ended()) {
    events->run(session.advance());
  }
  const Status status = session.was_shut_down() ? Status::Done : Status::InputFailed;
  const Clock::time_point deadline = Clock::now() + time_to_end;
  while (session.is_working()) {
    if (Clock::now() >= deadline) {
      std::_Exit(static_cast<int>(status));
    }
    events->run(deadline);
  }
  return status;
}

}  // namespace

cli::Subcommand add_lsp(CLI::App& app) {
  CLI::App* command =
      app.add_subcommand("lsp", "Show each line's time in your own editor, as a language server");
  command->usage("Usage: shaderlens lsp [PROJECT | MANIFEST]... [OPTIONS]");
  command->footer(
      "An editor starts it. Each shader gets its settings from the nearest project or manifest,\n"
      "after any that are named here. Options of `analyze`, such as -t, -D, -I and --resolution,\n"
      "come before those settings.");
  command->add_flag("--stdio", "Speak on standard input and output, as it always does");
  return {command, cli::Subcommand::Rest::ArgumentsOfAnalyze,
          [](const auto& rest) { return run_lsp(cli::parse_analyze(rest, "lsp")); }};
}

}  // namespace shaderlens::lsp
