#include "compile/compilers/semantics.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "compile/spirv/declarations.hpp"

namespace shaderlens {
namespace {

using nlohmann::json;

using SemanticPlaces = std::map<std::pair<spv::StorageClass, unsigned>, std::string>;

/// A field's location counts from that of its structure.
// NOLINTNEXTLINE(misc-no-recursion): structures nest only so deep.
void collect(const json& variable, unsigned input_base, unsigned output_base,
             SemanticPlaces& found) {
  const json& type = variable.at("type");
  for (const json& binding :
       variable.value("bindings", json::array({variable.value("binding", json::object())}))) {
    const std::string kind = binding.value("kind", "");
    if (kind != "varyingInput" && kind != "varyingOutput") {
      continue;
    }
    unsigned& location = kind == "varyingInput" ? input_base : output_base;
    location += binding.value("index", 0U);
    if (variable.contains("semanticName") && !type.contains("fields")) {
      found[{kind == "varyingInput" ? spv::StorageClass::Input : spv::StorageClass::Output,
             location}] =
          variable.value("semanticName", "") + std::to_string(variable.value("semanticIndex", 0U));
    }
  }
  for (const json& field : type.value("fields", json::array())) {
    collect(field, input_base, output_base, found);
  }
}

SemanticPlaces read_semantics(const std::string& reflection) {
  SemanticPlaces found;
  try {
    const json entry = json::parse(reflection).at("entryPoints").at(0);
    for (const json& parameter : entry.value("parameters", json::array())) {
      collect(parameter, 0, 0, found);
    }
    if (entry.contains("result")) {
      collect(entry.at("result"), 0, 0, found);
    }
    return found;
  } catch (const json::exception&) {
    return {};
  }
}

}  // namespace

void add_semantics(const std::string& reflection, spirv::Module& module) {
  // The decoration is in the core from SPIR-V 1.4 on.
  const SemanticPlaces semantics =
      module.version < 0x10400 ? SemanticPlaces() : read_semantics(reflection);
  const spirv::Declarations declarations(module);
  std::vector<spirv::Operation> added;
  for (const spirv::Operation* variable : declarations.variables()) {
    const std::optional<uint32_t> location =
        declarations.decoration(variable->at(1), spv::Decoration::Location);
    const auto found =
        semantics.find({static_cast<spv::StorageClass>(variable->at(2)), location.value_or(~0U)});
    if (found != semantics.end()) {
      spirv::Words operands = {variable->at(1),
                               static_cast<uint32_t>(spv::Decoration::UserSemantic)};
      operands.resize(3 + (found->second.size() / sizeof(uint32_t)));
      std::memcpy(&operands[2], found->second.data(), found->second.size());
      added.push_back({spv::Op::OpDecorateString, operands});
    }
  }
  module.operations.insert(
      std::ranges::find(module.operations, spv::Op::OpDecorate, &spirv::Operation::opcode),
      added.begin(), added.end());
}

}  // namespace shaderlens
