// The language is a list of clauses, `Name(value, key = value, Clause(...))`, in any letter case.
#include "compile/pipeline/root_signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/text.hpp"
#include "compile/pipeline/pipeline.hpp"
#include "compile/pipeline/state_names.hpp"

namespace shaderlens {
namespace {

/// In lower case.
struct Clause {
  std::string name;
  /// The one without a key has the empty key.
  std::map<std::string, std::string> values;
  std::vector<Clause> children;
};

[[noreturn]] void refuse_signature(const std::string& problem) {
  refuse_state("root_signature", problem);
}

class ClauseReader {
 public:
  explicit ClauseReader(const std::string& text) : written_(text) {
    for (size_t at = 0; at < text.size(); ++at) {
      if (std::isspace(static_cast<unsigned char>(text[at])) == 0) {
        text_ += text[at];
        places_.push_back(at);
      }
    }
    text_ = lower_case(text_);
    places_.push_back(text.size());
  }

  Clause read_all() {
    Clause all;
    read_list(all, 0);
    if (at_ < text_.size() || !all.values.empty()) {
      fail("a clause such as CBV(b0)");
    }
    return all;
  }

 private:
  [[noreturn]] void fail(const char* expected) const {
    constexpr size_t reach = 12;
    const size_t first = places_[at_ - std::min(at_, reach)];
    std::string near = written_.substr(first, places_[std::min(at_ + reach, text_.size())] - first);
    std::erase(near, '\r');
    std::ranges::replace(near, '\n', ' ');
    refuse_signature(fmt::format("expected {} near `{}`", expected, near));
  }

  bool take(char letter) {
    const bool is_next = at_ < text_.size() && text_[at_] == letter;
    at_ += is_next ? 1 : 0;
    return is_next;
  }

  std::string word() {
    const size_t start = at_;
    at_ = std::min(text_.find_first_of("(),=", at_), text_.size());
    return text_.substr(start, at_ - start);
  }

  void read_list(Clause& parent, unsigned depth) {  // NOLINT(misc-no-recursion): two deep at most.
    for (bool more = true; more; more = take(',')) {
      const std::string first = word();
      if (depth < 2 && take('(')) {
        read_list(parent.children.emplace_back(first), depth + 1);
        if (!take(')')) {
          fail("`)`");
        }
      } else if (take('=')) {
        parent.values[first] = word();
      } else if (!first.empty() && !parent.values.try_emplace("", first).second) {
        fail("`=`");
      }
    }
  }

  std::string written_;
  /// In lower case and without spaces, and where each of its letters was written.
  std::string text_;
  std::vector<size_t> places_;
  size_t at_ = 0;
};

/// Takes the values of a clause, and refuses any that are left.
class ClauseValues {
 public:
  explicit ClauseValues(const Clause& clause) : clause_{clause.name, clause.values} {}

  std::string text(const std::string& key, const std::string& otherwise) {
    const auto node = clause_.values.extract(key);
    return node ? node.mapped() : otherwise;
  }

  template <typename Number>
  Number number(const std::string& key, const std::string& otherwise) {
    return parse<Number>(text(key, otherwise), key);
  }

  /// Its position among `names`, each of which is written after `prefix`.
  size_t choice(const std::string& key, const std::string& prefix,
                const std::vector<std::string>& names, const std::string& otherwise) {
    const std::string value = text(key, otherwise);
    return position_among(names, value.substr(value.starts_with(prefix) ? prefix.size() : 0),
                          fmt::format("root_signature, {} of {}", key, clause_.name));
  }

  RegisterRange first_register(char kind) {
    const std::string name = text("", "");
    if (!name.starts_with(kind)) {
      refuse_signature(
          fmt::format("{} needs a register such as {}0, not `{}`", clause_.name, kind, name));
    }
    return {kind, parse<unsigned>(name.substr(1), "register"), number<unsigned>("space", "0")};
  }

  void finish() {
    // They say when data may change, which Vulkan has no use for.
    text("flags", "");
    if (!clause_.values.empty()) {
      const auto& [key, value] = *clause_.values.begin();
      refuse_signature(fmt::format("{} takes no `{}`", clause_.name, key.empty() ? value : key));
    }
  }

 private:
  template <typename Number>
  [[nodiscard]] Number parse(const std::string& digits, const std::string& key) const {
    Number value = 0;
    const char* last = digits.c_str() + digits.size() - (digits.ends_with('f') ? 1 : 0);
    const char* first = digits.c_str() + (digits.starts_with('+') ? 1 : 0);
    const auto [end, error] = std::from_chars(first, last, value);
    if (error != std::errc() || end != last) {
      refuse_signature(
          fmt::format("the {} of {} must be a number, not `{}`", key, clause_.name, digits));
    }
    return value;
  }

  Clause clause_;
};

char kind_of_register(const std::string& clause) {
  static const std::map<std::string, char> kinds = {{"cbv", 'b'},     {"rootconstants", 'b'},
                                                    {"srv", 't'},     {"uav", 'u'},
                                                    {"sampler", 's'}, {"staticsampler", 's'}};
  const auto found = kinds.find(clause);
  if (found == kinds.end()) {
    refuse_signature("there is no clause `" + clause + "`");
  }
  return found->second;
}

/// Filters are named like comparison_min_mag_linear_mip_point.
void read_filter(const std::string& name, Sampler& sampler) {
  const auto is_linear = [&](const char* part) {
    const size_t at = name.rfind(part);
    return at == std::string::npos || name.find("linear", at) < name.find("point", at);
  };
  if (!name.ends_with("point") && !name.ends_with("linear") && !name.ends_with("anisotropic")) {
    refuse_signature("`" + name + "` is no filter");
  }
  const bool is_anisotropic = name.find("anisotropic") != std::string::npos;
  sampler.anisotropy = is_anisotropic ? sampler.anisotropy : 0;
  sampler.minify = is_anisotropic || is_linear("min_") ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  sampler.magnify = is_anisotropic || is_linear("mag_") ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  sampler.between_levels =
      is_linear("mip_") ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST;
  sampler.compares = name.starts_with("filter_comparison");
  if (name.starts_with("filter_minimum") || name.starts_with("filter_maximum")) {
    sampler.reduction = name.starts_with("filter_minimum") ? VK_SAMPLER_REDUCTION_MODE_MIN
                                                           : VK_SAMPLER_REDUCTION_MODE_MAX;
  }
}

/// The lists are in the order of Vulkan's values.
Sampler read_sampler(ClauseValues& values) {
  Sampler sampler{.level_bias = values.number<float>("miplodbias", "0"),
                  .anisotropy = values.number<float>("maxanisotropy", "16"),
                  .first_level = values.number<float>("minlod", "0"),
                  .last_level = static_cast<float>(std::min<double>(
                      values.number<double>("maxlod", "1000"), VK_LOD_CLAMP_NONE))};
  read_filter(values.text("filter", "filter_anisotropic"), sampler);
  for (size_t axis = 0; axis < sampler.address.size(); ++axis) {
    sampler.address.at(axis) = static_cast<VkSamplerAddressMode>(
        values.choice(fmt::format("address{}", "uvw"[axis]), "texture_address_",
                      {"wrap", "mirror", "clamp", "border", "mirror_once"}, "wrap"));
  }
  sampler.comparison = static_cast<VkCompareOp>(values.choice(
      "comparisonfunc", "comparison_",
      {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"},
      "less_equal"));
  sampler.border = static_cast<VkBorderColor>(
      values.choice("bordercolor", "static_border_color_",
                    {"transparent_black", "transparent_black_uint", "opaque_black",
                     "opaque_black_uint", "opaque_white", "opaque_white_uint"},
                    "opaque_white"));
  return sampler;
}

std::vector<RegisterRange> read_ranges(const Clause& table) {
  std::vector<RegisterRange> ranges;
  unsigned next = 0;
  for (const Clause& clause : table.children) {
    ClauseValues values(clause);
    RegisterRange& range =
        ranges.emplace_back(values.first_register(kind_of_register(clause.name)));
    const auto says = [&](const char* key, const char* word) {
      const bool does = clause.values.contains(key) && clause.values.at(key) == word;
      return does && !values.text(key, "").empty();
    };
    range.count = says("numdescriptors", "unbounded")
                      ? std::nullopt
                      : std::optional(values.number<unsigned>("numdescriptors", "1"));
    range.offset = says("offset", "descriptor_range_offset_append")
                       ? next
                       : values.number<unsigned>("offset", std::to_string(next));
    next = range.offset + range.count.value_or(1);
    values.finish();
  }
  return ranges;
}

RootParameter read_parameter(const Clause& clause) {
  using enum RootParameter::Kind;
  ClauseValues values(clause);
  RootParameter parameter;
  // After `all`, these are in the order of the stages.
  const size_t visible = values.choice(
      "visibility", "shader_visibility_",
      {"all", "vertex", "hull", "domain", "geometry", "amplification", "mesh", "pixel"}, "all");
  if (visible != 0) {
    parameter.visibility = vulkan_stage(static_cast<Stage>(visible - 1));
  }
  if (clause.name == "descriptortable") {
    parameter.ranges = read_ranges(clause);
  } else {
    parameter.kind = Descriptor;
    parameter.ranges = {values.first_register(kind_of_register(clause.name))};
  }
  if (clause.name == "rootconstants") {
    parameter.kind = Constants;
    parameter.constant_words = values.number<unsigned>("num32bitconstants", "");
  } else if (clause.name == "staticsampler") {
    parameter.kind = StaticSampler;
    parameter.sampler = read_sampler(values);
  } else if (clause.name == "sampler") {
    refuse_signature("a Sampler belongs in a DescriptorTable");
  }
  values.finish();
  return parameter;
}

}  // namespace

RegisterHome find_home(const RootSignature& signature, const RegisterRange& wanted, Stage stage) {
  std::string problem = "it has nothing for";
  for (size_t index = 0; index < signature.size(); ++index) {
    for (const RegisterRange& range : signature[index].ranges) {
      const unsigned within = wanted.first - range.first;
      if (range.kind != wanted.kind || range.space != wanted.space || wanted.first < range.first ||
          within >= range.count.value_or(~0U)) {
        continue;
      }
      if ((signature[index].visibility & vulkan_stage(stage)) == 0) {
        problem = "its visibility hides";
      } else if (range.count && *range.count - within < wanted.count.value_or(1)) {
        problem = "its range is too short for";
      } else if (uint64_t{range.offset} + within > UINT32_MAX) {
        problem = "its table has too many descriptors before";
      } else {
        return {"", index, range.offset + within,
                range.count ? std::optional(*range.count - within) : std::nullopt};
      }
    }
  }
  return {problem};
}

std::string register_name(const RegisterRange& range) {
  return fmt::format("{}{}{}", range.kind, range.first,
                     range.space == 0 ? "" : fmt::format(" space{}", range.space));
}

RootSignature parse_root_signature(const std::string& text) {
  RootSignature signature;
  for (const Clause& clause : ClauseReader(text).read_all().children) {
    if (clause.name != "rootflags") {
      signature.push_back(read_parameter(clause));
    }
  }
  return signature;
}

}  // namespace shaderlens
