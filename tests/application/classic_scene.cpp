// Two submissions a frame, from two threads and to two queues if there are two.
//
//   Simulate                   recorded once, and submitted in every frame
//     4 workgroups
//     Again: 2 workgroups
//   Graphics                   a label of the queue
//     Scene                    it ends in the next command buffer
//       Opaque
//         render pass          one secondary buffer, twice
//           Triangle: 3 vertices, twice
//       render pass
//         6 vertices           inside the application's own query of statistics
//         Hidden: 3 vertices   behind the others
//     Read back: a copy
#include <array>
#include <future>
#include <iostream>

#include "context.hpp"
#include "renderdoc_frame.hpp"

namespace application {
namespace {

class ClassicScene {
 public:
  ClassicScene(Context& context, const Options& options) : context_(context), options_(options) {
    record_simulation();
    make_pass();
    std::async(std::launch::async, [&] { record_triangle(); }).get();
  }

  void run_frame(uint32_t vertices, bool crashes) {
    std::future<void> simulated = std::async(
        std::launch::async, [&] { submit(context_.queues.back(), {simulation_}, fences_[0]); });
    record_scene(vertices);
    if (context_.queues.size() == 1) {
      simulated.wait();
    }
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, "Graphics"};
    VK(vkQueueBeginDebugUtilsLabelEXT)(context_.queues.front(), &label);
    submit(context_.queues.front(), {scene_, ending_}, fences_[1]);
    VK(vkQueueEndDebugUtilsLabelEXT)(context_.queues.front());
    simulated.get();
    if (crashes) {
      std::abort();
    }
    check(VK(vkWaitForFences)(context_.device, 2, fences_.data(), VK_TRUE, UINT64_MAX));
    check(VK(vkResetFences)(context_.device, 2, fences_.data()));
    uint64_t counted = 0;
    if (options_.queries) {
      check(VK(vkGetQueryPoolResults)(context_.device, queries_, 0, 1, sizeof(counted), &counted,
                                      sizeof(counted),
                                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    }
    std::cout << "values " << values_.checksum() << ", picture " << picture_.checksum()
              << ", vertices " << counted << '\n'
              << std::flush;
  }

 private:
  static void submit(VkQueue queue, const std::vector<VkCommandBuffer>& buffers, VkFence fence) {
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = static_cast<uint32_t>(buffers.size()),
                            .pCommandBuffers = buffers.data()};
    check(VK(vkQueueSubmit)(queue, 1, &info, fence));
  }

  VkDescriptorSet make_set(VkDescriptorSetLayout layout) {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4};
    VkDescriptorPool pool =
        context_.make(VK(vkCreateDescriptorPool), VK(vkDestroyDescriptorPool),
                      {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           pool, 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(VK(vkAllocateDescriptorSets)(context_.device, &info, &set));
    const VkDescriptorBufferInfo buffer{values_.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, size.type, nullptr, &buffer};
    VK(vkUpdateDescriptorSets)(context_.device, 1, &write, 0, nullptr);
    return set;
  }

  VkPipeline make_simulation(VkPipelineLayout layout) {
    const struct {
      float gain = 2.5F;
      uint32_t rounds = 3;
    } constants;
    const std::array<VkSpecializationMapEntry, 2> entries = {{{7, 4, 4}, {8, 0, 4}}};
    const VkSpecializationInfo special{2, entries.data(), sizeof(constants), &constants};
    VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                     context_.stage(VK_SHADER_STAGE_COMPUTE_BIT, "simulate.comp"),
                                     layout};
    info.stage.pSpecializationInfo = &special;
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(VK(vkCreateComputePipelines)(context_.device, VK_NULL_HANDLE, 1, &info, nullptr,
                                       &pipeline));
    context_.name_pipeline(pipeline, "Simulation");
    return context_.keep(pipeline, VK(vkDestroyPipeline));
  }

  void record_simulation() {
    const std::array<VkDescriptorSetLayoutBinding, 2> bindings = {
        {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
         {5, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 3, VK_SHADER_STAGE_COMPUTE_BIT}}};
    VkDescriptorSetLayout set_layout = context_.make(
        VK(vkCreateDescriptorSetLayout), VK(vkDestroyDescriptorSetLayout),
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2, bindings.data()});
    const VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                          1, &set_layout};
    VkPipelineLayout layout = VK_NULL_HANDLE;
    check(VK(vkCreatePipelineLayout)(context_.device, &info, nullptr, &layout));
    VkDescriptorSet set = make_set(set_layout);
    begin(simulation_);
    begin_marker(simulation_, "Simulate");
    VK(vkCmdBindPipeline)(simulation_, VK_PIPELINE_BIND_POINT_COMPUTE, make_simulation(layout));
    VK(vkCmdBindDescriptorSets)(simulation_, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                                nullptr);
    VK(vkCmdDispatch)(simulation_, 4, 1, 1);
    barrier(simulation_);
    begin_marker(simulation_, "Again");
    VK(vkCmdDispatch)(simulation_, 2, 1, 1);
    end_marker(simulation_);
    barrier(simulation_);
    end_marker(simulation_);
    check(VK(vkEndCommandBuffer)(simulation_));
    // A layout need not outlive the recording.
    VK(vkDestroyPipelineLayout)(context_.device, layout, nullptr);
  }

  void make_pass() {
    std::array<VkAttachmentDescription, 2> attachments{};
    attachments.fill({0, colour_format, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_CLEAR,
                      VK_ATTACHMENT_STORE_OP_STORE, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                      VK_ATTACHMENT_STORE_OP_DONT_CARE, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL});
    attachments[0].format = depth_format;
    const VkAttachmentReference depth{0, VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference colour{1, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{
        .colorAttachmentCount = 1, .pColorAttachments = &colour, .pDepthStencilAttachment = &depth};
    const auto around = [](uint32_t from, uint32_t to) {
      return VkSubpassDependency{from,
                                 to,
                                 VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                 VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                 VK_ACCESS_MEMORY_WRITE_BIT,
                                 VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    };
    const std::array dependencies = {around(VK_SUBPASS_EXTERNAL, 0),
                                     around(0, VK_SUBPASS_EXTERNAL)};
    pass_ = context_.make(VK(vkCreateRenderPass), VK(vkDestroyRenderPass),
                          {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2,
                           attachments.data(), 1, &subpass, 2, dependencies.data()});
    const std::array views = {context_.image(depth_format, 1).view, colour_.view};
    framebuffer_ = context_.make(VK(vkCreateFramebuffer), VK(vkDestroyFramebuffer),
                                 {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_, 2,
                                  views.data(), side, side, 1});
    std::array stages = {context_.stage(VK_SHADER_STAGE_VERTEX_BIT, "cover.vert"),
                         context_.stage(VK_SHADER_STAGE_FRAGMENT_BIT, "shade.frag")};
    const std::vector<uint32_t> code = context_.code_of("shade.frag");
    const VkShaderModuleCreateInfo module{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                          std::span(code).size_bytes(), code.data()};
    if (options_.is_inline) {
      stages.back().module = VK_NULL_HANDLE;
      stages.back().pNext = &module;
    }
    GraphicsState state;
    const std::array changing = {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE,
                                 VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY};
    const VkPipelineDynamicStateCreateInfo dynamic{
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2, changing.data()};
    if (options_.is_dynamic) {
      state.info.pDynamicState = &dynamic;
      state.binding.stride = 0;
      state.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    }
    state.info.stageCount = 2;
    state.info.pStages = stages.data();
    state.info.layout = layout_;
    state.info.renderPass = pass_;
    pipeline_ = context_.graphics_pipeline(state.info, "Shading <b>&\"");
  }

  void draw(VkCommandBuffer commands, uint32_t vertices, float depth) {
    const VkDeviceSize offset = 0;
    VK(vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    if (options_.is_dynamic) {
      const VkDeviceSize stride = 16;
      VK(vkCmdBindVertexBuffers2)(commands, 0, 1, &corners_.handle, &offset, nullptr, &stride);
      VK(vkCmdSetPrimitiveTopology)(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    } else {
      VK(vkCmdBindVertexBuffers)(commands, 0, 1, &corners_.handle, &offset);
    }
    VK(vkCmdPushConstants)(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(depth), &depth);
    VK(vkCmdDraw)(commands, vertices, 1, 0, 0);
  }

  void record_triangle() {
    const VkCommandBufferInheritanceInfo inherited{
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, nullptr, pass_};
    begin(triangle_,
          VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT |
              VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
          &inherited);
    begin_marker(triangle_, "Triangle");
    draw(triangle_, 3, 0.5F);
    end_marker(triangle_);
    check(VK(vkEndCommandBuffer)(triangle_));
  }

  void begin_pass(VkSubpassContents contents) {
    const std::array<VkClearValue, 2> clears = {{{.depthStencil = {1, 0}}, {}}};
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     nullptr,
                                     pass_,
                                     framebuffer_,
                                     {{}, {side, side}},
                                     2,
                                     clears.data()};
    VK(vkCmdBeginRenderPass)(scene_, &info, contents);
  }

  void record_scene(uint32_t vertices) {
    begin(scene_, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    if (options_.queries) {
      VK(vkCmdResetQueryPool)(scene_, queries_, 0, 1);
    }
    begin_marker(scene_, "Scene");
    begin_marker(scene_, "Opaque");
    begin_pass(VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    const std::array twice = {triangle_, triangle_};
    VK(vkCmdExecuteCommands)(scene_, 2, twice.data());
    VK(vkCmdEndRenderPass)(scene_);
    end_marker(scene_);
    begin_pass(VK_SUBPASS_CONTENTS_INLINE);
    if (options_.queries) {
      VK(vkCmdBeginQuery)(scene_, queries_, 0, 0);
    }
    draw(scene_, vertices, 0.5F);
    if (options_.queries) {
      VK(vkCmdEndQuery)(scene_, queries_, 0);
    }
    begin_marker(scene_, "Hidden");
    draw(scene_, 3, 0.75F);
    end_marker(scene_);
    VK(vkCmdEndRenderPass)(scene_);
    check(VK(vkEndCommandBuffer)(scene_));

    begin(ending_, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    end_marker(ending_);
    begin_marker(ending_, "Read back");
    copy_picture(ending_, colour_, 1, picture_);
    end_marker(ending_);
    check(VK(vkEndCommandBuffer)(ending_));
  }

  VkFence fence() {
    return context_.make(VK(vkCreateFence), VK(vkDestroyFence),
                         {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  }

  Context& context_;
  const Options& options_;
  Buffer values_ = context_.buffer(256);
  Buffer picture_ = context_.buffer(size_t{side} * side);
  Buffer corners_ = context_.corners();
  Image colour_ = context_.image(colour_format, 1);
  VkPipelineLayout layout_ = context_.layout_with({});
  VkQueryPool queries_ = context_.make(
      VK(vkCreateQueryPool), VK(vkDestroyQueryPool),
      {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
       VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT});
  std::array<VkFence, 2> fences_ = {fence(), fence()};
  VkCommandBuffer simulation_ = context_.commands();
  VkCommandBuffer scene_ = context_.commands();
  VkCommandBuffer ending_ = context_.commands();
  VkCommandBuffer triangle_ = context_.commands(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  VkRenderPass pass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace

void run_classic_scene(const Options& options) {
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  features.features.pipelineStatisticsQuery = VK_TRUE;
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, nullptr, VK_TRUE};
  std::vector<const char*> extensions;
  if (options.is_inline) {
    features.pNext = &libraries;
    extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                  VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME};
  }
  Context context(options.loader, options.folder, extensions, &features);
  ClassicScene scene(context, options);
  for (unsigned frame = 1; frame <= options.frames; ++frame) {
    const RenderDocFrame captured(frame == options.frames);
    scene.run_frame(options.varies && frame % 2 == 0 ? 3 : 6,
                    options.crashes && frame == options.frames);
  }
}

}  // namespace application
