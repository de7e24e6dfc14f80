// Looks up what a valid module says of each id. All that reads a module by id goes through this.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "compile/spirv/folding.hpp"
#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// A pointer as its variable and the indices that lead into it.
struct AccessPath {
  /// 0 if it starts at a parameter or at a computed address.
  Id variable = 0;
  std::vector<Id> indices;
};

/// Points into the module.
class Declarations {
 public:
  explicit Declarations(const Module& module);

  /// The instruction that defines `id`; OpNop if none does.
  [[nodiscard]] const Operation& operator[](Id id) const;

  /// The decoration's first value, or 0 if it takes none.
  [[nodiscard]] std::optional<uint32_t> decoration(Id id, spv::Decoration which,
                                                   std::optional<uint32_t> member = {}) const;

  /// These four are empty if there is none. The last is the text of an OpString.
  [[nodiscard]] std::string name(Id id) const;
  [[nodiscard]] std::string member_name(Id type, uint32_t member) const;
  [[nodiscard]] std::string semantic(Id id) const;
  [[nodiscard]] std::string text(Id id) const;

  /// The low 32 bits of a scalar constant, which may be computed from specialisation constants.
  [[nodiscard]] std::optional<uint32_t> constant(Id id) const;

  /// Of an OpTypeArray. Throws Error if the specialisation constants give it no valid length.
  [[nodiscard]] uint32_t length_of(Id array) const;

  [[nodiscard]] AccessPath path_of(Id pointer) const;

  /// The type of what a pointer or variable points to.
  [[nodiscard]] const Operation& pointee(Id pointer) const;

  /// Whether it is a variable of which each thread has its own.
  [[nodiscard]] bool is_private(Id variable) const;

  /// Constants, specialised ones too, and vectors of them.
  [[nodiscard]] bool is_constant(Id id) const;

  /// The global ones, in the module's order.
  [[nodiscard]] const std::vector<const Operation*>& variables() const { return variables_; }

 private:
  using DecorationKey = std::tuple<Id, spv::Decoration, std::optional<uint32_t>>;

  void add_annotation(const Operation& operation);
  void compute(const Operation& operation);
  [[nodiscard]] std::optional<Components> components_of(Id id) const;
  [[nodiscard]] std::optional<uint64_t> scalar_of(Id id) const;
  [[nodiscard]] unsigned width_of(Id value) const;

  std::unordered_map<Id, const Operation*> by_id_;
  std::unordered_map<Id, std::string> names_;
  std::map<std::pair<Id, uint32_t>, std::string> member_names_;
  std::unordered_map<Id, std::string> semantics_;
  /// The results of the OpSpecConstantOp that could be worked out.
  std::unordered_map<Id, Components> computed_;
  std::map<DecorationKey, uint32_t> decorations_;
  std::vector<const Operation*> variables_;
};

/// Every id that an instruction refers to in `function` or in a function that it calls.
std::set<Id> ids_used_from(const Module& module, Id function);

}  // namespace shaderlens::spirv
