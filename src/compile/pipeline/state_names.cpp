#include "compile/pipeline/state_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "compile/pipeline/pipeline.hpp"

namespace shaderlens {
namespace {

const Vocabulary<VkBlendFactor> blend_factors = {
    {"zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
     "src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color",
     "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha", "src_alpha_saturate",
     "src1_color", "one_minus_src1_color", "src1_alpha", "one_minus_src1_alpha"}};

const Vocabulary<VkBlendOp> blend_operations = {
    {"add", "subtract", "reverse_subtract", "min", "max"}};

const std::vector<std::pair<std::string, std::string>> blend_presets = {
    {"off", ""},
    {"alpha", "src_alpha one_minus_src_alpha add one one_minus_src_alpha add"},
    {"premultiplied", "one one_minus_src_alpha add"},
    {"additive", "one one add"},
    {"multiply", "dst_color zero add"},
    {"dual_source", "one src1_color add one src1_alpha add"}};

}  // namespace

const Vocabulary<VkDescriptorType> descriptor_types = {
    {"sampler", "texture_and_sampler", "texture", "storage_image", "texel_buffer",
     "storage_texel_buffer", "uniform_buffer", "storage_buffer", "dynamic_uniform_buffer",
     "dynamic_storage_buffer", "subpass_input", "acceleration_structure"},
    VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR};

const Vocabulary<VkPrimitiveTopology> topologies = {
    {"points", "lines", "line_strip", "triangles", "triangle_strip", "triangle_fan",
     "lines_with_adjacency", "line_strip_with_adjacency", "triangles_with_adjacency",
     "triangle_strip_with_adjacency", "patches"}};

const Vocabulary<VkCompareOp> comparisons = {{"never", "less", "equal", "less_or_equal", "greater",
                                              "not_equal", "greater_or_equal", "always"}};

size_t position_among(const std::vector<std::string>& names, const std::string& name,
                      const std::string& field) {
  const auto found = std::ranges::find(names, lower_case(name));
  if (found == names.end()) {
    refuse_state(field, fmt::format("`{}` is not one of {}", name, fmt::join(names, ", ")));
  }
  return found - names.begin();
}

FormatInfo read_format(const std::string& name, bool is_depth, const std::string& field) {
  const std::optional<FormatInfo> format = texture_format_named(name);
  if (!format || format->is_compressed() || format->is_depth() != is_depth) {
    refuse_state(field, fmt::format("`{}` is no {}", name,
                                    is_depth ? "depth format, such as D32_SFLOAT or none"
                                             : "colour or vertex format, such as R8G8B8A8_UNORM"));
  }
  return *format;
}

VkPipelineColorBlendAttachmentState read_blend(const RenderTarget& target,
                                               const std::string& field) {
  VkPipelineColorBlendAttachmentState blend{};
  for (const char letter : lower_case(target.write_mask)) {
    blend.colorWriteMask |=
        1U << position_among({"r", "g", "b", "a"}, {letter}, field + ", write_mask");
  }
  const auto preset =
      std::ranges::find(blend_presets, target.blend, [](const auto& each) { return each.first; });
  const std::vector<std::string> words =
      split_command(preset == blend_presets.end() ? target.blend : preset->second);
  if (words.empty()) {
    return blend;
  }
  const std::string own_field = field + ", blend";
  if (words.size() != 3 && words.size() != 6) {
    refuse_state(
        own_field,
        fmt::format("`{}` is not one of {}, nor two factors and an operation, once or twice",
                    target.blend, fmt::join(state_choices().blends, ", ")));
  }
  const size_t alpha = words.size() - 3;
  blend.blendEnable = VK_TRUE;
  blend.srcColorBlendFactor = blend_factors.value_of(words[0], own_field);
  blend.dstColorBlendFactor = blend_factors.value_of(words[1], own_field);
  blend.colorBlendOp = blend_operations.value_of(words[2], own_field);
  blend.srcAlphaBlendFactor = blend_factors.value_of(words[alpha], own_field);
  blend.dstAlphaBlendFactor = blend_factors.value_of(words[alpha + 1], own_field);
  blend.alphaBlendOp = blend_operations.value_of(words[alpha + 2], own_field);
  return blend;
}

std::optional<std::string> name_of_blend(const std::array<uint32_t, 6>& equation) {
  std::vector<std::string> words;
  for (const uint32_t value : equation) {
    const auto& names = words.size() % 3 == 2 ? blend_operations.names : blend_factors.names;
    if (value >= names.size()) {
      return std::nullopt;
    }
    words.push_back(names[value]);
  }
  return fmt::to_string(fmt::join(words, " "));
}

// Vulkan numbers these formats in a regular pattern: by components, then by number type.
std::pair<VkFormat, std::string> plain_format(spirv::VectorType type) {
  using spirv::Number;
  const bool is_16 = type.bits == 16;
  const int wide = type.bits == 64 ? VK_FORMAT_R64_UINT : VK_FORMAT_R32_UINT;
  const int first = is_16 ? VK_FORMAT_R16_UINT : wide;
  const int stride = is_16 ? VK_FORMAT_R16G16_UINT - VK_FORMAT_R16_UINT
                           : VK_FORMAT_R32G32_UINT - VK_FORMAT_R32_UINT;
  const int kind =
      type.number == Number::Float ? 2 : static_cast<int>(type.number == Number::Signed);
  const std::array suffixes = {"UI", "I", "F"};
  return {static_cast<VkFormat>(first + (stride * static_cast<int>(type.components - 1)) + kind),
          fmt::format("{}{}{}", std::string_view("RGBA").substr(0, type.components), type.bits,
                      suffixes.at(kind))};
}

StateChoices state_choices() {
  StateChoices choices{.topologies = topologies.names,
                       .descriptor_types = descriptor_types.names,
                       .depth_tests = comparisons.names};
  choices.depth_tests.emplace_back("off");
  for (const FormatInfo& format : known_formats()) {
    const auto has = [&](const char* part) { return format.name.find(part) != std::string::npos; };
    if (format.is_depth()) {
      choices.depth_formats.emplace_back(format.name);
      continue;
    }
    if (!has("SRGB") && !has("PACK16") && !has("E5")) {
      choices.vertex_formats.emplace_back(format.name);
    }
    if (!has("SCALED") && !has("64") && format.bytes() % 3 != 0) {
      choices.colour_formats.emplace_back(format.name);
    }
  }
  for (const auto& [name, equation] : blend_presets) {
    choices.blends.push_back(name);
  }
  return choices;
}

}  // namespace shaderlens
