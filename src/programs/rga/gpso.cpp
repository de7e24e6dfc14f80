// DX12's pipeline state file. A line that starts with # names a section, and values follow it:
//
//   # InputLayout
//   { "NORMAL", 0, DXGI_FORMAT_R16G16_FLOAT, 0, 12, D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0 }
//   # RTVFormats
//   { DXGI_FORMAT_R11G11B10_FLOAT }
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "programs/rga/request.hpp"

namespace shaderlens::rga {
namespace {

/// By a section's name, its values without their punctuation.
using Sections = std::map<std::string, std::vector<std::string>>;

struct InputElement {
  /// In lower case, with its index: `texcoord1`.
  std::string semantic;
  Attribute attribute;
  bool per_instance = false;
};

[[noreturn]] void refuse_gpso(const std::string& problem) {
  throw Error(Status::InputFailed, problem);
}

Sections read_sections(const std::string& text) {
  const auto is_punctuation = [](char letter) {
    return std::string_view("#{}(),:\"").find(letter) != std::string_view::npos;
  };
  Sections sections;
  std::string name;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const bool is_heading = line.starts_with('#');
    std::ranges::replace_if(line, is_punctuation, ' ');
    std::istringstream words(line);
    if (is_heading) {
      words >> name;
      continue;
    }
    for (std::string word; words >> word;) {
      sections[name].push_back(word);
    }
  }
  return sections;
}

unsigned whole_number(const std::string& word) {
  unsigned value = 0;
  if (!CLI::detail::lexical_cast(word, value)) {
    refuse_gpso("`" + word + "` is not a whole number");
  }
  return value;
}

std::vector<InputElement> read_input_layout(const std::vector<std::string>& words) {
  constexpr size_t fields = 7;
  constexpr unsigned slots = 32;
  if (words.size() % fields != 0) {
    refuse_gpso(fmt::format("each element of InputLayout needs {} values", fields));
  }
  std::vector<InputElement> elements;
  for (std::span rest(words); !rest.empty(); rest = rest.subspan(fields)) {
    InputElement element{.semantic = CLI::detail::to_lower(rest[0]) + rest[1],
                         .attribute = {.format = rest[2], .buffer = whole_number(rest[3])},
                         .per_instance = rest[5].ends_with("PER_INSTANCE_DATA")};
    if (element.attribute.buffer >= slots) {
      refuse_gpso("Direct3D has no input slot " + rest[3]);
    }
    if (rest[4] != "D3D12_APPEND_ALIGNED_ELEMENT" && whole_number(rest[4]) != ~0U) {
      element.attribute.offset = whole_number(rest[4]);
    }
    elements.push_back(element);
  }
  return elements;
}

/// By each semantic that the vertex shader declares, in an InputElement's form. A matrix or an
/// array goes on through the locations and indices that follow its own.
std::map<std::string, unsigned> locations_by_semantic(const Request& request) {
  Request alone = request;
  std::erase_if(alone.inputs, [](const Input& input) { return input.stage != Stage::Vertex; });
  const Report report = try_first_target(alone);
  const std::map<unsigned, std::string>& semantics =
      report.results.at(0).shaders.at(0).input_semantics;
  std::map<std::string, unsigned> locations;
  std::string name;
  unsigned long index = 0;
  for (const Attribute& attribute : report.state.attributes.value_or(std::vector<Attribute>())) {
    if (const auto found = semantics.find(attribute.location); found != semantics.end()) {
      const size_t digits = found->second.find_last_not_of("0123456789") + 1;
      name = CLI::detail::to_lower(found->second.substr(0, digits));
      index = std::stoul("0" + found->second.substr(digits));
    }
    locations[name + std::to_string(index++)] = attribute.location;
  }
  return locations;
}

void apply_input_layout(const std::vector<InputElement>& elements, Request& request) {
  const std::map<std::string, unsigned> locations = locations_by_semantic(request);
  std::vector<Attribute> attributes;
  std::vector<VertexBuffer> buffers;
  // An element that the shader lacks still takes its place in the buffer.
  unsigned spare = 0;
  for (const auto& [semantic, location] : locations) {
    spare = std::max(spare, location + 1);
  }
  for (InputElement element : elements) {
    const auto found = locations.find(element.semantic);
    element.attribute.location = found == locations.end() ? spare++ : found->second;
    attributes.push_back(element.attribute);
    buffers.resize(std::max<size_t>(buffers.size(), element.attribute.buffer + 1));
    buffers[element.attribute.buffer].per_instance = element.per_instance;
  }
  request.pipeline.attributes = attributes;
  request.pipeline.vertex_buffers = buffers;
}

/// A type leaves open what a geometry shader takes, which is then inferred.
void apply_topology(const std::string& type, Request& request) {
  const std::map<std::string, std::string> topologies = {
      {"D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT", "points"},
      {"D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE", "lines"},
      {"D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE", "triangles"},
      {"D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH", "patches"}};
  if (!topologies.contains(type)) {
    refuse_gpso("`" + type + "` is no PrimitiveTopologyType");
  }
  if (std::ranges::count(request.inputs, Stage::Geometry, &Input::stage) == 0) {
    request.pipeline.topology = topologies.at(type);
  }
}

std::vector<RenderTarget> read_render_targets(Sections& sections) {
  std::vector<RenderTarget> all;
  for (const std::string& format : sections["RTVFormats"]) {
    all.push_back({.format = format == "DXGI_FORMAT_UNKNOWN" ? "" : format});
  }
  for (const std::string& count : sections["NumRenderTargets"]) {
    all.resize(std::min<size_t>(all.size(), whole_number(count)));
  }
  return all;
}

void apply_sections(Sections sections, Request& request) {
  if (sections["schemaVersion"] != std::vector<std::string>{"1.0"}) {
    refuse_gpso("this is no DX12 pipeline state of schemaVersion 1.0");
  }
  const std::vector<InputElement> elements = read_input_layout(sections["InputLayout"]);
  if (std::ranges::count(request.inputs, Stage::Compute, &Input::stage) != 0) {
    return;
  }
  if (std::ranges::count(request.inputs, Stage::Vertex, &Input::stage) != 0) {
    apply_input_layout(elements, request);
  }
  for (const std::string& type : sections["PrimitiveTopologyType"]) {
    apply_topology(type, request);
  }
  request.pipeline.render_targets = read_render_targets(sections);
}

}  // namespace

void apply_gpso(const std::string& text, const std::string& path, Request& request) {
  try {
    apply_sections(read_sections(text), request);
  } catch (const Error& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    for (Diagnostic& each : diagnostics) {
      each.file = each.file.empty() && each.severity == Severity::Error ? path : each.file;
    }
    throw Error(error.status(), diagnostics);
  }
}

}  // namespace shaderlens::rga
