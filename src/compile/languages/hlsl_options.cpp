#include "compile/languages/hlsl_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "compile/languages/compilers.hpp"
#include "compile/languages/flags.hpp"

namespace shaderlens {
namespace {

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
  source.profile = modern;
  if (sets_language) {
    source.options.flags.insert(source.options.flags.end(), {"-HV", "2018"});
  }
}

/// The macro that -rootsig-define names; empty without that flag.
std::string root_signature_macro(const CompileOptions& options) {
  const auto flag = std::ranges::find(options.flags, "-rootsig-define");
  return options.flags.end() - flag < 2 ? "" : flag[1];
}

/// Slang lacks the heaps' names, but has their types. It needs no declaration before a use, so the
/// lines keep their numbers.
void declare_heaps(Source& source) {
  if (source.files->tree().mentions({"ResourceDescriptorHeap", "SamplerDescriptorHeap"})) {
    source.text +=
        "\n__DynamicResource<__DynamicResourceKind.General> ResourceDescriptorHeap[];"
        "\n__DynamicResource<__DynamicResourceKind.General> SamplerDescriptorHeap[];\n";
    source.is_recoded = true;
  }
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

bool may_have_attributes(const FileTree& tree) {
  return !tree.is_complete || std::ranges::any_of(tree.files, [](const TreeFile& file) {
    return std::ranges::adjacent_find(file.tokens, [](const Token& bracket, const Token& name) {
             return bracket.text == "[" && (lower_case(name.text) == "rootsignature" ||
                                            lower_case(name.text) == "wavesize");
           }) != file.tokens.end();
  });
}

}  // namespace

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
  if (source.compiler == Compiler::Dxc) {
    return;
  }
  if (source.compiler == Compiler::Slang) {
    declare_heaps(source);
  }
  note(report, fmt::format("this HLSL was compiled by a bundled compiler, not DXC, so the code may "
                           "differ from your build's{}",
                           source.options.compiler ? "" : "; `shaderlens install dxc` gets DXC"));
  if (source.compiler == Compiler::Slang && !source.options.relaxed_as_half &&
      !has_flag(source.options, "-enable-16bit-types") &&
      any_starts_with({"min16", "min10", "min12"})) {
    note(report, "Slang has no minimum-precision types, so they were compiled as 32 bits wide");
  }
}

void settle_hlsl_attributes(Source& source, const Request& request, Report& report) {
  const std::optional<std::string>& given = request.pipeline.root_signature;
  const bool is_overridden = given || request.pipeline.descriptors;
  const std::string macro = is_overridden ? "" : root_signature_macro(source.options);
  if (given.value_or("none") == "none" && macro.empty() &&
      !may_have_attributes(source.files->tree())) {
    return;
  }
  if (source.expanded.empty()) {
    source.expanded = mentions(tokenize(source.text), {"#"}) || !source.options.defines.empty()
                          ? preprocess(source)
                          : source.text;
  }
  HlslAttributes& attributes = source.attributes;
  attributes = read_hlsl_attributes(tokenize(source.expanded), source.entry, source.path);
  if (attributes.has_vulkan_bindings) {
    if (!is_overridden && (!attributes.root_signature.empty() || !macro.empty())) {
      note(report, "the root signature was set aside, since the shader has bindings for Vulkan");
    }
    attributes.root_signature.clear();
  } else if (!macro.empty()) {
    attributes.root_signature = expand_root_signature(source, macro);
  }
}

}  // namespace shaderlens
