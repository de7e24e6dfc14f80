// A job whose modules have the translator's tags, laid out for Vulkan.
#pragma once

#include "compile/direct3d/placement.hpp"
#include "compile/spirv/raw_blocks.hpp"
#include "compile/spirv/reflection.hpp"

namespace shaderlens::direct3d {

/// For each of the layout's stages, the index of its code in the job.
using CodeIndices = std::vector<size_t>;

/// As Proton lays it out: tables index heaps that all resources share.
Job proton_job(Job job, const Layout& layout, const CodeIndices& codes, bool binds_root_buffers);

struct NamedJob {
  Job job;
  /// For each of the layout's stages.
  std::vector<spirv::RawBlocks> blocks;
};

/// The same blocks of code, with a named binding for each resource. It is what a scene is made for.
NamedJob named_job(Job job, const Layout& layout, const CodeIndices& codes);

/// A variable that has a tag.
struct Tagged {
  spirv::Resource resource;
  Tag tag = Tag::Heap;
  /// Null for a heap and for the root parameters.
  const Binding* binding = nullptr;
  Placement placement;
  const Sampler* static_sampler = nullptr;
};

/// All of them, used or not.
std::vector<Tagged> tagged_variables(const spirv::Module& module, const PlacedStage& stage);

/// Gives out the bindings of one set. Variables that stand for one resource share a binding.
class OwnBindings {
 public:
  OwnBindings(uint32_t set, std::vector<Descriptor>& descriptors)
      : set_(set), descriptors_(descriptors) {}

  void bind(const Tagged& variable, Stage stage, spirv::Module& module);

 private:
  uint32_t set_;
  std::vector<Descriptor>& descriptors_;
  std::map<std::tuple<Stage, const Binding*, Tag, VkDescriptorType>, size_t> known_;
};

}  // namespace shaderlens::direct3d
