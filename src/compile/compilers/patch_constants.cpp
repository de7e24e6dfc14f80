#include "compile/compilers/patch_constants.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compile/spirv/declarations.hpp"
#include "compile/spirv/reflection.hpp"

namespace shaderlens {
namespace {

using nlohmann::json;

struct Locations {
  unsigned first = 0;
  unsigned count = 0;
};

Locations locations_of(const json& variable) {
  const json binding = variable.value("binding", json::object());
  return {binding.value("index", 0U), binding.value("count", binding.empty() ? 0U : 1U)};
}

Locations control_points(const json& entry, Stage stage) {
  if (stage == Stage::Hull) {
    return locations_of(entry.value("result", json::object()));
  }
  for (const json& parameter : entry.value("parameters", json::array())) {
    // Slang's reflection has no kind for an OutputPatch.
    if (parameter.at("type").value("kind", "") == "None") {
      return locations_of(parameter);
    }
  }
  return {};
}

void number_patch_outputs(unsigned next, spirv::Module& module) {
  for (const spirv::Varying& output : reflect(module, entry_points(module).front()).outputs) {
    if (output.per_patch) {
      spirv::redecorate(module, output.variable, spv::Decoration::Location, next);
      next += output.slots.back().location - output.slots.front().location + 1;
    }
  }
}

}  // namespace

void place_patch_constants(const std::string& reflection, spirv::Module& module) {
  const std::vector<spirv::EntryPoint> entries = entry_points(module);
  const Stage stage = entries.empty() ? Stage::Vertex : entries.front().stage;
  if (stage != Stage::Hull && stage != Stage::Domain) {
    return;
  }
  const json entry = json::parse(reflection).at("entryPoints").at(0);
  const auto [first, count] = control_points(entry, stage);
  const std::string result = "entryPointParam_" + entry.value("name", "");
  const spirv::Module original = module;
  const spirv::Declarations declared(original);
  for (const spirv::Operation* variable : declared.variables()) {
    const spirv::Id id = variable->at(1);
    const std::optional<uint32_t> location = declared.decoration(id, spv::Decoration::Location);
    const bool is_input =
        static_cast<spv::StorageClass>(variable->at(2)) == spv::StorageClass::Input;
    if (!location || is_input != (stage == Stage::Domain)) {
      continue;
    }
    const std::string name = declared.name(id);
    if (is_input ? *location >= first && *location < first + count
                 : name == result || name.starts_with(result + ".")) {
      spirv::redecorate(module, id, spv::Decoration::Location, *location - first);
      continue;
    }
    spirv::redecorate(module, id, spv::Decoration::Location,
                      *location + (*location < first ? count : 0));
    if (!declared.decoration(id, spv::Decoration::Patch)) {
      spirv::add_decoration(module, id, spv::Decoration::Patch);
    }
  }
  if (stage == Stage::Hull) {
    number_patch_outputs(count, module);
  }
}

}  // namespace shaderlens
