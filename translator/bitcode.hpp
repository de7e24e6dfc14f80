// As much of an LLVM 3.7 module as reflection and debug information need. dxil-spirv's own reader
// drops the debug records, and takes structures of one shape for one type.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "compile/direct3d/container.hpp"
#include "llvm_decoder.h"

namespace shaderlens::direct3d {

using Record = LLVMBC::BlockOrRecord;

/// The codes of the type table's records.
enum class TypeCode : uint8_t {
  Float = 3,
  Double = 4,
  Integer = 7,
  Pointer = 8,
  Half = 10,
  Array = 11,
  Vector = 12,
  Metadata = 16,
  Structure = 20,
  Function = 21,
};

class Bitcode {
 public:
  /// `part` is a container's DXIL, ILDB or STAT.
  explicit Bitcode(const Bytes& part);

  /// Throws std::out_of_range if there is none.
  [[nodiscard]] const Record& type(uint64_t index) const { return *types_.at(index); }

  /// Metadata refers to metadata by its index plus 1. For 0 this is a record with no operands.
  [[nodiscard]] const Record& node(uint64_t reference) const;
  [[nodiscard]] std::string text(uint64_t reference) const;
  /// 0 unless it is an integer constant.
  [[nodiscard]] uint32_t number(uint64_t reference) const;

  /// The references that a named node holds.
  [[nodiscard]] std::vector<uint64_t> named(const std::string& name) const;

  /// The records of all functions, without their blocks.
  [[nodiscard]] const std::vector<const Record*>& code() const { return code_; }

 private:
  void read_block(const Record& block);

  Record module_;
  std::vector<const Record*> types_;
  std::vector<const Record*> nodes_;
  std::vector<const Record*> code_;
  /// Of every global value.
  std::vector<uint32_t> numbers_;
  std::map<std::string, const Record*> named_;
};

inline bool is(const Record& type, TypeCode code) {
  return type.id == static_cast<uint32_t>(code);
}

}  // namespace shaderlens::direct3d
