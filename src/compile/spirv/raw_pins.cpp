#include "compile/spirv/raw_pins.hpp"

#include "compile/spirv/editor.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::spirv {

PinnedLoads find_pinned_loads(const Module& module, const RawBlocks& blocks,
                              const std::vector<Setting>& settings, Matches& matches) {
  const Declarations declared(module);
  // Each view of a block has the same parts.
  std::map<std::string, std::pair<Id, NamedPart>> parts;
  std::set<std::string> names;
  for (const auto& [variable, contents] : blocks) {
    for (const NamedPart& part : named_parts(declared, contents.type)) {
      parts[declared.name(variable) + part.path] = {contents.type, part};
      names.insert(declared.name(variable) + part.path);
    }
  }
  // By the type of a block's contents, and an offset.
  std::map<std::pair<Id, uint64_t>, uint32_t> words;
  for (const Setting& setting : settings) {
    const std::optional<std::string> name = choose_uniform(names, setting, matches);
    if (!name) {
      continue;
    }
    const auto& [type, part] = parts[*name];
    const Operation& scalar = scalar_of(declared, part.type);
    if (scalar.at(1) != 32) {
      throw Error(Status::WrongUsage,
                  "in bytecode only 32-bit uniforms can be pinned, unlike `" + setting.name + "`");
    }
    uint64_t offset = part.offset;
    for (const Words& value : literals(scalar, component_count(declared, part.type), setting)) {
      words[{type, offset}] = value.front();
      offset += 4;
    }
  }
  PinnedLoads loads;
  for (const Operation& load : module.operations) {
    const RawPlace place =
        load.opcode == spv::Op::OpLoad ? place_of(declared, load.at(2)) : RawPlace();
    const auto block = blocks.find(place.variable);
    if (block == blocks.end() || place.is_dynamic || scalar_of(declared, load.at(0)).at(1) != 32) {
      continue;
    }
    for (uint32_t index = 0; index < component_count(declared, load.at(0)); ++index) {
      const auto word = words.find({block->second.type, place.offset + (4ULL * index)});
      if (word != words.end()) {
        loads[load.at(1)][index] = word->second;
      }
    }
  }
  return loads;
}

Module with_pinned_loads(const Module& module, const PinnedLoads& loads) {
  const Declarations declared(module);
  Module changed = module;
  Editor editor(changed, entry_points(module).front().function);
  for (size_t at = 0; at < changed.operations.size(); ++at) {
    Operation& load = changed.operations[at];
    if (load.opcode != spv::Op::OpLoad || !loads.contains(load.at(1))) {
      continue;
    }
    const Id type = load.at(0);
    Id value = 0;
    editor.insert_before(at, [&] {
      value =
          editor.compute(spv::Op::OpLoad, type, {load.operands.begin() + 2, load.operands.end()});
      for (const auto& [index, bits] : loads.at(load.at(1))) {
        const Id constant = editor.constant(scalar_of(declared, type).at(0), bits);
        value = component_count(declared, type) == 1
                    ? constant
                    : editor.compute(spv::Op::OpCompositeInsert, type, {constant, value, index});
      }
    });
    load = {spv::Op::OpCopyObject, {type, load.at(1), value}};
  }
  return editor.finish(0);
}

}  // namespace shaderlens::spirv
