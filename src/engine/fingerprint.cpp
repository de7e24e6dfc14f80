#include "engine/fingerprint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "compile/compilers/compiler.hpp"
#include "compile/languages/source.hpp"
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

/// A compiler does not say by which name it found a file, so this takes every name that leads to it
/// from one of the folders, and looks for that in all the others.
std::set<fs::path> find_rivals(const fs::path& file, const std::set<fs::path>& folders,
                               const FileAccess& access) {
  std::set<std::string> names;
  for (const fs::path& folder : folders) {
    std::string name = file.lexically_relative(folder);
    names.insert({name, name + "-module"});
    // `import a_b` finds a_b.slang or a-b.slang.
    for (const auto& [from, to] : {std::pair('-', '_'), std::pair('_', '-')}) {
      std::ranges::replace(name, from, to);
      names.insert({name, name + "-module"});
    }
  }
  std::set<fs::path> rivals;
  for (const fs::path& folder : folders) {
    for (const std::string& name : names) {
      if (access.is_file(folder / name)) {
        rivals.insert((folder / name).lexically_normal());
      }
    }
  }
  return rivals;
}

}  // namespace

std::optional<InputScan> scan_inputs(const Request& request) {
  InputScan scan;
  const FileAccess access(request);
  // The folders matter only by the files that are found in them.
  Settings settings = settings_of(request);
  settings.include_folders.clear();
  std::string all = fmt::format("{} {} {}\n", request.trace_source, request.keep_intermediates,
                                compact_json(json_of(settings)));
  if (const Json workload = json_of(request.workload); !workload.empty()) {
    all += compact_json(workload);
  }
  try {
    if (!request.cost_file.empty()) {
      all += hash_of(read_file(request.cost_file));
    }
    // The figures of the listed cards are in this library, which fingerprint_tools() covers.
    for (const std::string& path : setting_files(request)) {
      all += hash_of(access.read(access.locate(path), path, limits::input_bytes));
    }
    for (const Input& input : request.inputs) {
      const ReadInput read = read_input(input, request, access);
      if (read.tree.has_unlisted_inputs || !are_all_known(request.options.flags) ||
          !are_all_known(input.flags)) {
        return std::nullopt;
      }
      all += fmt::format("{:?} {} {} {:?} {:?} {} {} {}\n", input.path,
                         input.language ? name_of(*input.language) : "",
                         input.stage ? name_of(*input.stage) : "", input.entry, input.profile,
                         input.defines, input.flags, hash_of(read.bytes));
      if (const std::optional<UnrealDump>& dump = read.dump) {
        all += fmt::format("{:?} {:?} {:?} {} {} {}\n", dump->script.filename().string(),
                           dump->entry, dump->profile, dump->defines, dump->flags, dump->left_out);
        if (!dump->script.empty()) {
          scan.files.insert(dump->script);
        }
      }
      scan.is_complete &= read.tree.is_complete;
      for (const TreeFile& file : read.tree.files) {
        scan.files.insert(file.path);
        all += fmt::format("{:?} {}", access.relative(file.path), hash_of(file.text));
        for (const Reference& reference : file.references) {
          all += fmt::format(" {} {:?}", reference.file.value_or(SIZE_MAX), reference.problem);
        }
      }
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  scan.hash = hash_of(all);
  return scan;
}

std::optional<std::string> fingerprint_inputs(const Request& request) {
  const std::optional<InputScan> scan = scan_inputs(request);
  return scan && scan->is_complete ? std::optional(scan->hash) : std::nullopt;
}

std::optional<std::string> fingerprint_files(const std::vector<std::string>& files,
                                             const InputScan& scan, const Request& request) {
  const FileAccess access(request);
  std::set<fs::path> folders;
  for (const fs::path& file : scan.files) {
    folders.insert(file.parent_path());
  }
  for (const std::string& file : files) {
    folders.insert(access.locate(file).parent_path());
  }
  std::string all;
  for (const std::string& folder : request.options.include_folders) {
    folders.insert((access.locate(folder) / "").parent_path());
    // Their order decides between rivals.
    all += files.empty() ? "" : fmt::format("{:?}", folder);
  }
  try {
    for (const std::string& file : files) {
      all += fmt::format("{:?} {}", file, hash_of(access.read(access.locate(file), file)));
      for (const fs::path& rival : find_rivals(access.locate(file), folders, access)) {
        all += fmt::format(" {:?} {}", access.relative(rival),
                           rival.extension() == ".slang-module" ? hash_of(read_file(rival)) : "");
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
  for (const CompilerDescription* compiler : all_compilers()) {
    const std::optional<fs::path> program = compiler->find();
    if (program && compiler->compiler != Compiler::Naga) {
      // The version stands for the libraries beside it.
      all += identity_of(*program) + compiler->version();
    }
  }
  // In a checkout these may not be built yet, but a folder is named for all that it is built from.
  for (const std::string name : {"translator", "naga"}) {
    const fs::path folder = tool_path(name);
    all += fs::is_symlink(folder) ? fs::read_symlink(folder).string()
                                  : identity_of(folder / ("shaderlens-" + name));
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
