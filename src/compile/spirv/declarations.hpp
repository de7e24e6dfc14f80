// Looks up the global declarations of a valid module by id.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Points into the module.
class Declarations {
 public:
  explicit Declarations(const Module& module);

  /// The type, constant or variable; OpNop if `id` is none of these.
  [[nodiscard]] const Operation& operator[](Id id) const;

  /// The decoration's first value, or 0 if it takes none.
  [[nodiscard]] std::optional<uint32_t> decoration(Id id, spv::Decoration which,
                                                   std::optional<uint32_t> member = {}) const;

  [[nodiscard]] std::string name(Id id) const;
  [[nodiscard]] std::string semantic(Id id) const;

  /// The default value of an integer constant. Operations on specialisation constants give nothing.
  [[nodiscard]] std::optional<uint32_t> constant(Id id) const;

  /// In the module's order.
  [[nodiscard]] const std::vector<const Operation*>& variables() const { return variables_; }

 private:
  using DecorationKey = std::tuple<Id, spv::Decoration, std::optional<uint32_t>>;

  void add_annotation(const Operation& operation);

  std::unordered_map<Id, const Operation*> by_id_;
  std::unordered_map<Id, std::string> names_;
  std::unordered_map<Id, std::string> semantics_;
  std::map<DecorationKey, uint32_t> decorations_;
  std::vector<const Operation*> variables_;
};

/// Every id that an instruction refers to in `function` or in a function that it calls.
std::set<Id> ids_used_from(const Module& module, Id function);

}  // namespace shaderlens::spirv
