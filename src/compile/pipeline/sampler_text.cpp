#include "compile/pipeline/sampler_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "compile/pipeline/pipeline.hpp"
#include "compile/pipeline/state_names.hpp"

namespace shaderlens {
namespace {

/// Calls `visit` with each field's name and value and, unless it is a number, its vocabulary.
template <typename Visit>
void visit_sampler(Sampler& sampler, const Visit& visit) {
  static const Vocabulary<VkFilter> filters = {{"nearest", "linear"}};
  static const Vocabulary<VkSamplerMipmapMode> level_filters = {filters.names};
  static const Vocabulary<VkSamplerAddressMode> addressing = {
      {"repeat", "mirror", "clamp", "border", "mirror_once"}};
  static const Vocabulary<VkBorderColor> borders = {
      {"transparent", "int_transparent", "black", "int_black", "white", "int_white"}};
  static const Vocabulary<VkSamplerReductionMode> reductions = {{"average", "min", "max"}};
  static const Vocabulary<bool> coordinates = {{"normalized", "texels"}};
  visit("mag", sampler.magnify, filters);
  visit("min", sampler.minify, filters);
  visit("mip", sampler.between_levels, level_filters);
  visit("u", sampler.address[0], addressing);
  visit("v", sampler.address[1], addressing);
  visit("w", sampler.address[2], addressing);
  visit("bias", sampler.level_bias);
  visit("anisotropy", sampler.anisotropy);
  visit("compare", sampler.comparison, comparisons);
  visit("min_lod", sampler.first_level);
  visit("max_lod", sampler.last_level);
  visit("border", sampler.border, borders);
  visit("reduction", sampler.reduction, reductions);
  visit("coordinates", sampler.is_unnormalised, coordinates);
}

std::vector<std::string> words_of_sampler(Sampler sampler) {
  std::vector<std::string> words;
  visit_sampler(sampler, [&](const char* name, auto value, const auto&... vocabulary) {
    if constexpr (sizeof...(vocabulary) == 0) {
      words.push_back(fmt::format("{}={}", name, value));
    } else {
      words.push_back(fmt::format("{}={}", name, vocabulary.name_of(value)...));
    }
  });
  return words;
}

}  // namespace

Sampler read_sampler(const std::string& text, const std::string& field) {
  Sampler sampler;
  for (const std::string& word : split_command(text)) {
    const std::string key = word.substr(0, word.find('='));
    const std::string given = word.substr(std::min(key.size() + 1, word.size()));
    const std::string place = fmt::format("{}, {}", field, key);
    std::vector<std::string> keys;
    visit_sampler(sampler, [&](const char* name, auto& value, const auto&... vocabulary) {
      if (keys.emplace_back(name) != key) {
        return;
      }
      if constexpr (sizeof...(vocabulary) != 0) {
        value = (vocabulary.value_of(given, place), ...);
      } else if (const auto [end, error] =
                     std::from_chars(given.data(), given.data() + given.size(), value);
                 error != std::errc() || *end != '\0' || !std::isfinite(value)) {
        refuse_state(place, "`" + given + "` is no number");
      }
    });
    sampler.compares |= keys[position_among(keys, key, field)] == "compare";
  }
  return sampler;
}

std::string spell_sampler(const Sampler& sampler) {
  const std::vector<std::string> usual = words_of_sampler({});
  std::vector<std::string> words = words_of_sampler(sampler);
  std::erase_if(words, [&](const std::string& word) {
    return word.starts_with("compare=") ? !sampler.compares : std::ranges::count(usual, word) != 0;
  });
  return fmt::to_string(fmt::join(words.empty() ? std::vector{usual.front()} : words, " "));
}

bool is_core_sampler(const Sampler& sampler) {
  Sampler own = sampler;
  bool is_core = true;
  visit_sampler(own, [&](const char*, [[maybe_unused]] auto value, const auto&... vocabulary) {
    is_core = is_core && (... && (static_cast<size_t>(value) < vocabulary.names.size()));
  });
  return is_core;
}

}  // namespace shaderlens
