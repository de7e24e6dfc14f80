#include "programs/runner/program.hpp"

#include <fmt/format.h>

#include "compile/spirv/module.hpp"
#include "model/formats.hpp"
#include "programs/runner/step_commands.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens::runner {
namespace {

/// A stage that cannot tell how large its wave is does not need the size that it was captured with.
void fit_wave_sizes(const Gpu& gpu, Job& job) {
  VkPhysicalDeviceSubgroupSizeControlProperties sizes{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &sizes};
  VULKAN(gpu, vkGetPhysicalDeviceProperties2)(gpu.physical, &properties);
  for (const StageCode& stage : job.stages) {
    const uint32_t size = job.state.wave_size_of(stage.stage);
    if (size == 0 || (size >= sizes.minSubgroupSize && size <= sizes.maxSubgroupSize &&
                      (sizes.requiredSubgroupSizeStages & stage.stage) != 0)) {
      continue;
    }
    job.state.stage_wave_sizes.erase(stage.stage);
    if (job.state.wave_size != 0 || knows_its_wave(spirv::from_words(stage.spirv))) {
      throw Error(Cause::Unsupported, fmt::format("{} cannot be told to use wave size {} here",
                                                  gpu.properties.deviceName, size));
    }
  }
}

void check_dispatch(const Gpu& gpu, const Scene& scene) {
  for (size_t axis = 0; axis < scene.groups.size(); ++axis) {
    const uint32_t most = std::span(gpu.properties.limits.maxComputeWorkGroupCount)[axis];
    if (scene.groups.at(axis) > most) {
      throw Error(Cause::Unsupported,
                  fmt::format("the dispatch has {} workgroups along {}, and the device allows {}",
                              scene.groups.at(axis), "xyz"[axis], most));
    }
  }
}

PipelineState with_own_depth(const Gpu& gpu, PipelineState state) {
  state.depth_format = depth_format_for(gpu, state.depth_format);
  for (VkFormat& format : state.subpass_inputs) {
    format = depth_format_for(gpu, format);
  }
  return state;
}

/// It repeats. Not every format can be filtered.
Sampler sampler_for(const Gpu& gpu, const BoundInput& input, VkFormat format) {
  const bool is_smooth =
      format == VK_FORMAT_UNDEFINED ||
      has_features(gpu, format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  return with_filter({.compares = input.compares},
                     is_smooth ? input.image.filter : Filter::Nearest);
}

}  // namespace

VkPipeline create_checked_pipeline(const Gpu& gpu, Job job) {
  job.state = with_own_depth(gpu, job.state);
  check_limits(gpu, job);
  fit_wave_sizes(gpu, job);
  return create_pipeline(gpu, job);
}

Program::Program(const OpenDevice& device, const Scene& scene, Resources& resources, const Job& job,
                 const Buffer* record)
    : gpu_(device.gpu),
      scene_(scene),
      resources_(resources),
      job_(job),
      record_(record),
      step_(scene.replay ? &scene.replay->event : nullptr),
      pipeline_(VK_NULL_HANDLE) {
  set_up();
}

Program::Program(const OpenDevice& device, const Scene& scene, Resources& resources,
                 const ReplayStep& step, VkPipeline pipeline)
    : gpu_(device.gpu),
      scene_(scene),
      resources_(resources),
      job_(scene.job),
      step_(&step),
      pipeline_(pipeline) {
  set_up();
}

void Program::set_up() {
  if (pipeline_ == VK_NULL_HANDLE) {
    pipeline_ = create_checked_pipeline(gpu_, resources_.arena().specialised(job_));
  }
  // Layouts and render passes that are defined alike may stand in for each other.
  const Layout layout = create_layout(gpu_, job_);
  layout_ = layout.handle;
  allocate_sets(layout.sets);
  for (uint32_t index = 0; index < scene_.inputs.size(); ++index) {
    if (!scene_.inputs[index].is_addressed()) {
      bind_input(index);
    }
  }
  if (record_ != nullptr) {
    const Descriptor& descriptor = job_.state.descriptors.back();
    const VkDescriptorBufferInfo whole{record_->handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_.at(descriptor.set),
                                     .dstBinding = descriptor.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptor.type,
                                     .pBufferInfo = &whole};
    VULKAN(gpu_, vkUpdateDescriptorSets)(gpu_.device, 1, &write, 0, nullptr);
  }
  if (is_dispatch()) {
    check_dispatch(gpu_, scene_);
  } else {
    create_framebuffer();
  }
}

void Program::allocate_sets(const std::vector<VkDescriptorSetLayout>& layouts) {
  if (layouts.empty()) {
    return;
  }
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Descriptor& descriptor : job_.state.descriptors) {
    sizes.push_back({descriptor.type, descriptor.count});
    if (descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
        descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC) {
      dynamic_offsets_.resize(dynamic_offsets_.size() + descriptor.count);
    }
  }
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = count_of(layouts),
                                        .poolSizeCount = count_of(sizes),
                                        .pPoolSizes = sizes.data()};
  VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                   .descriptorSetCount = count_of(layouts),
                                   .pSetLayouts = layouts.data()};
  check(VULKAN(gpu_, vkCreateDescriptorPool)(gpu_.device, &pool, nullptr, &info.descriptorPool),
        "making a descriptor pool");
  sets_.resize(layouts.size());
  check(VULKAN(gpu_, vkAllocateDescriptorSets)(gpu_.device, &info, sets_.data()),
        "making descriptor sets");
}

void Program::bind_input(uint32_t index) const {
  const BoundInput& input = scene_.inputs[index];
  const Descriptor& descriptor = descriptor_of(job_, input);
  const bool is_sampler = descriptor.type == VK_DESCRIPTOR_TYPE_SAMPLER;
  if (is_sampler && !descriptor.immutable_samplers.empty()) {
    return;
  }
  if (input.table != no_index) {
    resources_.replayed().bind(sets_.at(input.set), descriptor, input);
    return;
  }
  VkDescriptorImageInfo image{};
  VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
  VkBufferView texels = VK_NULL_HANDLE;
  if (input.buffer.size != 0) {
    buffer.buffer = resources_.buffer(index).own.handle;
    texels = resources_.buffer(index).texels;
  } else if (!is_sampler) {
    image.imageView = resources_.image(index).own.view;
    image.imageLayout = resources_.image(index).layout;
  }
  if (is_sampler || descriptor.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
    image.sampler = create_sampler(
        gpu_, sampler_for(gpu_, input,
                          is_sampler ? VK_FORMAT_UNDEFINED : resources_.image(index).own.format));
  }
  const std::vector images(descriptor.count, image);
  const std::vector buffers(descriptor.count, buffer);
  const std::vector views(descriptor.count, texels);
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets_.at(input.set),
                                   .dstBinding = input.binding,
                                   .descriptorCount = descriptor.count,
                                   .descriptorType = descriptor.type,
                                   .pImageInfo = images.data(),
                                   .pBufferInfo = buffers.data(),
                                   .pTexelBufferView = views.data()};
  VULKAN(gpu_, vkUpdateDescriptorSets)(gpu_.device, 1, &write, 0, nullptr);
}

void Program::create_framebuffer() {
  pass_ = create_render_pass(gpu_, with_own_depth(gpu_, job_.state)).pass;
  std::vector<VkImageView> attachments = resources_.attachments();
  const ReplayTargets made_up{.area = {{}, {scene_.resolution[0], scene_.resolution[1]}}};
  const ReplayTargets& targets = step_ == nullptr ? made_up : step_->targets;
  for (const std::vector<uint32_t>& views : {targets.colours, targets.inputs, {targets.depth}}) {
    for (const uint32_t view : views) {
      if (view != no_index) {
        attachments.push_back(resources_.replayed().view(view, true));
      }
    }
  }
  area_ = targets.area;
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pass_,
                                     .attachmentCount = count_of(attachments),
                                     .pAttachments = attachments.data(),
                                     .width = area_.offset.x + area_.extent.width,
                                     .height = area_.offset.y + area_.extent.height,
                                     .layers = targets.layers};
  check(VULKAN(gpu_, vkCreateFramebuffer)(gpu_.device, &info, nullptr, &framebuffer_),
        "making a framebuffer");
}

void Program::reset(VkCommandBuffer commands) const {
  resources_.reset(commands, false);
  if (record_ != nullptr) {
    const auto fill = VULKAN(gpu_, vkCmdFillBuffer);
    fill(commands, record_->handle, 0, sizeof(first_word), first_word);
    fill(commands, record_->handle, sizeof(first_word), VK_WHOLE_SIZE, 0);
  }
}

void Program::bind(VkCommandBuffer commands) const {
  const VkPipelineBindPoint point =
      is_dispatch() ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  VULKAN(gpu_, vkCmdBindPipeline)(commands, point, pipeline_);
  if (!sets_.empty()) {
    VULKAN(gpu_, vkCmdBindDescriptorSets)(commands, point, layout_, 0, count_of(sets_),
                                          sets_.data(), count_of(dynamic_offsets_),
                                          dynamic_offsets_.data());
  }
  VkShaderStageFlags stages = 0;
  for (const StageCode& stage : job_.stages) {
    stages |= stage.stage;
  }
  std::string bytes =
      step_ != nullptr
          ? std::string(step_->push_constants.begin(), step_->push_constants.end())
          : resources_.arena().relocated(scene_.push_constants, scene_.push_constant_addresses);
  bytes.resize(job_.state.push_constant_bytes);
  if (!bytes.empty()) {
    VULKAN(gpu_, vkCmdPushConstants)(commands, layout_, stages, 0, count_of(bytes), bytes.data());
  }
}

void Program::draw_made_up(VkCommandBuffer commands) const {
  const VkViewport viewport{.width = static_cast<float>(area_.extent.width),
                            .height = static_cast<float>(area_.extent.height),
                            .maxDepth = 1};
  VULKAN(gpu_, vkCmdSetViewport)(commands, 0, 1, &viewport);
  VULKAN(gpu_, vkCmdSetScissor)(commands, 0, 1, &area_);
  if (const std::vector<VkBuffer>& buffers = resources_.vertex_buffers(); !buffers.empty()) {
    const std::vector<VkDeviceSize> offsets(buffers.size());
    VULKAN(gpu_, vkCmdBindVertexBuffers)(commands, 0, count_of(buffers), buffers.data(),
                                         offsets.data());
  }
  VULKAN(gpu_, vkCmdDraw)(commands, scene_.vertices, 1, 0, 0);
}

void Program::work(VkCommandBuffer commands) const {
  if (is_dispatch()) {
    bind(commands);
    VULKAN(gpu_, vkCmdDispatch)(commands, scene_.groups[0], scene_.groups[1], scene_.groups[2]);
    return;
  }
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass_,
                                    .framebuffer = framebuffer_,
                                    .renderArea = area_};
  VULKAN(gpu_, vkCmdBeginRenderPass)(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  // With multiview, what was bound before the pass does not hold within it.
  bind(commands);
  if (step_ == nullptr) {
    draw_made_up(commands);
  } else {
    issue_draw(gpu_, commands, resources_.replayed(), *step_);
  }
  VULKAN(gpu_, vkCmdEndRenderPass)(commands);
}

}  // namespace shaderlens::runner
