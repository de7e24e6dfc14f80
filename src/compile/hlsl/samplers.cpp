#include "compile/hlsl/samplers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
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

/// Any sampler can be passed for any other, so each has a texture of every dimension that the
/// program samples. The compiler keeps those in use.
std::vector<Dimension> sampled_dimensions(const Uses& uses) {
  std::vector<Dimension> sampled;
  std::ranges::copy_if(dimensions, std::back_inserter(sampled), [&](const Dimension& dimension) {
    return std::ranges::any_of(uses.functions, [&](std::string_view name) {
      return name.substr(3).starts_with(dimension.suffix);
    });
  });
  return sampled;
}

std::string support_for(const Uses& uses) {
  std::string members;
  std::string functions;
  for (const Dimension& dimension : sampled_dimensions(uses)) {
    const std::string member = fmt::format("{}image{}", prefix, dimension.suffix);
    members += fmt::format("{} {}; ", dimension.texture, member);
    const auto filled = [&](std::string_view form) {
      return fmt::format(fmt::runtime(form), dimension.coordinate, dimension.swizzle);
    };
    for (const Sampling& sampling : samplings) {
      const std::string name = fmt::format("tex{}{}", dimension.suffix, sampling.suffix);
      if (uses.functions.contains(name)) {
        functions +=
            fmt::format("float4 {0}{1}({0}sampler from, {2}) {{ return from.{3}.{4}; }}\n", prefix,
                        name, filled(sampling.parameters), member, filled(sampling.call));
      }
    }
  }
  return fmt::format("struct {}sampler {{ {}SamplerState state; }};\n{}", prefix, members,
                     functions);
}

/// Whether it can be worked out twice, with the same value and no other effect.
bool can_repeat(std::span<const Word> words) {
  const auto acts = [](const Word& word, const Word& following) {
    const bool constructs = word.text.starts_with("float") || word.text.starts_with("half");
    return (word.kind == Word::Kind::Name && following.text == "(" && !constructs) ||
           word.text == "++" || word.text == "--" || word.text.ends_with('=') ||
           following.text == "++" || following.text == "--";
  };
  return std::ranges::adjacent_find(words, acts) == words.end();
}

std::string text_of(std::span<const Word> words) {
  std::string text;
  for (const Word& word : words) {
    text += fmt::format("{} ", word.text);
  }
  return text;
}

/// Turns the call at `name` into that of a method, by noting what is to stand for some of its
/// words. It notes nothing if the call needs its function.
void plan_method_call(const Words& words, size_t name, std::map<size_t, std::string>& changes) {
  const size_t close = after_brackets(words, name + 1) - 1;
  std::vector<size_t> commas;
  for (size_t at = name + 2; at < close; at = after_brackets(words, at)) {
    if (words[at].text == ",") {
      commas.push_back(at);
    }
  }
  const std::string_view rest = words[name].text.substr(3);
  const Dimension& dimension = *std::ranges::find_if(
      dimensions, [&](const Dimension& each) { return rest.starts_with(each.suffix); });
  const std::string_view form = rest.substr(dimension.suffix.size());
  const bool takes_four = !form.empty() && form != "grad";
  const bool has_gradients = commas.size() == 3 && !takes_four;
  if (!has_gradients && (commas.size() != 1 || form == "grad")) {
    return;
  }
  const std::span sampler = std::span(words).subspan(name + 2, commas[0] - name - 2);
  const std::span coordinate = std::span(words).subspan(commas[0] + 1, close - commas[0] - 1);
  if (!can_repeat(sampler) || (takes_four && !can_repeat(coordinate))) {
    return;
  }
  const std::string_view call =
      std::ranges::find(samplings, has_gradients ? "grad" : form, &Sampling::suffix)->call;
  const std::string_view type = takes_four ? "float4" : dimension.coordinate;
  changes[name] = "";
  for (const size_t comma : commas) {
    changes[comma] = fmt::format(")), (({})(", type);
  }
  changes[commas[0]] = fmt::format(").{}image{}.{}(({}).state, (({})(", prefix, dimension.suffix,
                                   call.substr(0, call.find('(')), text_of(sampler), type);
  changes[close] = takes_four ? fmt::format(")).{} {} ((float4)({})).w)", dimension.swizzle,
                                            form == "proj" ? "/" : ",", text_of(coordinate))
                              : ")))";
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
  if (const size_t at = text.find("shaderlens_image"); at != std::string::npos && at > 0) {
    text.erase(at - 1);
  }
  for (const std::string_view start : {"shaderlens_tex", "shaderlens_sampler"}) {
    for (size_t at = text.find(start); at != std::string::npos; at = text.find(start, at)) {
      text.erase(at, prefix.size());
    }
  }
  return text;
}

bool replace_old_samplers(Program& program, SamplerCalls calls) {
  const Words& words = program.words;
  const Uses uses = find_uses(words);
  if (uses.functions.empty() && uses.types.empty()) {
    return false;
  }
  Words result = split_words(program.keep(support_for(uses)), 0);
  bool declares_old = false;
  std::map<size_t, std::string> changes;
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
      word.text = "shaderlens_sampler";
    } else if (following.text == "(" && uses.functions.contains(word.text) &&
               result.back().text != ".") {
      if (calls == SamplerCalls::Methods) {
        plan_method_call(words, at, changes);
      }
      word.text = program.keep(fmt::format("{}{}", prefix, word.text));
    }
    if (const auto change = changes.extract(at)) {
      for (Word part : split_words(program.keep(change.mapped()), 0)) {
        part.place = word.place;
        result.push_back(part);
      }
    } else {
      result.push_back(word);
    }
  }
  result.push_back(words.back());
  program.words = std::move(result);
  return true;
}

}  // namespace shaderlens::hlsl
