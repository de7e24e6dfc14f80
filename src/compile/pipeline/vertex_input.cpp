// The vertex layout. An inferred one is a single buffer with the attributes in order.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compile/pipeline/pipeline.hpp"
#include "compile/pipeline/state_names.hpp"

namespace shaderlens {
namespace {

/// No GPU has more, and it keeps a wild index from sizing a table.
constexpr unsigned vertex_buffer_limit = 64;

struct VertexNeed {
  spirv::VectorType type;
  std::string name;
  bool used = false;
};

std::map<unsigned, VertexNeed> vertex_needs(const spirv::Reflection& vertex) {
  std::map<unsigned, VertexNeed> needs;
  for (const spirv::Varying& input : vertex.inputs) {
    for (const spirv::Slot& slot : input.slots) {
      VertexNeed& need = needs.try_emplace(slot.location, slot.type, input.name).first->second;
      need.type.components =
          std::min(4U, std::max(need.type.components, slot.component + slot.type.components));
      need.used |= input.used;
    }
  }
  return needs;
}

void check_attributes(const std::map<unsigned, VertexNeed>& needs,
                      const std::vector<VertexAttribute>& attributes) {
  for (const auto& [location, need] : needs) {
    const std::string field = fmt::format("attributes, location {}", location);
    const auto found = std::ranges::find(attributes, location, &VertexAttribute::location);
    if (found == attributes.end()) {
      if (need.used) {
        refuse_state(field, "it is missing, and the vertex shader reads `" + need.name + "` there");
      }
      continue;
    }
    const FormatInfo format = describe_format(found->format);
    const bool is_integer = need.type.number != spirv::Number::Float;
    const bool is_wide = format.name.starts_with("R64");
    if (format.is_integer() != is_integer || is_wide != (need.type.bits == 64)) {
      refuse_state(field,
                   fmt::format("{} cannot be read as `{}`, which has {}-bit {}", format.name,
                               need.name, need.type.bits, is_integer ? "integers" : "floats"));
    }
  }
}

/// Fills in the offsets and strides that are left open.
void lay_out(std::vector<Attribute>& attributes, std::vector<VertexBuffer>& buffers,
             PipelineState& state) {
  std::vector<unsigned> ends;
  for (Attribute& attribute : attributes) {
    const std::string field = fmt::format("attributes, location {}", attribute.location);
    const FormatInfo format = read_format(attribute.format, false, field);
    if (attribute.buffer >= vertex_buffer_limit) {
      refuse_state(field, fmt::format("no GPU has a buffer {}", attribute.buffer));
    }
    if (std::ranges::count(state.attributes, attribute.location, &VertexAttribute::location) != 0) {
      refuse_state(field, "it is given twice");
    }
    ends.resize(std::max<size_t>(ends.size(), attribute.buffer + 1));
    unsigned& end = ends[attribute.buffer];
    const unsigned alignment = format.name.starts_with("R64") ? 8 : 4;
    attribute.offset = attribute.offset.value_or((end + alignment - 1) / alignment * alignment);
    end = std::max(end, *attribute.offset + ((format.bytes() + 3) / 4 * 4));
    state.attributes.push_back(
        {attribute.location, format.format, *attribute.offset, attribute.buffer});
  }
  buffers.resize(std::max(buffers.size(), ends.size()));
  for (size_t index = 0; index < ends.size(); ++index) {
    buffers[index].stride = buffers[index].stride == 0 ? ends[index] : buffers[index].stride;
  }
  state.vertex_buffers = buffers;
}

}  // namespace

void settle_vertex_input(Pipeline& pipeline, const PipelineOptions& options) {
  const PipelineStage* vertex = pipeline.find(Stage::Vertex);
  if (vertex == nullptr) {
    return;
  }
  const std::map<unsigned, VertexNeed> needs = vertex_needs(vertex->reflection);
  std::vector<Attribute> attributes = options.attributes.value_or(std::vector<Attribute>());
  std::vector<std::string> names;
  if (!options.attributes) {
    pipeline.inferred.emplace_back("attributes");
    for (const auto& [location, need] : needs) {
      const auto [format, name] = plain_format(need.type);
      attributes.push_back({.location = location,
                            .format = std::string(describe_format(format).name),
                            .name = need.name});
      names.push_back(fmt::format("{} {}", location, name));
    }
  }
  if (!options.vertex_buffers) {
    pipeline.inferred.emplace_back("vertex_buffers");
  }
  std::vector<VertexBuffer> buffers = options.vertex_buffers.value_or(std::vector<VertexBuffer>());
  lay_out(attributes, buffers, pipeline.state);
  check_attributes(needs, pipeline.state.attributes);
  if (!names.empty()) {
    pipeline.assumptions.push_back(
        {"vertex layout",
         fmt::format("{}; one buffer, stride {}", fmt::join(names, ", "), buffers.front().stride)});
  }
  pipeline.settled.attributes = attributes;
  pipeline.settled.vertex_buffers = buffers;
}

}  // namespace shaderlens
