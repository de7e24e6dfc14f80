#include "compile/direct3d/constants.hpp"

#include <utility>

#include "compile/spirv/declarations.hpp"

namespace shaderlens::direct3d {

void settle_constants(spirv::Module& module, Translation& translation) {
  using spv::Op;
  if (translation.constants.empty()) {
    return;
  }
  const spirv::Module original = module;
  const spirv::Declarations declared(original);
  const std::vector<unsigned> origins = std::exchange(translation.origins, {});
  module.operations.clear();
  for (size_t at = 0; at < original.operations.size(); ++at) {
    spirv::Operation own = original.operations[at];
    if (own.decorates(spv::Decoration::SpecId)) {
      continue;
    }
    const auto given = [&](uint32_t usual) {
      const auto found = translation.constants.find(
          declared.decoration(own.at(1), spv::Decoration::SpecId).value_or(~0U));
      return found == translation.constants.end() ? usual : found->second;
    };
    if (own.opcode == Op::OpSpecConstant) {
      own = {Op::OpConstant, {own.at(0), own.at(1), given(own.at(2))}};
    } else if (own.opcode == Op::OpSpecConstantTrue || own.opcode == Op::OpSpecConstantFalse) {
      const bool is_true = given(own.opcode == Op::OpSpecConstantTrue ? 1 : 0) != 0;
      own.opcode = is_true ? Op::OpConstantTrue : Op::OpConstantFalse;
    } else if (own.opcode == Op::OpSpecConstantComposite &&
               declared.decoration(own.at(1), spv::Decoration::BuiltIn)) {
      own.opcode = Op::OpConstantComposite;
    }
    module.operations.push_back(std::move(own));
    translation.origins.push_back(origins.at(at));
  }
}

}  // namespace shaderlens::direct3d
