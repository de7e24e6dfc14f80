// Every attribute and varying is linear in the sheet's coordinates u and v, which run from 0 to 1.
// Its name says how: normals fan out like those of a dome, and what has no telling name gets a
// seeded gradient.
#include "compile/scene/surface.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "compile/spirv/editor.hpp"
#include "compile/spirv/specialise.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"

namespace shaderlens::live {
namespace {

using spirv::Number;
using spv::Op;

/// Cells along each side. Large triangles keep a fragment shader's waves full, and a vertex shader
/// alone needs many vertices to be timed.
constexpr uint32_t coarse_cells = 16;
constexpr uint32_t fine_cells = 128;
constexpr uint32_t vertices_per_cell = 6;
constexpr uint64_t largest_vertex_bytes = 256 << 20;

using Gradients = std::array<Gradient, 4>;

std::pair<Gradients, std::string> made_up_gradients(const std::string& name, spirv::VectorType type,
                                                    bool is_position, uint64_t seed) {
  const Gradient across{-1, 2, 0};
  const Gradient down{-1, 0, 2};
  if (type.number != Number::Float) {
    return {{{{1}, {2}, {3}, {1}}}, "small whole numbers"};
  }
  if (is_position || hints_at(name, {"pos"})) {
    return {{across, down, {0.5}, {1}}, "positions from -1 to 1"};
  }
  if (hints_at(name, {"binormal", "bitangent"})) {
    return {{{{0}, {1}, {0}, {1}}}, "along y"};
  }
  if (hints_at(name, {"tangent"})) {
    return {{{{1}, {0}, {0}, {1}}}, "along x"};
  }
  if (hints_at(name, {"normal", "dir"})) {
    return {{{{-0.5, 1, 0}, {-0.5, 0, 1}, {0.85}, {0}}}, "directions around z"};
  }
  if (hints_at(name, {"uv", "coord"}) || type.components == 2) {
    return {{{{0, 1, 0}, {0, 0, 1}, {0.5}, {1}}}, "coordinates from 0 to 1"};
  }
  std::mt19937_64 random(seed);
  Gradients gradients;
  for (Gradient& each : gradients) {
    each = {0.2 + (0.1 * next_fraction(random)), 0.35 * next_fraction(random),
            0.35 * next_fraction(random)};
  }
  return {gradients, "a gradient between 0.2 and 1"};
}

double given_number(const std::string& text, spirv::VectorType type, const Setting& setting) {
  if (type.number == Number::Float) {
    const spirv::Words bits = spirv::literal({Op::OpTypeFloat, {0, 64}}, text, setting);
    return std::bit_cast<double>(std::array{bits[0], bits[1]});
  }
  const bool is_signed = type.number == Number::Signed;
  const uint32_t bits =
      spirv::literal({Op::OpTypeInt, {0, 32, is_signed ? 1U : 0U}}, text, setting).front();
  return is_signed ? static_cast<double>(static_cast<int32_t>(bits)) : bits;
}

/// What is not `is_ours` comes from a file or an earlier stage, so it takes no value and no note.
Gradients gradients_for(const spirv::Varying& varying, const spirv::Slot& slot, bool is_position,
                        bool is_ours, WorkloadInputs& workload_inputs) {
  const std::string name =
      varying.name.empty() ? fmt::format("location{}", slot.location) : varying.name;
  const auto index = static_cast<size_t>(&slot - varying.slots.data());
  Gradients gradients;
  std::string description;
  const Setting* given = is_ours ? workload_inputs.value_for(name) : nullptr;
  if (given != nullptr) {
    const std::vector<std::string> values = split_values(given->value);
    if (varying.slots.size() * slot.type.components % values.size() != 0) {
      throw Error(Status::WrongUsage,
                  fmt::format("`{}` takes {} values, not {}", given->name,
                              varying.slots.size() * slot.type.components, values.size()));
    }
    for (size_t component = 0; component < slot.type.components; ++component) {
      const std::string& text =
          values[((index * slot.type.components) + component) % values.size()];
      gradients.at(component).base = given_number(text, slot.type, *given);
    }
    description = given->value;
  } else if (varying.slots.size() == slot.type.components && varying.slots.size() > 1) {
    gradients.at(index).base = 1;
    description = "identity";
  } else {
    std::tie(gradients, description) =
        made_up_gradients(name + " " + varying.semantic, slot.type, is_position,
                          workload_inputs.seed_for(name) + index);
  }
  if (is_ours) {
    workload_inputs.note(name, description, given == nullptr);
  }
  return gradients;
}

class CoverWriter {
 public:
  CoverWriter()
      : module_(spirv::assemble(R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
OpReturn
OpFunctionEnd
; Version: 1.3)",
                                "the covering stage")),
        code_(module_, spirv::entry_points(module_).front().function) {}

  StageCode write(const spirv::Reflection& fragment, std::span<const LinearInput> varyings) {
    auto varying = varyings.begin();
    code_.insert_before(module_.operations.size() - 2, [&] {
      // The corners are (0, 0), (2, 0) and (0, 2).
      const spirv::Id index = code_.load_built_in(spv::BuiltIn::VertexIndex, code_.word_type());
      const spirv::Id doubled = code_.compute(Op::OpIAdd, code_.word_type(), {index, index});
      for (const auto& [coordinate, bits] : {std::pair(&u_, doubled), {&v_, index}}) {
        *coordinate = code_.compute(
            Op::OpConvertUToF, scalar_type({}),
            {code_.compute(Op::OpBitwiseAnd, code_.word_type(), {bits, code_.word(2)})});
      }
      code_.decorate(output({.components = 4}, {{{-1, 2, 0}, {-1, 0, 2}, {0.5}, {1}}}),
                     spv::Decoration::BuiltIn, {spirv::operand(spv::BuiltIn::Position)});
      for (const spirv::Varying& input : fragment.inputs) {
        for (const spirv::Slot& slot : input.slots) {
          const spirv::Id id = output(slot.type, (varying++)->gradients);
          code_.decorate(id, spv::Decoration::Location, {slot.location});
          code_.decorate(id, spv::Decoration::Component, {slot.component});
        }
      }
    });
    return {VK_SHADER_STAGE_VERTEX_BIT, "main", to_words(code_.finish(0))};
  }

 private:
  spirv::Id scalar_type(spirv::VectorType type) {
    using spv::Capability;
    const bool is_float = type.number == Number::Float;
    if (type.bits == 16) {
      code_.require(Capability::StorageInputOutput16);
      code_.require(is_float ? Capability::Float16 : Capability::Int16);
    } else if (type.bits == 64) {
      code_.require(is_float ? Capability::Float64 : Capability::Int64);
    }
    return is_float
               ? code_.type(Op::OpTypeFloat, {type.bits})
               : code_.type(Op::OpTypeInt, {type.bits, type.number == Number::Signed ? 1U : 0U});
  }

  spirv::Id value_of(const Gradient& gradient, spirv::VectorType type) {
    // A float would round it.
    if (type.number != Number::Float && type.bits == 32) {
      return code_.constant(scalar_type(type), static_cast<uint32_t>(std::llround(gradient.base)));
    }
    const spirv::Id real = scalar_type({});
    const auto number = [&](double value) {
      return code_.constant(real, std::bit_cast<uint32_t>(static_cast<float>(value)));
    };
    spirv::Id sum = number(gradient.base);
    for (const auto& [coordinate, slope] :
         {std::pair(u_, gradient.along_u), {v_, gradient.along_v}}) {
      sum = code_.compute(Op::OpFAdd, real,
                          {sum, code_.compute(Op::OpFMul, real, {coordinate, number(slope)})});
    }
    const Op conversion = type.number == Number::Float ? Op::OpFConvert : Op::OpConvertFToS;
    return scalar_type(type) == real ? sum : code_.compute(conversion, scalar_type(type), {sum});
  }

  spirv::Id output(spirv::VectorType type, const Gradients& gradients) {
    spirv::Words components;
    for (size_t component = 0; component < type.components; ++component) {
      components.push_back(value_of(gradients.at(component), type));
    }
    spirv::Id whole = scalar_type(type);
    spirv::Id value = components.front();
    if (type.components > 1) {
      whole = code_.type(Op::OpTypeVector, {whole, type.components});
      value = code_.compute(Op::OpCompositeConstruct, whole, components);
    }
    const spirv::Id variable = code_.variable(spv::StorageClass::Output, whole);
    code_.perform(Op::OpStore, {variable, value});
    return variable;
  }

  spirv::Module module_;
  spirv::Editor code_;
  spirv::Id u_ = 0;
  spirv::Id v_ = 0;
};

void write_attribute(const VertexAttribute& attribute, const Gradients& gradients, Scene& scene) {
  constexpr std::array<std::array<uint32_t, 2>, vertices_per_cell> corners = {
      {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}}};
  const VertexBuffer& layout = scene.job.state.vertex_buffers.at(attribute.buffer);
  std::string& bytes = scene.vertex_buffers.at(attribute.buffer).bytes;
  const TexelCodec codec(attribute.format);
  const auto cells =
      static_cast<uint32_t>(std::max(1.0, std::sqrt(scene.vertices / vertices_per_cell)));
  for (uint32_t vertex = 0; vertex < (layout.per_instance ? 1 : scene.vertices); ++vertex) {
    const uint32_t cell = vertex / vertices_per_cell;
    const auto [right, lower] = corners.at(vertex % vertices_per_cell);
    const uint32_t column = (cell % cells) + right;
    const uint32_t row = (cell / cells % cells) + lower;
    const double u = static_cast<double>(column) / cells;
    const double v = static_cast<double>(row) / cells;
    Texel values{};
    std::ranges::transform(gradients, values.begin(), [&](const Gradient& each) {
      return each.base + (each.along_u * u) + (each.along_v * v);
    });
    codec.write(values, &bytes[(size_t{vertex} * layout.stride) + attribute.offset]);
  }
}

/// Gives the buffers that came from files, and lowers the number of vertices to what they hold.
std::set<uint32_t> read_vertex_files(WorkloadInputs& workload_inputs, Scene& scene) {
  std::set<uint32_t> given;
  for (uint32_t index = 0; index < scene.vertex_buffers.size(); ++index) {
    const std::string name = index == 0 ? "vertices" : fmt::format("vertices{}", index);
    const Setting* file = workload_inputs.file_for(name);
    if (file == nullptr) {
      continue;
    }
    const VertexBuffer& layout = scene.job.state.vertex_buffers[index];
    std::string bytes = workload_inputs.contents_of(*file);
    const auto held = static_cast<uint32_t>(bytes.size() / std::max(layout.stride, 1U));
    if (held < (layout.per_instance ? 1 : workload_inputs.workload().vertices.value_or(1))) {
      throw Error(Status::InputFailed,
                  fmt::format("it holds only {} vertices of {} bytes", held, layout.stride),
                  file->value);
    }
    if (!layout.per_instance && !workload_inputs.workload().vertices) {
      scene.vertices = given.empty() ? held : std::min(held, scene.vertices);
    }
    scene.vertex_buffers[index] = {.size = bytes.size()};
    scene.vertex_buffers[index].bytes = std::move(bytes);
    workload_inputs.note(name, file->value, false);
    given.insert(index);
  }
  return given;
}

void add_attributes(const spirv::Reflection& vertex, const std::set<uint32_t>& from_files,
                    WorkloadInputs& workload_inputs, Scene& scene) {
  const PipelineState& state = scene.job.state;
  const bool names_position = std::ranges::any_of(vertex.inputs, [](const spirv::Varying& input) {
    return hints_at(input.name + input.semantic, {"pos"});
  });
  for (const VertexAttribute& attribute : state.attributes) {
    for (const spirv::Varying& input : vertex.inputs) {
      const auto slot = std::ranges::find(input.slots, attribute.location, &spirv::Slot::location);
      if (slot == input.slots.end()) {
        continue;
      }
      const bool is_position = !names_position && &attribute == &state.attributes.front();
      const bool is_ours = slot->component == 0 && !from_files.contains(attribute.buffer);
      Gradients gradients = gradients_for(input, *slot, is_position, is_ours, workload_inputs);
      if (state.vertex_buffers.at(attribute.buffer).per_instance) {
        // An instance's offset, say, is then that of the middle.
        for (Gradient& each : gradients) {
          each = {each.base + ((each.along_u + each.along_v) / 2)};
        }
      }
      scene.linear_inputs.push_back(
          {VK_SHADER_STAGE_VERTEX_BIT, slot->location, slot->component, gradients});
    }
  }
}

}  // namespace

void make_varyings(const spirv::Reflection& fragment, bool is_alone,
                   WorkloadInputs& workload_inputs, Scene& scene) {
  for (const spirv::Varying& input : fragment.inputs) {
    for (const spirv::Slot& slot : input.slots) {
      scene.linear_inputs.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, slot.location, slot.component,
                                     gradients_for(input, slot, false, is_alone, workload_inputs)});
    }
  }
}

StageCode make_covering_stage(const spirv::Reflection& fragment,
                              std::span<const LinearInput> varyings) {
  return CoverWriter().write(fragment, varyings);
}

uint32_t sheet_vertices(bool is_alone) {
  const uint32_t cells = is_alone ? fine_cells : coarse_cells;
  return cells * cells * vertices_per_cell;
}

void make_vertices(const spirv::Reflection& vertex, bool is_alone, WorkloadInputs& workload_inputs,
                   Scene& scene) {
  const PipelineState& state = scene.job.state;
  // A shader without attributes most likely makes one triangle over the whole picture.
  scene.vertices = workload_inputs.workload().vertices.value_or(
      state.attributes.empty() ? 3 : sheet_vertices(is_alone));
  scene.vertex_buffers.resize(state.vertex_buffers.size());
  const std::set<uint32_t> given = read_vertex_files(workload_inputs, scene);
  add_attributes(vertex, given, workload_inputs, scene);
  if (workload_inputs.is_sketch) {
    scene.vertex_buffers.clear();
    return;
  }
  for (const VertexAttribute& attribute : state.attributes) {
    if (given.contains(attribute.buffer)) {
      continue;
    }
    BufferData& buffer = scene.vertex_buffers.at(attribute.buffer);
    const uint64_t stride = state.vertex_buffers.at(attribute.buffer).stride;
    buffer.size = std::max(buffer.size, (stride * scene.vertices) + attribute.offset +
                                            describe_format(attribute.format).bytes());
    if (buffer.size > largest_vertex_bytes) {
      throw Error(Status::WrongUsage,
                  fmt::format("{} vertices are too many to make up", scene.vertices));
    }
    buffer.bytes.resize(buffer.size);
    for (const LinearInput& input : scene.linear_inputs) {
      if (input.location == attribute.location && input.component == 0) {
        write_attribute(attribute, input.gradients, scene);
      }
    }
  }
}

}  // namespace shaderlens::live
