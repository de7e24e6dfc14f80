// Unity's files: ShaderLab, compute shaders, and the code that Unity has compiled of them. A stage
// becomes HLSL, GLSL or SPIR-V once its pass and variant are settled.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "compile/compilers/flags.hpp"
#include "compile/languages/language.hpp"
#include "compile/unity/compiled_code.hpp"
#include "compile/unity/contents.hpp"
#include "compile/unity/disassembly.hpp"
#include "compile/unity/expansion.hpp"
#include "compile/unity/folders.hpp"
#include "compile/unity/glsl_stages.hpp"
#include "compile/unity/platform.hpp"
#include "compile/unity/program_text.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace unity {
namespace {

Evidence recognise(const Input& /*input*/, std::string_view text, Tokens tokens) {
  const bool is_own = is_unity_file(text, tokens);
  return {.is_dialect = is_own, .has_marker = is_own, .words = is_own ? tokens.size() : 0};
}

/// `names` are all the keywords of the pass.
void state_variant(const std::string& text, const std::vector<std::string>& names,
                   const Source& source, Report& report) {
  report.assumptions.push_back({"variant", text});
  const auto is_set = [&](const std::string& name) {
    return setting_of(name, source.options.defines).has_value();
  };
  if (!names.empty() && std::ranges::none_of(names, is_set)) {
    note(report, "this is the default variant: " + text);
  }
}

std::string describe_keywords(const std::vector<std::string>& on, std::vector<std::string> others) {
  constexpr size_t most_listed = 12;
  std::erase_if(others, [&](const std::string& name) { return std::ranges::count(on, name) != 0; });
  std::string text = on.empty() ? "no keywords" : fmt::to_string(fmt::join(on, " "));
  if (others.empty()) {
    return text;
  }
  const size_t more = others.size() - std::min(others.size(), most_listed);
  others.resize(others.size() - more);
  return fmt::format("{}; -D chooses another, with {}{}", text, fmt::join(others, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", more));
}

const CompiledVariant& compiled_variant(const Source& source, const Contents& contents,
                                        const Pass& pass) {
  return *fitting_variants(pass, contents.lines, source.options.defines, source.path).front();
}

std::map<Stage, std::string> functions_of(const Source& source, const Contents& contents,
                                          const Pass& pass) {
  if (pass.code != Code::Compiled) {
    return pragmas_of(source, pass).functions;
  }
  std::map<Stage, std::string> functions;
  for (const CompiledStage& stage : compiled_variant(source, contents, pass).stages) {
    functions[stage.stage] = "main";
  }
  return functions;
}

/// It chooses the same pass again, which a project relies on. Of HLSL, it ends with the function.
std::string entry_for(const Contents& contents, const Pass& pass, const std::string& function) {
  const std::string selector = selector_of(contents.passes, pass);
  if (selector == function || (contents.passes.size() == 1 && noun_for(pass) == "pass")) {
    return function;
  }
  return is_hlsl(pass) ? fmt::format("{}/{}", selector, function) : selector;
}

std::optional<Stage> stage_asked_by(const Input& input) {
  return input.stage ? input.stage : stage_named(input.profile.substr(0, input.profile.find('_')));
}

std::vector<Input> stages_of(const Source& source, const Input& input, Report& report) {
  const Contents contents = read_contents(source);
  const auto [pass, named] = select_pass(source, contents, input.entry);
  const std::optional<Stage> asked = stage_asked_by(input);
  std::vector<Input> stages;
  std::vector<std::string_view> all;
  for (const auto& [stage, function] : functions_of(source, contents, *pass)) {
    all.push_back(name_of(stage));
    if (asked.value_or(stage) == stage && (named.empty() || named == function)) {
      Input& own = stages.emplace_back(input);
      own.stage = stage;
      own.entry = entry_for(contents, *pass, function);
    }
  }
  const std::string title =
      fmt::format("{} `{}`", noun_for(*pass), selector_of(contents.passes, *pass));
  const auto lacks = [&](Stage stage) { return std::ranges::count(all, name_of(stage)) == 0; };
  if (is_hlsl(*pass) && lacks(Stage::Vertex) != lacks(Stage::Fragment) && !asked && named.empty()) {
    throw Error(Status::InputFailed,
                fmt::format("the {} has no `#pragma {}`, without which Unity does not compile it",
                            title, lacks(Stage::Vertex) ? "vertex" : "fragment"),
                source.path);
  }
  if (stages.empty()) {
    throw Error(
        Status::InputFailed,
        fmt::format("found no such stage in the {}, which has {}", title, fmt::join(all, ", ")),
        source.path);
  }
  report.assumptions.push_back(
      {std::filesystem::path(source.path).filename(),
       fmt::format(
           "Unity {}{}{}", title,
           pass->defines.empty() ? "" : fmt::format(", with {}", fmt::join(pass->defines, " ")),
           contents.passes.size() > 1 && input.entry.empty()
               ? ", of the first SubShader; -E chooses from " + list_passes(contents.passes)
               : "")});
  return stages;
}

void add_program(const Input& input, const std::vector<std::string>& defines,
                 const std::vector<std::string>& names, std::vector<Program>& programs) {
  Program& program = programs.emplace_back(input, fmt::to_string(fmt::join(names, " ")));
  std::ranges::copy(defines, std::back_inserter(program.input.defines));
}

std::vector<Program> source_programs(const Source& source, const Pass& pass, const Input& input) {
  const std::vector<std::string>& defines = source.options.defines;
  const Keywords keywords = pragmas_of(source, pass).keywords;
  const Variants variants = list_variants(keywords, defines, source.path);
  std::vector<Program> programs;
  for (Variant variant : variants.taken) {
    const std::vector<std::string> added = defines_for(variant, keywords, defines);
    std::erase_if(variant, [&](const std::string& name) { return setting_of(name, defines); });
    add_program(input, added, variant, programs);
  }
  if (variants.count > most_variants) {
    programs.back().is_trial = variants.ends_with_all;
    programs.front().warning = fmt::format(
        "{} of the {:.0f} variants of {} {} were taken: the default, each keyword alone, and the "
        "last keyword of every set together; -D settles a set",
        programs.size(), variants.count, source.path, input.entry);
  }
  return programs;
}

std::vector<Program> compiled_programs(const Source& source, const Contents& contents,
                                       const Pass& pass, const Input& input) {
  std::vector<const CompiledVariant*> variants =
      fitting_variants(pass, contents.lines, source.options.defines, source.path);
  const size_t count = variants.size();
  if (count > most_variants) {
    std::ranges::stable_sort(std::span(variants).subspan(1), std::greater(), [](const auto* each) {
      return each->stages.back().lines.end - each->stages.front().lines.first;
    });
    variants.resize(most_variants);
  }
  std::vector<Program> programs;
  for (const CompiledVariant* variant : variants) {
    const std::vector<std::string> names = names_of_variant(pass, *variant);
    add_program(input, names, names, programs);
  }
  if (count > most_variants) {
    programs.front().warning = fmt::format(
        "{} of the {} variants of {} {} were taken: the default, and those with the "
        "longest code; -D narrows them",
        programs.size(), count, source.path, input.entry);
  }
  return programs;
}

std::vector<Program> programs_of(const Source& source, const Input& input) {
  const Contents contents = read_contents(source);
  std::vector<Program> programs;
  for (const auto& [pass, function] : select_passes(source, contents, input.entry)) {
    Input own = input;
    own.entry = selector_of(contents.passes, *pass) + (function.empty() ? "" : "/" + function);
    try {
      if (const std::optional<Stage> asked = stage_asked_by(input);
          asked && !functions_of(source, contents, *pass).contains(*asked)) {
        continue;
      }
      std::ranges::move(pass->code == Code::Compiled
                            ? compiled_programs(source, contents, *pass, own)
                            : source_programs(source, *pass, own),
                        std::back_inserter(programs));
    } catch (const Error&) {
      // Its analysis will say the same, and the other passes go on.
      programs.push_back({own});
    }
  }
  return programs;
}

void become(const LanguageDescription& language, Source& source) {
  if (source.route == Route::Dxil) {
    throw Error(Status::WrongUsage,
                fmt::format("the route dxil is only for HLSL, and this is {}", language.title),
                source.path);
  }
  source.language = language.language;
  source.dialect.reset();
  source.compiler = Compiler::Glslang;
}

void become_glsl(const std::string& text, Source& source) {
  become(glsl_language, source);
  source.text = glsl_of_stage(text, source.stage);
  source.is_recoded = true;
  source.options.defines.push_back(macro_of_stage(source.stage));
}

/// Unity leaves out the variants that no material of the open scene uses, unless told not to.
void warn_of_unknown_keywords(const Source& source, const Pass& pass, Report& report) {
  for (const std::string& define : source.options.defines) {
    const Diagnostic warning{
        Severity::Warning,
        fmt::format("-D {} had no effect, since no variant of this compiled code has that keyword",
                    define),
        source.path};
    if (!define.ends_with("=0") && !is_known_name(pass, name_of_define(define))) {
      report.diagnostics.push_back(warning);
    }
  }
}

void finish_compiled(const Contents& contents, const Pass& pass, Source& source, Report& report) {
  const CompiledVariant& variant = compiled_variant(source, contents, pass);
  std::vector<std::string> others;
  for (const CompiledVariant& other : pass.variants) {
    std::vector<std::string> names = other.keywords;
    names.push_back(macro_of_renderer(other.platform));
    std::ranges::copy_if(names, std::back_inserter(others), [&](const std::string& name) {
      return !other.stages.empty() && name != macro_of_renderer(variant.platform) &&
             std::ranges::count(others, name) == 0;
    });
  }
  state_variant(fmt::format("Unity's code for {}{}, with {}", variant.platform,
                            variant.tier == 0 ? "" : fmt::format(", tier {}", variant.tier),
                            describe_keywords(variant.keywords, others)),
                others, source, report);
  warn_of_unknown_keywords(source, pass, report);
  const Lines own = std::ranges::find(variant.stages, source.stage, &CompiledStage::stage)->lines;
  source.options.defines.clear();
  if (variant.is_spirv) {
    become(spirv_language, source);
    source.module = read_disassembly(contents.lines, own, source.path);
    source.text.clear();
    return;
  }
  std::string text(own.first - 1, '\n');
  for (unsigned number = own.first; number < own.end; ++number) {
    text += contents.lines[number - 1] + "\n";
  }
  // Unity turns this off as it loads a shader, for a version of desktop OpenGL that lacks it.
  constexpr std::string_view locations = "#define UNITY_SUPPORTS_UNIFORM_LOCATION 1";
  for (size_t at = text.find(locations); variant.platform == "glcore" && at != std::string::npos;
       at = text.find(locations, at)) {
    text[at + locations.size() - 1] = '0';
  }
  become_glsl(text, source);
}

void describe_variant(const Source& source, const Pragmas& pragmas, const Variant& variant,
                      Report& report) {
  if (!pragmas.keywords.sets.empty()) {
    const std::vector<std::string> names = keywords_in(pragmas.keywords);
    state_variant(describe_keywords(variant, names), names, source, report);
  }
  if (!pragmas.keywords.dynamic.empty()) {
    report.assumptions.push_back(
        {"dynamic branches",
         fmt::format("{} make no variants; they are uniforms, which --set gives a value",
                     fmt::join(pragmas.keywords.dynamic, ", "))});
  }
}

/// A misspelt keyword would leave the default variant in force.
void warn_of_unread_defines(const Source& source, const Pragmas& pragmas, Report& report) {
  const std::vector<std::string> keywords = keywords_in(pragmas.keywords);
  for (const std::string& define : without_platform_choice(source.options.defines)) {
    const std::string name = name_of_define(define);
    const Diagnostic warning{
        Severity::Warning, fmt::format("-D {} names no keyword, and no macro that this uses", name),
        source.path};
    if (!name.starts_with("SHADER_") && !name.starts_with("UNITY_") &&
        std::ranges::count(keywords, name) == 0 && !source.files->tree().mentions({name})) {
      report.diagnostics.push_back(warning);
    }
  }
}

void describe_platform(const Source& source, const Pragmas& pragmas, Report& report) {
  const std::vector<std::string>& defines = source.options.defines;
  report.assumptions.push_back(
      {"platform", fmt::format("Unity's macros for {} on a {}", macro_of_renderer(pragmas.renderer),
                               is_mobile(defines) ? "mobile device" : "desktop")});
  if (!is_mobile(defines) && !setting_of("SHADER_API_DESKTOP", defines).has_value() &&
      source.files->tree().mentions({"SHADER_API_MOBILE", "half4", "fixed4"})) {
    note(report,
         "Unity's macros are those for a desktop, where `half` has 32 bits; "
         "-D SHADER_API_MOBILE gives those for Android and Quest");
  }
}

void finish(Source& source, const Request& /*request*/, Report& report) {
  const Contents contents = read_contents(source);
  const Pass& pass = *select_pass(source, contents, source.entry).pass;
  if (pass.code == Code::Compiled) {
    finish_compiled(contents, pass, source, report);
    return;
  }
  const Pragmas pragmas = pragmas_of(source, pass);
  const Variant variant = choose_variant(pragmas.keywords, source.options.defines, source.path);
  describe_variant(source, pragmas, variant, report);
  warn_of_unread_defines(source, pragmas, report);
  if (pass.code == Code::Glsl) {
    source.options.defines = defines_of_variant(source, pass, pragmas, variant);
    source.options.defines.push_back(
        macro_of_renderer(is_mobile(source.options.defines) ? "gles3" : "glcore"));
    source.options.defines.emplace_back("textureExternal=texture2D");
    source.options.flags.emplace_back("-P#extension GL_GOOGLE_include_directive : enable");
    become_glsl(text_of_glsl(source, pass), source);
    return;
  }
  describe_platform(source, pragmas, report);
  source.language = Language::Hlsl;
  source.expanded = expand_program(source, pass, pragmas, variant);
}

/// Unity compiles with FXC unless told otherwise, and packs buffers as Direct3D does.
Source as_hlsl(const Source& source) {
  Source own = source;
  own.text = std::exchange(own.expanded, "");
  own.is_recoded = true;
  own.entry.erase(0, own.entry.rfind('/') + 1);
  own.options.defines.clear();
  std::vector<std::string>& flags = own.options.flags;
  if (!has_flag(own.options, "-HV")) {
    flags.insert(flags.end(), {"-HV", "2018"});
  }
  if (std::ranges::none_of(flags, [](const auto& flag) { return flag.ends_with("-layout"); })) {
    flags.emplace_back("-fvk-use-dx-layout");
  }
  Report unseen;
  hlsl_language.prepare(own, unseen);
  return own;
}

Compiled compile(const Source& source, DebugLevel level) {
  try {
    return hlsl_language.compile(as_hlsl(source), level);
  } catch (const CompilerFault&) {
    throw;
  } catch (const Error& error) {
    if (error.status() != Status::InputFailed ||
        !lacks_automatic_includes(source,
                                  *select_pass(source, read_contents(source), source.entry).pass)) {
      throw;
    }
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity)->message +=
        fmt::format("; Unity starts a CGPROGRAM with {}, which was not found, so {}",
                    automatic_includes(Code::Cg)[1], remedy_for_missing(""));
    throw Error(error.status(), std::move(diagnostics));
  }
}

}  // namespace
}  // namespace unity

const LanguageDescription unity_language = {
    .language = Language::Unity,
    .title = "Unity",
    .syntax = {.has_pragma_once = true,
               .find_elsewhere = unity::find_include,
               .implied_includes = unity::implied_includes},
    .compilers = {Compiler::Dxc, Compiler::Slang, Compiler::Glslang},
    .recognise = unity::recognise,
    .stages_of = unity::stages_of,
    .programs_of = unity::programs_of,
    .prepare = [](Source& source, Report&) { source.dialect = Language::Unity; },
    .find_candidates =
        [](Source&, const Input& input) {
          return std::vector<Candidate>{{input.entry, input.stage}};
        },
    .finish = unity::finish,
    .compile = unity::compile,
    .substitute = Compiler::Glslang};

}  // namespace shaderlens
