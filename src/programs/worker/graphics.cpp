#include <algorithm>
#include <array>

#include "programs/worker/steps.hpp"

namespace shaderlens {
namespace {

VkBool32 truth(bool value) {
  return value ? VK_TRUE : VK_FALSE;
}

VkPipelineRasterizationStateCreateInfo describe_rasterisation(const DrawState& draw) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .depthClampEnable = truth(draw.clamps_depth),
          .rasterizerDiscardEnable = truth(draw.discards),
          .polygonMode = draw.polygons,
          .cullMode = draw.culling,
          .frontFace = draw.front,
          .depthBiasEnable = truth(draw.has_bias),
          .depthBiasConstantFactor = draw.bias[0],
          .depthBiasClamp = draw.bias[1],
          .depthBiasSlopeFactor = draw.bias[2],
          .lineWidth = draw.line_width};
}

VkPipelineDepthStencilStateCreateInfo describe_depth(const PipelineState& state) {
  const bool tests = state.depth_format != VK_FORMAT_UNDEFINED && state.tests_depth;
  const DrawState& draw = state.draw;
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = truth(tests),
          .depthWriteEnable = truth(tests && state.writes_depth),
          .depthCompareOp = state.depth_comparison,
          .depthBoundsTestEnable = truth(draw.tests_bounds),
          .stencilTestEnable = truth(draw.tests_stencil),
          .front = draw.stencil[0],
          .back = draw.stencil[1],
          .minDepthBounds = draw.bounds[0],
          .maxDepthBounds = draw.bounds[1]};
}

}  // namespace

VkResult create_graphics(const Gpu& gpu, const PipelineState& state, const PipelineParts& parts,
                         VkPipeline& pipeline) {
  std::vector<VkVertexInputAttributeDescription> attributes;
  attributes.reserve(state.attributes.size());
  for (const VertexAttribute& attribute : state.attributes) {
    attributes.push_back(
        {attribute.location, attribute.buffer, attribute.format, attribute.offset});
  }
  std::vector<VkVertexInputBindingDescription> buffers;
  buffers.reserve(state.vertex_buffers.size());
  for (const auto& [stride, per_instance] : state.vertex_buffers) {
    const bool is_still =
        buffers.size() < 64 && (state.draw.still_buffers >> buffers.size() & 1U) != 0;
    buffers.push_back({count_of(buffers), is_still ? 0 : stride,
                       per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
  }
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = count_of(buffers),
      .pVertexBindingDescriptions = buffers.data(),
      .vertexAttributeDescriptionCount = count_of(attributes),
      .pVertexAttributeDescriptions = attributes.data()};
  const DrawState& draw = state.draw;
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = state.topology,
      .primitiveRestartEnable = truth(draw.restarts_primitives)};
  const VkPipelineTessellationStateCreateInfo patches{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = state.patch_points};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = draw.viewports,
      .scissorCount = draw.viewports};
  const VkPipelineRasterizationStateCreateInfo raster = describe_rasterisation(draw);
  const std::array sample_mask = {draw.sample_mask, ~0U};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(state.samples),
      .sampleShadingEnable = truth(draw.shades_samples),
      .minSampleShading = draw.least_shaded,
      .pSampleMask = draw.sample_mask == ~0U ? nullptr : sample_mask.data(),
      .alphaToCoverageEnable = truth(state.alpha_to_coverage),
      .alphaToOneEnable = truth(draw.alpha_to_one)};
  const VkPipelineDepthStencilStateCreateInfo depth = describe_depth(state);
  VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .logicOpEnable = truth(draw.has_logic),
      .logicOp = draw.logic,
      .attachmentCount = count_of(state.blends),
      .pAttachments = state.blends.data()};
  std::ranges::copy(draw.blend_constants, std::begin(blend.blendConstants));
  const std::array dynamic_states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = count_of(dynamic_states),
      .pDynamicStates = dynamic_states.data()};
  const Subpass subpass = create_render_pass(gpu, state);
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = parts.options,
      .stageCount = count_of(parts.stages),
      .pStages = parts.stages.data(),
      .pVertexInputState = &vertices,
      .pInputAssemblyState = &assembly,
      .pTessellationState = state.patch_points == 0 ? nullptr : &patches,
      .pViewportState = &viewport,
      .pRasterizationState = &raster,
      .pMultisampleState = &samples,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .pDynamicState = &dynamic,
      .layout = parts.layout,
      .renderPass = subpass.pass,
      .subpass = subpass.index};
  return VULKAN(gpu, vkCreateGraphicsPipelines)(gpu.device, {}, 1, &info, nullptr, &pipeline);
}

}  // namespace shaderlens
