#include <array>

#include "programs/worker/steps.hpp"

namespace shaderlens {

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
    buffers.push_back({count_of(buffers), stride,
                       per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
  }
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = count_of(buffers),
      .pVertexBindingDescriptions = buffers.data(),
      .vertexAttributeDescriptionCount = count_of(attributes),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = state.topology};
  const VkPipelineTessellationStateCreateInfo patches{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = state.patch_points};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(state.samples),
      .alphaToCoverageEnable = state.alpha_to_coverage ? VK_TRUE : VK_FALSE};
  const VkBool32 has_depth = state.depth_format == VK_FORMAT_UNDEFINED ? VK_FALSE : VK_TRUE;
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = has_depth,
      .depthWriteEnable = has_depth,
      .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = count_of(state.blends),
      .pAttachments = state.blends.data()};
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
