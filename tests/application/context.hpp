// A device and the few resources that the test application's scenes need. Any failure ends it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#define VK(name) reinterpret_cast<PFN_##name>(application::function_named(#name))

namespace application {

constexpr uint32_t side = 64;
constexpr VkFormat colour_format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

PFN_vkVoidFunction function_named(const char* name);
void check(VkResult result);

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  std::span<uint32_t> words;

  [[nodiscard]] uint32_t checksum() const;
};

struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
};

/// The state of a pipeline that covers the picture with `cover.vert` and `shade.frag`.
struct GraphicsState {
  GraphicsState();
  GraphicsState(const GraphicsState&) = delete;
  GraphicsState& operator=(const GraphicsState&) = delete;
  ~GraphicsState() = default;

  VkVertexInputBindingDescription binding{0, 16};
  VkVertexInputAttributeDescription attribute{0, 0, VK_FORMAT_R32G32_SFLOAT, 8};
  VkViewport viewport{0, 0, side, side, 0, 1};
  VkRect2D scissor{{}, {side, side}};
  VkPipelineColorBlendAttachmentState blend{VK_TRUE,
                                            VK_BLEND_FACTOR_SRC_ALPHA,
                                            VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                            VK_BLEND_OP_ADD,
                                            VK_BLEND_FACTOR_ONE,
                                            VK_BLEND_FACTOR_ZERO,
                                            VK_BLEND_OP_MAX,
                                            0x7};
  VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &binding,
      1,
      &attribute};
  VkPipelineInputAssemblyStateCreateInfo assembly{
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
      VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  VkPipelineViewportStateCreateInfo viewports{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples{
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      nullptr,
      0,
      VK_TRUE,
      VK_TRUE,
      VK_COMPARE_OP_LESS_OR_EQUAL};
  VkPipelineColorBlendStateCreateInfo blends{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &blend};
  VkGraphicsPipelineCreateInfo info{};
};

class Context {
 public:
  /// `features` is a chain. The SPIR-V is in `folder`.
  Context(const std::string& loader, std::string folder, const std::vector<const char*>& extensions,
          void* features);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// It is destroyed with the context, the last one first.
  template <typename Handle, typename Info>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
              const std::type_identity_t<Info>& info) {
    Handle handle = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &handle));
    return keep(handle, destroy);
  }

  template <typename Handle>
  Handle keep(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    destructions_.emplace_back([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }

  [[nodiscard]] std::vector<uint32_t> code_of(const std::string& name) const;
  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const std::string& name);
  VkPipeline graphics_pipeline(const VkGraphicsPipelineCreateInfo& info, const char* name);
  void name_pipeline(VkPipeline pipeline, const char* name) const;
  VkPipelineLayout layout_with(std::span<const VkDescriptorSetLayout> sets);
  /// One that is not `is_mapped` is in the device's own memory, and has no words.
  Buffer buffer(size_t words, VkBufferUsageFlags usage = 0, bool is_mapped = true);
  /// Twice the three corners of a triangle.
  Buffer corners();
  Image image(VkFormat format, uint32_t layers);
  /// It is in the general layout once `commands` have run.
  Image texture(VkCommandBuffer commands, VkFormat format, VkExtent2D extent, uint32_t levels,
                VkImageUsageFlags usage);
  VkPipeline compute_pipeline(const std::string& name, VkPipelineLayout layout,
                              const void* stage_chain = nullptr);
  /// Of a pool of its own.
  VkDescriptorSet descriptor_set(VkDescriptorSetLayout layout);
  /// It waits for them.
  void run(VkCommandBuffer commands);
  /// Each has a pool of its own, so any thread can record it.
  VkCommandBuffer commands(VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);

  VkDevice device = VK_NULL_HANDLE;
  /// Two, if the device has them.
  std::vector<VkQueue> queues;

 private:
  VkDeviceMemory memory_for(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted,
                            bool has_address = false);
  Image image_of(const VkImageCreateInfo& info, VkImageViewType type);

  std::string folder_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> destructions_;
};

void begin(VkCommandBuffer commands, VkCommandBufferUsageFlags flags = 0,
           const VkCommandBufferInheritanceInfo* inherited = nullptr);
void begin_marker(VkCommandBuffer commands, const char* name);
void end_marker(VkCommandBuffer commands);
void barrier(VkCommandBuffer commands);
void copy_picture(VkCommandBuffer commands, const Image& image, uint32_t layers,
                  const Buffer& buffer);

struct Options {
  std::string loader;
  std::string folder;
  unsigned frames = 1;
  /// Each frame draws another number of vertices.
  bool varies = false;
  /// It has a query of statistics of its own.
  bool queries = true;
  /// It aborts as soon as it has submitted the last frame.
  bool crashes = false;
  /// It sets strides and the topology while it draws.
  bool is_dynamic = false;
  /// The chain's pictures are 1920x1080, and not 64x64.
  bool is_large = false;
  /// The classic scene gives its fragment shader in its stage, without a module.
  bool is_inline = false;
  /// RenderDoc offers no buffer addresses on lavapipe, so the host can write the textured scene's
  /// plan.
  bool has_addresses = true;
};

void run_classic_scene(const Options& options);
void run_modern_scene(const Options& options);
void run_textured_scene(const Options& options);
void run_chain_scene(const Options& options);

}  // namespace application
