#include "compile/languages/unreal_dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compile/compilers/batch_file.hpp"
#include "compile/compilers/flags.hpp"
#include "compile/sources/decode.hpp"
#include "shaderlens/diagnostic.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

struct DumpScript {
  UnrealDump dump;
  /// The name of the file that it compiles, without a folder.
  std::string shader;
  bool is_dxc = false;
};

bool is_dump_script_name(const std::string& name) {
  return lower_case(name).starts_with("compile") && is_batch_file(name);
}

/// A dump is preprocessed, so it needs no include folder. DXC would read the file that a word with
/// `@` names, and glslang the files that a preamble includes.
bool could_name_a_file(const Flag& flag) {
  return flag.sets == "include" || (flag.name == "-P" && flag.sets.empty()) ||
         std::ranges::any_of(flag.values, [](const auto& value) { return value.starts_with('@'); });
}

/// The first of `Shade;Test`, or of `Shade,Alias=Inner`.
std::string first_export(const std::string& exports) {
  const std::string first = exports.substr(0, exports.find(';'));
  return first.substr(first.find('=') + 1);
}

void take_script_flag(const Flag& flag, std::span<const std::string> words, UnrealDump& dump) {
  const std::string value = flag.values.empty() ? "" : flag.values.front();
  if (flag.sets == "entry") {
    dump.entry = value;
  } else if (flag.sets == "profile") {
    dump.profile = value;
  } else if (flag.sets == "define") {
    dump.defines.push_back(value);
  } else if (flag.sets == "route") {
    std::erase(dump.flags, prefer_dxil_flag);
  } else if (flag.sets.empty()) {
    dump.flags.push_back("-" + words.front().substr(1));
    dump.flags.insert(dump.flags.end(), words.begin() + 1, words.end());
  }
  if (flag.name == "-exports" && dump.entry.empty()) {
    dump.entry = first_export(value);
  }
}

DumpScript read_script_call(const BatchCall& call, const fs::path& path) {
  DumpScript script{.dump = {.script = path, .flags = {prefer_dxil_flag}}, .is_dxc = call.is_dxc};
  UnrealDump& dump = script.dump;
  for (std::span rest(call.arguments); !rest.empty();) {
    const std::string& word = rest.front();
    const bool is_flag = word.starts_with('-') || word.starts_with('/');
    const std::optional<Flag> flag = is_flag ? read_flag(rest) : std::nullopt;
    const auto words = rest.first(flag ? flag->length : 1);
    rest = rest.subspan(words.size());
    if (flag && !could_name_a_file(*flag)) {
      take_script_flag(*flag, words, dump);
    } else if (is_flag || word.starts_with('@') || extension_of(script.shader) == "usf") {
      dump.left_out.insert(dump.left_out.end(), words.begin(), words.end());
    } else {
      // An earlier one was the value of a flag that the table lacks.
      if (!script.shader.empty()) {
        dump.left_out.push_back(script.shader);
      }
      script.shader = word.substr(word.find_last_of("/\\") + 1);
    }
  }
  return script;
}

/// `shown` is its name in errors.
DumpScript read_script(const BatchCall& call, const fs::path& path, const std::string& shown) {
  try {
    return read_script_call(call, path);
  } catch (const Error& error) {
    throw Error(Status::InputFailed, error.what(), shown);
  }
}

std::vector<BatchCall> calls_in(const fs::path& path, const std::string& shown,
                                const FileAccess& access) {
  return find_compiler_calls(decode_text(access.read(path, shown)));
}

DumpScript require_script(const std::string& path, const FileAccess& access) {
  const std::vector<BatchCall> calls = calls_in(access.locate(path), path, access);
  if (calls.size() != 1) {
    throw Error(Status::InputFailed,
                fmt::format("a batch file is read only for one call of dxc or fxc, as in Unreal's "
                            "shader dumps, and this has {}",
                            calls.size()),
                path);
  }
  return read_script(calls.front(), access.locate(path), path);
}

/// Unreal 5.3 leaves the extension out of some names, and Windows ignores their letter case.
bool is_named_by(const DumpScript& script, const std::string& name) {
  const std::string named = lower_case(script.shader);
  return !named.empty() && (lower_case(name) == named || lower_case(name) == named + ".usf");
}

/// A dump's folder has one shader, so another that has its entry point is an edited copy, which
/// must be compiled alike. DXC's line comes before FXC's.
std::optional<UnrealDump> script_beside(const fs::path& path, const std::string& text,
                                        const FileAccess& access) {
  std::optional<DumpScript> best;
  for (const std::string& name : access.list(path.parent_path())) {
    const fs::path other = path.parent_path() / name;
    if (!is_dump_script_name(name) || !access.is_file(other) || !access.allows(other)) {
      continue;
    }
    const std::vector<BatchCall> calls = calls_in(other, access.relative(other), access);
    if (calls.empty()) {
      continue;
    }
    DumpScript script = read_script(calls.front(), other, access.relative(other));
    const bool fits =
        is_named_by(script, path.filename()) ||
        (!script.dump.entry.empty() && text.find(script.dump.entry) != std::string::npos);
    if (fits && (!best || (script.is_dxc && !best->is_dxc))) {
      best = std::move(script);
    }
  }
  return best ? std::optional(std::move(best->dump)) : std::nullopt;
}

/// What follows `name` in the line, up to a space or between quotes.
std::string worker_argument(std::string_view line, std::string_view name) {
  const size_t at = line.find(name);
  const std::string_view rest = at == std::string_view::npos ? "" : line.substr(at + name.size());
  return std::string(rest.starts_with('"') ? rest.substr(1, rest.find('"', 1) - 1)
                                           : rest.substr(0, rest.find(' ')));
}

/// The arguments of ShaderCompileWorker, such as `-directcompile -format=PCD3D_SM6 -entry=Main
/// -ps`. They leave out what Unreal gives every shader: rows first, and the model that the format
/// names.
std::optional<UnrealDump> trailing_arguments(const std::string& text) {
  const size_t start = text.rfind("-directcompile -format=");
  if (start == std::string::npos) {
    return std::nullopt;
  }
  const std::string line = text.substr(start, text.find_first_of("\r\n", start) - start) + " ";
  const std::string format = worker_argument(line, "-format=");
  const bool is_direct3d = format.starts_with("PCD3D");
  // A hit group is `closesthit=Shade anyhit=Test`.
  const std::string entries = worker_argument(line, "-entry=");
  const std::string entry = entries.substr(0, entries.find(' '));
  UnrealDump dump{.entry = entry.substr(entry.find('=') + 1), .flags = {"-Zpr"}};
  if (is_direct3d) {
    dump.flags.emplace_back(prefer_dxil_flag);
  }
  const auto has = [&](std::string_view flag) {
    return line.find(fmt::format(" -{} ", flag)) != std::string::npos;
  };
  constexpr std::array stages = {"vs", "hs", "ds", "gs", "as", "ms", "ps", "cs"};
  if (const auto* stage = std::ranges::find_if(stages, has); stage != stages.end()) {
    dump.profile =
        fmt::format("{}_{}", *stage, is_direct3d && format != "PCD3D_SM6" ? "5_0" : "6_6");
  } else if (std::ranges::any_of(std::array{"rgs", "rms", "rhs", "rcs"}, has)) {
    dump.profile = "lib_6_6";
  }
  return dump;
}

}  // namespace

bool is_batch_file(const std::string& path) {
  return extension_of(path) == "bat";
}

std::string shader_of_script(const std::string& path, const FileAccess& access) {
  const DumpScript script = require_script(path, access);
  const fs::path folder = access.locate(path).parent_path();
  for (const std::string& name : access.list(folder)) {
    if (is_named_by(script, name) && access.is_file(folder / name) && !is_batch_file(name)) {
      return fs::path(path).replace_filename(name);
    }
  }
  throw Error(Status::InputFailed,
              script.shader.empty()
                  ? "its call of the compiler names no shader"
                  : fmt::format("it compiles `{}`, which is not beside it", script.shader),
              path);
}

std::optional<UnrealDump> read_unreal_dump(const fs::path& path, const std::string& text,
                                           const std::string& script, const FileAccess& access) {
  if (!script.empty()) {
    return require_script(script, access).dump;
  }
  std::optional<UnrealDump> trailing = trailing_arguments(text);
  const bool is_named_so = extension_of(path) == "usf" || !path.has_extension();
  std::optional<UnrealDump> beside =
      trailing || is_named_so ? script_beside(path, text, access) : std::nullopt;
  return beside ? beside : trailing;
}

Input as_dumped(Input input, const UnrealDump& dump) {
  input.language = input.language.value_or(Language::Hlsl);
  input.entry = input.entry.empty() ? dump.entry : input.entry;
  const std::optional<Stage> stage = stage_named(dump.profile.substr(0, dump.profile.find('_')));
  const bool fits = !input.stage || (stage ? stage == input.stage : is_ray_tracing(*input.stage));
  if (input.profile.empty() && fits) {
    input.profile = dump.profile;
  }
  return input;
}

bool stands_for_dump(const fs::path& path) {
  try {
    return is_dump_script_name(path.filename()) &&
           !fs::path(shader_of_script(path, FileAccess({}))).has_extension();
  } catch (const Error&) {
    return false;
  }
}

bool is_draft_of_dump(const fs::path& path) {
  constexpr std::string_view ending = "_DirectCompile.usf";
  std::string name = path.filename();
  if (name.ends_with(ending)) {
    name = name.substr(0, name.size() - ending.size()) + ".usf";
  } else if (name.ends_with(".usf") &&
             (name.starts_with("Stripped_") || name.starts_with("Preprocessed_"))) {
    name.erase(0, name.find('_') + 1);
  } else {
    return false;
  }
  std::error_code ignored;
  return fs::exists(path.parent_path() / name, ignored);
}

}  // namespace shaderlens
