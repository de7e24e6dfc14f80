#include "compile/pipeline/assembly.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compile/spirv/origins.hpp"

namespace shaderlens {

std::string Assembly::type(spirv::VectorType wanted) {
  const bool is_float = wanted.number == spirv::Number::Float;
  const std::string scalar =
      declare(is_float ? fmt::format("OpTypeFloat {}", wanted.bits)
                       : fmt::format("OpTypeInt {} {:d}", wanted.bits,
                                     wanted.number == spirv::Number::Signed));
  if (wanted.bits != 32) {
    require(fmt::format("{}{}", is_float ? "Float" : "Int", wanted.bits));
  }
  if (wanted.bits == 16) {
    require("StorageInputOutput16");
  }
  return wanted.components == 1
             ? scalar
             : declare(fmt::format("OpTypeVector {} {}", scalar, wanted.components));
}

std::string Assembly::array_of(const std::string& element, unsigned length) {
  return declare(fmt::format("OpTypeArray {} {}", element, constant(length)));
}

std::string Assembly::constant(unsigned value) {
  return declare(fmt::format("OpConstant {} {}", type({.number = spirv::Number::Unsigned}), value));
}

std::string Assembly::declare(const std::string& definition) {
  std::string& id = declared_[definition];
  if (id.empty()) {
    id = new_id();
    declarations_ += fmt::format("{} = {}\n", id, definition);
  }
  return id;
}

std::string Assembly::variable(const std::string& storage, const std::string& type,
                               const std::vector<std::string>& decorations) {
  const std::string pointer = declare(fmt::format("OpTypePointer {} {}", storage, type));
  const std::string id = new_id();
  declarations_ += fmt::format("{} = OpVariable {} {}\n", id, pointer, storage);
  interface_ += " " + id;
  for (const std::string& decoration : decorations) {
    annotations_ += fmt::format("OpDecorate {} {}\n", id, decoration);
  }
  return id;
}

std::string Assembly::element(const std::string& storage, spirv::VectorType wanted,
                              const std::string& array, const std::string& index) {
  return compute("OpAccessChain",
                 declare(fmt::format("OpTypePointer {} {}", storage, type(wanted))),
                 array + " " + index);
}

std::string Assembly::compute(const std::string& opcode, const std::string& type,
                              const std::string& operands) {
  const std::string id = new_id();
  add(fmt::format("{} = {} {} {}", id, opcode, type, operands));
  return id;
}

void Assembly::require(const std::string& capability, const std::string& extension) {
  // The set's order puts capabilities before extensions, as they must be.
  requirements_.insert(fmt::format("OpCapability {}\n", capability));
  if (!extension.empty()) {
    requirements_.insert(fmt::format("OpExtension \"{}\"\n", extension));
  }
}

std::string Assembly::finish(const std::string& model, const std::string& ending) const {
  return fmt::format(
      "{}OpMemoryModel Logical GLSL450\n"
      "OpEntryPoint {} %main \"shaderlens_stand_in\"{}\n{}%file = OpString \"\"\n{}"
      "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n{}"
      "%main = OpFunction %void None %signature\n%start = OpLabel\nOpLine %file {} 0\n{}"
      "{}\nOpFunctionEnd\n; Version: 1.5\n",
      fmt::join(requirements_, ""), model, interface_, modes_, annotations_, declarations_,
      spirv::stand_in_origin, body_, ending);
}

}  // namespace shaderlens
