#include "programs/dispatch.hpp"

#include <iostream>

#include "programs/cli/definition.hpp"
#include "programs/lsp/command.hpp"
#include "programs/malioc/command.hpp"
#include "programs/manual/commands.hpp"
#include "programs/rga/command.hpp"

namespace shaderlens::cli {
namespace {

using enum Subcommand::Rest;

Subcommand add_explain(CLI::App& app) {
  const auto term = std::make_shared<std::vector<std::string>>();
  const auto format = std::make_shared<Format>();
  CLI::App* command =
      app.add_subcommand("explain", "Say what a statistic, opcode or other term means");
  command->add_option("TERM", *term, "Or a pasted instruction; with none, the terms are listed");
  define_text_or_json(*command, *format);
  return {command, Nothing,
          [=](const auto&) { return run_explain(CLI::detail::join(*term, " "), *format); }};
}

Subcommand add_costs(CLI::App& app) {
  CLI::App* command =
      app.add_subcommand("costs", "Print the cost table in force, as a file for --costs");
  command->usage("Usage: shaderlens costs [FILE...] [OPTIONS]");
  command->footer(
      "It takes the options of `analyze`. With a shader, the table lists that shader's opcodes.");
  return {command, ArgumentsOfAnalyze,
          [](const auto& rest) { return run_costs(parse_analyze(rest, "costs")); }};
}

Subcommand add_targets(CLI::App& app) {
  const auto format = std::make_shared<Format>();
  const auto name = std::make_shared<std::string>();
  CLI::App* command =
      app.add_subcommand("targets", "List the targets and their cards, or show a card's figures");
  command->add_option("CARD", *name, "A card's name or file");
  define_text_or_json(*command, *format);
  return {command, Nothing, [=](const auto&) { return run_targets(*name, *format); }};
}

Subcommand add_calibrate(CLI::App& app) {
  const auto options = std::make_shared<CalibrateOptions>();
  CLI::App* command =
      app.add_subcommand("calibrate", "Measure this machine's GPU, and write its card file");
  command->add_option("-o,--output", options->output, "The card file; standard output if none")
      ->type_name("FILE");
  command
      ->add_option("--like", options->like,
                   "The listed card to start from, if not the one with the GPU's name")
      ->type_name("CARD");
  command
      ->add_option("--device", options->device, "Part of the Vulkan device's name, or its number")
      ->type_name("NAME");
  return {command, Nothing, [options](const auto&) { return run_calibrate(*options); }};
}

Subcommand add_doctor(CLI::App& app) {
  return {app.add_subcommand("doctor", "Check the compilers and drivers"), Nothing,
          [](const auto&) { return run_doctor(); }};
}

Subcommand add_install(CLI::App& app) {
  const auto tool = std::make_shared<std::string>();
  CLI::App* command =
      app.add_subcommand("install", "Download DXC, or build a driver ahead of its use");
  command->add_option("TOOL", *tool)->required()->check(CLI::IsMember(installable_tools()));
  return {command, Nothing, [tool](const auto&) {
            install(*tool);
            return run_doctor();
          }};
}

/// Leaves in `words` the subcommand's name and its own options, and gives the others.
std::vector<std::string> take_rest(const Subcommand& subcommand, std::vector<std::string>& words) {
  if (subcommand.rest == Program) {
    const auto dashes = std::ranges::find(words, "--");
    std::vector program(dashes == words.end() ? dashes : dashes + 1, words.end());
    words.erase(dashes, words.end());
    return program;
  }
  const OptionLookup lookup = options_of(*subcommand.definition);
  const std::vector arguments(words.begin() + 1, words.end());
  const SortedArguments sorted = subcommand.rest == FilesAndCompilerFlags
                                     ? sort_arguments(arguments, lookup)
                                     : pick_options(arguments, lookup);
  words.resize(1);
  words.insert(words.end(), sorted.own.begin(), sorted.own.end());
  return sorted.command;
}

}  // namespace

Status dispatch(std::vector<std::string> words) {
  CLI::App app(
      "Tells how long a shader takes on a GPU that you do not own, and which lines are to blame.",
      "shaderlens");
  app.set_version_flag("--version", "shaderlens " + std::string(version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->enable_footer_formatting(false);

  std::vector<Subcommand> subcommands;
  const auto add_group = [&](const char* job, std::initializer_list<Subcommand> group) {
    for (const Subcommand& each : group) {
      app.get_subcommand(each.definition)->group(job);
      subcommands.push_back(each);
    }
  };
  add_group("WORK ON A SHADER", {add_analyze(app), add_diff(app), add_tune(app), add_explore(app),
                                 lsp::add_lsp(app), add_new(app)});
  add_group("WATCH MANY SHADERS", {add_batch(app), add_check(app), add_merge(app)});
  add_group("MEASURE ON A DEVICE",
            {add_profile(app), add_record(app), add_import(app), add_calibrate(app)});
  add_group("LOOK SOMETHING UP", {add_targets(app), add_explain(app), add_costs(app)});
  add_group("RUN OTHER TOOLS' SCRIPTS", {add_rga(app), add_malioc(app)});
  add_group("SET UP", {add_doctor(app), add_install(app), add_completions(app, subcommands),
                       add_manual(app, subcommands)});
  // After the commands, which would inherit them.
  app.usage("Usage: shaderlens COMMAND [OPTIONS]");
  app.footer("Start with `shaderlens analyze FILE -t steamdeck`. Each command has its own --help.");
  std::vector<std::string> rest;
  for (const Subcommand& each : subcommands) {
    if (each.rest != Nothing && !words.empty() && words.front() == each.definition->get_name()) {
      rest = take_rest(each, words);
    }
  }
  if (!parse(app, words)) {
    return Status::Done;
  }
  for (const Subcommand& each : subcommands) {
    if (each.definition->parsed()) {
      return each.run(rest);
    }
  }
  std::cerr << app.help();
  return Status::WrongUsage;
}

}  // namespace shaderlens::cli
