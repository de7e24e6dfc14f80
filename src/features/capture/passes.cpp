#include "features/capture/passes.hpp"

#include <bit>

#include "features/capture/draw_state.hpp"

namespace shaderlens::capture {
namespace {

constexpr VkImageAspectFlags without_stencil =
    VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT;

const Tree& element_at(std::span<const Tree> list, uint64_t index) {
  static const Tree none;
  return index < list.size() ? list[index] : none;
}

}  // namespace

OpenPass::OpenPass(const Tree& begin, DeviceObjects& objects, SegmentBuilder& builder)
    : builder_(builder) {
  if (begin.contains("renderPass")) {
    begin_pass(begin, objects);
  } else {
    begin_rendering(begin);
  }
}

void OpenPass::begin_pass(const Tree& begin, DeviceObjects& objects) {
  const Tree& pass = objects.lasting(ObjectKind::RenderPass, whole(begin, "renderPass"));
  const Tree& framebuffer = objects.find("framebuffer", whole(begin, "framebuffer"));
  const Tree& imageless = chained(begin, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  const std::span<const Tree> ids =
      elements(imageless.is_null() ? framebuffer : imageless, "pAttachments");
  const std::span<const Tree> masks =
      elements(chained(pass, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO), "pViewMasks");
  ReplayTargets extent{.area = rectangle_of(member(begin, "renderArea")),
                       .layers = word(framebuffer, "layers")};
  std::map<uint64_t, uint32_t> used;
  const auto view_of = [&](const Tree& reference) {
    const uint64_t number = whole(reference, "attachment");
    return reference.is_null() || number >= ids.size()
               ? no_index
               : used[number] = builder_.view(whole(ids[number]));
  };
  for (const Tree& described : elements(pass, "pSubpasses")) {
    const uint32_t mask = word(described, "viewMask") |
                          static_cast<uint32_t>(whole(element_at(masks, subpasses_.size())));
    Subpass& subpass = subpasses_.emplace_back(extent);
    subpass.targets.view_mask = mask;
    extent.view_mask |= mask;
    std::ranges::transform(elements(described, "pColorAttachments"),
                           std::back_inserter(subpass.targets.colours), view_of);
    std::ranges::transform(elements(described, "pInputAttachments"),
                           std::back_inserter(subpass.targets.inputs), view_of);
    std::ranges::transform(elements(described, "pResolveAttachments"),
                           std::back_inserter(subpass.resolves), view_of);
    subpass.targets.depth = view_of(member(described, "pDepthStencilAttachment"));
  }
  problem_ = subpasses_.empty() || framebuffer.is_null() ? "the capture lacks its render pass"
                                                         : std::exchange(builder_.problem, "");
  for (const auto& [number, view] : used) {
    const Tree& own = element_at(elements(pass, "pAttachments"), number);
    const Tree& value = element_at(elements(begin, "pClearValues"), number);
    const bool is_defined = whole(own, "initialLayout") != VK_IMAGE_LAYOUT_UNDEFINED;
    attach(view, {without_stencil, word(own, "loadOp"), word(own, "storeOp"), is_defined}, value,
           extent);
    attach(view,
           {VK_IMAGE_ASPECT_STENCIL_BIT, word(own, "stencilLoadOp"), word(own, "stencilStoreOp"),
            is_defined},
           value, extent);
  }
}

void OpenPass::begin_rendering(const Tree& info) {
  const uint32_t mask = word(info, "viewMask");
  Subpass subpass{{.area = rectangle_of(member(info, "renderArea")),
                   .layers = mask == 0 ? word(info, "layerCount") : 1,
                   .view_mask = mask}};
  const auto add = [&](const Tree& own, VkImageAspectFlags aspects) {
    const uint32_t view = builder_.view(whole(own, "imageView"));
    problem_ = builder_.problem.empty() ? problem_ : std::exchange(builder_.problem, "");
    attach(view, {aspects, word(own, "loadOp"), word(own, "storeOp")}, member(own, "clearValue"),
           subpass.targets);
    return view;
  };
  for (const Tree& colour : elements(info, "pColorAttachments")) {
    subpass.targets.colours.push_back(add(colour, VK_IMAGE_ASPECT_COLOR_BIT));
    subpass.resolves.push_back(
        flag(colour, "resolveMode") ? builder_.view(whole(colour, "resolveImageView")) : no_index);
    attach(subpass.resolves.back(), {VK_IMAGE_ASPECT_COLOR_BIT}, {}, subpass.targets);
  }
  subpass.targets.depth =
      std::min(add(member(info, "pDepthAttachment"), VK_IMAGE_ASPECT_DEPTH_BIT),
               add(member(info, "pStencilAttachment"), VK_IMAGE_ASPECT_STENCIL_BIT));
  subpasses_.push_back(std::move(subpass));
}

void OpenPass::attach(uint32_t view, const Operations& operations, const Tree& value,
                      const ReplayTargets& extent) {
  const Replay& replay = builder_.segment.replay;
  const VkImageAspectFlags aspects =
      view == no_index ? 0 : operations.aspects & aspects_of(replay.format_of(view));
  if (aspects == 0) {
    return;
  }
  const ReplayView& own = replay.views[view];
  const auto [width, height, depth] =
      replay.resources[own.resource].shape().extent_at(own.range.baseMipLevel % 32);
  const bool is_covered =
      extent.area.extent.width >= width && extent.area.extent.height >= height &&
      std::max<uint32_t>(extent.layers, std::popcount(extent.view_mask)) >= own.range.layerCount;
  const bool is_replaced = operations.load == VK_ATTACHMENT_LOAD_OP_CLEAR ||
                           operations.load == VK_ATTACHMENT_LOAD_OP_DONT_CARE;
  builder_.segment.attachments.push_back(
      {view, operations.is_defined && !(is_replaced && is_covered) ? aspects : 0,
       operations.store == VK_ATTACHMENT_STORE_OP_STORE ? aspects : 0});
  if (operations.load == VK_ATTACHMENT_LOAD_OP_CLEAR) {
    add_clear(view, aspects, value, extent);
  }
}

/// The words of a colour are those of a depth and a stencil too.
void OpenPass::add_clear(uint32_t view, VkImageAspectFlags aspects, const Tree& value,
                         const ReplayTargets& extent) {
  ReplayStep step{
      .action = ReplayAction::Clear,
      .targets = {.area = extent.area, .layers = extent.layers, .view_mask = extent.view_mask}};
  const std::span<const Tree> words = elements(member(value, "color"), "uint32");
  for (size_t index = 0; index + 1 < step.numbers.size(); ++index) {
    step.numbers.at(index) = static_cast<uint32_t>(whole(element_at(words, index)));
  }
  step.numbers.back() = aspects;
  (aspects == VK_IMAGE_ASPECT_COLOR_BIT ? step.targets.colours.emplace_back()
                                        : step.targets.depth) = view;
  builder_.add_step(std::move(step), {}, {});
}

void OpenPass::clear(const Tree& arguments) {
  const ReplayTargets own = targets();
  for (const Tree& attachment : elements(arguments, "pAttachments")) {
    const uint32_t aspects = word(attachment, "aspectMask");
    const uint32_t location = word(attachment, "colorAttachment");
    const uint32_t colour = location < own.colours.size() ? own.colours[location] : no_index;
    const uint32_t view = aspects == VK_IMAGE_ASPECT_COLOR_BIT ? colour : own.depth;
    for (const Tree& rectangle :
         view == no_index ? std::span<const Tree>() : elements(arguments, "pRects")) {
      if (flag(rectangle, "baseArrayLayer")) {
        problem_ = "its pass clears some layers alone";
        continue;
      }
      add_clear(view, aspects & aspects_of(builder_.segment.replay.format_of(view)),
                member(attachment, "clearValue"),
                {.area = rectangle_of(member(rectangle, "rect")),
                 .layers = word(rectangle, "layerCount"),
                 .view_mask = own.view_mask});
    }
  }
}

void OpenPass::end_subpass() {
  const ReplayTargets own = targets();
  for (size_t index = 0; subpass_ < subpasses_.size() &&
                         index < std::min(own.colours.size(), subpasses_[subpass_].resolves.size());
       ++index) {
    const uint32_t to = subpasses_[subpass_].resolves[index];
    if (to != no_index && own.colours[index] != no_index) {
      builder_.add_step(
          {.action = ReplayAction::Resolve,
           .targets = {{to}, {own.colours[index]}, no_index, own.area, own.layers, own.view_mask}},
          {}, {});
    }
  }
  ++subpass_;
}

ReplayTargets OpenPass::targets() const {
  return subpass_ < subpasses_.size() ? subpasses_[subpass_].targets : ReplayTargets();
}

}  // namespace shaderlens::capture
