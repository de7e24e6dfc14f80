// Render targets, depth and subpass inputs. A driver drops a colour that has no render target, so
// each inferred choice is the plainest that keeps all the shaders' work.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compile/pipeline/pipeline.hpp"
#include "compile/pipeline/state_names.hpp"

namespace shaderlens {
namespace {

using spirv::Number;
using spirv::VectorType;
using TypesByIndex = std::map<unsigned, VectorType>;

/// No GPU has more, and it keeps a wild location from sizing a table.
constexpr unsigned attachment_limit = 8;

/// Fills `formats` from the types, and describes them. 16-bit floats stand for the 8-bit and 10-bit
/// formats too, which shaders export the same way.
std::string choose_formats(const TypesByIndex& types, const std::string& file,
                           std::vector<VkFormat>& formats) {
  std::vector<std::string> names;
  for (const auto& [index, type] : types) {
    if (index >= attachment_limit) {
      throw Error(Status::InputFailed,
                  fmt::format("the shader uses attachment {}, but GPUs have only {}", index,
                              attachment_limit),
                  file);
    }
    const auto [format, name] =
        plain_format({.number = type.number,
                      .bits = type.number == Number::Float ? 16U : 32U,
                      .components = type.components == 3 ? 4 : type.components});
    formats.resize(index + 1, VK_FORMAT_UNDEFINED);
    formats[index] = format;
    names.push_back(fmt::format("{} {}", index, name));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

const spirv::Reflection& fragment_of(const Pipeline& pipeline) {
  static const spirv::Reflection none;
  const PipelineStage* fragment = pipeline.find(Stage::Fragment);
  return fragment == nullptr ? none : fragment->reflection;
}

TypesByIndex colour_types(const spirv::Reflection& fragment) {
  TypesByIndex colours;
  for (const spirv::Varying& output : fragment.outputs) {
    for (const spirv::Slot& slot : output.slots) {
      VectorType& type = colours.try_emplace(slot.location, slot.type).first->second;
      type.components = std::max(type.components, slot.component + slot.type.components);
    }
  }
  return colours;
}

void take_render_targets(const std::vector<RenderTarget>& targets, const TypesByIndex& colours,
                         bool has_second_source, PipelineState& state) {
  if (targets.size() > attachment_limit) {
    refuse_state("render_targets", fmt::format("GPUs have only {}", attachment_limit));
  }
  for (unsigned index = 0; index < targets.size(); ++index) {
    const RenderTarget& target = targets[index];
    const std::string field = fmt::format("render_targets, target {}", index);
    const FormatInfo format =
        target.format.empty() ? FormatInfo() : read_format(target.format, false, field);
    const auto& blend = state.blends.emplace_back(read_blend(target, field));
    state.render_targets.push_back(format.format);
    const auto colour = colours.find(index);
    if (!target.format.empty() && colour != colours.end() && blend.colorWriteMask != 0 &&
        format.is_integer() == (colour->second.number == Number::Float)) {
      refuse_state(field, fmt::format("its format is {}, but the fragment shader writes {} to it",
                                      format.name, format.is_integer() ? "floats" : "integers"));
    }
    if (blend.blendEnable != 0 && format.is_integer()) {
      refuse_state(field, fmt::format("{} cannot be blended", format.name));
    }
    if (!has_second_source &&
        std::max({blend.srcColorBlendFactor, blend.dstColorBlendFactor, blend.srcAlphaBlendFactor,
                  blend.dstAlphaBlendFactor}) >= VK_BLEND_FACTOR_SRC1_COLOR) {
      refuse_state(field, "its blend needs a second source, which the fragment shader lacks");
    }
  }
}

/// Gives a description of what was inferred.
std::string settle_colours(Pipeline& pipeline, const PipelineOptions& options) {
  const PipelineStage& fragment = pipeline.stages.back();
  // The stand-in's colour must be kept, whatever the user's own fragment shader will write to.
  const bool is_given = options.render_targets && !fragment.stand_in;
  const TypesByIndex colours = colour_types(fragment_of(pipeline));
  const bool is_dual =
      std::ranges::any_of(fragment_of(pipeline).outputs, &spirv::Varying::second_source);
  std::vector<RenderTarget> targets =
      is_given ? *options.render_targets : std::vector<RenderTarget>();
  std::string description;
  if (!is_given) {
    std::vector<VkFormat> formats;
    description = choose_formats(colours, fragment.file, formats);
    for (const VkFormat format : formats) {
      targets.push_back(
          {std::string(describe_format(format).name), is_dual ? "dual_source" : "off"});
    }
  }
  take_render_targets(targets, colours, is_dual, pipeline.state);
  if (!options.render_targets) {
    pipeline.inferred.emplace_back("render_targets");
    pipeline.settled.render_targets = targets;
  }
  for (const auto& [index, type] : colours) {
    if (index >= targets.size() || targets[index].format.empty()) {
      pipeline.assumptions.push_back(
          {"render targets",
           fmt::format("there is none for output {}, so the driver drops its code", index)});
    }
  }
  return description;
}

/// Likewise.
std::string settle_depth(Pipeline& pipeline, const PipelineOptions& options) {
  const spirv::Reflection& fragment = fragment_of(pipeline);
  PipelineState& state = pipeline.state;
  state.writes_depth = options.depth_write;
  state.tests_depth = options.depth_test != "off";
  if (options.depth_test && state.tests_depth) {
    state.depth_comparison = comparisons.value_of(*options.depth_test, "depth_test");
  }
  VkFormat& format = state.depth_format;
  if (options.depth_format) {
    if (options.depth_format != "none") {
      format = read_format(*options.depth_format, true, "depth_format").format;
    }
    return "";
  }
  std::string description;
  if (fragment.built_ins.contains(spv::BuiltIn::FragStencilRefEXT)) {
    format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    description = "depth D32F S8";
  } else if (fragment.outputs.empty() || fragment.built_ins.contains(spv::BuiltIn::FragDepth)) {
    format = VK_FORMAT_D32_SFLOAT;
    description = "depth D32F";
  }
  pipeline.inferred.emplace_back("depth_format");
  pipeline.settled.depth_format = description.empty() ? "none" : describe_format(format).name;
  return description;
}

void infer_subpass_inputs(Pipeline& pipeline) {
  const PipelineStage& fragment = pipeline.stages.back();
  TypesByIndex inputs;
  for (const spirv::Resource& resource : fragment.reflection.resources) {
    for (unsigned index = 0; resource.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT &&
                             index < std::min(resource.count, attachment_limit + 1);
         ++index) {
      inputs[resource.attachment + index] = {.number = resource.texel, .components = 4};
    }
  }
  if (!inputs.empty()) {
    pipeline.assumptions.push_back(
        {"subpass inputs",
         choose_formats(inputs, fragment.file, pipeline.state.subpass_inputs) +
             (pipeline.state.inputs_from_earlier_subpass ? "; written by an earlier subpass"
                                                         : "; written by an earlier pass")});
  }
}

}  // namespace

void settle_attachments(Pipeline& pipeline, const PipelineOptions& options) {
  PipelineState& state = pipeline.state;
  state.inputs_from_earlier_subpass = options.subpass_inputs == SubpassInputs::Tile;
  state.fragment_density_map = options.foveation;
  std::vector<std::string> parts = {settle_colours(pipeline, options),
                                    settle_depth(pipeline, options)};
  std::erase(parts, "");
  if (!parts.empty() && !pipeline.stages.back().stand_in) {
    const bool blends = !state.blends.empty() && state.blends.front().blendEnable != 0;
    const char* blending = blends ? "; dual-source blending" : "; no blending";
    pipeline.assumptions.push_back(
        {"render targets",
         fmt::format("{}{}", fmt::join(parts, ", "), options.render_targets ? "" : blending)});
  }
  infer_subpass_inputs(pipeline);
}

}  // namespace shaderlens
