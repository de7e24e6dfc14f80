// Pipeline state, which is compile input. docs/state.md lists the names that its fields take.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shaderlens/defaulted.hpp"

namespace shaderlens {

enum class SubpassInputs : uint8_t {
  /// An earlier subpass wrote them, so a tiler still has them on chip.
  Tile,
  /// An earlier render pass did.
  Memory,
};

struct DescriptorSlot {
  unsigned set = 0;
  unsigned binding = 0;
  std::string type;
  unsigned count = 1;
  /// What the shaders call it. Only to show.
  std::string name;
  /// Immutable samplers: none, one for all its descriptors, or one for each.
  std::vector<std::string> samplers;
};

struct Attribute {
  unsigned location = 0;
  std::string format;
  unsigned buffer = 0;
  /// After the one before it in its buffer, if empty.
  std::optional<unsigned> offset;
  /// What the shader calls it. Only to show.
  std::string name;
};

struct VertexBuffer {
  /// 0 for the least that holds its attributes.
  unsigned stride = 0;
  bool per_instance = false;
};

struct RenderTarget {
  /// Empty for a gap.
  std::string format;
  std::string blend = "off";
  std::string write_mask = "rgba";
};

/// A stage's `requiredSubgroupSize`.
struct StageWaveSize {
  std::string stage;
  unsigned size = 0;
};

/// Pipeline state that no shader can tell. Whatever is left empty is inferred.
struct PipelineOptions {
  /// Views that one draw renders; 0 for no multiview.
  std::optional<unsigned> views;
  /// The pass has a fragment density map, on the targets that have those.
  Defaulted<bool> foveation;
  Defaulted<SubpassInputs, SubpassInputs::Tile> subpass_inputs;
  /// In HLSL's root signature language. `none` sets aside the shaders' own.
  std::optional<std::string> root_signature;
  std::optional<std::vector<DescriptorSlot>> descriptors;
  std::optional<unsigned> push_constant_bytes;
  std::optional<std::vector<Attribute>> attributes;
  std::optional<std::vector<VertexBuffer>> vertex_buffers;
  std::optional<std::vector<RenderTarget>> render_targets;
  /// `none` for no depth buffer.
  std::optional<std::string> depth_format;
  std::optional<unsigned> samples;
  Defaulted<bool> alpha_to_coverage;
  std::optional<std::string> topology;
  /// Control points in each patch that a hull shader reads.
  std::optional<unsigned> patch_points;
  /// Accesses outside a buffer or image are checked, as in Direct3D.
  Defaulted<bool> robust_access;
  /// A comparison, or `off`.
  std::optional<std::string> depth_test;
  Defaulted<bool, true> depth_write;
  /// A wave size of the whole request comes before these.
  std::optional<std::vector<StageWaveSize>> wave_sizes;
  /// The stages are all that the pipeline has, so it gets no stand-in for a fragment shader.
  Defaulted<bool> complete;
};

/// The names that the fields take.
struct StateChoices {
  std::vector<std::string> colour_formats;
  std::vector<std::string> depth_formats;
  std::vector<std::string> vertex_formats;
  std::vector<std::string> blends;
  std::vector<std::string> topologies;
  std::vector<std::string> descriptor_types;
  std::vector<std::string> depth_tests;
};

StateChoices state_choices();

/// The root signature in a file, as `root_signature` takes it. The file is a serialised one, a
/// compiled shader that has one, or its text. Throws Error if it has none.
std::string read_root_signature(const std::string& path);

}  // namespace shaderlens
