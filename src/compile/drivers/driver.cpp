#include "compile/drivers/driver.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/service.hpp"
#include "base/tools.hpp"

namespace shaderlens {
namespace {

std::filesystem::path folder_of(const std::string& driver) {
  return tool_path("drivers") / driver;
}

/// The worker gets these and nothing of ours, since many variables change a driver's code. The
/// preload's path is relative because the loader splits it at spaces.
std::vector<std::string> environment_for(const Device& device) {
  std::vector<std::string> environment = {"LD_PRELOAD=./fake_device.so", "SHADERLENS_LISTING=1",
                                          "MESA_SHADER_CACHE_DISABLE=true",
                                          // Neither the system's nor the user's driver settings.
                                          "DRIRC_CONFIGDIR=/nonexistent"};
  environment.insert(environment.end(), device.environment.begin(), device.environment.end());
  return environment;
}

/// The fake devices chatter, so what matters is at the end.
std::string last_line(const std::string& errors) {
  std::vector<std::string> lines = split_lines(decode_text(errors));
  std::erase_if(lines, [](const std::string& line) {
    return line.empty() || line.starts_with("DRM_SHIM") || line.starts_with("Using ") ||
           line.starts_with("Unknown DRM_IOCTL");
  });
  return lines.empty() ? "" : lines.back();
}

}  // namespace

bool is_driver_built(const std::string& driver) {
  return std::filesystem::exists(folder_of(driver) / ".complete");
}

void require_driver(const std::string& driver) {
  if (!is_driver_built(driver)) {
    provision(driver);
  }
}

Outcome run_driver(const Device& device, const Job& job, std::chrono::seconds time_limit) {
  const Completion completion =
      run_warm({.program = tool_path("shaderlens-worker"),
                .arguments = {"./driver.so", std::to_string(static_cast<int>(job.device_kind()))},
                .input = encode(job),
                .folder = folder_of(device.driver),
                .environment = environment_for(device),
                .time_limit = time_limit});
  const std::string& target = device.target.name;
  const std::string said = last_line(completion.errors);
  if (completion.exit_status == unsupported_capability_status) {
    const std::string prefix = "SpvCapability";
    throw Error(Cause::Unsupported,
                fmt::format("{} does not support the SPIR-V capability {}", target,
                            said.starts_with(prefix) ? said.substr(prefix.size()) : said));
  }
  if (completion.exit_status != 0) {
    throw Error(Status::ToolFailed,
                fmt::format("the driver for {} {}{}", target,
                            completion.exit_status
                                ? fmt::format("failed with status {}", *completion.exit_status)
                                : completion.termination,
                            said.empty() ? "" : "; its last words: " + said));
  }
  Outcome outcome = decode_outcome(completion.output);
  if (outcome.status != Status::Done) {
    throw Error(outcome.status,
                std::vector<Diagnostic>{{.message = fmt::format("{}: {}", target, outcome.message),
                                         .cause = outcome.cause}});
  }
  return outcome;
}

}  // namespace shaderlens
