#include "features/capture/constants.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <set>

#include "compile/spirv/declarations.hpp"

namespace shaderlens::capture {
namespace {

using spv::Op;

/// One constant of one module.
struct SpecialConstant {
  spirv::Operation* declaration = nullptr;
  spirv::Operation type;
  uint64_t bits = 0;
  bool is_set = false;
};

/// By id.
std::map<uint32_t, uint64_t> given_bits(const Tree& stage) {
  const Tree& info = member(stage, "pSpecializationInfo");
  const std::span<const Tree> data = elements(info, "pData");
  std::map<uint32_t, uint64_t> given;
  for (const Tree& entry : elements(info, "pMapEntries")) {
    const size_t offset = word(entry, "offset");
    const size_t size = word(entry, "size");
    if (offset + size > data.size()) {
      damaged("a specialisation constant lies outside its data");
    }
    uint64_t& bits = given[word(entry, "constantID")] = 0;
    for (size_t index = 0; index < std::min(size, sizeof(bits)); ++index) {
      bits |= (whole(data[offset + index]) & 0xffU) << (8 * index);
    }
  }
  return given;
}

void gather_constants(spirv::Module& module, const std::map<uint32_t, uint64_t>& given,
                      std::map<uint32_t, std::vector<SpecialConstant>>& by_id) {
  const spirv::Declarations declarations(module);
  for (spirv::Operation& operation : module.operations) {
    const bool is_true = operation.opcode == Op::OpSpecConstantTrue;
    if (!is_true && operation.opcode != Op::OpSpecConstantFalse &&
        operation.opcode != Op::OpSpecConstant) {
      continue;
    }
    if (const std::optional<uint32_t> id =
            declarations.decoration(operation.at(1), spv::Decoration::SpecId)) {
      const uint64_t own = is_true ? 1 : operation.at(2) | (uint64_t{operation.at(3)} << 32);
      by_id[*id].push_back({&operation, declarations[operation.at(0)],
                            given.contains(*id) ? given.at(*id) : own, given.contains(*id)});
    }
  }
}

/// Extended to 64 bits as its type asks.
uint64_t extended_bits(const SpecialConstant& constant) {
  const unsigned unused = 64 - std::clamp(constant.type.at(1), 1U, 64U);
  const bool is_signed = constant.type.opcode == Op::OpTypeInt && constant.type.at(2) != 0;
  return is_signed ? static_cast<uint64_t>(spirv::sign_extended(constant.bits, constant.type.at(1)))
                   : constant.bits << unused >> unused;
}

/// As --constant takes it; empty if that takes no such value.
std::string spell(const SpecialConstant& constant) {
  if (constant.type.opcode == Op::OpTypeBool) {
    return constant.bits != 0 ? "true" : "false";
  }
  const uint64_t bits = extended_bits(constant);
  if (constant.type.opcode == Op::OpTypeInt) {
    const auto number = static_cast<int64_t>(bits);
    return number < 0 && constant.type.at(2) == 0 ? "" : std::to_string(number);
  }
  const auto finite = [](auto number) {
    return std::isfinite(number) ? fmt::to_string(number) : "";
  };
  if (constant.type.at(1) == 32) {
    return finite(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  return constant.type.at(1) == 64 ? finite(std::bit_cast<double>(bits)) : "";
}

void make_default(const SpecialConstant& constant) {
  spirv::Operation& operation = *constant.declaration;
  if (constant.type.opcode == Op::OpTypeBool) {
    operation.opcode = constant.bits != 0 ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse;
  }
  for (size_t index = 2; index < std::min<size_t>(operation.operands.size(), 4); ++index) {
    operation.operands[index] =
        static_cast<uint32_t>(extended_bits(constant) >> (32 * (index - 2)));
  }
}

}  // namespace

void take_constants(const std::vector<const Tree*>& described, LoadedPipeline& pipeline) {
  std::map<uint32_t, std::vector<SpecialConstant>> by_id;
  for (size_t index = 0; index < described.size(); ++index) {
    gather_constants(pipeline.stages[index].module, given_bits(*described[index]), by_id);
  }
  for (const auto& [id, constants] : by_id) {
    if (std::ranges::none_of(constants, &SpecialConstant::is_set)) {
      continue;
    }
    const std::string value = spell(constants.front());
    if (!value.empty() && std::ranges::all_of(constants, [&](const SpecialConstant& each) {
          return spell(each) == value;
        })) {
      pipeline.settings.constants.push_back({std::to_string(id), value});
      continue;
    }
    std::ranges::for_each(constants, make_default);
    pipeline.notes.push_back(fmt::format(
        "specialisation constant {} is set only in the SPIR-V text, not in any source: {}", id,
        value.empty() ? "a setting cannot have its value" : "it differs between stages"));
  }
}

}  // namespace shaderlens::capture
