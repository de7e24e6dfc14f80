// From a render pass's attachments to the targets, clears and resolves of a segment.
#pragma once

#include "features/capture/segment_builder.hpp"

namespace shaderlens::capture {

class OpenPass {
 public:
  /// `begin` is a VkRenderPassBeginInfo, or else a VkRenderingInfo. Adds the pass's clears.
  OpenPass(const Tree& begin, DeviceObjects& objects, SegmentBuilder& builder);

  /// Adds the subpass's resolves, and goes on to the next.
  void end_subpass();

  /// Takes the arguments of vkCmdClearAttachments.
  void clear(const Tree& arguments);

  [[nodiscard]] ReplayTargets targets() const;
  /// Why none of its draws can be replayed, if that is so.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  struct Subpass {
    ReplayTargets targets;
    /// One for each colour, or none.
    std::vector<uint32_t> resolves;
  };

  /// What happens to some aspects of an attachment.
  struct Operations {
    VkImageAspectFlags aspects = 0;
    uint32_t load = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    uint32_t store = VK_ATTACHMENT_STORE_OP_STORE;
    bool is_defined = true;
  };

  void begin_pass(const Tree& begin, DeviceObjects& objects);
  void begin_rendering(const Tree& info);
  void attach(uint32_t view, const Operations& operations, const Tree& value,
              const ReplayTargets& extent);
  void add_clear(uint32_t view, VkImageAspectFlags aspects, const Tree& value,
                 const ReplayTargets& extent);

  SegmentBuilder& builder_;
  std::vector<Subpass> subpasses_;
  size_t subpass_ = 0;
  std::string problem_;
};

}  // namespace shaderlens::capture
