#include "compile/scene/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <list>

#include "compile/opengl/adaptation.hpp"
#include "compile/scene/buffers.hpp"
#include "compile/scene/dispatch.hpp"
#include "compile/scene/heaps.hpp"
#include "compile/scene/picture_loading.hpp"
#include "compile/scene/replayed_inputs.hpp"
#include "compile/scene/surface.hpp"
#include "compile/scene/textures.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::live {
namespace {

constexpr std::array<uint32_t, 2> default_resolution = {1280, 720};
constexpr uint32_t shadertoy_texture_size = 256;
using opengl::loose_uniforms;

void check_stages(const Job& job, const std::vector<SceneStage>& own) {
  for (const SceneStage& stage : own) {
    if (stage.stage != Stage::Vertex && stage.stage != Stage::Fragment &&
        stage.stage != Stage::Compute) {
      throw Error(Cause::Unsupported,
                  fmt::format("profile cannot run a {} shader, only compute, vertex and fragment "
                              "shaders",
                              name_of(stage.stage)),
                  stage.file);
    }
    // Translated bytecode finds the structure by its address, so it is none of the resources.
    if (!stage.raw_blocks.empty() &&
        std::ranges::count(capabilities_of(spirv::from_words(code_of(job, stage.stage).spirv)),
                           spv::Capability::RayQueryKHR) != 0) {
      throw Error(Cause::Unsupported,
                  "it queries an acceleration structure, which profile cannot make up", stage.file);
    }
  }
  if (job.device_kind() == DeviceKind::Mesh) {
    throw Error(Cause::Unsupported,
                "this fragment shader needs a mesh shader, which profile cannot run");
  }
}

void check_sizes(const Workload& workload, Stage first) {
  if (first == Stage::Compute && workload.vertices) {
    throw Error(Status::WrongUsage, "a compute shader has no vertices; give it a dispatch");
  }
  if (first != Stage::Compute && workload.dispatch) {
    throw Error(Status::WrongUsage,
                "only a compute shader is dispatched; give a draw a resolution");
  }
  if (first == Stage::Fragment && workload.vertices) {
    throw Error(Status::WrongUsage, "a number of vertices needs a vertex shader");
  }
}

bool has_workgroups(Stage stage) {
  return stage == Stage::Compute || stage == Stage::Task || stage == Stage::Mesh;
}

/// DXC's constant buffers have types like `type.Scene`.
std::string block_name(std::string name, const std::string& otherwise) {
  name = name.starts_with("type.") ? name.substr(name.rfind('.') + 1) : name;
  if (name == loose_uniforms) {
    return "uniforms";
  }
  return name.empty() ? otherwise : name;
}

bool is_block(const spirv::Resource& resource) {
  return resource.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
         resource.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

bool is_image(const spirv::Resource& resource) {
  return !is_block(resource) && resource.type != VK_DESCRIPTOR_TYPE_SAMPLER &&
         resource.type != VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
}

/// The compilers' own.
bool is_heap_name(const std::string& name) {
  return name.starts_with("ResourceDescriptorHeap") || name.starts_with("SamplerDescriptorHeap") ||
         name.starts_with("__slang_resource_heap");
}

/// What comes from a heap goes by its type: `ResourceDescriptorHeap.Texture2D`.
std::string input_name(const spirv::Declarations& declared, const spirv::Resource& resource) {
  std::string name =
      block_name(resource.name, fmt::format("binding{}_{}", resource.set, resource.binding));
  if (!is_heap_name(name) || (!is_block(resource) && !is_image(resource))) {
    return name;
  }
  if (is_image(resource)) {
    return "ResourceDescriptorHeap." + name_image_type(declared, resource.variable, false);
  }
  return "ResourceDescriptorHeap." +
         block_name(declared.name(declared.pointee(resource.variable).at(1)), "Buffer");
}

/// Resources can share an input if this is the same, or empty for one of them. Single blocks at one
/// binding are views of one buffer, but arrays of blocks are different buffers of one heap.
std::string kind_of_contents(const spirv::Declarations& declared, const spirv::Resource& resource) {
  if (is_image(resource)) {
    return name_image_type(declared, resource.variable, true);
  }
  if (!is_block(resource) || resource.count == 1) {
    return "";
  }
  const spirv::Operation& block = declared[declared.pointee(resource.variable).at(1)];
  const spirv::Id last = block.operands.back();
  return fmt::format("{} {} {} {}", resource.name, declared.name(block.at(0)),
                     declared.decoration(last, spv::Decoration::ArrayStride).value_or(0),
                     static_cast<uint32_t>(declared[declared[last].at(1)].opcode));
}

/// Its own and, since each stage has its own loose uniforms, theirs.
std::string names_in(const spirv::Declarations& declared, const spirv::Resource& resource) {
  std::string names = resource.name;
  const spirv::Operation& type = declared.pointee(resource.variable);
  for (uint32_t member = 0; names.starts_with(loose_uniforms) && member + 1 < type.operands.size();
       ++member) {
    names += " " + declared.member_name(type.at(0), member);
  }
  return names;
}

struct Tenant {
  std::string kind;
  size_t input = 0;
};

class SceneMaker {
 public:
  SceneMaker(const Job& job, const std::vector<SceneStage>& own, WorkloadInputs& workload_inputs)
      : inputs_(workload_inputs),
        scene_{.job = job,
               .push_constants = std::string(job.state.push_constant_bytes, '\0'),
               .resolution = inputs_.workload().resolution.value_or(
                   own.back().usual_workload.resolution.value_or(default_resolution)),
               .is_upside_down = own.back().is_shadertoy},
        is_shadertoy_(own.back().is_shadertoy) {
    scene_.push_constant_sources.resize(scene_.push_constants.size() / sizeof(uint32_t));
    if (job.state.descriptor_heap) {
      bind_heaps(scene_.job);
    }
    for (const SceneStage& stage : own) {
      StageFacts& facts = stages_.emplace_back(code_of(scene_.job, stage.stage));
      facts.raw_blocks = stage.raw_blocks;
      facts.is_translated = stage.is_translated;
      are_bindings_made_up_ |= stage.has_made_up_bindings;
      if (!inputs_.replay) {
        std::ranges::copy(stage.usual_workload.values, std::back_inserter(inputs_.usual_values));
      }
    }
  }

  Scene run() {
    IdExtents dispatched;
    if (has_workgroups(stages_.front().entry.stage)) {
      Workload sized = inputs_.workload();
      if (inputs_.replay && !sized.dispatch) {
        sized.dispatch =
            replayed_groups(*inputs_.replay, stages_.front().reflection.workgroup_size);
      }
      dispatched = size_dispatch(stages_.front(), sized, scene_);
    }
    if (const VkExtent2D area =
            inputs_.replay ? inputs_.replay->event.targets.area.extent : VkExtent2D();
        area.width != 0 && area.height != 0) {
      scene_.resolution = {area.width, area.height};
    }
    const std::array<uint32_t, 3> pixels = {scene_.resolution[0], scene_.resolution[1], 1};
    inputs_.resolution = scene_.resolution;
    inputs_.texture_size = is_shadertoy_
                               ? std::array{shadertoy_texture_size, shadertoy_texture_size}
                               : scene_.resolution;
    if (!scene_.is_dispatch() && scene_.job.device_kind() != DeviceKind::Rays) {
      add_geometry();
    }
    for (StageFacts& stage : stages_) {
      const IdExtents extents =
          has_workgroups(stage.entry.stage) ? dispatched : IdExtents{pixels, pixels};
      inputs_.grid = extents.invocations;
      const Uses uses = find_uses(stage, extents);
      if (stage.entry.stage == Stage::Compute) {
        scene_.bounded = bounded_shares(stage, inputs_.workload(), uses);
      }
      add_inputs(stage, uses);
    }
    if (inputs_.replay) {
      take_replayed_inputs(moved_, inputs_, scene_);
    }
    load_pictures(inputs_, scene_);
    settle_filters(samplings_, inputs_, scene_);
    return std::move(scene_);
  }

 private:
  void add_geometry() {
    // A replay has vertices and state of its own, so a sketch of them is enough.
    const bool was_sketch = std::exchange(inputs_.is_sketch, inputs_.is_sketch || inputs_.replay);
    const StageFacts& first = stages_.front();
    const StageFacts& last = stages_.back();
    const bool has_fragments = last.entry.stage == Stage::Fragment;
    if (first.entry.stage == Stage::Vertex) {
      make_vertices(first.reflection, !has_fragments, inputs_, scene_);
    } else if (first.entry.stage == Stage::Fragment) {
      scene_.vertices = 3;
      scene_.is_upside_down |= std::ranges::count(first.reflection.resources, loose_uniforms,
                                                  &spirv::Resource::name) != 0;
    } else if (!has_workgroups(first.entry.stage)) {
      scene_.vertices = inputs_.workload().vertices.value_or(sheet_vertices(!has_fragments));
    }
    if (has_fragments) {
      make_varyings(last.reflection, stages_.size() == 1, inputs_, scene_);
    }
    if (std::exchange(inputs_.is_sketch, was_sketch)) {
      return;
    }
    PipelineState& state = scene_.job.state;
    // The made-up depth buffer is as far as can be, so only this test lets anything through.
    state.tests_depth = state.writes_depth = true;
    state.depth_comparison = VK_COMPARE_OP_LESS;
    state.inputs_from_earlier_subpass = false;
    state.fragment_density_map = false;
    if (first.entry.stage == Stage::Fragment) {
      scene_.job.stages.front() = make_covering_stage(first.reflection, scene_.linear_inputs);
      state.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
      state.attributes.clear();
      state.vertex_buffers.clear();
    }
  }

  void add_inputs(StageFacts& stage, const Uses& uses) {
    const StageInputs sources{stage.declared, uses, inputs_, stage.raw_blocks};
    std::map<spirv::Id, size_t> indices;
    bool has_moved = false;
    for (const spirv::Resource& resource : stage.reflection.resources) {
      const size_t index = indices[resource.variable] = add_resource(sources, resource);
      if (const uint32_t binding = scene_.inputs[index].binding; binding != resource.binding) {
        spirv::redecorate(stage.module, resource.variable, spv::Decoration::Binding, binding);
        has_moved = true;
        moved_[index] = resource.binding;
      }
    }
    if (has_moved) {
      std::ranges::find(scene_.job.stages, vulkan_stage(stage.entry.stage), &StageCode::stage)
          ->spirv = to_words(stage.module);
    }
    for (const auto& [texture, sampler] : uses.samplings) {
      if (indices.contains(texture) && indices.contains(sampler)) {
        samplings_.emplace(indices[texture], indices[sampler]);
      }
    }
    for (const spirv::Id variable : stage.reached.variables) {
      if (static_cast<spv::StorageClass>(stage.declared[variable].at(2)) ==
          spv::StorageClass::PushConstant) {
        add_push_constants(fill_block(
            sources, variable, block_name(stage.declared.name(variable), "push"), scene_.inputs));
      }
    }
  }

  /// Resources of several types may share a binding, as in a heap. Each type then gets its own.
  size_t input_for(const StageInputs& stage, const spirv::Resource& resource) {
    std::vector<Tenant>& tenants = tenants_[{resource.set, resource.binding}];
    const std::string kind = kind_of_contents(stage.declared, resource) +
                             (are_bindings_made_up_ ? names_in(stage.declared, resource) : "");
    for (Tenant& tenant : tenants) {
      if (kind.empty() || tenant.kind.empty() || tenant.kind == kind) {
        tenant.kind = std::max(tenant.kind, kind);
        return tenant.input;
      }
    }
    const uint32_t binding = tenants.empty() ? resource.binding : copy_descriptor(resource);
    tenants.push_back({kind, scene_.inputs.size()});
    scene_.inputs.push_back({resource.set, binding});
    return tenants.back().input;
  }

  /// Gives the copy's binding.
  uint32_t copy_descriptor(const spirv::Resource& resource) {
    Descriptor copy;
    uint32_t free = 0;
    for (const Descriptor& descriptor : scene_.job.state.descriptors) {
      if (descriptor.set == resource.set) {
        copy = descriptor.binding == resource.binding ? descriptor : copy;
        free = std::max(free, descriptor.binding + 1);
      }
    }
    copy.binding = free;
    scene_.job.state.descriptors.push_back(copy);
    return free;
  }

  /// Of the names that a heap gives. Others are the user's, and stages may share them.
  [[nodiscard]] std::string unique_name(const std::string& wanted) const {
    std::string name = wanted;
    for (unsigned number = 2;
         is_heap_name(wanted) && std::ranges::count(scene_.inputs, name, &BoundInput::name) != 0;
         ++number) {
      name = fmt::format("{}_{}", wanted, number);
    }
    return name;
  }

  /// Gives the index of its input.
  size_t add_resource(const StageInputs& stage, const spirv::Resource& resource) {
    const bool is_structure = resource.type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    if (is_structure && !inputs_.is_sketch) {
      throw Error(
          Cause::Unsupported,
          "`" + resource.name + "` is an acceleration structure, which profile cannot make up");
    }
    const size_t index = input_for(stage, resource);
    BoundInput& input = scene_.inputs[index];
    input.is_read_only &=
        !is_storage_type(resource.type) || resource.read_only ||
        stage.declared.decoration(resource.variable, spv::Decoration::NonWritable).has_value();
    input.compares |= stage.uses.comparing.contains(resource.variable);
    const bool is_filled = input.buffer.size != 0 || input.format != VK_FORMAT_UNDEFINED;
    if (!is_filled) {
      input.name.clear();
      input.name = unique_name(input_name(stage.declared, resource));
    }
    if (is_block(resource)) {
      add_block(stage, resource, index);
    } else if (!is_filled && is_image(resource)) {
      fill_image(stage, resource, input);
    }
    return index;
  }

  void add_block(const StageInputs& stage, const spirv::Resource& resource, size_t index) {
    const std::string name = scene_.inputs[index].name;
    BufferData own = fill_block(stage, resource.variable, name, scene_.inputs);
    if (own.size < resource.bytes && !stage.raw_blocks.contains(resource.variable)) {
      throw Error(Status::InputFailed, fmt::format("`{}` needs {} bytes, and its file has {}", name,
                                                   resource.bytes, own.size));
    }
    // Each stage may declare only the start of a block.
    if (own.size > scene_.inputs[index].buffer.size) {
      scene_.inputs[index].buffer = std::move(own);
    }
  }

  /// Stages may have different members of the one range, so their words are laid over each other.
  void add_push_constants(BufferData block) {
    scene_.push_constant_names.merge(block.member_names);
    std::vector<WordSource>& sources = scene_.push_constant_sources;
    block.bytes.resize(scene_.push_constants.size());
    block.sources.resize(sources.size(),
                         block.sources.empty() ? WordSource::Known : WordSource::Unwritten);
    for (const uint64_t offset : block.addresses) {
      if (offset + sizeof(uint64_t) <= block.bytes.size() &&
          sources[offset / sizeof(uint32_t)] < WordSource::Known) {
        scene_.push_constant_addresses.push_back(offset);
      }
    }
    for (size_t word = 0; word < sources.size(); ++word) {
      if (block.sources[word] > sources[word]) {
        sources[word] = block.sources[word];
        scene_.push_constants.replace(word * sizeof(uint32_t), sizeof(uint32_t), block.bytes,
                                      word * sizeof(uint32_t), sizeof(uint32_t));
      }
    }
  }

  WorkloadInputs& inputs_;
  Scene scene_;
  bool is_shadertoy_;
  bool are_bindings_made_up_ = false;
  std::list<StageFacts> stages_;
  /// By set and binding.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Tenant>> tenants_;
  std::set<Sampling> samplings_;
  /// By input, the binding that the shader gave it, if it has another.
  std::map<size_t, uint32_t> moved_;
};

}  // namespace

Scene make_scene(const Job& job, const std::vector<SceneStage>& own,
                 WorkloadInputs& workload_inputs) {
  if (!workload_inputs.replay) {
    check_stages(job, own);
  }
  check_sizes(workload_inputs.workload(), own.front().stage);
  workload_inputs.is_sketch = false;
  Scene scene = SceneMaker(job, own, workload_inputs).run();
  if (scene.job.state.descriptor_heap) {
    throw Error(
        Cause::Unsupported,
        "profile can fill a descriptor heap only if it is indexed as arrays of descriptors");
  }
  return scene;
}

Scene sketch_scene(const Job& job, const std::vector<SceneStage>& own,
                   WorkloadInputs& workload_inputs) {
  workload_inputs.is_sketch = true;
  return SceneMaker(job, own, workload_inputs).run();
}

std::string describe_workload(const Scene& scene) {
  if (scene.replay && !scene.is_dispatch()) {
    return fmt::format("{}, a draw at {}", scene.replay->title, fmt::join(scene.resolution, "x"));
  }
  if (!scene.is_dispatch()) {
    return fmt::format("a draw of {} vertices at {}", scene.vertices,
                       fmt::join(scene.resolution, "x"));
  }
  return fmt::format("{}a dispatch of {} workgroups of {}",
                     scene.replay ? scene.replay->title + ", " : "", fmt::join(scene.groups, "x"),
                     fmt::join(scene.job.demands.workgroup_size, "x"));
}

}  // namespace shaderlens::live
