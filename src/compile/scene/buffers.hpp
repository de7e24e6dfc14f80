// The contents of uniform buffers, storage buffers, push constants and what their addresses lead
// to.
#pragma once

#include "compile/scene/inputs.hpp"
#include "compile/scene/uses.hpp"
#include "model/run.hpp"

namespace shaderlens::live {

/// What the inputs of one stage are made from.
struct StageInputs {
  const spirv::Declarations& declared;
  const Uses& uses;
  WorkloadInputs& workload_inputs;
  const spirv::RawBlocks& raw_blocks;
};

/// Lays out the block that `variable` holds, with the user's values and made-up ones, or reads it
/// from the user's file. The buffers that its addresses lead to are added to `inputs`. Throws Error
/// for a value that does not fit.
BufferData fill_block(const StageInputs& stage, spirv::Id variable, const std::string& name,
                      std::vector<BoundInput>& inputs);

/// The bytes of the user's file for `name`, if there is one.
std::optional<BufferData> read_buffer(const std::string& name, WorkloadInputs& workload_inputs);

}  // namespace shaderlens::live
