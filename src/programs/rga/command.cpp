// `shaderlens rga`: Radeon GPU Analyzer's command line, for the scripts that were written for it.
#include "programs/rga/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "programs/cli/definition.hpp"
#include "programs/rga/outputs.hpp"
#include "programs/rga/request.hpp"

namespace shaderlens::rga {
namespace {

constexpr const char* footer =
    R"(Files get the names and layouts that Radeon GPU Analyzer gives them, but the code is that of
Mesa's compiler. Its other options are accepted with a note, or refused by name.

EXAMPLES:
  shaderlens rga -s vk-offline -c gfx1100 --frag pbr.frag --isa isa.txt -a stats.csv
  shaderlens rga -s dx11 -c gfx1030 -f main -p ps_5_0 --livereg live.txt sky.hlsl
  shaderlens rga -s dx12 --cs blur.hlsl --cs-entry main --cs-model cs_6_0 --isa isa.txt)";

void print(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    std::cerr << to_text(diagnostic, cli::wants_colour(cli::Colour::Auto, STDERR_FILENO));
  }
}

/// A script that names no device means those that can run the shader, which for RGA are newer ones.
void pass_over_unsupported(std::vector<Device>& devices, Report& report) {
  const auto is_mistake = [](const Diagnostic& each) {
    return each.severity == Severity::Error && each.cause != Cause::Unsupported;
  };
  if (report.results.empty() || std::ranges::any_of(report.diagnostics, is_mistake)) {
    return;
  }
  for (Diagnostic& each : report.diagnostics) {
    each.severity = each.severity == Severity::Error ? Severity::Note : each.severity;
  }
  std::erase_if(devices, [&](const Device& each) { return result_for(each, report) == nullptr; });
  report.status = Status::Done;
}

Status compile(Arguments arguments) {
  std::vector<Diagnostic> notes = settle_mode(arguments);
  std::vector<Device> devices = choose_devices(arguments, notes);
  check_outputs(arguments);
  print(notes);
  const Request request = make_request(arguments, devices);
  Report report = analyze(request);
  if (!arguments.has("asic")) {
    pass_over_unsupported(devices, report);
  }
  print(report.diagnostics);
  write_outputs(arguments, devices, request, report);
  for (const Device& device : devices) {
    cli::write_output("",
                      fmt::format("Building for {}... {}.\n", device.name,
                                  result_for(device, report) == nullptr ? "failed" : "succeeded"));
  }
  return report.status;
}

Status run(const Arguments& arguments) {
  if (arguments.has("version")) {
    cli::write_output("", fmt::format("shaderlens {}\n", version()));
    return Status::Done;
  }
  if (arguments.has("list-asics")) {
    if (Arguments checked = arguments; checked.has("source-kind")) {
      settle_mode(checked);
    }
    cli::write_output("", device_list());
    return Status::Done;
  }
  return compile(arguments);
}

}  // namespace
}  // namespace shaderlens::rga

namespace shaderlens::cli {

Subcommand add_rga(CLI::App& app) {
  const auto arguments = std::make_shared<rga::Arguments>();
  CLI::App* command = app.add_subcommand("rga", "Take a command line of Radeon GPU Analyzer");
  command->usage("Usage: shaderlens rga -s MODE [OPTIONS] [FILE]");
  command->footer(rga::footer);
  rga::define_options(*command, *arguments);
  suggest(*command->get_option("-c"), rga::device_names);
  return {command, Subcommand::Rest::Nothing,
          [arguments](const auto&) { return rga::run(*arguments); }};
}

}  // namespace shaderlens::cli
