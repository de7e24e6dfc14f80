#include "compile/languages/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compile/compilers/flags.hpp"
#include "compile/languages/engine_formats.hpp"
#include "compile/languages/language.hpp"
#include "compile/languages/route.hpp"
#include "compile/languages/shadertoy_export.hpp"
#include "compile/sources/debug_file.hpp"
#include "compile/sources/decode.hpp"
#include "compile/sources/macro_size.hpp"
#include "model/settings.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

/// The stage that the profile or the option names.
std::optional<Stage> requested_stage(const Input& input) {
  if (input.profile.empty() || input.profile.starts_with("lib_")) {
    return input.stage == Stage::RayTracing ? std::nullopt : input.stage;
  }
  const size_t end = input.profile.find('_');
  const std::optional<Stage> stage = stage_named(input.profile.substr(0, end));
  if (!stage || end == std::string::npos) {
    throw Error(Status::WrongUsage,
                "`" + input.profile + "` is no profile; those look like vs_6_0, ps_6_6 or cs_6_6");
  }
  if (input.stage && input.stage != stage) {
    throw Error(Status::WrongUsage, fmt::format("the profile {} is not for a {} shader",
                                                input.profile, name_of(*input.stage)));
  }
  return stage;
}

/// A typo can hide an entry point, so the compiler has its say before ours.
Candidate choose_or_explain(const std::vector<Candidate>& candidates, const Source& source,
                            const Input& input) {
  try {
    return choose_candidate(candidates, input);
  } catch (const Error& error) {
    const LanguageDescription& language = language_of(source);
    // With a fixed entry point it is the stage that is missing, which the compiler needs.
    if (!language.fixed_entry.empty()) {
      throw;
    }
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    std::ranges::copy(language.check(source), std::back_inserter(diagnostics));
    throw Error(error.status(), std::move(diagnostics));
  }
}

void choose_entry_point(Source& source, Input input, Report& report) {
  const LanguageDescription& language = language_of(source);
  input.stage = requested_stage(input);
  const bool is_fixed = !language.fixed_entry.empty();
  const bool is_settled = input.stage && (!input.entry.empty() || is_fixed);
  if (is_fixed) {
    // The tools' -E only renames such an entry point.
    input.entry.clear();
  }
  if (!input.stage && !language.compilers.empty() && input.entry.empty()) {
    input.stage = stage_by_file_name(source.path);
  }
  const std::vector<Candidate> candidates = language.find_candidates(source, input);
  if (!input.stage && candidates.size() == 1 && !candidates.front().stage) {
    input.stage = stage_by_file_name(source.path);
  }
  const Candidate chosen = choose_or_explain(candidates, source, input);
  source.entry = chosen.name;
  source.stage = chosen.stage.value_or(Stage::Fragment);
  if (is_settled) {
    return;
  }
  std::vector<std::string> others;
  for (const Candidate& candidate : candidates) {
    if (candidate.name != source.entry && input.entry.empty()) {
      others.push_back(candidate.name);
    }
  }
  assume(report, source,
         fmt::format("{} {} shader, entry point `{}`{}", language.title, name_of(source.stage),
                     source.entry,
                     others.empty() ? "" : fmt::format(" (not {})", fmt::join(others, ", "))));
}

struct Loaded {
  Source source;
  /// Null if it cannot be told.
  const LanguageDescription* language = nullptr;
  /// As in ReadInput.
  Input input;
  std::optional<UnrealDump> dump;

  [[nodiscard]] bool is_combined() const {
    return language != nullptr && language->combine != nullptr;
  }
};

/// Flags that we do not know could read or write any file, or run any program. So could a value
/// that a compiler takes for a flag, or for a file of flags.
void refuse_unsafe_options(const Input& input, const CompileOptions& options, bool is_confined) {
  const auto refuse = [](const std::string& word) {
    throw Error(Status::WrongUsage,
                fmt::format("`{}` is not passed to a compiler here, since an unknown flag could "
                            "make it read any file or run any program",
                            word));
  };
  std::vector<std::string> values = {input.entry, input.profile};
  for (std::span rest(options.flags); !rest.empty(); rest = rest.subspan(flag_length(rest))) {
    if (flag_length(rest) == 0 || (is_confined && rest.front().starts_with("-P"))) {
      refuse(rest.front());
    }
    if (const auto flag = read_flag(rest); flag && flag->length > 1 && !flag->spellings.empty()) {
      std::ranges::copy(flag->values, std::back_inserter(values));
    }
  }
  for (const std::string& value : values) {
    if (value.find_first_of("-/@") == 0) {
      refuse(value);
    }
  }
  for (const std::string& define : options.defines) {
    if (define.find_first_of("\r\n") != std::string::npos) {
      throw Error(Status::WrongUsage, "a define cannot have more than one line");
    }
  }
}

/// What the request says comes later, so it wins.
void put_dump_first(const UnrealDump& dump, CompileOptions& options) {
  const std::vector<std::string> defines = without_overridden(dump.defines, options.defines);
  options.defines.insert(options.defines.begin(), defines.begin(), defines.end());
  options.flags.insert(options.flags.begin(), dump.flags.begin(), dump.flags.end());
}

void describe_dump(const UnrealDump& dump, const Source& source, Report& report) {
  const std::string script = dump.script.filename();
  assume(report, source,
         fmt::format("a shader dump of Unreal's, compiled as {}",
                     script.empty() ? "its last lines say" : script + " says"));
  if (!dump.left_out.empty()) {
    note(report, fmt::format("these arguments in {} were ignored, since they are unknown or name "
                             "other files: {}",
                             script, fmt::join(dump.left_out, " ")));
  }
}

Loaded read_source(const Input& given, const Request& request,
                   const std::shared_ptr<const FileAccess>& access) {
  ReadInput read = read_input(given, request, *access);
  const Input& input = read.input;
  Source source{.path = input.path,
                .entry = "main",
                .profile = input.profile,
                .options = request.options,
                .time_limit = request.time_limit,
                .launch = request.uses_one_core ? std::launch::deferred : std::launch::async};
  std::ranges::copy(input.defines, std::back_inserter(source.options.defines));
  std::ranges::copy(input.flags, std::back_inserter(source.options.flags));
  if (read.dump) {
    put_dump_first(*read.dump, source.options);
  }
  if (access->is_confined() || request.is_untrusted) {
    refuse_unsafe_options(input, source.options, access->is_confined());
  }
  if (spirv::is_binary(read.bytes)) {
    source.module = spirv::parse(read.bytes, input.path);
  } else if (direct3d::is_bytecode(read.bytes)) {
    source.bytecode = {input.path, std::move(read.bytes),
                       read.tree.files.size() > 1 ? read.tree.files.back().text : ""};
  }
  refuse_runaway_macros(read.tree, input.path);
  source.files = std::make_shared<StagedFiles>(std::move(read.tree), access);
  source.text = source.files->main_text();
  return {std::move(source), read.language ? &description_of(*read.language) : nullptr, input,
          std::move(read.dump)};
}

void add_stages(Loaded loaded, Report& report, std::vector<Loaded>& all) {
  if (loaded.language == nullptr || loaded.language->stages_of == nullptr) {
    all.push_back(std::move(loaded));
    return;
  }
  for (const Input& input : loaded.language->stages_of(loaded.source, loaded.input, report)) {
    all.emplace_back(loaded).input = input;
  }
}

Compiler choose_compiler(const LanguageDescription& language, const Source& source) {
  const Compiler usual = installed_compilers(language).front();
  const Compiler chosen = source.options.compiler.value_or(usual);
  if (std::ranges::count(language.compilers, chosen) == 0) {
    throw Error(
        Status::WrongUsage,
        fmt::format("this is {}, which {} does not compile here", language.title, name_of(chosen)),
        source.path);
  }
  return chosen;
}

void prepare_source(Loaded& loaded, Report& report) {
  Source& source = loaded.source;
  if (loaded.language == nullptr) {
    throw Error(Status::InputFailed,
                "cannot tell what language this is; give --language, such as hlsl, glsl or wgsl",
                source.path);
  }
  const LanguageDescription& language = *loaded.language;
  source.language = language.language;
  if (loaded.dump) {
    describe_dump(*loaded.dump, source, report);
  }
  const bool has_compiler = !language.compilers.empty();
  if (has_compiler) {
    source.compiler = choose_compiler(language, source);
  }
  settle_route(language, source, report);
  if (language.prepare != nullptr) {
    language.prepare(source, report);
  }
  const std::vector<std::string> dropped =
      flags_for(source.compiler, source.options.flags, source.route).dropped;
  if (has_compiler && !dropped.empty()) {
    note(report,
         fmt::format("with {} on the route {}, these flags were ignored and had no effect: {}",
                     name_of(source.compiler), name_of(source.route), fmt::join(dropped, " ")));
  }
}

/// Those that fit `asked`, each as `input` with its entry point and stage.
std::vector<Program> fitting_entry_points(Source& source, const Input& input, const Input& asked) {
  std::vector<Program> found;
  for (const Candidate& candidate : language_of(source).find_candidates(source, asked)) {
    if (!asked.stage || !candidate.stage || candidate.stage == asked.stage) {
      Input& own = found.emplace_back(input).input;
      own.entry = candidate.name;
      own.stage = candidate.stage ? candidate.stage : asked.stage;
    }
  }
  return found;
}

}  // namespace

ReadInput read_input(const Input& given, const Request& request, const FileAccess& access) {
  Input input = given;
  const std::string script = is_batch_file(given.path) ? given.path : "";
  if (!script.empty()) {
    input.path = shader_of_script(script, access);
  }
  const std::filesystem::path path = access.locate(input.path);
  ReadInput read{access.read(path, input.path), input.language, {}, input};
  if (direct3d::is_bytecode(read.bytes)) {
    read.language = Language::Bytecode;
    read.tree.files.push_back({path});
    if (const auto debug_file = find_debug_file(path, read.bytes, access)) {
      read.tree.files.push_back({*debug_file, access.read(*debug_file, *debug_file)});
    }
    return read;
  }
  const bool is_binary = spirv::is_binary(read.bytes);
  if (!is_binary && !input.language) {
    refuse_engine_format(input.path, decode_text(read.bytes));
  }
  std::string text = is_binary ? "" : decode_for_compiler(read.bytes, input.path);
  if (!text.empty() && input.language.value_or(Language::Hlsl) == Language::Hlsl) {
    read.dump = read_unreal_dump(path, text, script, access);
  }
  if (read.dump) {
    read.input = as_dumped(input, *read.dump);
    read.language = read.input.language;
  }
  if (is_binary) {
    read.language = Language::Spirv;
  } else if (!read.language) {
    read.language = detect_language(input, text);
  }
  const LanguageDescription& language = description_of(read.language.value_or(Language::Glsl));
  if (language.compilers.empty() || is_shadertoy_export(text)) {
    read.tree.files.push_back({path, std::move(text)});
    return read;
  }
  std::vector<std::string> defines = read.dump ? read.dump->defines : std::vector<std::string>();
  std::ranges::copy(request.options.defines, std::back_inserter(defines));
  std::ranges::copy(input.defines, std::back_inserter(defines));
  read.tree = read_tree({path, read.bytes, std::move(text), language.syntax,
                         request.options.include_folders, std::move(defines)},
                        access);
  return read;
}

std::vector<Program> find_entry_points(const Input& input, const Request& request,
                                       const std::function<bool()>& is_header) {
  Report unseen;
  Loaded loaded = read_source(input, request, std::make_shared<FileAccess>(request));
  if (loaded.language != nullptr && loaded.language->programs_of != nullptr) {
    if (std::vector<Program> found = loaded.language->programs_of(loaded.source, input);
        !found.empty() || !is_header()) {
      return found;
    }
    throw Error(Cause::NoEntryPoint, "it is a header", input.path);
  }
  if (loaded.is_combined() || !loaded.input.entry.empty()) {
    Input own = input;
    own.entry = loaded.input.entry;
    return {{own}};
  }
  if (loaded.language == nullptr) {
    return {};
  }
  prepare_source(loaded, unseen);
  Source& source = loaded.source;
  const std::string_view fixed_entry = loaded.language->fixed_entry;
  const std::optional<Stage> named_stage = stage_by_file_name(input.path);
  Input asked = input;
  asked.stage = requested_stage(loaded.input);
  if (!fixed_entry.empty() && !asked.stage) {
    asked.stage = named_stage;
  }
  const FileTree& tree = source.files->tree();
  if (fixed_entry.empty() || asked.stage || tree.mentions({fixed_entry})) {
    if (std::vector<Program> found = fitting_entry_points(source, input, asked); !found.empty()) {
      return found;
    }
    // Such a file is meant as a shader, and its analysis will say what is wrong with it.
    if (named_stage || !after(tree.files.front().tokens, {"main", "("}).empty()) {
      return {{input}};
    }
  }
  if (is_header()) {
    throw Error(Cause::NoEntryPoint, "it is a header", input.path);
  }
  loaded.language->check(source);
  return {};
}

std::vector<Source> load_sources(const Request& request, Report& report) {
  return load_sources(request, std::make_shared<const FileAccess>(request), report);
}

std::vector<Source> load_sources(const Request& request,
                                 const std::shared_ptr<const FileAccess>& access, Report& report) {
  std::vector<Loaded> all;
  all.reserve(request.inputs.size());
  for (const Input& input : request.inputs) {
    add_stages(read_source(input, request, access), report, all);
  }
  std::vector<Source> sources;
  if (const auto whole = std::ranges::find_if(all, &Loaded::is_combined); whole != all.end()) {
    settle_route(*whole->language, whole->source, report);
    std::ranges::transform(all, std::back_inserter(sources), &Loaded::source);
    return {whole->language->combine(std::move(sources), request, report)};
  }
  for (Loaded& loaded : all) {
    Source& source = loaded.source;
    prepare_source(loaded, report);
    choose_entry_point(source, loaded.input, report);
    if (const auto finish = language_of(source).finish) {
      finish(source, request, report);
    }
    sources.push_back(std::move(source));
  }
  for (Source& source : sources) {
    std::ranges::transform(sources, std::back_inserter(source.other_stages), &Source::stage);
    source.other_stages.erase(std::ranges::find(source.other_stages, source.stage));
  }
  return sources;
}

}  // namespace shaderlens
