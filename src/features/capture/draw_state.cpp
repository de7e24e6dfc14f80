#include "features/capture/draw_state.hpp"

#include <fmt/format.h>

namespace shaderlens::capture {
namespace {

VkStencilOpState stencil_of(const Tree& face) {
  return {choice<VkStencilOp>(face, "failOp"),
          choice<VkStencilOp>(face, "passOp"),
          choice<VkStencilOp>(face, "depthFailOp"),
          choice<VkCompareOp>(face, "compareOp"),
          word(face, "compareMask"),
          word(face, "writeMask"),
          word(face, "reference")};
}

void note_extensions(const std::vector<Tree>& parts, std::vector<std::string>& notes) {
  struct Extension {
    VkStructureType type;
    /// It makes no difference while this member is 0.
    const char* member;
    const char* title;
  };
  constexpr std::array extensions = std::to_array<Extension>(
      {{VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT,
        "conservativeRasterizationMode", "conservative rasterisation"},
       {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO, "lineRasterizationMode",
        "the mode of lines"},
       {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        "provokingVertexMode", "the provoking vertex"},
       {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT, "sType",
        "depth clipping apart from clamping"},
       {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, "negativeOneToOne",
        "a depth range from -1"},
       {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO,
        "vertexBindingDivisorCount", "the divisor of instances"},
       {VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO, "domainOrigin",
        "the origin of the tessellation domain"}});
  for (const char* owner :
       {"pRasterizationState", "pViewportState", "pVertexInputState", "pTessellationState"}) {
    for (const auto& [type, name, title] : extensions) {
      if (flag(chained(first_of(parts, owner), type), name)) {
        notes.push_back(fmt::format("a replay does not carry over {}", title));
      }
    }
  }
}

void read_viewports(const Tree& described, EventState& own) {
  constexpr size_t most_viewports = 16;
  const std::span<const Tree> viewports = elements(described, "pViewports");
  const std::span<const Tree> scissors = elements(described, "pScissors");
  const size_t count = std::min({viewports.size(), scissors.size(),
                                 size_t{word(described, "viewportCount")}, most_viewports});
  for (size_t index = 0; index < count; ++index) {
    const Tree& each = viewports[index];
    own.viewports.push_back({fraction(each, "x"), fraction(each, "y"), fraction(each, "width"),
                             fraction(each, "height"), fraction(each, "minDepth"),
                             fraction(each, "maxDepth")});
    own.scissors.push_back(rectangle_of(scissors[index]));
  }
  own.state.viewports = static_cast<uint32_t>(std::max<size_t>(count, 1));
}

}  // namespace

VkRect2D rectangle_of(const Tree& rectangle) {
  const Tree& offset = member(rectangle, "offset");
  const Tree& extent = member(rectangle, "extent");
  return {{static_cast<int32_t>(whole(offset, "x")), static_cast<int32_t>(whole(offset, "y"))},
          {word(extent, "width"), word(extent, "height")}};
}

EventState read_draw_state(const std::vector<Tree>& parts, std::vector<std::string>& notes) {
  const Tree& raster = first_of(parts, "pRasterizationState");
  const Tree& depth = first_of(parts, "pDepthStencilState");
  const Tree& samples = first_of(parts, "pMultisampleState");
  const Tree& blend = first_of(parts, "pColorBlendState");
  const Tree& mask = member(samples, "pSampleMask");
  EventState own{
      {.restarts_primitives =
           flag(first_of(parts, "pInputAssemblyState"), "primitiveRestartEnable"),
       .discards = flag(raster, "rasterizerDiscardEnable"),
       .clamps_depth = flag(raster, "depthClampEnable"),
       .polygons = choice<VkPolygonMode>(raster, "polygonMode"),
       .culling = word(raster, "cullMode"),
       .front = choice<VkFrontFace>(raster, "frontFace"),
       .line_width = std::max(fraction(raster, "lineWidth"), 1.0F),
       .has_bias = flag(raster, "depthBiasEnable"),
       .bias = {fraction(raster, "depthBiasConstantFactor"), fraction(raster, "depthBiasClamp"),
                fraction(raster, "depthBiasSlopeFactor")},
       .tests_bounds = flag(depth, "depthBoundsTestEnable"),
       .bounds = {fraction(depth, "minDepthBounds"), fraction(depth, "maxDepthBounds")},
       .tests_stencil = flag(depth, "stencilTestEnable"),
       .stencil = {stencil_of(member(depth, "front")), stencil_of(member(depth, "back"))},
       .shades_samples = flag(samples, "sampleShadingEnable"),
       .least_shaded = fraction(samples, "minSampleShading"),
       .sample_mask = mask.empty() ? ~0U : static_cast<uint32_t>(whole(mask.front())),
       .alpha_to_one = flag(samples, "alphaToOneEnable"),
       .has_logic = flag(blend, "logicOpEnable"),
       .logic = choice<VkLogicOp>(blend, "logicOp"),
       .is_replayed = true}};
  const std::span<const Tree> constants = elements(blend, "blendConstants");
  for (size_t index = 0; index < std::min(constants.size(), own.state.blend_constants.size());
       ++index) {
    own.state.blend_constants.at(index) = static_cast<float>(real(constants[index]).value_or(0));
  }
  for (const Tree& buffer :
       elements(first_of(parts, "pVertexInputState"), "pVertexBindingDescriptions")) {
    own.state.still_buffers |= uint64_t{word(buffer, "stride") == 0 ? 1U : 0U}
                               << (word(buffer, "binding") % 64);
  }
  read_viewports(first_of(parts, "pViewportState"), own);
  note_extensions(parts, notes);
  return own;
}

}  // namespace shaderlens::capture
