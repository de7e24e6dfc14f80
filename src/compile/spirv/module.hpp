// A SPIR-V module as a list of instructions, and its binary and text forms.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

#include "model/job.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

struct Operation {
  spv::Op opcode = spv::Op::OpNop;
  /// The words after the first.
  Words operands;

  /// Operand `index`, or 0 if there is none.
  [[nodiscard]] uint32_t at(size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }

  /// Whether it is an OpDecorate of that kind.
  [[nodiscard]] bool decorates(spv::Decoration which) const {
    return opcode == spv::Op::OpDecorate && at(1) == static_cast<uint32_t>(which);
  }

  /// The string that starts at operand `index`.
  [[nodiscard]] std::string string_at(size_t index) const;
};

struct Module {
  uint32_t version = 0;
  uint32_t generator = 0;
  Id bound = 0;
  std::vector<Operation> operations;
};

struct EntryPoint {
  std::string name;
  Stage stage = Stage::Vertex;
  Id function = 0;
  std::vector<Id> interface;
};

/// Whether `bytes` starts with SPIR-V's magic number, in either byte order.
bool is_binary(const std::string& bytes);

/// Splits a binary into instructions. Throws Error about `file` if it is cut short.
Module parse(const std::string& bytes, const std::string& file);

/// Throws Error with the line and column of the first mistake.
Module assemble(const std::string& text, const std::string& file);

/// What makes the module invalid for Vulkan, if anything. Buffer layouts may be any that a
/// Vulkan feature allows.
std::optional<std::string> find_violation(const Module& module);

Words to_words(const Module& module);

/// Needs words that are a whole module.
Module from_words(const Words& words);

/// Needs a module that has no violation.
std::string disassemble(const Module& module);

/// The line of `text` on which each instruction starts, where `text` spells the module.
std::vector<unsigned> lines_of_operations(const std::string& text);

/// Which words of an instruction are ids.
struct Shape {
  Id result = 0;
  /// For each operand. The result and its type count.
  std::vector<bool> is_id;
};

/// One for each operation of a module that has no violation.
std::vector<Shape> shapes_of(const Module& module);

std::vector<EntryPoint> entry_points(const Module& module);

/// The one that `code` names, where `module` is what it holds.
EntryPoint entry_point_of(const Module& module, const StageCode& code);

/// Needs a module that has a decoration already, before which this one goes.
void add_decoration(Module& module, Id target, spv::Decoration which, const Words& values = {});

std::vector<spv::Capability> capabilities_of(const Module& module);

/// Whether what it computes may depend on the size of its wave.
bool knows_its_wave(const Module& module);

std::vector<std::string> extensions_of(const Module& module);

}  // namespace shaderlens::spirv
