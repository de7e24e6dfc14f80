// Checks and installs the tools that an analysis runs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "base/temporary_folder.hpp"
#include "base/tools.hpp"
#include "compile/compilers/naga.hpp"
#include "compile/drivers/driver.hpp"
#include "compile/languages/language.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/tools.hpp"

namespace shaderlens {
namespace {

ToolCheck attempt(const std::string& name, const std::function<ToolCheck()>& check) {
  try {
    ToolCheck result = check();
    result.name = name;
    return result;
  } catch (const Error& error) {
    return {name, Health::Broken, error.what()};
  }
}

ToolCheck check_compiler(const CompilerDescription& compiler) {
  const std::optional<std::filesystem::path> program = compiler.find();
  if (!program) {
    return {.health = Health::Absent, .detail = std::string(compiler.if_absent)};
  }
  if (compiler.compiler == Compiler::Naga && !is_naga_built()) {
    return {.health = Health::Absent,
            .detail = "for WGSL; built on first use, or by `shaderlens install naga`"};
  }
  // Every compile needs one.
  const TemporaryFolder folder;
  if (compiler.try_running != nullptr) {
    compiler.try_running();
  }
  const bool is_bundled = compiler.if_absent.empty();
  return {.health = Health::Working,
          .detail = compiler.version() + (is_bundled ? "" : ", at " + program->string())};
}

ToolCheck check_translator() {
  if (!direct3d::is_translator_built()) {
    return {.health = Health::Absent,
            .detail =
                "for Direct3D bytecode; built on first use, or by `shaderlens install translator`"};
  }
  // `ps_2_0`, `mov oC0, c0`, and the end.
  constexpr std::array<uint32_t, 5> tokens = {0xffff0200, 0x02000001, 0x800f0800, 0xa0e40000,
                                              0xffff};
  const auto bytes = std::bit_cast<std::array<char, sizeof(tokens)>>(tokens);
  describe(direct3d::Bytecode{.bytes = {bytes.begin(), bytes.end()}}, Request().time_limit);
  return {.health = Health::Working, .detail = direct3d::translator_name(true)};
}

ToolCheck check_driver(const Device& device) {
  if (!is_driver_built(device.driver)) {
    return {.health = Health::Absent,
            .detail = fmt::format("for {}; built on first use, or by `shaderlens install {}`",
                                  device.target.vendor, device.driver)};
  }
  const Outcome outcome = run_driver(device, {}, Request().time_limit);
  return {.health = Health::Working,
          .detail =
              fmt::format("{} {}, posing as {}", outcome.driver, device.compiler, outcome.device)};
}

}  // namespace

bool is_ready(const Target& target) {
  return is_driver_built(find_devices({target.name}).front().driver);
}

std::vector<Compiler> hlsl_compilers() {
  return installed_compilers(hlsl_language);
}

std::vector<ToolCheck> check_tools() {
  std::vector<ToolCheck> checks;
  for (const CompilerDescription* compiler : all_compilers()) {
    checks.push_back(attempt(std::string(name_of(compiler->compiler)),
                             [&] { return check_compiler(*compiler); }));
  }
  checks.push_back(attempt("translator", check_translator));
  for (const Device& device : find_devices({"all"})) {
    checks.push_back(attempt(device.driver, [&] { return check_driver(device); }));
  }
  return checks;
}

std::vector<std::string> installable_tools() {
  std::vector<std::string> names = {"dxc", "naga", "pictures", "translator"};
  std::ranges::transform(find_devices({"all"}), std::back_inserter(names), &Device::driver);
  return names;
}

void install(const std::string& tool) {
  const std::vector<std::string> names = installable_tools();
  if (std::ranges::count(names, tool) == 0) {
    throw Error(Status::WrongUsage,
                fmt::format("cannot install `{}`; the tools are {}", tool, fmt::join(names, ", ")));
  }
  provision(tool);
}

}  // namespace shaderlens
