#include "features/capture/embedded.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compile/spirv/debug_info.hpp"
#include "compile/spirv/declarations.hpp"
#include "model/settings.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::capture {
namespace {

constexpr size_t most_embedded_files = 1000;
constexpr size_t most_folders = 16;
constexpr size_t longest_part = 100;

struct CompilerTraces {
  std::string main_file;
  uint32_t language = 0;
  /// glslang's, one option each.
  std::vector<std::string> processes;
  /// DXC's or Slang's.
  std::string command_line;
};

class TraceReader {
 public:
  explicit TraceReader(const spirv::Module& module) : module_(module), declared_(module) {}

  CompilerTraces read() {
    using spv::Op;
    for (const spirv::Operation& operation : module_.operations) {
      if (operation.opcode == Op::OpExtInstImport &&
          operation.string_at(1).starts_with("NonSemantic.Shader.DebugInfo.")) {
        debug_set_ = operation.at(0);
      } else if (operation.opcode == Op::OpSource) {
        offer({declared_.text(operation.at(2)), operation.at(0)});
        take_comments(operation.string_at(3));
      } else if (operation.opcode == Op::OpModuleProcessed) {
        take_process(operation.string_at(0));
      } else if (operation.opcode == Op::OpExtInst && operation.at(2) == debug_set_) {
        take_extended(operation);
      }
    }
    return traces_;
  }

 private:
  /// A file and its language.
  using Unit = std::pair<std::string, uint32_t>;

  void offer(const Unit& unit) {
    if (traces_.main_file.empty()) {
      std::tie(traces_.main_file, traces_.language) = unit;
    }
  }

  void take_process(const std::string& process) {
    constexpr std::string_view of_dxc = "dxc-cl-option:";
    if (process.starts_with(of_dxc)) {
      traces_.command_line = process.substr(of_dxc.size());
    } else {
      traces_.processes.push_back(process);
    }
  }

  /// For SPIR-V 1.0, glslang puts its options before the text.
  void take_comments(const std::string& source) {
    constexpr std::string_view comment = "// OpModuleProcessed ";
    for (const std::string& line : split_lines(source.starts_with(comment) ? source : "")) {
      if (line.starts_with(comment)) {
        take_process(line.substr(comment.size()));
      }
    }
  }

  void take_extended(const spirv::Operation& operation) {
    const auto argument = [&](size_t index) { return operation.at(4 + index); };
    if (operation.at(3) == NonSemanticShaderDebugInfo100DebugSource) {
      units_[operation.at(1)].first = declared_.text(argument(0));
      take_comments(declared_.text(argument(1)));
    } else if (operation.at(3) == NonSemanticShaderDebugInfo100DebugCompilationUnit) {
      offer(units_[operation.at(1)] = {units_[argument(2)].first,
                                       declared_.constant(argument(3)).value_or(0)});
    } else if (operation.at(3) == NonSemanticShaderDebugInfo100DebugEntryPoint) {
      std::tie(traces_.main_file, traces_.language) = units_[argument(1)];
      traces_.command_line = declared_.text(argument(3));
    }
  }

  const spirv::Module& module_;
  spirv::Declarations declared_;
  CompilerTraces traces_;
  std::map<spirv::Id, Unit> units_;
  spirv::Id debug_set_ = 0;
};

std::optional<Language> language_numbered(uint32_t number) {
  switch (static_cast<spv::SourceLanguage>(number)) {
    case spv::SourceLanguage::ESSL:
    case spv::SourceLanguage::GLSL:
      return Language::Glsl;
    case spv::SourceLanguage::HLSL:
      return Language::Hlsl;
    case spv::SourceLanguage::Slang:
      return Language::Slang;
    default:
      return std::nullopt;
  }
}

/// Without a root, a drive or a way upwards, and with only letters that any system takes.
std::vector<std::string> plain_parts(const std::string& name) {
  std::vector<std::string> parts;
  for (const std::filesystem::path& each :
       std::filesystem::path(with_forward_slashes(name)).lexically_normal().relative_path()) {
    std::string part = each.native().substr(0, longest_part);
    if (part.empty() || part == "." || part == ".." || part.ends_with(':')) {
      continue;
    }
    std::ranges::replace_if(
        part,
        [](unsigned char letter) {
          return std::isalnum(letter) == 0 &&
                 std::string_view("._-+ ").find(static_cast<char>(letter)) == std::string::npos;
        },
        '_');
    // These could be taken for a hidden file, an option, or one of the project's own.
    part.insert(0, part.starts_with('.') || part.starts_with('-') ? 1 : 0, '_');
    part.append(lower_case(part).ends_with(".json") || lower_case(part).ends_with(".toml") ? 1 : 0,
                '_');
    parts.push_back(std::move(part));
  }
  parts.erase(parts.begin(), parts.end() - static_cast<long>(std::min(parts.size(), most_folders)));
  return parts.empty() ? std::vector<std::string>{"shader"} : parts;
}

std::string joined(std::span<const std::string> parts) {
  return fmt::to_string(fmt::join(parts, "/"));
}

/// By the module's names. The folders that all the files are in are left out.
std::map<std::string, std::string> plain_names(const std::map<std::string, std::string>& files) {
  std::map<std::string, std::vector<std::string>> parts;
  for (const auto& [name, source] : files) {
    parts[name] = plain_parts(name);
  }
  size_t shared = 0;
  const std::vector<std::string>& first = parts.begin()->second;
  while (std::ranges::all_of(parts, [&](const auto& each) {
    return shared + 1 < std::min(first.size(), each.second.size()) &&
           each.second[shared] == first[shared];
  })) {
    ++shared;
  }
  std::map<std::string, std::string> names;
  std::map<std::string, const std::string*> taken;
  for (const auto& [name, own] : parts) {
    std::string plain = joined(std::span(own).subspan(shared));
    // One file may go by two names, such as `a.h` and `./a.h`.
    while (*taken.try_emplace(plain, &files.at(name)).first->second != files.at(name)) {
      plain = fmt::format("{}-{}", joined(std::span(own).subspan(shared)), taken.size());
    }
    names[name] = plain;
  }
  return names;
}

/// An include that only an include folder led to gets the path from `own` to its file.
std::string with_direct_includes(const std::string& source, const std::string& own,
                                 const std::set<std::string>& names) {
  const std::filesystem::path folder = std::filesystem::path("/" + own).parent_path();
  std::string result;
  for (std::string& line : split_lines(source)) {
    const size_t hash = line.find_first_not_of(" \t");
    const size_t word_start = hash == std::string::npos || line[hash] != '#'
                                  ? std::string::npos
                                  : line.find_first_not_of(" \t", hash + 1);
    const size_t open =
        word_start == std::string::npos || line.compare(word_start, 7, "include") != 0
            ? std::string::npos
            : line.find_first_of("\"<");
    const size_t close = open == std::string::npos ? open : line.find_first_of("\">", open + 1);
    if (close != std::string::npos) {
      const std::string asked = line.substr(open + 1, close - open - 1);
      const std::string ending = "/" + joined(plain_parts(asked));
      const auto found = std::ranges::find_if(names, [&](const std::string& name) {
        return ("/" + name).ends_with(ending) || ending.ends_with("/" + name);
      });
      const std::string beside = (folder.relative_path() / asked).lexically_normal();
      if (found != names.end() && (line[open] == '<' || !names.contains(beside))) {
        line.replace(
            open, close + 1 - open,
            '"' + std::filesystem::path("/" + *found).lexically_relative(folder).string() + '"');
      }
    }
    result += line + '\n';
  }
  return result;
}

void take_processes(const std::vector<std::string>& processes, ProjectStage& stage) {
  for (const std::string& process : processes) {
    const size_t gap = std::min(process.find(' '), process.size());
    const std::string name = process.substr(0, gap);
    const std::string value = process.substr(std::min(gap + 1, process.size()));
    if (name == "define-macro") {
      stage.defines.push_back(value);
    } else if (name == "source-entrypoint") {
      stage.entry = value;
    } else if (name == "target-env" && value.starts_with("vulkan1.") &&
               value.size() == std::string_view("vulkan1.0").size()) {
      stage.flags.push_back("--target-env=" + value);
    } else if (name == "auto-map-bindings" || name == "auto-map-locations") {
      stage.flags.push_back("--" + name);
    } else if (name == "invert-y") {
      stage.flags.emplace_back("-finvert-y");
    }
  }
}

/// Only flags that we know are taken, and no path.
void take_command_line(const std::string& command_line, ProjectStage& stage) {
  Request request{.inputs = {{.path = stage.files.front()}}};
  try {
    const std::vector<std::string> words = split_command(command_line);
    std::vector<std::string> known;
    for (std::span<const std::string> rest = words; !rest.empty();) {
      const size_t length =
          std::min(rest.front().starts_with('-') ? flag_length(rest) : 0, rest.size());
      if (std::ranges::none_of(rest.first(length),
                               [](const std::string& each) { return each.starts_with('@'); })) {
        known.insert(known.end(), rest.begin(), rest.begin() + static_cast<long>(length));
      }
      rest = rest.subspan(std::max<size_t>(length, 1));
    }
    apply_compiler_command(known, request);
  } catch (const Error&) {
    // The export compiles the source, and says so if that fails without these.
    return;
  }
  const Input& input = request.inputs.front();
  stage.entry = input.entry.empty() ? stage.entry : input.entry;
  stage.profile = input.profile;
  std::ranges::copy(request.options.defines, std::back_inserter(stage.defines));
  std::ranges::copy(request.options.flags, std::back_inserter(stage.flags));
}

}  // namespace

std::optional<EmbeddedSource> find_embedded_source(const LoadedStage& stage) {
  constexpr uint32_t glslang_generator = 8;
  constexpr uint32_t shaderc_generator = 13;
  constexpr uint32_t slang_generator = 40;
  const std::map<std::string, std::string> embedded = spirv::read_debug_info(stage.module).embedded;
  const CompilerTraces traces = TraceReader(stage.module).read();
  const std::optional<Language> language = language_numbered(traces.language);
  if (!language || !embedded.contains(traces.main_file) || embedded.size() > most_embedded_files) {
    return std::nullopt;
  }
  const std::map<std::string, std::string> names = plain_names(embedded);
  EmbeddedSource source{
      .stage = {stage.stage, {names.at(traces.main_file)}, language, stage.entry}};
  std::set<std::string> all;
  for (const auto& [name, plain] : names) {
    all.insert(plain);
  }
  std::set<std::string> written;
  for (const auto& [name, plain] : names) {
    if (written.insert(plain).second) {
      source.files.push_back(
          {plain, with_direct_includes(decode_text(embedded.at(name)), plain, all)});
    }
  }
  std::ranges::copy_if(all, std::back_inserter(source.stage.files),
                       [&](const std::string& name) { return name != names.at(traces.main_file); });
  take_processes(traces.processes, source.stage);
  take_command_line(traces.command_line, source.stage);
  const uint32_t generator = stage.module.generator >> 16;
  if (language == Language::Hlsl &&
      (generator == glslang_generator || generator == shaderc_generator ||
       generator == slang_generator)) {
    source.compiler = generator == slang_generator ? Compiler::Slang : Compiler::Glslang;
  }
  return source;
}

}  // namespace shaderlens::capture
