#include "features/capture/dynamic_state.hpp"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <set>

#include "features/capture/limits.hpp"

namespace shaderlens::capture {
namespace {

constexpr size_t most_attachments = 64;

class StateFixer {
 public:
  StateFixer(const Tree& drawn, std::vector<Tree>& parts) : drawn_(drawn), parts_(parts) {
    for (const Tree& part : parts) {
      for (const Tree& state : elements(member(part, "pDynamicState"), "pDynamicStates")) {
        dynamic_.insert(whole(state));
      }
    }
  }

  bool fix() {
    fix_vertex_input();
    fix_strides();
    fix_value(VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, "vkCmdSetPrimitiveTopology", "primitiveTopology",
              "pInputAssemblyState", "topology");
    fix_value(VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, "vkCmdSetPatchControlPointsEXT",
              "patchControlPoints", "pTessellationState", "patchControlPoints");
    fix_value(VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, "vkCmdSetRasterizationSamplesEXT",
              "rasterizationSamples", "pMultisampleState", "rasterizationSamples");
    fix_value(VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, "vkCmdSetAlphaToCoverageEnableEXT",
              "alphaToCoverageEnable", "pMultisampleState", "alphaToCoverageEnable");
    fix_blending(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, "vkCmdSetColorBlendEnableEXT",
                 "pColorBlendEnables", "blendEnable");
    fix_blending(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, "vkCmdSetColorWriteMaskEXT",
                 "pColorWriteMasks", "colorWriteMask");
    fix_blending(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, "vkCmdSetColorBlendEquationEXT",
                 "pColorBlendEquations", nullptr);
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
  [[nodiscard]] std::span<const Tree> calls_for(VkDynamicState state, const char* command) const {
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

  void fix_value(VkDynamicState state, const char* command, const char* argument, const char* owner,
                 const char* name) {
    if (const std::span<const Tree> calls = calls_for(state, command); !calls.empty()) {
      structure(owner)[name] = whole(calls.back(), argument);
      mark_fixed(state);
    }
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
      Tree& blending = structure("pColorBlendState");
      const std::span<const Tree> before = elements(blending, "pAttachments");
      std::vector<Tree> attachments(before.begin(), before.end());
      size_t index = word(call, "firstAttachment");
      for (const Tree& value : elements(call, argument)) {
        check_limit(std::max(index, attachments.size()), most_attachments, "attachments");
        attachments.resize(std::max(attachments.size(), index + 1), Tree::object());
        attachments[index++].merge_patch(name == nullptr ? value : Tree{{name, whole(value)}});
      }
      blending["pAttachments"] = std::move(attachments);
      mark_fixed(state);
    }
  }

  const Tree& drawn_;
  std::vector<Tree>& parts_;
  std::set<uint64_t> dynamic_;
  bool has_fixed_ = false;
};

}  // namespace

bool fix_dynamic_state(const Tree& drawn, std::vector<Tree>& parts) {
  for (const Tree& calls : drawn) {
    check_limit(calls.size(), limits::nesting, "calls that set one state");
  }
  return parts.front().is_object() && StateFixer(drawn, parts).fix();
}

}  // namespace shaderlens::capture
