#include "features/capture/dynamic_state.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <set>

#include "features/capture/limits.hpp"

namespace shaderlens::capture {
namespace {

constexpr size_t most_attachments = 64;

/// Its command's arguments have the names of its owner's members.
struct PlainState {
  VkDynamicState state;
  const char* command;
  const char* owner;
};

constexpr std::array plain_states = std::to_array<PlainState>({
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, "vkCmdSetPrimitiveTopology", "pInputAssemblyState"},
    {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, "vkCmdSetPrimitiveRestartEnable",
     "pInputAssemblyState"},
    {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, "vkCmdSetPatchControlPointsEXT",
     "pTessellationState"},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, "vkCmdSetViewportWithCount", "pViewportState"},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, "vkCmdSetScissorWithCount", "pViewportState"},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, "vkCmdSetRasterizerDiscardEnable",
     "pRasterizationState"},
    {VK_DYNAMIC_STATE_CULL_MODE, "vkCmdSetCullMode", "pRasterizationState"},
    {VK_DYNAMIC_STATE_FRONT_FACE, "vkCmdSetFrontFace", "pRasterizationState"},
    {VK_DYNAMIC_STATE_POLYGON_MODE_EXT, "vkCmdSetPolygonModeEXT", "pRasterizationState"},
    {VK_DYNAMIC_STATE_LINE_WIDTH, "vkCmdSetLineWidth", "pRasterizationState"},
    {VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT, "vkCmdSetDepthClampEnableEXT", "pRasterizationState"},
    {VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, "vkCmdSetDepthBiasEnable", "pRasterizationState"},
    {VK_DYNAMIC_STATE_DEPTH_BIAS, "vkCmdSetDepthBias", "pRasterizationState"},
    {VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, "vkCmdSetRasterizationSamplesEXT",
     "pMultisampleState"},
    {VK_DYNAMIC_STATE_SAMPLE_MASK_EXT, "vkCmdSetSampleMaskEXT", "pMultisampleState"},
    {VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, "vkCmdSetAlphaToCoverageEnableEXT",
     "pMultisampleState"},
    {VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT, "vkCmdSetAlphaToOneEnableEXT", "pMultisampleState"},
    {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, "vkCmdSetDepthTestEnable", "pDepthStencilState"},
    {VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, "vkCmdSetDepthWriteEnable", "pDepthStencilState"},
    {VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, "vkCmdSetDepthCompareOp", "pDepthStencilState"},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE, "vkCmdSetDepthBoundsTestEnable",
     "pDepthStencilState"},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS, "vkCmdSetDepthBounds", "pDepthStencilState"},
    {VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, "vkCmdSetStencilTestEnable", "pDepthStencilState"},
    {VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT, "vkCmdSetLogicOpEnableEXT", "pColorBlendState"},
    {VK_DYNAMIC_STATE_LOGIC_OP_EXT, "vkCmdSetLogicOpEXT", "pColorBlendState"},
    {VK_DYNAMIC_STATE_BLEND_CONSTANTS, "vkCmdSetBlendConstants", "pColorBlendState"},
});

class StateFixer {
 public:
  StateFixer(const Tree& drawn, std::vector<Tree>& parts) : drawn_(drawn), parts_(parts) {
    for (const Tree& part : parts) {
      for (const Tree& state : elements(member(part, "pDynamicState"), "pDynamicStates")) {
        dynamic_.insert(whole(state));
      }
    }
  }

  /// After fix().
  [[nodiscard]] std::vector<std::string> unknown_commands() const {
    std::vector<std::string> commands;
    for (const auto& item : drawn_.items()) {
      if (item.key().starts_with("vkCmdSet") && !known_.contains(item.key())) {
        commands.push_back(item.key());
      }
    }
    return commands;
  }

  bool fix() {
    fix_vertex_input();
    fix_strides();
    for (const PlainState& each : plain_states) {
      fix_plain(each);
    }
    fix_list(VK_DYNAMIC_STATE_VIEWPORT, "vkCmdSetViewport", "firstViewport", "pViewports");
    fix_list(VK_DYNAMIC_STATE_SCISSOR, "vkCmdSetScissor", "firstScissor", "pScissors");
    fix_stencil(VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, "vkCmdSetStencilCompareMask");
    fix_stencil(VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, "vkCmdSetStencilWriteMask");
    fix_stencil(VK_DYNAMIC_STATE_STENCIL_REFERENCE, "vkCmdSetStencilReference");
    fix_stencil(VK_DYNAMIC_STATE_STENCIL_OP, "vkCmdSetStencilOp");
    fix_blending(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, "vkCmdSetColorBlendEnableEXT",
                 "pColorBlendEnables", "blendEnable");
    fix_blending(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, "vkCmdSetColorWriteMaskEXT",
                 "pColorWriteMasks", "colorWriteMask");
    fix_blending(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, "vkCmdSetColorBlendEquationEXT",
                 "pColorBlendEquations", nullptr);
    fix_colour_writes();
    fix_shader_objects();
    for (Tree& part : parts_) {
      if (part.is_object()) {
        part.erase("pDynamicState");
      }
    }
    parts_.front()["pDynamicState"] = {{"pDynamicStates", dynamic_}};
    return has_fixed_;
  }

 private:
  /// None unless the state is dynamic. All is for shader objects, which have no layout.
  std::span<const Tree> calls_for(VkDynamicState state, const char* command) {
    known_.insert(command);
    const bool is_dynamic = dynamic_.contains(state) || member(parts_.front(), "layout").is_null();
    return is_dynamic ? elements(drawn_, command) : std::span<const Tree>();
  }

  void mark_fixed(VkDynamicState state) {
    dynamic_.erase(state);
    has_fixed_ = true;
  }

  /// That of the first part that has it, or a new one.
  Tree& structure(const char* name) {
    const auto found = std::ranges::find_if(
        parts_, [&](const Tree& part) { return member(part, name).is_object(); });
    return found == parts_.end() ? parts_.front()[name] = Tree::object() : (*found)[name];
  }

  void fix_plain(const PlainState& plain) {
    const std::span<const Tree> calls = calls_for(plain.state, plain.command);
    if (calls.empty() || !calls.back().is_object()) {
      return;
    }
    Tree& owner = structure(plain.owner);
    owner.update(calls.back());
    if (plain.state == VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY) {
      owner["topology"] = whole(owner, "primitiveTopology");
    }
    mark_fixed(plain.state);
  }

  /// Each call sets some of the list's elements.
  void fix_list(VkDynamicState state, const char* command, const char* first, const char* name) {
    for (const Tree& call : calls_for(state, command)) {
      change_elements(structure("pViewportState"), name, word(call, first), elements(call, name));
    }
  }

  void fix_stencil(VkDynamicState state, const char* command) {
    for (const Tree& call : calls_for(state, command)) {
      for (const auto& [bit, face] :
           {std::pair(VK_STENCIL_FACE_FRONT_BIT, "front"), {VK_STENCIL_FACE_BACK_BIT, "back"}}) {
        if ((word(call, "faceMask") & bit) != 0) {
          structure("pDepthStencilState")[face].merge_patch(call);
        }
      }
    }
  }

  void fix_colour_writes() {
    const std::span<const Tree> calls =
        calls_for(VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, "vkCmdSetColorWriteEnableEXT");
    std::vector<Tree> changes;
    for (const Tree& is_on : calls.empty() ? calls : elements(calls.back(), "pColorWriteEnables")) {
      changes.push_back(whole(is_on) != 0 ? Tree::object() : Tree{{"colorWriteMask", 0}});
    }
    if (!changes.empty()) {
      change_elements(structure("pColorBlendState"), "pAttachments", 0, changes);
    }
  }

  /// Only the pass knows what they draw to.
  void fix_shader_objects() {
    const Tree& rendering = member(drawn_, "rendering");
    if (member(parts_.front(), "layout").is_null() && rendering.is_object()) {
      parts_.front()["pNext"] = Tree::array({rendering});
      structure("pRasterizationState");
    }
  }

  static void change_elements(Tree& owner, const char* name, size_t index,
                              std::span<const Tree> changes) {
    const std::span<const Tree> before = elements(owner, name);
    std::vector<Tree> all(before.begin(), before.end());
    for (const Tree& change : changes) {
      check_limit(std::max(index, all.size()), most_attachments, "attachments or viewports");
      all.resize(std::max(all.size(), index + 1), Tree::object());
      all[index++].merge_patch(change);
    }
    owner[name] = std::move(all);
  }

  /// The command's arguments have the names of the structure's members.
  void fix_vertex_input() {
    const std::span<const Tree> calls =
        calls_for(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, "vkCmdSetVertexInputEXT");
    if (!calls.empty() && calls.back().is_object()) {
      structure("pVertexInputState") = calls.back();
      mark_fixed(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
      dynamic_.erase(VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE);
    }
  }

  void fix_strides() {
    constexpr VkDynamicState state = VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE;
    std::map<uint64_t, uint64_t> strides;
    for (const Tree& call : elements(drawn_, "vkCmdBindVertexBuffers2")) {
      uint64_t binding = whole(call, "firstBinding");
      for (const Tree& stride : elements(call, "pStrides")) {
        strides[binding++] = whole(stride);
      }
    }
    if (!dynamic_.contains(state) || dynamic_.contains(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) ||
        strides.empty()) {
      return;
    }
    Tree& input = structure("pVertexInputState");
    Tree buffers = Tree::array();
    for (const Tree& buffer : elements(input, "pVertexBindingDescriptions")) {
      const uint64_t binding = whole(buffer, "binding");
      if (!strides.contains(binding)) {
        return;
      }
      buffers.push_back({{"binding", binding},
                         {"stride", strides[binding]},
                         {"inputRate", whole(buffer, "inputRate")}});
    }
    input["pVertexBindingDescriptions"] = std::move(buffers);
    mark_fixed(state);
  }

  /// Without a `name`, each value is a structure with some of an attachment's members.
  void fix_blending(VkDynamicState state, const char* command, const char* argument,
                    const char* name) {
    for (const Tree& call : calls_for(state, command)) {
      std::vector<Tree> changes;
      for (const Tree& value : elements(call, argument)) {
        changes.push_back(name == nullptr ? value : Tree{{name, whole(value)}});
      }
      change_elements(structure("pColorBlendState"), "pAttachments", word(call, "firstAttachment"),
                      changes);
      mark_fixed(state);
    }
  }

  const Tree& drawn_;
  std::vector<Tree>& parts_;
  std::set<uint64_t> dynamic_;
  std::set<std::string> known_;
  bool has_fixed_ = false;
};

}  // namespace

bool fix_dynamic_state(const Tree& drawn, std::vector<Tree>& parts,
                       std::vector<std::string>& notes) {
  for (const Tree& calls : drawn) {
    check_limit(calls.size(), limits::nesting, "calls that set one state");
  }
  if (!parts.front().is_object()) {
    return false;
  }
  StateFixer fixer(drawn, parts);
  const bool has_fixed = fixer.fix();
  if (const std::vector<std::string> unknown = fixer.unknown_commands(); !unknown.empty()) {
    notes.push_back(
        fmt::format("a replay does not carry over what {} set", fmt::join(unknown, ", ")));
  }
  return has_fixed;
}

}  // namespace shaderlens::capture
