#include "compile/spirv/counter_buffers.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace shaderlens::spirv {
namespace {

struct BufferPlace {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const BufferPlace&) const = default;
};

/// Slang splits a buffer `name` into `name.elements` and `name.counter`.
std::set<Id> slang_counters(const Module& module) {
  std::map<std::string, Id> named;
  for (const Operation& operation : module.operations) {
    if (operation.opcode == spv::Op::OpName) {
      named[operation.string_at(1)] = operation.at(0);
    }
  }
  std::set<Id> counters;
  for (const auto& [name, id] : named) {
    if (name.ends_with(".counter") &&
        named.contains(name.substr(0, name.rfind('.')) + ".elements")) {
      counters.insert(id);
    }
  }
  return counters;
}

void move_counter(Id counter, BufferPlace place, Module& module) {
  using spv::Decoration;
  std::erase_if(module.operations, [&](const Operation& each) {
    return each.at(0) == counter &&
           (each.decorates(Decoration::DescriptorSet) || each.decorates(Decoration::Binding));
  });
  add_decoration(module, counter, Decoration::Binding, {place.binding});
  add_decoration(module, counter, Decoration::DescriptorSet, {place.set});
}

}  // namespace

void mend_counter_buffers(Module& module) {
  std::erase_if(module.operations, [](const Operation& operation) {
    return (operation.opcode == spv::Op::OpDecorate || operation.opcode == spv::Op::OpDecorateId) &&
           operation.at(1) == static_cast<uint32_t>(spv::Decoration::CounterBuffer);
  });
  std::map<Id, BufferPlace> places;
  for (const Operation& operation : module.operations) {
    if (operation.decorates(spv::Decoration::DescriptorSet)) {
      places[operation.at(0)].set = operation.at(2);
    } else if (operation.decorates(spv::Decoration::Binding)) {
      places[operation.at(0)].binding = operation.at(2);
    }
  }
  const auto users_of = [&](BufferPlace place) {
    return std::ranges::count_if(places, [&](const auto& each) { return each.second == place; });
  };
  for (const Id counter : slang_counters(module)) {
    if (places.contains(counter) && users_of(places[counter]) == 1) {
      continue;
    }
    BufferPlace place = places[counter];
    for (places.erase(counter); users_of(place) != 0;) {
      ++place.binding;
    }
    places[counter] = place;
    move_counter(counter, place, module);
  }
}

}  // namespace shaderlens::spirv
