#include "engine/fingerprint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "compile/languages/compilers.hpp"
#include "model/settings.hpp"
#include "model/targets.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

/// A program is built or installed anew, never edited, so this tells its builds apart.
std::string identity_of(const fs::path& program) {
  std::error_code ignored;
  return fmt::format("{} {} {}\n", fs::weakly_canonical(program, ignored).string(),
                     fs::file_size(program, ignored),
                     fs::last_write_time(program, ignored).time_since_epoch().count());
}

/// A flag that we do not know could name a file.
bool are_all_known(std::span<const std::string> flags) {
  while (!flags.empty() && flag_length(flags) != 0) {
    flags = flags.subspan(flag_length(flags));
  }
  return flags.empty();
}

}  // namespace

std::optional<std::string> fingerprint_inputs(const Request& request) {
  const FileAccess access(request);
  // The folders matter only by the files that are found in them.
  Settings settings = settings_of(request);
  settings.include_folders.clear();
  std::string all = fmt::format("{} {} {}\n", request.trace_source, request.keep_intermediates,
                                compact_json(settings_json(settings)));
  try {
    if (!request.cost_file.empty()) {
      all += hash_of(read_file(request.cost_file));
    }
    for (const Input& input : request.inputs) {
      const ReadInput read = read_input(input, request, access);
      if (!read.tree.is_complete || !are_all_known(request.options.flags) ||
          !are_all_known(input.flags)) {
        return std::nullopt;
      }
      all += fmt::format("{:?} {} {} {:?} {:?} {} {} {}\n", input.path,
                         input.language ? name_of(*input.language) : "",
                         input.stage ? name_of(*input.stage) : "", input.entry, input.profile,
                         input.defines, input.flags, hash_of(read.bytes));
      for (const TreeFile& file : read.tree.files) {
        all += fmt::format("{:?} {}", access.relative(file.path), hash_of(file.text));
        for (const Reference& reference : file.references) {
          all += fmt::format(" {} {:?}", reference.file.value_or(SIZE_MAX), reference.problem);
        }
      }
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return hash_of(all);
}

std::string fingerprint_tools(const std::vector<std::string>& targets) {
  // These two are small, and a CI job may build the same ones anew for each run.
  std::string all = hash_of(read_file(own_binary(), limits::result_bytes)) +
                    hash_of(read_file(tool_path("shaderlens-worker"), limits::result_bytes));
  for (const char* tool : {"glslang", "slang/libslang-compiler.so"}) {
    all += identity_of(tool_path(tool));
  }
  if (const std::optional<fs::path> dxc = find_dxc()) {
    // Most of it is in a library beside it.
    all += identity_of(*dxc) + compiler_version(Compiler::Dxc);
  }
  for (const Device& device : find_devices(targets)) {
    all += identity_of(tool_path("drivers") / device.driver / "driver.so");
  }
  return hash_of(all);
}

std::string fingerprint_costs(const std::string& target, const std::string& cost_file) {
  const CostTable table = read_cost_table(cost_file, target, find_devices({target}).front().family);
  constexpr size_t digits = 12;
  // Raise it with any change to how costs follow from a table, so that old baselines are refused.
  constexpr int model_revision = 1;
  return hash_of(fmt::format("{} {} {} {} {} {}", model_revision, table.simds_per_core, table.rates,
                             table.scales, table.units, table.opcodes))
      .substr(0, digits);
}

}  // namespace shaderlens
