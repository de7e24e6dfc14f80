// HLSL as it is written for Direct3D.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "compile/compilers/flags.hpp"
#include "compile/languages/hlsl_adaptation.hpp"
#include "compile/languages/hlsl_attributes.hpp"
#include "compile/languages/hlsl_wave_size.hpp"
#include "compile/languages/language.hpp"

namespace shaderlens {
namespace {

Evidence recognise_hlsl(const Input& input, std::string_view /*text*/, Tokens tokens) {
  static const std::set<std::string_view> typical = {
      "float2",   "float3",    "float4",       "float4x4",          "half3",
      "half4",    "uint2",     "uint3",        "cbuffer",           "numthreads",
      "register", "Texture2D", "SamplerState", "RWStructuredBuffer"};
  const auto is_typical = [](const Token& token) {
    return typical.contains(token.text) || token.text.starts_with("SV_");
  };
  return {.words = static_cast<size_t>(std::ranges::count_if(tokens, is_typical)),
          .has_hint = !input.profile.empty()};
}

/// Shader Model 5 and earlier were FXC's, whose language is closest to HLSL 2018.
void retarget_old_profile(Source& source, Report& report) {
  const size_t model = source.profile.find('_') + 1;
  if (model == 0 || source.profile[model] < '1' || source.profile[model] > '5') {
    return;
  }
  const std::string modern = source.profile.substr(0, model) + "6_6";
  const bool sets_language = !has_flag(source.options, "-HV") && source.compiler == Compiler::Dxc;
  note(report, fmt::format("{} has no SPIR-V form, so it was retargeted to {}{}", source.profile,
                           modern, sets_language ? ", as HLSL 2018" : ""));
  source.old_profile = std::exchange(source.profile, modern);
  if (sets_language) {
    source.options.flags.insert(source.options.flags.end(), {"-HV", "2018"});
  }
}

/// The macro that -rootsig-define names; empty without that flag.
std::string root_signature_macro(const CompileOptions& options) {
  const auto flag = std::ranges::find(options.flags, "-rootsig-define");
  return options.flags.end() - flag < 2 ? "" : flag[1];
}

std::string expand_root_signature(Source source, const std::string& macro) {
  constexpr std::string_view mark = "shaderlens_root_signature";
  source.text += fmt::format("\n{} {}\n", mark, macro);
  source.is_recoded = true;
  const std::string expanded = preprocess(source);
  std::vector<Token> tokens = tokenize(expanded);
  std::erase_if(tokens, [](const Token& token) { return token.in_directive; });
  std::string text = joined_strings(after(tokens, {mark}));
  if (text.empty()) {
    throw Error(Status::InputFailed,
                "-rootsig-define names `" + macro + "`, which is no string here", source.path);
  }
  return text;
}

bool may_have_attributes(const Source& source) {
  const auto is_attribute = [](const Token& token) {
    return (token.text.size() == 13 && lower_case(token.text) == "rootsignature") ||
           (token.text.size() == 8 && lower_case(token.text) == "wavesize");
  };
  const FileTree& tree = source.files->tree();
  return !tree.is_complete || std::ranges::any_of(tree.files, [&](const TreeFile& file) {
    return std::ranges::any_of(file.tokens, is_attribute);
  }) || std::ranges::any_of(source.options.defines, [&](const std::string& define) {
    return std::ranges::any_of(tokenize(define), is_attribute);
  });
}

void settle_hlsl_options(Source& source, Report& report) {
  retarget_old_profile(source, report);
  const std::vector<Token> tokens = tokenize(source.text);
  const auto any_starts_with = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(tokens, [&](const Token& token) {
      return std::ranges::any_of(prefixes,
                                 [&](auto prefix) { return token.text.starts_with(prefix); });
    });
  };
  if (!has_flag(source.options, "-enable-16bit-types")) {
    if (any_starts_with({"float16_t", "int16_t", "uint16_t"})) {
      source.options.flags.emplace_back("-enable-16bit-types");
      assume(report, source, "-enable-16bit-types, since it names such a type");
    } else if (mentions(tokens, {"half", "half2", "half3", "half4"})) {
      note(report, "`half` is 32 bits wide in HLSL unless -enable-16bit-types is given");
    }
  }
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
  source.stage = input.stage.value_or(source.stage);
  source.expanded = preprocess(source);
  return find_hlsl_candidates(tokenize(source.expanded), named);
}

/// It runs the preprocessor only if there may be something to find.
void settle_hlsl_attributes(Source& source, const Request& request, Report& report) {
  const std::optional<std::string>& given = request.pipeline.root_signature;
  const bool is_overridden = given || request.pipeline.descriptors;
  const std::string macro = is_overridden ? "" : root_signature_macro(source.options);
  if (source.route == Route::Dxil || (macro.empty() && !may_have_attributes(source))) {
    return;
  }
  if (source.expanded.empty() || source.files->tree().mentions({"__SHADER_TARGET_STAGE"})) {
    source.expanded = mentions(tokenize(source.text), {"#"}) || !source.options.defines.empty()
                          ? preprocess(source)
                          : source.text;
  }
  HlslAttributes& attributes = source.attributes;
  attributes = read_hlsl_attributes(tokenize(source.expanded), source.entry);
  attributes.wave_size = read_wave_size(source);
  if (attributes.has_vulkan_bindings) {
    if (!is_overridden && (!attributes.root_signature.empty() || !macro.empty())) {
      note(report, "the root signature was set aside, since the shader has bindings for Vulkan");
    }
    attributes.root_signature.clear();
  } else if (!macro.empty()) {
    attributes.root_signature = expand_root_signature(source, macro);
  }
}

/// Slang wants a location for all of a stage's inputs or outputs, or for none. It does not know
/// `vk::builtin`, so that a point's size counts as one without.
void choose_bundled_compiler(Source& source, Report& report) {
  const FileTree& tree = source.files->tree();
  if (source.compiler != Compiler::Slang || source.options.compiler ||
      !tree.mentions({"location"}) || !tree.mentions({"builtin"})) {
    return;
  }
  if (source.expanded.empty()) {
    source.expanded = preprocess(source);
  }
  if (mixes_locations(tokenize(source.expanded), source.entry)) {
    source.compiler = Compiler::Glslang;
    note(report,
         "glslang compiled this, since Slang could not take `vk::builtin` beside "
         "`vk::location`");
  }
}

void finish_hlsl(Source& source, const Request& request, Report& report) {
  settle_hlsl_attributes(source, request, report);
  choose_bundled_compiler(source, report);
}

size_t count_errors(const Error& error) {
  return std::ranges::count(error.diagnostics(), Severity::Error, &Diagnostic::severity);
}

/// HLSL 2021 took away `?:`, `&&` and `||` on vectors, which much older code has. A mistake is an
/// error in both versions, and the wrong version adds its own, so the shorter list is the true one.
template <typename Attempt>
Compiled in_either_version(const Source& source, Attempt attempt) {
  try {
    return attempt(source);
  } catch (const CompilerFault&) {
    throw;
  } catch (const Error& modern) {
    if (source.compiler != Compiler::Dxc || has_flag(source.options, "-HV") ||
        modern.status() != Status::InputFailed) {
      throw;
    }
    Source older = source;
    older.options.flags.insert(older.options.flags.end(), {"-HV", "2018"});
    try {
      Compiled compiled = attempt(older);
      compiled.diagnostics.push_back(
          {Severity::Note, "this is not HLSL 2021, so it was compiled with -HV 2018", source.path});
      return compiled;
    } catch (const Error& error) {
      if (error.status() == Status::InputFailed && count_errors(error) < count_errors(modern)) {
        throw;
      }
    }
    throw;
  }
}

std::vector<Diagnostic> check_hlsl(const Source& source) {
  const auto check = [](const Source& own) {
    return Compiled{.diagnostics = check_as_written(own)};
  };
  return in_either_version(source, [&](const Source& own) { return compile_adapted(own, check); })
      .diagnostics;
}

Compiled compile_hlsl(const Source& source, DebugLevel level) {
  const auto compile = [&](const Source& own) { return compile_as_written(own, level); };
  Compiled compiled =
      in_either_version(source, [&](const Source& own) { return compile_adapted(own, compile); });
  if (source.language == Language::Hlsl && source.compiler != Compiler::Dxc) {
    compiled.diagnostics.push_back(
        {Severity::Note,
         fmt::format("this HLSL was compiled by a bundled compiler, not DXC, so the code may "
                     "differ from your build's{}",
                     source.options.compiler ? "" : "; `shaderlens install dxc` gets DXC")});
  }
  const auto is_layout = [](const std::string& flag) {
    return flag.starts_with("-fvk-use-") && flag.ends_with("-layout");
  };
  if (source.language == Language::Hlsl && source.route != Route::Dxil &&
      std::ranges::none_of(source.options.flags, is_layout) &&
      source.files->tree().mentions({"StructuredBuffer", "RWStructuredBuffer"})) {
    compiled.assumptions.push_back(
        {"buffers", "packed as in Vulkan; -fvk-use-dx-layout packs them as in Direct3D"});
  }
  if (after(tokenize(source.text), {"vk", ":", ":", "location"}).empty()) {
    compiled.matching = Matching::Semantic;
  }
  return compiled;
}

}  // namespace

const LanguageDescription hlsl_language = {
    .language = Language::Hlsl,
    .title = "HLSL",
    .extensions = {"hlsl", "hlsli", "fx", "usf"},
    // Slang follows an `import` in HLSL too.
    .syntax = {.has_pragma_once = true, .has_imports = true},
    .compilers = {Compiler::Dxc, Compiler::Slang, Compiler::Glslang},
    .recognise = recognise_hlsl,
    .prepare = settle_hlsl_options,
    .find_candidates = hlsl_candidates,
    .finish = finish_hlsl,
    .check = check_hlsl,
    .compile = compile_hlsl,
    .substitute = Compiler::Glslang};

}  // namespace shaderlens
