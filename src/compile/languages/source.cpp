#include "compile/languages/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "compile/languages/compilers.hpp"
#include "compile/languages/entry_points.hpp"
#include "compile/languages/flags.hpp"
#include "compile/languages/hlsl_options.hpp"
#include "compile/languages/language.hpp"
#include "compile/languages/macro_size.hpp"
#include "compile/languages/shadertoy.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

Compiler choose_compiler(Language language, const CompileOptions& options) {
  if (language == Language::Glsl) {
    return Compiler::Glslang;
  }
  if (language == Language::Slang) {
    return Compiler::Slang;
  }
  return options.compiler.value_or(find_dxc() ? Compiler::Dxc : Compiler::Slang);
}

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

std::vector<Candidate> hlsl_candidates(Source& source, const Input& input) {
  if (!input.entry.empty() && input.stage) {
    return {{input.entry, input.stage}};
  }
  const std::string named = input.entry.empty() ? "main" : input.entry;
  const std::vector<Token> tokens = tokenize(source.text);
  std::vector<Candidate> candidates = find_hlsl_candidates(tokens, named);
  const bool is_plain = candidates.size() == 1 && (candidates.front().stage || input.stage) &&
                        (input.entry.empty() || candidates.front().name == input.entry);
  const auto is_condition = [](const Token& token) {
    return token.in_directive && token.text.starts_with("if");
  };
  // One body may have two signatures, between which an `#if` chooses.
  const bool is_named_once = is_plain && candidates.front().name == named &&
                             after(after(tokens, {named, "("}), {named, "("}).empty();
  if (is_named_once || (is_plain && std::ranges::none_of(tokens, is_condition)) ||
      !mentions(tokens, {"#"})) {
    return candidates;
  }
  source.expanded = preprocess(source);
  return find_hlsl_candidates(tokenize(source.expanded), named);
}

std::vector<Candidate> find_candidates(Source& source, const Input& input) {
  std::vector<Candidate> candidates;
  if (source.language == Language::Spirv) {
    for (const spirv::EntryPoint& entry : spirv::entry_points(source.module)) {
      candidates.push_back({entry.name, entry.stage});
    }
  } else if (source.language != Language::Glsl) {
    candidates = hlsl_candidates(source, input);
  } else if (input.stage) {
    candidates.push_back({"main", input.stage});
  } else {
    const std::optional<Stage> stage = find_glsl_stage(tokenize(source.text));
    candidates.push_back({"main", stage ? stage : find_glsl_stage(tokenize(preprocess(source)))});
  }
  return candidates;
}

/// A file that does not parse has no entry point to find, and its compiler can say why.
void report_syntax_errors(Source source, const Input& input) {
  source.entry = input.entry.empty() ? "main" : input.entry;
  source.stage = input.stage.value_or(Stage::Fragment);
  try {
    compile(source, DebugLevel::None);
  } catch (const Error& error) {
    if (std::ranges::any_of(error.diagnostics(), [](const Diagnostic& diagnostic) {
          return diagnostic.severity == Severity::Error && diagnostic.line != 0 &&
                 diagnostic.message.find("entry point") == std::string::npos;
        })) {
      throw;
    }
  }
}

void choose_entry_point(Source& source, Input input, Report& report) {
  input.stage = requested_stage(input);
  const bool is_settled =
      input.stage && (!input.entry.empty() || source.language == Language::Glsl);
  if (source.language == Language::Glsl) {
    // The tools' -E only renames a GLSL shader's main.
    input.entry.clear();
  }
  if (!input.stage && source.language != Language::Spirv && input.entry.empty()) {
    input.stage = stage_by_file_name(source.path);
  }
  const std::vector<Candidate> candidates = find_candidates(source, input);
  if (candidates.empty() && source.language != Language::Spirv) {
    report_syntax_errors(source, input);
  }
  if (!input.stage && candidates.size() == 1 && !candidates.front().stage) {
    input.stage = stage_by_file_name(source.path);
  }
  const Candidate chosen = choose_candidate(candidates, input);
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
         fmt::format("{} {} shader, entry point `{}`{}", title_of(source.language),
                     name_of(source.stage), source.entry,
                     others.empty() ? "" : fmt::format(" (not {})", fmt::join(others, ", "))));
}

struct Loaded {
  Source source;
  std::optional<Language> language;
};

/// Flags that we do not know could read or write any file.
void refuse_unsafe_options(const CompileOptions& options) {
  for (std::span rest(options.flags); !rest.empty(); rest = rest.subspan(flag_length(rest))) {
    if (flag_length(rest) == 0 || rest.front().starts_with("-P")) {
      throw Error(Status::WrongUsage,
                  "the explorer does not pass `" + rest.front() + "` to a compiler");
    }
  }
  for (const std::string& define : options.defines) {
    if (define.find_first_of("\r\n") != std::string::npos) {
      throw Error(Status::WrongUsage, "a define cannot have more than one line");
    }
  }
}

Loaded read_source(const Input& input, const Request& request,
                   const std::shared_ptr<const FileAccess>& access) {
  ReadInput read = read_input(input, request, *access);
  Source source{.path = input.path,
                .profile = input.profile,
                .options = request.options,
                .time_limit = request.time_limit,
                .launch = request.uses_one_core ? std::launch::deferred : std::launch::async};
  std::ranges::copy(input.defines, std::back_inserter(source.options.defines));
  std::ranges::copy(input.flags, std::back_inserter(source.options.flags));
  if (access->is_confined()) {
    refuse_unsafe_options(source.options);
  }
  if (spirv::is_binary(read.bytes)) {
    source.module = spirv::parse(read.bytes, input.path);
  }
  refuse_runaway_macros(read.tree, input.path);
  source.files = std::make_shared<StagedFiles>(std::move(read.tree), access);
  source.text = source.files->main_text();
  return {std::move(source), read.language};
}

bool is_shadertoy_input(const Input& input, const Source& source) {
  return input.language
             ? input.language == Language::Shadertoy
             : input.entry.empty() && !input.path.ends_with(".hlsl") &&
                   !input.path.ends_with(".slang") && is_shadertoy(tokenize(source.text));
}

/// Of the one or two files, the one without `mainImage` is the Common file.
Source load_shadertoy(std::vector<Source> files, const Request& request, Report& report) {
  const auto image = std::ranges::partition(
      files, [](const Source& file) { return is_shadertoy(tokenize(file.text)); });
  if (image.begin() != files.begin() + 1 || files.size() > 2) {
    throw Error(
        Status::InputFailed,
        "Shadertoy code is one file that has `mainImage` and no `main`, and perhaps a Common file",
        files.front().path);
  }
  Source source = files.front();
  source.language = Language::Glsl;
  source.entry = "mainImage";
  Shadertoy toy;
  if (files.size() == 2) {
    toy = {.common_path = files.back().path,
           .common_text = files.back().files->tree().files.front().text};
  }
  const std::string channels = settle_channels(source, request.channels, toy);
  source.shadertoy = toy;
  assume(report, source,
         "Shadertoy code" +
             (toy.common_path.empty() ? "" : ", with the Common file " + toy.common_path) +
             (channels.empty() ? "" : "; " + channels));
  return source;
}

void settle_source(Loaded& loaded, Report& report) {
  Source& source = loaded.source;
  if (!loaded.language) {
    throw Error(Status::InputFailed,
                "cannot tell what language this is; give --language hlsl, glsl or slang",
                source.path);
  }
  source.language = *loaded.language;
  if (source.language == Language::Spirv) {
    if (!source.text.empty()) {
      source.module = spirv::assemble(source.text, source.path);
    }
    if (const std::optional<std::string> violation = spirv::find_violation(source.module)) {
      throw Error(Status::InputFailed, "invalid SPIR-V: " + *violation, source.path);
    }
  } else {
    source.compiler = choose_compiler(source.language, source.options);
    if (source.options.compiler && source.options.compiler != source.compiler) {
      throw Error(Status::WrongUsage,
                  fmt::format("this is {}, which {} does not compile here",
                              title_of(source.language), name_of(*source.options.compiler)),
                  source.path);
    }
    if (source.language == Language::Hlsl) {
      settle_hlsl_options(source, report);
    }
    if (const auto dropped = flags_for(source.compiler, source.options.flags).dropped;
        !dropped.empty()) {
      note(report, fmt::format("{} has nothing for these flags, so they had no effect: {}",
                               name_of(source.compiler), fmt::join(dropped, " ")));
    }
  }
}

}  // namespace

void assume(Report& report, const Source& source, const std::string& value) {
  report.assumptions.push_back({std::filesystem::path(source.path).filename(), value});
}

void note(Report& report, const std::string& message) {
  report.diagnostics.push_back({.severity = Severity::Note, .message = message});
}

ReadInput read_input(const Input& input, const Request& request, const FileAccess& access) {
  const std::filesystem::path path = access.locate(input.path);
  ReadInput read{access.read(path, input.path), input.language};
  const bool is_binary = spirv::is_binary(read.bytes);
  std::string text = is_binary ? "" : decode_source(read.bytes, input.path);
  if (is_binary) {
    read.language = Language::Spirv;
  } else if (!read.language) {
    read.language = detect_language(input, text);
  }
  if (read.language == Language::Spirv) {
    read.tree.files.push_back({path, std::move(text)});
  } else {
    read.tree = read_tree({path, read.bytes, std::move(text),
                           read.language.value_or(Language::Glsl), request.options.include_folders},
                          access);
  }
  return read;
}

std::vector<Input> find_entry_points(const Input& input, const Request& request) {
  Report unseen;
  Loaded loaded = read_source(input, request, std::make_shared<FileAccess>(request));
  if (is_shadertoy_input(input, loaded.source) || !input.entry.empty()) {
    return {input};
  }
  if (!loaded.language) {
    return {};
  }
  settle_source(loaded, unseen);
  Input asked = input;
  asked.stage = requested_stage(input);
  const bool is_glsl = loaded.source.language == Language::Glsl;
  if (is_glsl && !asked.stage) {
    asked.stage = stage_by_file_name(input.path);
  }
  // A file that is named for its stage is meant as a shader, so it must fail rather than be
  // skipped.
  const bool is_named =
      is_glsl ? asked.stage.has_value() : stage_by_file_name(input.path).has_value();
  if (is_glsl && !is_named && !loaded.source.files->tree().mentions({"main"})) {
    return {};
  }
  std::vector<Input> found;
  for (const Candidate& candidate : find_candidates(loaded.source, asked)) {
    if (!asked.stage || !candidate.stage || candidate.stage == asked.stage) {
      Input& own = found.emplace_back(input);
      own.entry = candidate.name;
      own.stage = candidate.stage ? candidate.stage : asked.stage;
    }
  }
  const bool has_main =
      !after(loaded.source.files->tree().files.front().tokens, {"main", "("}).empty();
  return found.empty() && (is_named || has_main) ? std::vector{input} : found;
}

std::vector<Source> load_sources(const Request& request, Report& report) {
  return load_sources(request, std::make_shared<const FileAccess>(request), report);
}

std::vector<Source> load_sources(const Request& request,
                                 const std::shared_ptr<const FileAccess>& access, Report& report) {
  std::vector<Loaded> all;
  bool has_shadertoy = false;
  for (const Input& input : request.inputs) {
    has_shadertoy |=
        is_shadertoy_input(input, all.emplace_back(read_source(input, request, access)).source);
  }
  std::vector<Source> sources;
  for (size_t index = 0; index < all.size(); ++index) {
    Source& source = all[index].source;
    if (!has_shadertoy) {
      settle_source(all[index], report);
      choose_entry_point(source, request.inputs[index], report);
    }
    if (!has_shadertoy && source.language == Language::Hlsl) {
      settle_hlsl_attributes(source, request, report);
    }
    sources.push_back(std::move(source));
  }
  return has_shadertoy ? std::vector{load_shadertoy(std::move(sources), request, report)} : sources;
}

}  // namespace shaderlens
