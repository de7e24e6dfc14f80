// A driver removes outputs that no stage reads, and folds inputs that it can predict. So a stand-in
// sums every output of the user's stage before it, and writes every input of the one after it with
// a value that differs for each vertex. Its entry point's name also tells the patched drivers not
// to move the user's code into it, where it would not be shown.
#include <fmt/format.h>

#include <algorithm>

#include "compile/pipeline/assembly.hpp"
#include "compile/pipeline/pipeline.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

using Mode = spv::ExecutionMode;
using spirv::Number;
using spirv::VectorType;
using Decorations = std::vector<std::string>;

constexpr VectorType one_float;
constexpr VectorType four_floats{.components = 4};
constexpr VectorType one_unsigned{.number = Number::Unsigned};
constexpr unsigned largest_patch = 32;

/// The fewest that Vulkan allows, and all that any of our targets has.
constexpr unsigned most_distances = 8;

class StandInWriter {
 public:
  /// The neighbours are the user's own, or empty.
  StandInWriter(const spirv::Reflection& before, const spirv::Reflection& after)
      : before_(before), after_(after) {}

  std::string write(Stage stage) {
    switch (stage) {
      case Stage::Vertex:
        start_from_index("VertexIndex");
        write_outputs();
        return code_.finish("Vertex", "OpReturn");
      case Stage::Hull:
        return hull();
      case Stage::Domain:
        return domain();
      case Stage::Task:
        return task();
      case Stage::Mesh:
        return mesh();
      default:
        return fragment();
    }
  }

 private:
  std::string compute(const char* opcode, VectorType type, const std::string& operands) {
    return code_.compute(opcode, code_.type(type), operands);
  }

  std::string load_built_in(VectorType type, const std::string& name) {
    return compute("OpLoad", type, code_.variable("Input", code_.type(type), {"BuiltIn " + name}));
  }

  void start_from_index(const std::string& built_in) {
    index_ = load_built_in(one_unsigned, built_in);
    seed_ = compute("OpConvertSToF", one_float, index_);
  }

  void start_from_coordinates(VectorType type, const std::string& built_in) {
    seed_ = compute("OpCompositeExtract", one_float, load_built_in(type, built_in) + " 0");
  }

  /// With `elements`, a pointer to one element of an array of so many.
  std::string pointer(const char* storage, VectorType type, const Decorations& decorations,
                      unsigned elements) {
    const std::string own = code_.type(type);
    const std::string variable =
        code_.variable(storage, elements == 0 ? own : code_.array_of(own, elements), decorations);
    return elements == 0 ? variable : code_.element(storage, type, variable, index_);
  }

  /// Pointers to each clip and cull distance among a neighbour's `built_ins`.
  std::vector<std::string> distances(const char* storage,
                                     const std::map<spv::BuiltIn, unsigned>& built_ins,
                                     unsigned vertices) {
    std::vector<std::string> pointers;
    for (const auto& [built_in, name] : {std::pair(spv::BuiltIn::ClipDistance, "ClipDistance"),
                                         {spv::BuiltIn::CullDistance, "CullDistance"}}) {
      const unsigned count =
          built_ins.contains(built_in) ? std::min(built_ins.at(built_in), most_distances) : 0;
      if (count == 0) {
        continue;
      }
      code_.require(name);
      const std::string own = code_.array_of(code_.type(one_float), count);
      const std::string variable =
          code_.variable(storage, vertices == 0 ? own : code_.array_of(own, vertices),
                         {fmt::format("BuiltIn {}", name)});
      for (unsigned at = 0; at < count; ++at) {
        const std::string path = (vertices == 0 ? "" : index_) + " " + code_.constant(at);
        pointers.push_back(code_.element(storage, one_float, variable, path));
      }
    }
    return pointers;
  }

  Decorations placement(const spirv::Varying& varying, const spirv::Slot& slot) {
    Decorations all = {fmt::format("Location {}", slot.location),
                       fmt::format("Component {}", slot.component)};
    if (varying.per_patch) {
      all.emplace_back("Patch");
    }
    if (varying.per_primitive) {
      all.emplace_back("PerPrimitiveEXT");
      code_.require("MeshShadingEXT", "SPV_EXT_mesh_shader");
    }
    return all;
  }

  /// Its bits are added. A driver takes an output that nothing wrote for a NaN, which would swallow
  /// a sum of floats.
  void keep(const std::string& term) {
    const std::string sum = compute("OpBitcast", one_unsigned, seed_);
    const std::string bits = compute("OpBitcast", one_unsigned, term);
    seed_ = compute("OpBitcast", one_float, compute("OpIAdd", one_unsigned, sum + " " + bits));
  }

  void read(VectorType type, const Decorations& decorations, unsigned elements) {
    const std::string loaded =
        compute("OpLoad", type, pointer("Input", type, decorations, elements));
    const VectorType scalar{.number = type.number, .bits = type.bits};
    for (unsigned component = 0; component < type.components; ++component) {
      std::string term = loaded;
      if (type.components > 1) {
        term = compute("OpCompositeExtract", scalar, fmt::format("{} {}", term, component));
      }
      if (scalar != one_float) {
        term = compute(scalar.number == Number::Float ? "OpFConvert" : "OpConvertSToF", one_float,
                       term);
      }
      keep(term);
    }
  }

  /// Those of a fragment shader are no arrays.
  void read_inputs(unsigned vertices) {
    for (const spirv::Varying& output : before_.outputs) {
      for (const spirv::Slot& slot : output.slots) {
        Decorations decorations = placement(output, slot);
        if (vertices == 0 &&
            (output.flat || slot.type.number != Number::Float || slot.type.bits == 64)) {
          decorations.emplace_back("Flat");
        }
        read(slot.type, decorations, output.per_patch ? 0 : vertices);
      }
    }
    if (vertices == 0) {
      return;
    }
    if (before_.built_in_outputs.contains(spv::BuiltIn::Position)) {
      read(four_floats, {"BuiltIn Position"}, vertices);
    }
    for (const std::string& distance : distances("Input", before_.built_in_outputs, vertices)) {
      keep(compute("OpLoad", one_float, distance));
    }
  }

  std::string next_value(VectorType type) {
    const VectorType scalar{.number = type.number, .bits = type.bits};
    const char* to_integer = type.number == Number::Signed ? "OpConvertFToS" : "OpConvertFToU";
    const char* conversion = type.number == Number::Float ? "OpFConvert" : to_integer;
    std::string components;
    for (unsigned component = 0; component < type.components; ++component) {
      value_ = compute("OpFMul", one_float, (value_.empty() ? seed_ : value_) + " " + seed_);
      components += " " + (scalar == one_float ? value_ : compute(conversion, scalar, value_));
    }
    return type.components == 1 ? components : compute("OpCompositeConstruct", type, components);
  }

  void write(VectorType type, const Decorations& decorations, unsigned elements) {
    const std::string value = next_value(type);
    code_.add(fmt::format("OpStore {} {}", pointer("Output", type, decorations, elements), value));
  }

  void write_outputs(unsigned vertices = 0) {
    write(four_floats, {"BuiltIn Position"}, vertices);
    for (const spirv::Varying& input : after_.inputs) {
      for (const spirv::Slot& slot : input.slots) {
        write(slot.type, placement(input, slot), input.per_patch ? 0 : vertices);
      }
    }
    if (after_.built_in_inputs.contains(spv::BuiltIn::PointCoord) ||
        after_.built_in_inputs.contains(spv::BuiltIn::PointSize)) {
      write(one_float, {"BuiltIn PointSize"}, vertices);
    }
    for (const std::string& distance : distances("Output", after_.built_in_inputs, vertices)) {
      code_.add(fmt::format("OpStore {} {}", distance, next_value(one_float)));
    }
  }

  /// Either stage of tessellation may say how; the stand-in says what the other does not.
  void complete_tessellation_modes(const spirv::Reflection& other) {
    code_.require("Tessellation");
    const auto add_unless = [&](std::initializer_list<Mode> any, const char* mode) {
      if (std::ranges::none_of(any, [&](Mode each) { return other.modes.contains(each); })) {
        code_.add_mode(mode);
      }
    };
    add_unless({Mode::Triangles, Mode::Quads, Mode::Isolines}, "Triangles");
    add_unless({Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd},
               "SpacingEqual");
    add_unless({Mode::VertexOrderCw, Mode::VertexOrderCcw}, "VertexOrderCw");
  }

  std::string hull() {
    const unsigned declared = declared_patch_points(after_);
    const unsigned corners = after_.modes.contains(Mode::Triangles) ? 3 : 4;
    const unsigned points = declared == 0 ? corners : declared;
    complete_tessellation_modes(after_);
    code_.add_mode(fmt::format("OutputVertices {}", points));
    start_from_index("InvocationId");
    read_inputs(largest_patch);
    seed_ = compute(
        "OpFAdd", one_float,
        seed_ + " " +
            compute("OpConvertSToF", one_float, load_built_in(one_unsigned, "PrimitiveId")));
    write_outputs(points);
    for (const auto& [name, count] : {std::pair("Outer", 4U), {"Inner", 2U}}) {
      const std::string type = code_.array_of(code_.type(one_float), count);
      std::string levels;
      for (unsigned level = 0; level < count; ++level) {
        levels += next_value(one_float);
      }
      code_.add(fmt::format(
          "OpStore {} {}",
          code_.variable("Output", type, {fmt::format("BuiltIn TessLevel{}", name), "Patch"}),
          code_.compute("OpCompositeConstruct", type, levels)));
    }
    return code_.finish("TessellationControl", "OpReturn");
  }

  std::string domain() {
    complete_tessellation_modes(before_);
    start_from_coordinates({.components = 3}, "TessCoord");
    index_ = compute("OpConvertFToU", one_unsigned, seed_);
    read_inputs(largest_patch);
    write_outputs();
    return code_.finish("TessellationEvaluation", "OpReturn");
  }

  /// Stores to a payload are never removed, so it only has to be there.
  std::string payload(uint64_t bytes) {
    const auto words = static_cast<unsigned>((bytes + 3) / 4);
    return code_.variable("TaskPayloadWorkgroupEXT",
                          code_.array_of(code_.type(one_unsigned), words), {});
  }

  std::string task() {
    code_.require("MeshShadingEXT", "SPV_EXT_mesh_shader");
    code_.add_mode("LocalSize 1 1 1");
    return code_.finish("TaskEXT",
                        fmt::format("OpEmitMeshTasksEXT {0} {0} {0} {1}", code_.constant(1),
                                    payload(after_.task_payload_bytes)));
  }

  std::string mesh() {
    constexpr unsigned count = 3;
    code_.require("MeshShadingEXT", "SPV_EXT_mesh_shader");
    for (const char* mode :
         {"LocalSize 3 1 1", "OutputVertices 3", "OutputPrimitivesEXT 3", "OutputTrianglesEXT"}) {
      code_.add_mode(mode);
    }
    start_from_index("LocalInvocationIndex");
    if (before_.task_payload_bytes != 0) {
      payload(before_.task_payload_bytes);
    }
    code_.add(fmt::format("OpSetMeshOutputsEXT {0} {0}", code_.constant(count)));
    write_outputs(count);
    write({.number = Number::Unsigned, .components = 3}, {"BuiltIn PrimitiveTriangleIndicesEXT"},
          count);
    return code_.finish("MeshEXT", "OpReturn");
  }

  std::string fragment() {
    code_.add_mode("OriginUpperLeft");
    start_from_coordinates(four_floats, "FragCoord");
    read_inputs(0);
    code_.add(fmt::format("OpStore {} {}", pointer("Output", one_float, {"Location 0"}, 0), seed_));
    return code_.finish("Fragment", "OpReturn");
  }

  const spirv::Reflection& before_;
  const spirv::Reflection& after_;
  Assembly code_;
  /// Which element of the arrays is this invocation's.
  std::string index_;
  std::string seed_;
  std::string value_;
};

std::vector<Stage> missing_stages(const Pipeline& pipeline) {
  using enum Stage;
  const auto has = [&](Stage stage) { return pipeline.find(stage) != nullptr; };
  const PipelineStage& first = pipeline.stages.front();
  if (first.entry.stage >= Compute) {
    return {};
  }
  std::vector<Stage> needed = {Vertex, Fragment};
  if (has(Task) || has(Mesh) ||
      std::ranges::any_of(first.reflection.inputs, &spirv::Varying::per_primitive)) {
    needed = {Mesh, Fragment};
  }
  if (first.reflection.task_payload_bytes != 0) {
    needed.push_back(Task);
  }
  if (has(Hull) || has(Domain)) {
    needed.insert(needed.end(), {Hull, Domain});
  }
  std::erase_if(needed, [&](Stage stage) {
    return has(stage) || (stage == Fragment && pipeline.settled.complete);
  });
  std::ranges::sort(needed);
  return needed;
}

/// The stage one `step` along the pipeline; empty if that is a stand-in, or there is none.
const spirv::Reflection& neighbour(const Pipeline& pipeline, const std::vector<Stage>& missing,
                                   Stage stage, int step) {
  static const spirv::Reflection nothing;
  for (int other = static_cast<int>(stage) + step;
       other >= 0 && other <= static_cast<int>(Stage::Fragment) &&
       std::ranges::count(missing, static_cast<Stage>(other)) == 0;
       other += step) {
    if (const PipelineStage* found = pipeline.find(static_cast<Stage>(other))) {
      return found->reflection;
    }
  }
  return nothing;
}

}  // namespace

void add_stand_ins(Pipeline& pipeline) {
  const std::vector<Stage> missing = missing_stages(pipeline);
  for (const Stage stage : missing) {
    const spirv::Reflection& before = neighbour(pipeline, missing, stage, -1);
    const spirv::Reflection& after = neighbour(pipeline, missing, stage, 1);
    PipelineStage partner{.file = "the stand-in stage", .stand_in = true};
    partner.module = spirv::assemble(StandInWriter(before, after).write(stage), partner.file);
    partner.entry = spirv::entry_points(partner.module).front();
    partner.reflection = spirv::reflect(partner.module, partner.entry);
    pipeline.assumptions.push_back({fmt::format("{} stage", name_of(stage)),
                                    stage == Stage::Fragment || !before.outputs.empty()
                                        ? "a stand-in that reads every output"
                                        : "a stand-in that makes every input vary"});
    pipeline.stages.insert(
        std::ranges::upper_bound(pipeline.stages, stage, {},
                                 [](const PipelineStage& each) { return each.entry.stage; }),
        std::move(partner));
  }
}

}  // namespace shaderlens
