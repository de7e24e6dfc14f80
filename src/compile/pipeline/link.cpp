// Stages are compiled apart, so locations that a compiler made up need not agree between them.
// An input that meets no output is undefined, and the driver would remove all that depends on it.
#include <fmt/format.h>

#include <algorithm>

#include "compile/pipeline/pipeline.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

using spirv::Slot;
using spirv::Varying;

struct Link {
  const PipelineStage& producer;
  PipelineStage& consumer;
};

[[noreturn]] void refuse(const Varying& input, const std::string& place, const Link& link) {
  throw Error(Status::InputFailed,
              fmt::format("the {0} shader reads {1}, which the {2} shader of {3} does not "
                          "write; analyse the {0} shader alone to see its code",
                          name_of(link.consumer.entry.stage),
                          input.name.empty() ? "an input " + place
                                             : fmt::format("`{}` {}", input.name, place),
                          name_of(link.producer.entry.stage), link.producer.file),
              link.consumer.file);
}

void match_by(std::string Varying::* key, const Link& link) {
  const std::vector<Varying>& outputs = link.producer.reflection.outputs;
  PipelineStage& consumer = link.consumer;
  unsigned spare = 0;
  for (const Varying& output : outputs) {
    spare = std::max(spare, output.slots.back().location + 2);
  }
  for (const Varying& input : consumer.reflection.inputs) {
    const auto output = std::ranges::find_if(outputs, [&](const Varying& each) {
      return each.*key == input.*key && each.per_patch == input.per_patch;
    });
    if (output == outputs.end() && input.used) {
      refuse(input, key == &Varying::name ? "by name" : "as " + input.semantic, link);
    }
    spirv::redecorate(consumer.module, input.variable, spv::Decoration::Location,
                      output == outputs.end() ? spare : output->slots.front().location);
    // HLSL does not mark it on the fragment shader's side, where Vulkan needs it too.
    if (output != outputs.end() && output->per_primitive && !input.per_primitive) {
      consumer.per_primitive_inputs.push_back(input.variable);
    }
  }
  consumer.reflection = spirv::reflect(consumer.module, consumer.entry);
}

bool is_written(const Slot& wanted, const std::vector<Varying>& outputs) {
  return std::ranges::any_of(outputs, [&](const Varying& output) {
    return std::ranges::count(output.slots, wanted.location, &Slot::location) != 0;
  });
}

bool all_have_semantics(const std::vector<Varying>& varyings) {
  return std::ranges::count(varyings, "", &Varying::semantic) == 0;
}

void connect(const Link& link, std::vector<Assumption>& assumptions) {
  const auto both_match_by = [&](Matching way) {
    return link.producer.matching == way && link.consumer.matching == way;
  };
  if (both_match_by(Matching::Name)) {
    match_by(&Varying::name, link);
    assumptions.push_back({"varyings", "matched by name, as in OpenGL"});
  } else if (both_match_by(Matching::Semantic) &&
             all_have_semantics(link.producer.reflection.outputs) &&
             all_have_semantics(link.consumer.reflection.inputs)) {
    match_by(&Varying::semantic, link);
    assumptions.push_back({"varyings", "matched by semantic, as in Direct3D"});
  }
  for (const Varying& input : link.consumer.reflection.inputs) {
    for (const Slot& slot : input.slots) {
      if (input.used && !is_written(slot, link.producer.reflection.outputs)) {
        refuse(input,
               link.consumer.is_translated ? "as its input"
                                           : fmt::format("at location {}", slot.location),
               link);
      }
    }
  }
}

}  // namespace

void link_stages(Pipeline& pipeline) {
  for (size_t index = 1; index < pipeline.stages.size(); ++index) {
    const Link link{pipeline.stages[index - 1], pipeline.stages[index]};
    if (!link.producer.stand_in && !link.consumer.stand_in &&
        !link.consumer.reflection.inputs.empty()) {
      connect(link, pipeline.assumptions);
    }
  }
}

}  // namespace shaderlens
