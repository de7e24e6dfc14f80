#include "features/capture/state.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "compile/pipeline/sampler_text.hpp"
#include "compile/pipeline/state_names.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/samplers.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::capture {
namespace {

/// No GPU has more vertex buffers, and it keeps a wild number from sizing a table.
constexpr uint32_t most_vertex_buffers = 64;

/// Empty if it is none that we know.
std::string format_name(uint64_t number) {
  for (const FormatInfo& format : known_formats()) {
    if (static_cast<uint64_t>(format.format) == number) {
      return std::string(format.name);
    }
  }
  return "";
}

struct Outputs {
  std::vector<uint64_t> colours;
  uint64_t depth = 0;
};

class StateReader {
 public:
  StateReader(const std::vector<Tree>& parts, const CaptureContents& contents,
              std::vector<std::string>& notes)
      : parts_(parts), reader_(contents), notes_(notes) {
    state_.robust_access = contents.robust_access;
    for (const Tree& part : parts) {
      for (const Tree& dynamic : elements(member(part, "pDynamicState"), "pDynamicStates")) {
        dynamic_.insert(whole(dynamic));
      }
    }
  }

  PipelineOptions read() {
    read_layout();
    read_robustness();
    std::set<std::optional<Stage>> stages;
    for (const Tree* stage : stages_in(parts_)) {
      stages.insert(stage_with_bit(whole(*stage, "stage")));
      read_wave_size(*stage);
    }
    if (stages.empty() || *stages.rbegin() >= Stage::Compute) {
      return state_;
    }
    if (stages.contains(Stage::Vertex)) {
      read_vertex_input();
      read_assembly(stages.contains(Stage::Hull));
    }
    read_samples();
    read_pass();
    read_depth_test();
    if (!stages.contains(Stage::Fragment) && !is_library()) {
      state_.complete = true;
    }
    return state_;
  }

 private:
  void infer(const std::string& what, const std::string& reason) {
    notes_.push_back(fmt::format("{} is inferred: {}", what, reason));
  }

  [[nodiscard]] bool is_dynamic(VkDynamicState state) const { return dynamic_.contains(state); }

  [[nodiscard]] const Tree& first(const char* name) const { return first_of(parts_, name); }

  static uint64_t flags_of(const Tree& part) {
    return whole(part, "flags") |
           whole(chained(part, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO), "flags");
  }

  /// What it is linked with later may have more stages.
  [[nodiscard]] bool is_library() const {
    return (flags_of(parts_.front()) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
  }

  void read_wave_size(const Tree& stage) {
    const uint32_t size = word(
        chained(stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO),
        "requiredSubgroupSize");
    if (const std::optional<Stage> kind = stage_with_bit(whole(stage, "stage"));
        kind && size != 0) {
      (state_.wave_sizes ? *state_.wave_sizes : state_.wave_sizes.emplace())
          .push_back({std::string(name_of(*kind)), size});
    }
  }

  void read_depth_test() {
    const Tree& depth = first("pDepthStencilState");
    if (state_.depth_format.value_or("none") == "none") {
      return;
    }
    const uint32_t comparison = word(depth, "depthCompareOp");
    if (depth.is_null() || is_dynamic(VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE) ||
        is_dynamic(VK_DYNAMIC_STATE_DEPTH_COMPARE_OP) ||
        is_dynamic(VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE)) {
      infer("the depth test", "it is not part of the pipeline");
    } else if (!flag(depth, "depthTestEnable") || comparison >= comparisons.names.size()) {
      state_.depth_test = "off";
    } else {
      state_.depth_test = comparisons.names[comparison];
      if (!flag(depth, "depthWriteEnable")) {
        state_.depth_write = false;
      }
    }
  }

  std::vector<std::string> read_samplers(const Tree& binding) {
    std::vector<std::string> texts;
    for (const std::optional<Sampler>& sampler : immutable_samplers_in(binding, reader_)) {
      if (!sampler) {
        notes_.emplace_back(
            "an immutable sampler is taken to be a bound one: the capture lacks it, or it needs an "
            "extension");
        return {};
      }
      texts.push_back(spell_sampler(*sampler));
    }
    return texts;
  }

  void read_layout() {
    // Libraries may each know only some of the sets.
    std::map<unsigned, uint64_t> sets;
    for (const Tree& part : parts_) {
      const Tree layout = reader_.read(ObjectKind::Layout, whole(part, "layout"));
      if (layout.is_null()) {
        continue;
      }
      unsigned number = 0;
      for (const Tree& set : elements(layout, "pSetLayouts")) {
        check_limit(++number, limits::descriptors, "descriptor sets");
        if (whole(set) != 0) {
          sets.try_emplace(number - 1, whole(set));
        }
      }
      unsigned bytes = state_.push_constant_bytes.value_or(0);
      for (const Tree& range : elements(layout, "pPushConstantRanges")) {
        bytes = std::max(bytes, word(range, "offset") + word(range, "size"));
      }
      state_.push_constant_bytes = bytes;
    }
    if (state_.push_constant_bytes) {
      read_descriptors(sets);
    } else {
      infer("the layout", "the capture has none for this pipeline");
    }
  }

  void read_descriptors(const std::map<unsigned, uint64_t>& sets) {
    std::vector<DescriptorSlot> slots;
    for (const auto& [set, id] : sets) {
      const Tree layout = reader_.read(ObjectKind::SetLayout, id);
      if (layout.is_null()) {
        infer("the layout", "the capture lacks one of its sets");
        return;
      }
      for (const Tree& binding : elements(layout, "pBindings")) {
        const uint32_t type = word(binding, "descriptorType");
        if (word(binding, "descriptorCount") == 0) {
          continue;
        }
        if (type > VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT &&
            type != VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
          infer("the layout",
                fmt::format("it has a descriptor of type {}, which projects lack", type));
          return;
        }
        slots.push_back({set, word(binding, "binding"),
                         descriptor_types.name_of(static_cast<VkDescriptorType>(type)),
                         word(binding, "descriptorCount"), "",
                         type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                             ? read_samplers(binding)
                             : std::vector<std::string>()});
        check_limit(slots.size(), limits::descriptors, "descriptors in one pipeline");
      }
    }
    std::ranges::sort(slots, {},
                      [](const DescriptorSlot& slot) { return std::pair(slot.set, slot.binding); });
    state_.descriptors = std::move(slots);
  }

  void read_robustness() {
    const uint64_t buffers =
        whole(chained(parts_.front(), VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO),
              "storageBuffers");
    if (buffers != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT) {
      state_.robust_access = buffers != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED;
    }
  }

  void read_vertex_input() {
    const Tree& input = first("pVertexInputState");
    if (input.is_null() || is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)) {
      infer("the vertex layout", "it is not part of the pipeline");
      return;
    }
    std::vector<Attribute> attributes;
    for (const Tree& attribute : elements(input, "pVertexAttributeDescriptions")) {
      attributes.push_back({word(attribute, "location"), format_name(whole(attribute, "format")),
                            word(attribute, "binding"), word(attribute, "offset")});
      if (attributes.back().format.empty()) {
        infer("the vertex layout",
              fmt::format("it has the format {}, which projects lack", whole(attribute, "format")));
        return;
      }
    }
    const bool has_strides = !is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE);
    if (!has_strides) {
      infer("each vertex buffer's stride", "it is not part of the pipeline");
    }
    std::vector<VertexBuffer> buffers;
    for (const Tree& buffer : elements(input, "pVertexBindingDescriptions")) {
      const uint32_t number = word(buffer, "binding");
      check_limit(number, most_vertex_buffers, "vertex buffers");
      buffers.resize(std::max<size_t>(buffers.size(), number + 1));
      buffers[number] = {has_strides ? word(buffer, "stride") : 0, flag(buffer, "inputRate")};
    }
    state_.attributes = std::move(attributes);
    state_.vertex_buffers = std::move(buffers);
  }

  void read_assembly(bool has_patches) {
    const Tree& assembly = first("pInputAssemblyState");
    if (const uint64_t topology = whole(assembly, "topology");
        !assembly.is_null() && topology < topologies.names.size()) {
      state_.topology = topologies.names[topology];
    }
    const uint32_t points = word(first("pTessellationState"), "patchControlPoints");
    if (has_patches && points != 0 && !is_dynamic(VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT)) {
      state_.patch_points = points;
    } else if (has_patches) {
      infer("the size of a patch", "it is not part of the pipeline");
    }
  }

  void read_samples() {
    const Tree& samples = first("pMultisampleState");
    if (is_dynamic(VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT)) {
      infer("the number of samples", "it is not part of the pipeline");
    } else if (!samples.is_null()) {
      state_.samples = word(samples, "rasterizationSamples");
    }
    state_.alpha_to_coverage = flag(samples, "alphaToCoverageEnable") &&
                               !is_dynamic(VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT);
    if (flag(samples, "sampleShadingEnable")) {
      notes_.emplace_back("the pipeline shades each sample, which only a replay carries over");
    }
  }

  /// Whether the part says what the fragment shader writes to.
  [[nodiscard]] bool has_outputs(const Tree& part) const {
    const Tree& library =
        chained(part, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    return library.is_null()
               ? parts_.size() == 1 && !member(part, "pRasterizationState").is_null()
               : (whole(library, "flags") &
                  VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) != 0;
  }

  void read_pass() {
    std::optional<Outputs> outputs;
    for (const Tree& part : parts_) {
      const std::optional<Outputs> own =
          whole(part, "renderPass") == 0 ? read_rendering(part) : read_subpass(part);
      outputs = has_outputs(part) ? own : outputs;
    }
    if (!outputs) {
      infer("what it renders to", "the capture does not say");
      return;
    }
    const std::string depth = outputs->depth == 0 ? "none" : format_name(outputs->depth);
    if (depth.empty()) {
      infer("the depth format", fmt::format("it is {}, which projects lack", outputs->depth));
    } else {
      state_.depth_format = depth;
    }
    read_targets(outputs->colours);
  }

  void add_views(uint32_t mask) {
    state_.views = std::max<unsigned>(state_.views.value_or(0), std::popcount(mask));
  }

  Outputs read_rendering(const Tree& part) {
    const Tree& rendering = chained(part, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    state_.foveation = state_.foveation ||
                       (flags_of(part) &
                        VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT) != 0;
    add_views(word(rendering, "viewMask"));
    const uint64_t depth = whole(rendering, "depthAttachmentFormat");
    Outputs outputs{.depth = depth == 0 ? whole(rendering, "stencilAttachmentFormat") : depth};
    for (const Tree& format : elements(rendering, "pColorAttachmentFormats")) {
      outputs.colours.push_back(whole(format));
    }
    return outputs;
  }

  std::optional<Outputs> read_subpass(const Tree& part) {
    const Tree pass = reader_.read(ObjectKind::RenderPass, whole(part, "renderPass"));
    const uint32_t index = word(part, "subpass");
    if (index >= elements(pass, "pSubpasses").size()) {
      return std::nullopt;
    }
    const Tree& subpass = elements(pass, "pSubpasses")[index];
    const std::span<const Tree> attachments = elements(pass, "pAttachments");
    const auto format_of = [&](const Tree& reference) -> uint64_t {
      const uint64_t number = whole(reference, "attachment");
      return reference.is_null() || number >= attachments.size()
                 ? 0
                 : whole(attachments[number], "format");
    };
    const std::span<const Tree> masks =
        elements(chained(pass, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO), "pViewMasks");
    add_views(index < masks.size() ? static_cast<uint32_t>(whole(masks[index]))
                                   : word(subpass, "viewMask"));
    state_.foveation =
        format_of(member(
            chained(pass, VK_STRUCTURE_TYPE_RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT),
            "fragmentDensityMapAttachment")) != 0;
    if (index == 0 && !elements(subpass, "pInputAttachments").empty()) {
      state_.subpass_inputs = SubpassInputs::Memory;
    }
    Outputs outputs{.depth = format_of(member(subpass, "pDepthStencilAttachment"))};
    std::ranges::transform(elements(subpass, "pColorAttachments"),
                           std::back_inserter(outputs.colours), format_of);
    return outputs;
  }

  void read_targets(const std::vector<uint64_t>& colours) {
    const std::span<const Tree> blends = elements(first("pColorBlendState"), "pAttachments");
    std::vector<RenderTarget> targets;
    for (size_t index = 0; index < colours.size(); ++index) {
      RenderTarget& target = targets.emplace_back(format_name(colours[index]));
      if (colours[index] != 0 && target.format.empty()) {
        infer("what it renders to",
              fmt::format("it has the format {}, which projects lack", colours[index]));
        return;
      }
      if (colours[index] != 0) {
        read_blending(index < blends.size() ? blends[index] : Tree(), target);
      }
    }
    state_.render_targets = std::move(targets);
  }

  void read_blending(const Tree& blend, RenderTarget& target) {
    if (!blend.is_null() && !is_dynamic(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT)) {
      target.write_mask.clear();
      for (unsigned bit = 0; bit < 4; ++bit) {
        target.write_mask.append(word(blend, "colorWriteMask") >> bit & 1U,
                                 std::string_view("rgba")[bit]);
      }
    }
    if (blend.is_null() || is_dynamic(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) ||
        is_dynamic(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT)) {
      notes_.emplace_back("blending is taken to be off: it is not part of the pipeline");
    } else if (flag(blend, "blendEnable")) {
      const std::optional<std::string> equation =
          name_of_blend({word(blend, "srcColorBlendFactor"), word(blend, "dstColorBlendFactor"),
                         word(blend, "colorBlendOp"), word(blend, "srcAlphaBlendFactor"),
                         word(blend, "dstAlphaBlendFactor"), word(blend, "alphaBlendOp")});
      target.blend = equation.value_or("off");
      if (!equation) {
        notes_.emplace_back("blending is taken to be off: projects lack its operation");
      }
    }
  }

  const std::vector<Tree>& parts_;
  ObjectReader reader_;
  std::vector<std::string>& notes_;
  std::set<uint64_t> dynamic_;
  PipelineOptions state_;
};

}  // namespace

PipelineOptions read_pipeline_state(const std::vector<Tree>& parts, const CaptureContents& contents,
                                    std::vector<std::string>& notes) {
  return StateReader(parts, contents, notes).read();
}

}  // namespace shaderlens::capture
