// Gives the objects that a segment uses their places in its replay, each once.
#pragma once

#include "features/capture/device_objects.hpp"
#include "features/capture/segment.hpp"

namespace shaderlens::capture {

struct BoundSet {
  std::shared_ptr<const DescriptorSet> set;
  std::vector<uint32_t> dynamic_offsets;
};

/// What it cannot describe, it gives as no_index, with a `problem` if that is no null descriptor.
class SegmentBuilder {
 public:
  explicit SegmentBuilder(const DeviceObjects& objects) : objects_(objects) {}

  /// `size` may be VK_WHOLE_SIZE.
  BufferRange range(uint64_t buffer, uint64_t offset, uint64_t size);
  uint32_t view(uint64_t id);
  /// `count` is as in PipelineUses.
  uint32_t table(const BoundSet& bound, uint32_t binding, uint32_t count);
  void add_addresses();

  /// `drawn` is null for a clear or a resolve. The step gets the problem so far.
  void add_step(ReplayStep step, StepFacts facts, const Tree& drawn);

  Segment segment;
  std::string problem;

 private:
  uint32_t buffer(uint64_t id);
  uint32_t image(uint64_t id);
  uint32_t sampler(const std::optional<Sampler>& own);
  std::vector<ReplaySlot> slots_of(const BoundSet& bound, uint32_t binding, uint32_t count);
  ReplaySlot slot(const HeldDescriptor& held, uint64_t dynamic_offset);

  const DeviceObjects& objects_;
  std::map<uint64_t, uint32_t> buffers_;
  std::map<uint64_t, uint32_t> images_;
  std::map<uint64_t, uint32_t> views_;
  std::map<std::string, uint32_t> samplers_;
  std::map<Tree, uint32_t> drawn_;
  /// With the problem that making it met.
  std::map<
      std::tuple<std::shared_ptr<const DescriptorSet>, uint32_t, uint32_t, std::vector<uint32_t>>,
      std::pair<uint32_t, std::string>>
      tables_;
  bool has_addresses_ = false;
};

}  // namespace shaderlens::capture
