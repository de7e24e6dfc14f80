// Tells Objects what the application makes, names and destroys.
#include "programs/layer/device.hpp"
#include "programs/layer/hooks.hpp"

namespace shaderlens::layer {
namespace {

template <auto Create, typename Info, typename Handle>
VkResult create_object(VkDevice handle, const Info* info, const VkAllocationCallbacks* allocator,
                       Handle* made) {
  Device& device = device_of(handle);
  const VkResult result = (device.next.*Create)(handle, info, allocator, made);
  if (result == VK_SUCCESS && device.is_recording) {
    device.objects.add(*made, *info);
  }
  return result;
}

template <auto Destroy, typename Handle>
void destroy_now(VkDevice handle, Handle object, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  device.objects.remove(object);
  (device.next.*Destroy)(handle, object, allocator);
}

template <auto Destroy, typename Handle>
void destroy_later(VkDevice handle, Handle object, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  const auto callbacks = allocator == nullptr ? std::nullopt : std::optional(*allocator);
  device.objects.destroy_later([handle, object, callbacks, destroy = device.next.*Destroy] {
    destroy(handle, object, callbacks ? &*callbacks : nullptr);
  });
}

/// Some may have been made even if the call failed.
template <typename Info>
void add_pipelines(Device& device, uint32_t count, const Info* infos, const VkPipeline* made) {
  for (uint32_t index = 0; device.is_recording && index < count; ++index) {
    if (made[index] != VK_NULL_HANDLE) {
      device.objects.add_pipeline(made[index], infos[index]);
    }
  }
}

template <auto Create, typename Info>
VkResult create_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count, const Info* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* made) {
  Device& device = device_of(handle);
  const VkResult result = (device.next.*Create)(handle, cache, count, infos, allocator, made);
  add_pipelines(device, count, infos, made);
  return result;
}

/// It is never deferred, since the handles would then come later.
VkResult create_ray_pipelines(VkDevice handle, VkDeferredOperationKHR deferred,
                              VkPipelineCache cache, uint32_t count,
                              const VkRayTracingPipelineCreateInfoKHR* infos,
                              const VkAllocationCallbacks* allocator, VkPipeline* made) {
  Device& device = device_of(handle);
  const VkResult result = device.next.vkCreateRayTracingPipelinesKHR(handle, VK_NULL_HANDLE, cache,
                                                                     count, infos, allocator, made);
  add_pipelines(device, count, infos, made);
  return result == VK_SUCCESS && deferred != VK_NULL_HANDLE ? VK_OPERATION_NOT_DEFERRED_KHR
                                                            : result;
}

VkResult create_shaders(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT* infos,
                        const VkAllocationCallbacks* allocator, VkShaderEXT* made) {
  Device& device = device_of(handle);
  const VkResult result = device.next.vkCreateShadersEXT(handle, count, infos, allocator, made);
  for (uint32_t index = 0; device.is_recording && index < count; ++index) {
    if (made[index] != VK_NULL_HANDLE) {
      device.objects.add_shader(made[index], infos[index]);
    }
  }
  return result;
}

VkResult name_object(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
  Device& device = device_of(handle);
  if (info->objectType == VK_OBJECT_TYPE_PIPELINE) {
    device.objects.name_pipeline(handle_of<VkPipeline>(info->objectHandle), info->pObjectName);
  }
  return device.next.vkSetDebugUtilsObjectNameEXT(handle, info);
}

VkResult name_marked_object(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT* info) {
  Device& device = device_of(handle);
  if (info->objectType == VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT) {
    device.objects.name_pipeline(handle_of<VkPipeline>(info->object), info->pObjectName);
  }
  return device.next.vkDebugMarkerSetObjectNameEXT(handle, info);
}

}  // namespace

std::vector<Hook> object_hooks() {
#define AROUND(name, hook) SHADERLENS_HOOK(name, hook<&Functions::name>)  // NOLINT(*-parentheses)
  return {AROUND(vkCreateSampler, create_object),
          AROUND(vkDestroySampler, destroy_now),
          AROUND(vkCreateShaderModule, create_object),
          AROUND(vkCreateDescriptorSetLayout, create_object),
          AROUND(vkCreatePipelineLayout, create_object),
          AROUND(vkCreateRenderPass, create_object),
          AROUND(vkCreateRenderPass2, create_object),
          AROUND(vkCreateDescriptorUpdateTemplate, create_object),
          AROUND(vkCreateQueryPool, create_object),
          AROUND(vkCreateGraphicsPipelines, create_pipelines),
          AROUND(vkCreateComputePipelines, create_pipelines),
          AROUND(vkDestroyShaderModule, destroy_now),
          AROUND(vkDestroyPipeline, destroy_now),
          AROUND(vkDestroyShaderEXT, destroy_now),
          AROUND(vkDestroyDescriptorSetLayout, destroy_later),
          AROUND(vkDestroyPipelineLayout, destroy_later),
          AROUND(vkDestroyRenderPass, destroy_later),
          AROUND(vkDestroyDescriptorUpdateTemplate, destroy_later),
          SHADERLENS_HOOK(vkCreateRayTracingPipelinesKHR, create_ray_pipelines),
          SHADERLENS_HOOK(vkCreateShadersEXT, create_shaders),
          SHADERLENS_HOOK(vkSetDebugUtilsObjectNameEXT, name_object),
          SHADERLENS_HOOK(vkDebugMarkerSetObjectNameEXT, name_marked_object)};
#undef AROUND
}

}  // namespace shaderlens::layer
