#include "compile/compilers/slang_repairs.hpp"

#include <algorithm>
#include <map>

namespace shaderlens {
namespace {

/// Its optimiser leaves stray bits above a constant of 16 bits.
void trim_narrow_constants(spirv::Module& module) {
  std::map<spirv::Id, bool> is_signed;
  for (spirv::Operation& operation : module.operations) {
    const bool is_integer = operation.opcode == spv::Op::OpTypeInt;
    if ((is_integer || operation.opcode == spv::Op::OpTypeFloat) && operation.at(1) == 16) {
      is_signed[operation.at(0)] = is_integer && operation.at(2) != 0;
    } else if (operation.opcode == spv::Op::OpConstant && operation.operands.size() == 3 &&
               is_signed.contains(operation.at(0))) {
      const uint32_t low = operation.at(2) & 0xffff;
      operation.operands[2] = is_signed[operation.at(0)] && low > 0x7fff ? low | 0xffff0000 : low;
    }
  }
}

/// An input that is marked `sample` lacks its capability.
void allow_sample_inputs(spirv::Module& module) {
  const auto is_per_sample = [](const spirv::Operation& operation) {
    return operation.decorates(spv::Decoration::Sample);
  };
  constexpr spv::Capability needed = spv::Capability::SampleRateShading;
  if (std::ranges::any_of(module.operations, is_per_sample) &&
      std::ranges::count(spirv::capabilities_of(module), needed) == 0) {
    module.operations.insert(module.operations.begin(),
                             {spv::Op::OpCapability, {static_cast<uint32_t>(needed)}});
  }
}

}  // namespace

void repair_slang_module(spirv::Module& module) {
  trim_narrow_constants(module);
  allow_sample_inputs(module);
}

}  // namespace shaderlens
