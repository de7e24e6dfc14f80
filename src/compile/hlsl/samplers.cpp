#include "compile/hlsl/samplers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace shaderlens::hlsl {
namespace {

struct Dimension {
  /// As in `sampler2D` and `tex2D`.
  std::string_view suffix;
  std::string_view texture;
  std::string_view coordinate;
  std::string_view swizzle;
};

constexpr std::array<Dimension, 4> dimensions = {{{"1D", "Texture1D", "float", "x"},
                                                  {"2D", "Texture2D", "float2", "xy"},
                                                  {"3D", "Texture3D", "float3", "xyz"},
                                                  {"CUBE", "TextureCube", "float3", "xyz"}}};

/// In these, `{0}` is the type of a coordinate, and `{1}` its swizzle.
struct Sampling {
  std::string_view suffix;
  std::string_view parameters;
  std::string_view call;
};

constexpr std::array<Sampling, 6> samplings = {
    {{"", "{0} at", "Sample(from.state, at)"},
     {"", "{0} at, {0} across, {0} down", "SampleGrad(from.state, at, across, down)"},
     {"grad", "{0} at, {0} across, {0} down", "SampleGrad(from.state, at, across, down)"},
     {"bias", "float4 at", "SampleBias(from.state, at.{1}, at.w)"},
     {"lod", "float4 at", "SampleLevel(from.state, at.{1}, at.w)"},
     {"proj", "float4 at", "Sample(from.state, at.{1} / at.w)"}}};

constexpr std::string_view prefix = "shaderlens_";

bool is_typed_sampler(std::string_view name) {
  return name.starts_with("sampler") &&
         std::ranges::count(dimensions, name.substr(7), &Dimension::suffix) != 0;
}

struct Uses {
  /// Those of these names that the shader does not define itself.
  std::set<std::string_view> functions;
  std::set<std::string_view> types;
  /// The names that are the first argument of such a function, and of a texture's method.
  std::set<std::string_view> old_samplers;
  std::set<std::string_view> new_samplers;
};

Uses find_uses(const Words& words) {
  Uses uses;
  std::set<std::string_view> defined;
  int depth = 0;
  for (size_t at = 0; at + 3 < words.size(); ++at) {
    const std::string_view text = words[at].text;
    const Word before = at == 0 ? Word() : words[at - 1];
    depth += bracket_step(words[at]);
    if (words[at].kind != Word::Kind::Name) {
      continue;
    }
    if (is_typed_sampler(text)) {
      const bool is_defined = before.text == "struct" || words[at + 1].text == ";";
      (is_defined ? defined : uses.types).insert(text);
    } else if (words[at + 1].text == "(" && before.text == ".") {
      uses.new_samplers.insert(words[at + 2].text);
    } else if (words[at + 1].text == "(" && is_old_sampling_function(text)) {
      (depth == 0 ? defined : uses.functions).insert(text);
      uses.old_samplers.insert(words[at + 2].text);
    }
  }
  for (const std::string_view name : defined) {
    uses.functions.erase(name);
    uses.types.erase(name);
  }
  return uses;
}

/// A plain `sampler` has a texture of each dimension, of which the compiler keeps those in use.
std::string support_for(const Uses& uses) {
  std::string text = fmt::format("struct {}sampler {{", prefix);
  std::string rest;
  for (const Dimension& dimension : dimensions) {
    const std::string member = fmt::format("{}image{}", prefix, dimension.suffix);
    const std::string name = fmt::format("tex{}", dimension.suffix);
    if (std::ranges::any_of(uses.functions, [&](auto used) { return used.starts_with(name); })) {
      text += fmt::format(" {} {};", dimension.texture, member);
    }
    rest += fmt::format("struct {}sampler{} {{ {} {}; SamplerState state; }};\n", prefix,
                        dimension.suffix, dimension.texture, member);
    for (const Sampling& sampling : samplings) {
      if (!uses.functions.contains(name + std::string(sampling.suffix))) {
        continue;
      }
      const auto filled = [&](std::string_view form) {
        return fmt::format(fmt::runtime(form), dimension.coordinate, dimension.swizzle);
      };
      for (const std::string_view own : {std::string_view(), dimension.suffix}) {
        rest += fmt::format(
            "float4 {0}{1}{2}({0}sampler{3} from, {4}) {{ return from.{5}.{6}; }}\n", prefix, name,
            sampling.suffix, own, filled(sampling.parameters), member, filled(sampling.call));
      }
    }
  }
  return text + " SamplerState state; };\n" + rest;
}

bool is_old_type(const Uses& uses, std::string_view type, const Word& name) {
  if (uses.types.contains(type)) {
    return true;
  }
  if (uses.functions.empty() || name.kind != Word::Kind::Name) {
    return false;
  }
  return !uses.new_samplers.contains(name.text) &&
         (type == "sampler" || (type == "SamplerState" && uses.old_samplers.contains(name.text)));
}

}  // namespace

bool is_old_sampling_function(std::string_view name) {
  return name.starts_with("tex") && std::ranges::any_of(dimensions, [&](const Dimension& each) {
           return name.substr(3).starts_with(each.suffix) &&
                  std::ranges::count(samplings, name.substr(3 + each.suffix.size()),
                                     &Sampling::suffix) != 0;
         });
}

std::string with_old_sampler_names(std::string text) {
  constexpr std::string_view member = ".shaderlens_image";
  text.erase(std::min(text.find(member), text.size()));
  for (const std::string_view start : {"shaderlens_tex", "shaderlens_sampler"}) {
    for (size_t at = text.find(start); at != std::string::npos; at = text.find(start, at)) {
      text.erase(at, prefix.size());
    }
  }
  return text;
}

bool replace_old_samplers(Program& program) {
  const Words& words = program.words;
  const Uses uses = find_uses(words);
  if (uses.functions.empty() && uses.types.empty()) {
    return false;
  }
  Words result = split_words(program.keep(support_for(uses)), 0);
  bool declares_old = false;
  for (size_t at = 0; at + 1 < words.size(); ++at) {
    Word word = words[at];
    const Word& following = words[at + 1];
    // One register cannot hold both members, and a semantic means nothing here.
    if (declares_old && word.text == ":" && following.kind == Word::Kind::Name) {
      at = words[at + 2].text == "(" ? after_brackets(words, at + 2) - 1 : at + 1;
      continue;
    }
    declares_old &= word.text != ";" && word.text != ")" && word.text != "=";
    if (following.kind == Word::Kind::Name && is_old_type(uses, word.text, following)) {
      declares_old = true;
      word.text = program.keep(
          fmt::format("{}{}", prefix, word.text == "SamplerState" ? "sampler" : word.text));
    } else if (following.text == "(" && uses.functions.contains(word.text) &&
               result.back().text != ".") {
      word.text = program.keep(fmt::format("{}{}", prefix, word.text));
    }
    result.push_back(word);
  }
  result.push_back(words.back());
  program.words = std::move(result);
  return true;
}

}  // namespace shaderlens::hlsl
