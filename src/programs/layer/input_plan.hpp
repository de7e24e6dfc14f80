// Tells `record` what a batch binds and runs, and gets back the copies that will keep its inputs.
#pragma once

#include "programs/layer/script.hpp"

namespace shaderlens::layer {

struct PlannedBatch {
  uint64_t frame = 0;
  uint64_t submission = 0;
  bool can_draw = false;
};

/// Each copy has the `line` that it comes before or after, counted through all the scripts.
/// `sink` is the same for all of a device's batches. Throws Failure.
Json plan_copies(Device& device, ObjectSink& sink, const PlannedBatch& batch,
                 const std::vector<Script>& scripts);

}  // namespace shaderlens::layer
