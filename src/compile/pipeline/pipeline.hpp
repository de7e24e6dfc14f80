// Turns compiled stages into a whole pipeline, inferring all that they leave open.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compile/pipeline/root_signature.hpp"
#include "compile/spirv/module.hpp"
#include "compile/spirv/reflection.hpp"
#include "compile/spirv/root_constants.hpp"
#include "model/job.hpp"

namespace shaderlens {

/// How a stage's inputs and outputs find their partners in the neighbouring stage.
enum class Matching : uint8_t {
  /// By the locations in the module, as in Vulkan.
  Location,
  /// As in OpenGL, where the compiler made the locations up.
  Name,
  /// As in Direct3D, likewise.
  Semantic,
};

/// By variable. A resource that it lacks has no register.
using Registers = std::map<spirv::Id, HlslRegister>;

/// Asks the compiler of a module for the registers of its resources. It gives nothing if that
/// cannot compile the source for Direct3D, and may throw Error.
using RegisterFinder = std::function<std::optional<Registers>(const std::vector<spirv::Resource>&)>;

struct PipelineStage {
  std::string file;
  spirv::Module module;
  spirv::EntryPoint entry;
  Matching matching = Matching::Location;
  /// It was Direct3D bytecode, so Proton's layout is yet to be given to it.
  bool is_translated = false;
  /// Made by shaderlens, to complete the pipeline.
  bool stand_in = false;
  spirv::Reflection reflection;
  /// Which of the request's sources it is.
  size_t source = 0;
  /// Set only for HLSL, whose sets and bindings stand for spaces and registers.
  RegisterFinder find_registers;
  /// Its own `[RootSignature]`; empty if it has none.
  std::string root_signature;
  /// What finish_module() must still change: the uniform buffers that become push constants, and
  /// the inputs that a mesh shader writes for each primitive.
  std::vector<spirv::RootConstants> root_constants;
  std::vector<spirv::Id> per_primitive_inputs;
};

struct Pipeline {
  /// In pipeline order.
  std::vector<PipelineStage> stages;
  PipelineState state;
  Demands demands;
  std::vector<Assumption> assumptions;
  /// The state in the user's terms, and the names of the fields that were inferred.
  PipelineOptions settled;
  std::vector<std::string> inferred;
  /// A given layout is a captured one, and gets the bindings and push constants that an edit adds.
  bool may_grow = false;

  /// Null if it has no such stage.
  [[nodiscard]] const PipelineStage* find(Stage stage) const;
};

/// Only the values of decorations change in the modules, so their operations keep their indices.
/// Throws Error if the stages cannot form a pipeline, or the options do not fit them.
Pipeline complete_pipeline(std::vector<PipelineStage> stages, const PipelineOptions& options,
                           bool may_grow);

/// Makes the changes that add operations, in `module`, which has the ids of the stage's own.
void finish_module(const PipelineStage& stage, spirv::Module& module);

// The steps of complete_pipeline(), in order.

/// Adds the stages that the given ones cannot do without.
void add_stand_ins(Pipeline& pipeline);

/// Connects each graphics stage's inputs to the outputs of the one before it.
void link_stages(Pipeline& pipeline);

/// From the root signature or descriptor layout if there is one, else from what the stages use.
void settle_layout(Pipeline& pipeline, const PipelineOptions& options);

/// The first of those ways.
void apply_root_signature(Pipeline& pipeline, const RootSignature& signature);

/// `b`, `t`, `u` or `s`.
char register_kind(const spirv::Resource& resource);

/// Whether it is a buffer's counter, an array that stands for a heap, or a subpass input.
bool needs_no_register(const spirv::Resource& resource);

void settle_vertex_input(Pipeline& pipeline, const PipelineOptions& options);
void settle_attachments(Pipeline& pipeline, const PipelineOptions& options);
void settle_rasterisation(Pipeline& pipeline, const PipelineOptions& options);

/// How many control points the inputs of a hull or domain stage have; 0 if they do not say.
unsigned declared_patch_points(const spirv::Reflection& stage);

/// Throws Error about a field of the state.
[[noreturn]] void refuse_state(const std::string& field, const std::string& problem);

}  // namespace shaderlens
