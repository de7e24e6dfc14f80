// Adds declarations and functions to a module, each to the section where SPIR-V wants it.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// The module's own operations keep their indices until finish(). It must be well formed, and
/// must outlive the editor.
class Editor {
 public:
  /// All entry points but that of the function `entry` are dropped.
  Editor(const Module& module, Id entry);

  Id new_id() { return bound_++; }

  void require(spv::Capability capability, const std::string& extension = {});
  [[nodiscard]] bool has(spv::Capability capability) const;
  /// Lets the module have pointers that are device addresses.
  void use_addresses();

  /// The module's own type with these operands, or a new one.
  Id type(spv::Op opcode, const Words& operands = {});
  /// For arrays and structures, which decorations tell apart.
  Id new_type(spv::Op opcode, const Words& operands);
  Id word_type() { return type(spv::Op::OpTypeInt, {32, 0}); }
  Id bool_type() { return type(spv::Op::OpTypeBool); }
  Id pointer_type(spv::StorageClass storage, Id pointee);

  Id constant(Id type, uint32_t bits);
  Id word(uint32_t value) { return constant(word_type(), value); }
  Id truth(bool value);
  /// Any other constant, such as a null or a composite.
  Id constant_of(spv::Op opcode, Id type, Words operands = {});
  /// A specialisation constant, which is known by `number`.
  Id setting(Id type, Words bits, uint32_t number);

  /// A global variable of the entry point.
  Id variable(spv::StorageClass storage, Id type);
  void name(Id target, const std::string& text);
  void name_member(Id target, uint32_t member, const std::string& text);
  void decorate(Id target, spv::Decoration decoration, const Words& values = {});
  void decorate_member(Id target, uint32_t member, spv::Decoration decoration,
                       std::optional<uint32_t> value = {});

  /// Gives `target` the decorations of `model`, but for those that are `left_out`.
  void copy_decorations(Id model, Id target, const std::set<spv::Decoration>& left_out = {});

  /// Adds a function without a result, whose `body` gets the parameters.
  Id function(const Words& parameter_types, const std::function<void(const Words&)>& body);
  /// What `body` makes goes before the module's operation `index`, after any earlier insertion.
  void insert_before(size_t index, const std::function<void()>& body);
  /// The same, in place of that operation.
  void replace(size_t index, const std::function<void()>& body);
  /// The result of that operation becomes the value that `make` gives.
  void redefine(size_t index, const std::function<Id()>& make);
  void remove(size_t index) { removed_.insert(index); }
  /// Adds a function from its OpFunction to its OpFunctionEnd.
  void add_function(const std::vector<Operation>& operations);

  // These make instructions, from within a body.

  Id compute(spv::Op opcode, Id type, Words operands);
  void perform(spv::Op opcode, const Words& operands);
  void call(Id function, Words arguments);
  /// Not within an insertion, since it ends the block.
  void when(Id condition, const std::function<void()>& body);
  /// Likewise. It goes round until the condition that `body` gives is false.
  void repeat(const std::function<Id()>& body);
  /// `type` is the boolean, or a scalar or vector of 32 bits.
  Id load_built_in(spv::BuiltIn built_in, Id type);

  /// Of at least the SPIR-V version `version`.
  [[nodiscard]] Module finish(uint32_t version) const;

 private:
  Id declare(spv::Op opcode, const Words& operands, size_t result_at);
  [[nodiscard]] Operation extended_entry(Operation entry, uint32_t version) const;

  const Module& module_;
  Id entry_;
  Id bound_;
  /// Types and constants by their operands other than the result.
  std::map<std::pair<spv::Op, Words>, Id> declared_;
  /// The variables that the entry point now uses.
  std::map<Id, spv::StorageClass> used_;
  /// Built-in variables and their types.
  std::map<spv::BuiltIn, std::pair<Id, Id>> built_ins_;
  std::vector<Operation> capabilities_;
  std::vector<Operation> extensions_;
  std::vector<Operation> names_;
  std::vector<Operation> annotations_;
  std::vector<Operation> declarations_;
  std::vector<Operation> functions_;
  std::map<size_t, std::vector<Operation>> insertions_;
  std::set<size_t> removed_;
  /// The module's own, by their targets.
  std::multimap<Id, const Operation*> decorations_;
  std::vector<Operation>* body_ = nullptr;
};

Operation name_operation(Id target, const std::string& text);

/// An enumerator as an operand.
template <typename Enumeration>
constexpr uint32_t operand(Enumeration value) {
  return static_cast<uint32_t>(value);
}

}  // namespace shaderlens::spirv
