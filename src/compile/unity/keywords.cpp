#include "compile/unity/keywords.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <sstream>

#include "base/text.hpp"
#include "shaderlens/diagnostic.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::unity {
namespace {

using Choices = std::vector<Variant>;
using Names = std::vector<std::string>;

bool has(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

Names split_at(char separator, const std::string& text) {
  Names parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

Names names_in(const KeywordSet& set) {
  return keywords_in({.sets = {set}});
}

/// The sets that `multi_compile_NAME` stands for; none if it is no such shortcut.
std::vector<Choices> sets_of_shortcut(std::string_view name) {
  // Each text is a set. A keyword that needs others is joined to them.
  static const std::string baked =
      "_ LIGHTPROBE_SH LIGHTMAP_ON LIGHTMAP_ON+DIRLIGHTMAP_COMBINED "
      "LIGHTMAP_ON+LIGHTMAP_SHADOW_MIXING LIGHTMAP_ON+SHADOWS_SHADOWMASK DYNAMICLIGHTMAP_ON";
  static const std::string lights = "POINT DIRECTIONAL SPOT POINT_COOKIE DIRECTIONAL_COOKIE";
  static const std::string shadowed =
      lights +
      " SPOT+SHADOWS_DEPTH DIRECTIONAL+SHADOWS_SCREEN DIRECTIONAL_COOKIE+SHADOWS_SCREEN "
      "POINT+SHADOWS_CUBE POINT_COOKIE+SHADOWS_CUBE SPOT+SHADOWS_DEPTH+SHADOWS_SOFT "
      "POINT+SHADOWS_CUBE+SHADOWS_SOFT POINT_COOKIE+SHADOWS_CUBE+SHADOWS_SOFT";
  static const std::map<std::string_view, Names> shortcuts = {
      {"fog", {"_ FOG_LINEAR FOG_EXP FOG_EXP2"}},
      {"instancing", {"_ INSTANCING_ON"}},
      {"particles", {"_ SOFTPARTICLES_ON"}},
      {"shadowcaster", {"SHADOWS_DEPTH SHADOWS_CUBE"}},
      {"shadowcollector", {"_ SHADOWS_SPLIT_SPHERES", "_ SHADOWS_SINGLE_CASCADE"}},
      {"fwdbase", {"DIRECTIONAL", baked, "_ SHADOWS_SCREEN", "_ VERTEXLIGHT_ON"}},
      {"fwdbasealpha", {"DIRECTIONAL", baked, "_ VERTEXLIGHT_ON"}},
      {"fwdadd", {lights}},
      {"fwdadd_fullshadows", {shadowed}},
      {"lightpass", {shadowed}},
      {"prepassfinal", {baked, "_ UNITY_HDR_ON"}}};
  std::vector<Choices> sets;
  const auto found = shortcuts.find(name);
  for (const std::string& text : found == shortcuts.end() ? Names() : found->second) {
    Choices& choices = sets.emplace_back();
    for (const std::string& choice : split_at(' ', text)) {
      choices.push_back(choice == "_" ? Variant() : split_at('+', choice));
    }
  }
  return sets;
}

/// What may follow such a shortcut, and the keyword that each leaves out.
void skip_by_options(std::span<const std::string> options, Keywords& keywords) {
  static const std::map<std::string_view, std::string> skipping = {
      {"nolightmap", "LIGHTMAP_ON"},           {"nodirlightmap", "DIRLIGHTMAP_COMBINED"},
      {"nodynlightmap", "DYNAMICLIGHTMAP_ON"}, {"novertexlight", "VERTEXLIGHT_ON"},
      {"noshadowmask", "SHADOWS_SHADOWMASK"},  {"noshadow", "SHADOWS_SCREEN"}};
  for (const std::string& option : options) {
    if (const auto found = skipping.find(option); found != skipping.end()) {
      keywords.skipped.push_back(found->second);
    }
  }
}

void add_set(KeywordSet set, Keywords& keywords) {
  const auto same = std::ranges::find(keywords.sets, set.choices, &KeywordSet::choices);
  if (same != keywords.sets.end()) {
    same->stage = same->stage == set.stage ? set.stage : std::nullopt;
  } else if (!set.choices.empty()) {
    keywords.sets.push_back(std::move(set));
  }
}

/// Those of a set that remain, and that `defines` allow.
Choices open_choices(const KeywordSet& set, const Keywords& keywords, const Names& defines,
                     const std::string& file) {
  Names wanted;
  Names settings;
  for (const std::string& name : names_in(set)) {
    if (const std::optional<bool> setting = setting_of(name, defines)) {
      settings.push_back(*setting ? name : name + "=0");
      wanted.insert(wanted.end(), *setting ? 1 : 0, name);
    }
  }
  Choices choices = set.choices;
  std::erase_if(choices, [&](const Variant& choice) {
    const auto is_unwanted = [&](const std::string& name) {
      return !setting_of(name, defines).value_or(!has(keywords.skipped, name));
    };
    return std::ranges::any_of(choice, is_unwanted) ||
           !std::ranges::all_of(wanted, [&](const std::string& name) { return has(choice, name); });
  });
  if (choices.empty() && !settings.empty()) {
    Names all;
    for (const Variant& choice : set.choices) {
      all.push_back(choice.empty() ? "_" : fmt::to_string(fmt::join(choice, "+")));
    }
    throw Error(Status::InputFailed,
                fmt::format("Unity makes no variant with {}, since each has one of {}",
                            fmt::join(settings, " and "), fmt::join(all, " ")),
                file);
  }
  return choices.empty() ? Choices(1) : choices;
}

std::vector<Choices> open_sets(const Keywords& keywords, const Names& defines,
                               const std::string& file) {
  std::vector<Choices> sets;
  sets.reserve(keywords.sets.size());
  for (const KeywordSet& set : keywords.sets) {
    sets.push_back(open_choices(set, keywords, defines, file));
  }
  return sets;
}

Variant variant_at(const std::vector<Choices>& sets, const std::vector<size_t>& indices) {
  Variant variant;
  for (size_t set = 0; set < sets.size(); ++set) {
    std::ranges::copy_if(sets[set][indices[set]], std::back_inserter(variant),
                         [&](const std::string& name) { return !has(variant, name); });
  }
  return variant;
}

std::vector<Variant> every_variant(const std::vector<Choices>& sets, size_t count) {
  std::vector<Variant> variants;
  std::vector<size_t> indices(sets.size());
  for (size_t number = 0; number < count; ++number) {
    for (size_t set = 0, rest = number; set < sets.size(); rest /= sets[set++].size()) {
      indices[set] = rest % sets[set].size();
    }
    variants.push_back(variant_at(sets, indices));
  }
  return variants;
}

std::vector<Variant> sampled_variants(const std::vector<Choices>& sets) {
  std::vector<size_t> indices(sets.size());
  std::vector<size_t> last;
  std::vector<Variant> variants = {variant_at(sets, indices)};
  for (size_t set = 0; set < sets.size(); ++set) {
    while (++indices[set] < sets[set].size()) {
      variants.push_back(variant_at(sets, indices));
    }
    indices[set] = 0;
    last.push_back(sets[set].size() - 1);
  }
  variants.push_back(variant_at(sets, last));
  return variants;
}

}  // namespace

void add_keywords(const std::vector<std::string>& pragma, Keywords& keywords) {
  const std::span names = std::span(pragma).subspan(1);
  std::string_view rest = pragma.front();
  const auto take = [&](std::string_view start) {
    const bool has_start = rest.starts_with(start);
    rest.remove_prefix(has_start ? start.size() : 0);
    return has_start;
  };
  const auto is_none = [](const std::string& name) {
    return name.find_first_not_of('_') == std::string::npos;
  };
  if (rest == "skip_variants" || take("dynamic_branch")) {
    Names& list = rest == "skip_variants" ? keywords.skipped : keywords.dynamic;
    std::ranges::copy_if(names, std::back_inserter(list), [&](const std::string& name) {
      return !is_none(name) && !has(list, name);
    });
    return;
  }
  const bool is_feature = take("shader_feature");
  if (!is_feature && !take("multi_compile")) {
    return;
  }
  take("_local");
  take("_");
  KeywordSet set{.stage = stage_named(std::string(rest))};
  if (!rest.empty() && !set.stage) {
    for (Choices& choices : sets_of_shortcut(rest)) {
      add_set({std::move(choices)}, keywords);
    }
    skip_by_options(names, keywords);
    return;
  }
  if (is_feature && names.size() == 1 && !is_none(names.front())) {
    set.choices.emplace_back();
  }
  for (const std::string& name : names) {
    set.choices.push_back(is_none(name) ? Variant() : Variant{name});
  }
  add_set(std::move(set), keywords);
}

std::vector<std::string> keywords_in(const Keywords& keywords, std::optional<Stage> stage) {
  Names names;
  for (const KeywordSet& set : keywords.sets) {
    if (stage && set.stage && stage != set.stage) {
      continue;
    }
    for (const Variant& choice : set.choices) {
      std::ranges::copy_if(choice, std::back_inserter(names),
                           [&](const std::string& name) { return !has(names, name); });
    }
  }
  return names;
}

std::optional<bool> setting_of(std::string_view name, const std::vector<std::string>& defines) {
  for (const std::string_view define : defines | std::views::reverse) {
    if (name_of_define(define) == name) {
      return define.substr(name.size()) != "=0";
    }
  }
  return std::nullopt;
}

Variant choose_variant(const Keywords& keywords, const std::vector<std::string>& defines,
                       const std::string& file) {
  return variant_at(open_sets(keywords, defines, file), std::vector<size_t>(keywords.sets.size()));
}

Variants list_variants(const Keywords& keywords, const std::vector<std::string>& defines,
                       const std::string& file) {
  const std::vector<Choices> sets = open_sets(keywords, defines, file);
  Variants variants;
  for (const Choices& choices : sets) {
    variants.count *= static_cast<double>(choices.size());
  }
  // Sets that share a keyword give some variants twice, and others that contradict a set.
  std::set<std::set<std::string>> seen;
  for (Variant& variant : variants.count <= most_variants
                              ? every_variant(sets, static_cast<size_t>(variants.count))
                              : sampled_variants(sets)) {
    const auto is_kept = [&](const KeywordSet& set) {
      const Names own = names_in(set);
      return std::ranges::any_of(set.choices, [&](const Variant& choice) {
        return std::ranges::all_of(
            own, [&](const std::string& name) { return !has(variant, name) || has(choice, name); });
      });
    };
    const bool is_new = (variants.taken.empty() || std::ranges::all_of(keywords.sets, is_kept)) &&
                        seen.emplace(variant.begin(), variant.end()).second;
    if (is_new) {
      variants.taken.push_back(std::move(variant));
    }
    variants.ends_with_all = is_new && variants.count > most_variants;
  }
  return variants;
}

std::vector<std::string> defines_for(const Variant& variant, const Keywords& keywords,
                                     const std::vector<std::string>& defines) {
  if (variant == choose_variant(keywords, defines, "")) {
    return {};
  }
  Names added = variant;
  // Only by turning off all the others is a choice of no keyword taken that is not the first.
  for (const KeywordSet& set : keywords.sets) {
    const Names own = names_in(set);
    if (!set.choices.front().empty() && std::ranges::find_first_of(own, variant) == own.end()) {
      std::ranges::transform(own, std::back_inserter(added),
                             [](const std::string& name) { return name + "=0"; });
    }
  }
  return added;
}

}  // namespace shaderlens::unity
