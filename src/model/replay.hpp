// A captured draw or dispatch with all that it read. docs/replay.md says what is kept.
//
// A render pass is kept as it stood when it began, so the attachments of one of its draws are what
// the steps before that draw make of them.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "model/job.hpp"
#include "model/texture.hpp"

namespace shaderlens {

/// In place of an index.
constexpr uint32_t no_index = ~0U;

/// A buffer is kept in pages of this size, so that what is not read, or has not changed, takes no
/// room.
constexpr uint64_t page_bytes = 256 << 10;

/// A page of a buffer, or one aspect of one level of one layer of an image.
struct ReplayPart {
  uint64_t offset = 0;
  VkImageAspectFlags aspect = 0;
  uint32_t level = 0;
  uint32_t layer = 0;
  uint64_t size = 0;
  /// What Replay::packed takes. Equal bytes have the same.
  uint64_t contents = 0;

  [[nodiscard]] auto place() const { return std::tuple(offset, aspect, level, layer); }
};

/// A buffer or an image. One that is neither stands in the place of one that nothing uses.
struct ReplayResource {
  /// The capture's own number for it.
  uint64_t id = 0;
  uint64_t size = 0;
  /// 0 unless a shader may reach the buffer by it.
  uint64_t address = 0;
  /// A discrete GPU reaches such a buffer over the bus, which is slow.
  bool is_in_host_memory = false;
  /// The bytes of an inline uniform block.
  std::vector<uint8_t> bytes;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageType type = VK_IMAGE_TYPE_2D;
  VkImageCreateFlags flags = 0;
  VkImageUsageFlags usage = 0;
  std::array<uint32_t, 3> extent{1, 1, 1};
  uint32_t levels = 1;
  uint32_t layers = 1;
  uint32_t samples = 1;
  /// As it stood before the first step, and as the application's last step left it.
  std::vector<ReplayPart> before;
  std::vector<ReplayPart> after;
  /// Why `before` is not what the application had, if it is not: `it is multisampled`.
  std::string missing;

  [[nodiscard]] bool is_image() const { return format != VK_FORMAT_UNDEFINED; }
  /// Its format and sizes, with no levels.
  [[nodiscard]] Texture shape() const { return {format, extent, layers}; }
};

struct ReplayView {
  uint32_t resource = 0;
  VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkComponentMapping swizzle{};
  VkImageSubresourceRange range{};
};

struct BufferRange {
  uint32_t resource = no_index;
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// One descriptor. It is null if it has no view, range or sampler.
struct ReplaySlot {
  uint32_t view = no_index;
  uint32_t sampler = no_index;
  BufferRange range;
  /// Of a texel buffer.
  VkFormat format = VK_FORMAT_UNDEFINED;
};

struct ReplayBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t table = 0;
  bool is_written = false;
};

/// Views, of which any may be no_index.
struct ReplayTargets {
  /// By location.
  std::vector<uint32_t> colours;
  /// By input attachment index.
  std::vector<uint32_t> inputs;
  uint32_t depth = no_index;
  VkRect2D area{};
  uint32_t layers = 1;
  uint32_t view_mask = 0;
};

/// Files hold these numbers.
enum class ReplayAction : uint8_t {
  Dispatch,
  Draw,
  DrawIndexed,
  DrawMeshes,
  /// Of the area of its one attachment.
  Clear,
  /// From its one input to its one colour.
  Resolve,
};

struct ReplayStep {
  ReplayAction action = ReplayAction::Dispatch;
  /// The members of Vulkan's structure for the indirect form. For a clear, the four words of the
  /// value and then the aspects.
  std::array<uint32_t, 5> numbers{};
  /// If it is an indirect draw: its arguments, the most draws that they hold, and any count of
  /// those.
  BufferRange arguments;
  uint32_t draws = 1;
  uint32_t stride = 0;
  BufferRange count;
  std::vector<ReplayBinding> bindings;
  std::vector<uint8_t> push_constants;
  /// By binding.
  std::vector<BufferRange> vertex_buffers;
  BufferRange indices;
  VkIndexType index_type = VK_INDEX_TYPE_UINT32;
  ReplayTargets targets;
  /// Its shaders read, or write, through buffer addresses.
  bool reads_addresses = false;
  bool writes_addresses = false;
  /// One scissor for each viewport.
  std::vector<VkViewport> viewports;
  std::vector<VkRect2D> scissors;
  /// Among the replay's, for a draw or dispatch before the event.
  uint32_t job = no_index;

  [[nodiscard]] bool runs_shaders() const { return action < ReplayAction::Clear; }
};

struct Replay {
  /// `event 12 of city.slcap`.
  std::string title;
  std::vector<ReplayResource> resources;
  std::vector<ReplayView> views;
  std::vector<Sampler> samplers;
  /// The descriptors of a binding, by their index in its array.
  std::vector<std::vector<ReplaySlot>> tables;
  std::vector<Job> jobs;
  /// They run once, and the event then starts from what they leave.
  std::vector<ReplayStep> earlier;
  /// Its shaders are the user's.
  ReplayStep event;
  DrawState draw;
  /// That of the captured shader, which the event's workgroups are counted in. 0 for any size.
  std::array<uint32_t, 3> group_size{};
  /// By stage, where they are known.
  std::map<VkShaderStageFlags, double> invocations;
  /// A sentence for each way in which it differs from what the application did.
  std::vector<std::string> caveats;
  /// The bytes of a part, as pack() gives them. Any thread may call it.
  std::function<std::string(uint64_t)> packed;

  /// Throws Error if they are damaged.
  [[nodiscard]] std::string bytes_of(const ReplayPart& part) const;
  /// With zeros where nothing is kept.
  [[nodiscard]] std::string bytes_of(const BufferRange& range) const;
  /// Gives the part these bytes.
  void set_bytes(ReplayPart& part, std::string_view bytes);
  /// Undefined for no_index.
  [[nodiscard]] VkFormat format_of(uint32_t view) const;
};

/// A view, or else a range of a buffer, that a step uses.
struct ReplayUse {
  enum class Role : uint8_t { Read, Written, Attachment };

  Role role = Role::Read;
  uint32_t view = no_index;
  BufferRange range;
};

/// Tables that `seen` has are passed over, and the others are added to it.
using SeenTables = std::map<uint32_t, bool>;
std::vector<ReplayUse> uses_of(const Replay& replay, const ReplayStep& step, SeenTables& seen);

/// Those of the earlier steps and of the event.
std::vector<ReplayUse> all_uses(const Replay& replay);

uint32_t resource_of(const Replay& replay, const ReplayUse& use);

/// Those of its resource, without contents.
std::vector<ReplayPart> parts_of(const Replay& replay, const ReplayUse& use);

ReplayPart image_part(const ReplayResource& image, VkImageAspectFlags aspect, uint32_t level,
                      uint32_t layer);

/// The colour or depth of one layer of a view's first level.
ReplayPart picture_part(const Replay& replay, uint32_t view, uint32_t layer);

/// That part, from the image's `before` or `after`. Empty if that side lacks it.
std::optional<Texture> picture_of(const Replay& replay, uint32_t view, uint32_t layer,
                                  std::vector<ReplayPart> ReplayResource::* side);

VkImageAspectFlags aspects_of(VkFormat format);

/// Empties the resources, tables and jobs that no step uses.
void drop_unused(Replay& replay);

/// Captured addresses from `first` on, and where they lie in one buffer of ours.
struct AddressRange {
  uint64_t first = 0;
  uint64_t size = 0;
  uint64_t offset = 0;
};

/// Sorted, and as few as fit. They leave `margin` bytes free before the first.
std::vector<AddressRange> lay_out_addresses(const Replay& replay, uint64_t margin);

/// Throws Error, as for a damaged file, unless each index and size in it is sound.
void check_replay(const Replay& replay);

}  // namespace shaderlens
