// The instrumented pipelines of one frame, which either count blocks or clock waves.
#pragma once

#include "programs/layer/mapped_buffer.hpp"

namespace shaderlens::layer {

class Instruments {
 public:
  Instruments(Device& device, bool clocks);
  Instruments(const Instruments&) = delete;
  Instruments& operator=(const Instruments&) = delete;
  ~Instruments();

  /// Null, with a warning, if the pipeline must run as it is.
  VkPipeline substitute_for(const Pipeline& pipeline);

  /// The frame's work must be done. `origin` is the timestamp from which times count.
  void write_records(uint64_t origin);

 private:
  /// The counts of one stage of one pipeline.
  struct Part {
    uint64_t pipeline = 0;
    VkShaderStageFlagBits stage{};
    bool by_wave = false;
    size_t first = 0;
    size_t words = 0;
  };

  /// `whole` is the pipeline that is bound, of which `pipeline` may be a library.
  VkPipeline rebuild(const Pipeline& pipeline, const Pipeline& whole);
  VkShaderModule make_module(const ShaderModule* module,
                             const VkPipelineShaderStageCreateInfo& stage, const Pipeline& whole);
  std::string instrument(const ShaderModule& module, const VkPipelineShaderStageCreateInfo& stage,
                         const Pipeline& whole);
  const MappedBuffer& buffer_for(VkShaderStageFlagBits stage);

  Device& device_;
  bool clocks_;
  /// For clocks, each stage has one that all pipelines share. The counts are all in one.
  std::map<VkShaderStageFlags, MappedBuffer> buffers_;
  std::vector<Part> parts_;
  size_t used_words_ = 0;
  std::map<uint64_t, VkPipeline> substitutes_;
  std::vector<VkPipeline> pipelines_;
  std::vector<VkShaderModule> modules_;
};

}  // namespace shaderlens::layer
