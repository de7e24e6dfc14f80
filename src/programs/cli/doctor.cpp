//   ok      glslang  glslang 16.6.0
//   absent  dxc      not installed, so Slang compiles HLSL; `shaderlens install dxc` gets it
#include <fmt/format.h>

#include <array>

#include "programs/cli/commands.hpp"

namespace shaderlens::cli {

Status run_doctor() {
  constexpr std::array verdicts = {"ok", "absent", "BROKEN"};
  Status status = Status::Done;
  std::string text = fmt::format("shaderlens {}\n", version());
  for (const ToolCheck& check : check_tools()) {
    text += fmt::format("{:<8}{:<12}{}\n", verdicts.at(static_cast<size_t>(check.health)),
                        check.name, check.detail);
    status = check.health == Health::Broken ? Status::ToolFailed : status;
  }
  write_output("", text);
  return status;
}

}  // namespace shaderlens::cli
