// Writes a small module of one block, in SPIR-V assembly.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compile/spirv/reflection.hpp"

namespace shaderlens {

/// Whatever it declares, it declares once, and gives the id of.
class Assembly {
 public:
  std::string type(spirv::VectorType wanted);
  std::string array_of(const std::string& element, unsigned length);
  std::string constant(unsigned value);
  std::string declare(const std::string& definition);

  /// Each decoration is what follows the id in OpDecorate.
  std::string variable(const std::string& storage, const std::string& type,
                       const std::vector<std::string>& decorations);

  /// A pointer to an element of an array variable.
  std::string element(const std::string& storage, spirv::VectorType wanted,
                      const std::string& array, const std::string& index);

  std::string compute(const std::string& opcode, const std::string& type,
                      const std::string& operands);

  /// An instruction without a result.
  void add(const std::string& instruction) { body_ += instruction + "\n"; }

  void add_mode(const std::string& mode) { modes_ += "OpExecutionMode %main " + mode + "\n"; }

  void require(const std::string& capability, const std::string& extension = "");

  /// `ending` is the block's last instruction.
  [[nodiscard]] std::string finish(const std::string& model, const std::string& ending) const;

 private:
  std::string new_id() { return "%v" + std::to_string(++count_); }

  std::set<std::string> requirements_ = {"OpCapability Shader\n"};
  std::map<std::string, std::string> declared_;
  std::string interface_;
  std::string modes_;
  std::string annotations_;
  std::string declarations_;
  std::string body_;
  unsigned count_ = 0;
};

}  // namespace shaderlens
