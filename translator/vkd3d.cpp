// dxil-spirv, with the options that vkd3d-proton gives it on a Steam Deck.
#define DXIL_SPV_ENABLE_EXPERIMENTAL_MULTIVIEW
#define DXIL_SPV_ENABLE_EXPERIMENTAL_WORKGRAPHS
#include <dxil_spirv_c.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "dxil_opcodes.hpp"
#include "origin.hpp"
#include "shader.hpp"

namespace shaderlens::direct3d {
namespace {

/// By dxil_spv_shader_stage.
constexpr std::array stage_names = {"",         "vertex",  "hull",         "domain",     "geometry",
                                    "fragment", "compute", "intersection", "closesthit", "miss",
                                    "anyhit",   "raygen",  "callable",     "task",       "mesh"};

/// By the kind in a program's header.
constexpr std::array profile_names = {"ps",  "vs",  "gs",  "hs",  "ds",  "cs", "lib", "lib",
                                      "lib", "lib", "lib", "lib", "lib", "ms", "as",  "lib"};

/// A shader calls AGS by atomic operations on a buffer in this space.
constexpr unsigned ags_space = 0x7fff0ade;

/// Where an input goes that the stage before does not write. The library refuses it if it is read.
constexpr unsigned unwritten_location = 31;

dxil_spv_parsed_blob parse(std::string_view bytecode) {
  dxil_spv_set_thread_log_callback(
      [](void*, dxil_spv_log_level level, const char* message) {
        if (level == DXIL_SPV_LOG_LEVEL_ERROR) {
          log_complaint(message);
        }
      },
      nullptr);
  const OriginScope from_the_start(0);
  dxil_spv_parsed_blob blob = nullptr;
  if (dxil_spv_parse_dxil_blob(bytecode.data(), bytecode.size(), &blob) != DXIL_SPV_SUCCESS) {
    fail("dxil-spirv cannot read its code, which may be damaged");
  }
  return blob;
}

Shape shape_of(dxil_spv_resource_kind kind) {
  switch (kind) {
    case DXIL_SPV_RESOURCE_KIND_TYPED_BUFFER:
      return Shape::TypedBuffer;
    case DXIL_SPV_RESOURCE_KIND_RAW_BUFFER:
    case DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER:
      return Shape::RawBuffer;
    case DXIL_SPV_RESOURCE_KIND_RT_ACCELERATION_STRUCTURE:
      return Shape::AccelerationStructure;
    default:
      return Shape::Other;
  }
}

template <char Kind, typename Result>
dxil_spv_bool list_binding(void* list, const dxil_spv_d3d_binding* asked, Result* /*unused*/) {
  static_cast<std::vector<Binding>*>(list)->push_back(
      {Kind, asked->register_space, asked->register_index,
       asked->range_size == ~0U ? 0 : asked->range_size, shape_of(asked->kind)});
  return DXIL_SPV_TRUE;
}

/// Answers dxil-spirv's questions from the plan.
struct Mapper {
  const Description& description;
  const Plan& plan;
  Outputs outputs;

  static Mapper& of(void* self) { return *static_cast<Mapper*>(self); }

  [[nodiscard]] dxil_spv_vulkan_binding map(char kind, const dxil_spv_d3d_binding& asked) const {
    const unsigned index =
        find_binding(description.bindings, kind, asked.register_space, asked.register_index);
    const bool is_heap = index == description.bindings.size();
    const Placement place =
        is_heap ? Placement{Placement::Kind::Table, ~0U} : plan.placements[index];
    const Shape shape = shape_of(asked.kind);
    dxil_spv_vulkan_binding own{.set = static_cast<unsigned>(is_heap ? Tag::Heap : Tag::Binding),
                                .binding = is_heap ? 0 : index,
                                .root_constant_index = place.index,
                                .bindless = {place.offset, place.kind == Placement::Kind::Table}};
    if (place.kind == Placement::Kind::Address) {
      own.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_BUFFER_DEVICE_ADDRESS;
    } else if (shape == Shape::RawBuffer || shape == Shape::AccelerationStructure) {
      // A heap has the addresses of acceleration structures in a buffer.
      own.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    } else if (shape == Shape::TypedBuffer) {
      own.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_TEXEL_BUFFER;
    }
    return own;
  }

  static dxil_spv_bool view(void* self, const dxil_spv_d3d_binding* asked,
                            dxil_spv_srv_vulkan_binding* result) {
    result->buffer_binding = of(self).map('t', *asked);
    return DXIL_SPV_TRUE;
  }

  static dxil_spv_bool sampler(void* self, const dxil_spv_d3d_binding* asked,
                               dxil_spv_vulkan_binding* result) {
    *result = of(self).map('s', *asked);
    return DXIL_SPV_TRUE;
  }

  static dxil_spv_bool writable_view(void* self, const dxil_spv_uav_d3d_binding* asked,
                                     dxil_spv_uav_vulkan_binding* result) {
    result->buffer_binding = of(self).map('u', asked->d3d_binding);
    dxil_spv_vulkan_binding& counter = result->counter_binding = result->buffer_binding;
    counter.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_TEXEL_BUFFER;
    if (counter.set == static_cast<unsigned>(Tag::Binding)) {
      counter.set = static_cast<unsigned>(Tag::Counter);
    }
    if (asked->has_counter != 0 && counter.bindless.use_heap == 0) {
      log_complaint("a root descriptor cannot have a counter");
      return DXIL_SPV_FALSE;
    }
    return DXIL_SPV_TRUE;
  }

  static dxil_spv_bool constants(void* self, const dxil_spv_d3d_binding* asked,
                                 dxil_spv_cbv_vulkan_binding* result) {
    const dxil_spv_vulkan_binding own = of(self).map('b', *asked);
    result->push_constant =
        own.set == static_cast<unsigned>(Tag::Binding) &&
        of(self).plan.placements[own.binding].kind == Placement::Kind::Constants;
    if (result->push_constant != 0) {
      result->vulkan.push_constant.offset_in_words = own.root_constant_index;
    } else {
      result->vulkan.uniform_binding = own;
    }
    return DXIL_SPV_TRUE;
  }

  static dxil_spv_bool attribute(void* /*self*/, const dxil_spv_d3d_vertex_input* asked,
                                 dxil_spv_vulkan_vertex_input* result) {
    result->location = asked->start_row;
    return DXIL_SPV_TRUE;
  }

  static dxil_spv_bool output(void* self, const dxil_spv_d3d_shader_stage_io* asked,
                              dxil_spv_vulkan_shader_stage_io* result) {
    of(self).outputs.varyings.push_back({asked->semantic, asked->semantic_index, result->location,
                                         result->component, result->flags != 0});
    return DXIL_SPV_TRUE;
  }

  static dxil_spv_bool input(void* self, const dxil_spv_d3d_shader_stage_io* asked,
                             dxil_spv_vulkan_shader_stage_io* result) {
    result->location = unwritten_location;
    for (const Varying& each : of(self).plan.previous_outputs.varyings) {
      if (strcasecmp(each.semantic.c_str(), asked->semantic) == 0 &&
          each.index == asked->semantic_index) {
        *result = {each.location, each.component, each.is_per_primitive ? 1U : 0U};
      }
    }
    return DXIL_SPV_TRUE;
  }
};

void add_options(dxil_spv_converter converter, const Plan& plan, bool is_node) {
  const auto add = [&](const auto& option) {
    if (dxil_spv_converter_add_option(converter, &option.base) != DXIL_SPV_SUCCESS) {
      fail("dxil-spirv lacks an option");
    }
  };
  constexpr dxil_spv_bool yes = DXIL_SPV_TRUE;
  constexpr dxil_spv_bool no = DXIL_SPV_FALSE;
  constexpr unsigned radv = 3;
  constexpr unsigned mesa_26 = 26 << 22;
  add(dxil_spv_option_driver_version{{DXIL_SPV_OPTION_DRIVER_VERSION}, radv, mesa_26});
  add(dxil_spv_option_subgroup_properties{{DXIL_SPV_OPTION_SUBGROUP_PROPERTIES}, 32, 64});
  add(dxil_spv_option_ssbo_alignment{{DXIL_SPV_OPTION_SSBO_ALIGNMENT}, 1});
  add(dxil_spv_option_physical_storage_buffer{{DXIL_SPV_OPTION_PHYSICAL_STORAGE_BUFFER},
                                              plan.root_addresses != 0 || is_node});
  add(dxil_spv_option_root_constant_inline_uniform_block{
      {DXIL_SPV_OPTION_ROOT_CONSTANT_INLINE_UNIFORM_BLOCK},
      static_cast<unsigned>(Tag::Root),
      0,
      is_node});
  add(dxil_spv_option_shader_demote_to_helper{{DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER}, yes});
  add(dxil_spv_option_typed_uav_read_without_format{{DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT},
                                                    yes});
  add(dxil_spv_option_shader_i8_dot{{DXIL_SPV_OPTION_SHADER_I8_DOT}, yes});
  add(dxil_spv_option_scalar_block_layout{{DXIL_SPV_OPTION_SCALAR_BLOCK_LAYOUT}, yes, yes});
  add(dxil_spv_option_barycentric_khr{{DXIL_SPV_OPTION_BARYCENTRIC_KHR}, yes});
  add(dxil_spv_option_compute_shader_derivatives{
      {DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES}, no, yes});
  add(dxil_spv_option_compute_shader_derivatives_quad{
      {DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES_QUAD}, yes});
  add(dxil_spv_option_shader_ray_tracing_primitive_culling{
      {DXIL_SPV_OPTION_SHADER_RAY_TRACING_PRIMITIVE_CULLING}, yes});
  add(dxil_spv_option_min_precision_native_16bit{{DXIL_SPV_OPTION_MIN_PRECISION_NATIVE_16BIT},
                                                 yes});
  add(dxil_spv_option_denorm_preserve_support{{DXIL_SPV_OPTION_DENORM_PRESERVE_SUPPORT}, yes, yes});
  add(dxil_spv_option_quad_control_reconvergence{
      {DXIL_SPV_OPTION_QUAD_CONTROL_RECONVERGENCE}, yes, yes, no});
  add(dxil_spv_option_ssbo_addressing_behavior{
      {DXIL_SPV_OPTION_SSBO_ADDRESSING_BEHAVIOR}, yes, yes});
  add(dxil_spv_options_float_controls_2{{DXIL_SPV_OPTION_FLOAT_CONTROLS_2}, yes});
  add(dxil_spv_option_rasterizer_sample_count{
      {DXIL_SPV_OPTION_RASTERIZER_SAMPLE_COUNT}, plan.samples, no});
  add(dxil_spv_option_dual_source_blending{{DXIL_SPV_OPTION_DUAL_SOURCE_BLENDING},
                                           plan.has_dual_source});
}

bool writes_layer(std::string_view bytecode) {
  constexpr uint32_t render_target_array_index = 4;
  constexpr uint64_t element_bytes = 32;
  return std::ranges::any_of(std::array{"OSG1", "PSG1"}, [&](const char* tag) {
    const std::optional<Bytes> part = find_part(bytecode, tag);
    for (uint32_t index = 0; part && index < part->at(0); ++index) {
      if (part->at(part->at(4) + (index * element_bytes) + 12) == render_target_array_index) {
        return true;
      }
    }
    return false;
  });
}

/// Otherwise SV_ViewID is 0. Vulkan's views choose the layer, so the shader must not.
/// Returns the values of specialisation constants.
std::map<unsigned, unsigned> enable_views(dxil_spv_converter converter, std::string_view bytecode) {
  constexpr uint32_t reads_view_id = 0x10000;
  // Two bits for each view.
  constexpr unsigned views_in_order = 0b11'10'01'00;
  const std::optional<Bytes> features = find_part(bytecode, "SFI0");
  if (!features || (features->at(0) & reads_view_id) == 0 || writes_layer(bytecode)) {
    return {};
  }
  const dxil_spv_option_view_instancing option{
      {DXIL_SPV_OPTION_VIEW_INSTANCING}, DXIL_SPV_TRUE, DXIL_SPV_FALSE, 0, 1};
  dxil_spv_converter_add_option(converter, &option.base);
  return {{option.view_index_to_view_instance_spec_id, views_in_order}};
}

void take_wave_sizes(dxil_spv_converter converter, Translation& translation) {
  unsigned least = 0;
  unsigned most = 0;
  unsigned preferred = 0;
  dxil_spv_converter_get_compute_wave_size_range(converter, &least, &most, &preferred);
  if (least != 0) {
    translation.wave_size = {least, std::max(least, most), preferred};
    return;
  }
  dxil_spv_converter_get_compute_heuristic_min_wave_size(converter, &least);
  dxil_spv_converter_get_compute_heuristic_max_wave_size(converter, &most);
  translation.guessed_wave_size = most == 32 ? most : 0;
  translation.guessed_wave_size = most != 32 && least == 64 ? least : translation.guessed_wave_size;
}

/// As Proton launches a node that the application starts: each workgroup runs it once.
void take_launch(const dxil_spv_node_input_data& node, Translation& translation) {
  constexpr unsigned threads_together = 32;
  translation.is_node = true;
  translation.record_bytes = node.payload_stride;
  translation.constants = {{node.is_entry_point_spec_id, 1},
                           {node.is_indirect_bda_stride_program_entry_spec_id, 0}};
  if (node.launch_type == DXIL_SPV_NODE_LAUNCH_TYPE_THREAD) {
    translation.constants[node.thread_group_size_spec_id[0]] = threads_together;
    translation.guessed_wave_size = threads_together;
  } else if (node.launch_type == DXIL_SPV_NODE_LAUNCH_TYPE_BROADCASTING) {
    translation.constants[node.is_static_broadcast_node_spec_id] = 1;
    translation.constants[node.dispatch_grid_is_upper_bound_spec_id] = 0;
  }
}

/// The first argument of a call of `dx.op.*` says what it does, so `%2 = call float
/// @dx.op.unary.f32(i32 13, %1)` becomes `%2 = Sin(%1)`.
std::string with_operation_named(const std::string& line) {
  constexpr std::string_view opening = "(i32 ";
  const size_t open = line.find(opening, line.find("@dx.op."));
  if (open == std::string::npos) {
    return line;
  }
  char* rest = nullptr;
  const unsigned long number = std::strtoul(&line[open + opening.size()], &rest, 10);
  const auto* found = std::ranges::find(dxil_opcodes, number, &DxilOpcode::number);
  if (found == std::end(dxil_opcodes)) {
    return line;
  }
  return fmt::format("{}{}({}", line.substr(0, line.find("call ")), found->name,
                     rest + std::strspn(rest, ", "));
}

}  // namespace

Description describe_dxil(std::string_view bytecode) {
  dxil_spv_parsed_blob blob = parse(bytecode);
  const uint32_t version = find_part(bytecode, "DXIL").value_or(Bytes()).at(0);
  Description description{.profile = fmt::format("{}_{}_{}", profile_names.at(version >> 16),
                                                 version >> 4 & 0xf, version & 0xf)};
  unsigned count = 0;
  dxil_spv_parsed_blob_get_num_entry_points(blob, &count);
  for (unsigned index = 0; index < count; ++index) {
    const char* mangled = "";
    const char* name = "";
    dxil_spv_parsed_blob_get_entry_point_name(blob, index, &mangled);
    dxil_spv_parsed_blob_get_entry_point_demangled_name(blob, index, &name);
    dxil_spv_node_input_data node{};
    dxil_spv_parsed_blob_get_entry_point_node_input(blob, index, &node);
    description.exports.push_back(
        {name, mangled,
         node.launch_type != DXIL_SPV_NODE_LAUNCH_TYPE_INVALID
             ? "node"
             : stage_names.at(dxil_spv_parsed_blob_get_shader_stage_for_entry(blob, mangled))});
  }
  dxil_spv_parsed_blob_scan_resources(
      blob, list_binding<'t'>, list_binding<'s'>, list_binding<'b'>,
      [](void* list, const dxil_spv_uav_d3d_binding* asked, dxil_spv_uav_vulkan_binding* result) {
        return list_binding<'u'>(list, &asked->d3d_binding, result);
      },
      &description.bindings);
  std::set<std::string> signatures;
  for (unsigned index = 0; index < dxil_spv_parsed_blob_get_num_rdat_subobjects(blob); ++index) {
    dxil_spv_rdat_subobject object{};
    dxil_spv_parsed_blob_get_rdat_subobject(blob, index, &object);
    if (object.kind == DXIL_SPV_RDAT_SUBOBJECT_KIND_GLOBAL_ROOT_SIGNATURE) {
      signatures.emplace(static_cast<const char*>(object.payload), object.payload_size);
    }
  }
  // Among several, it is the application that chooses.
  description.root_signature = signatures.size() == 1 ? *signatures.begin() : "";
  return description;
}

Trace disassemble_dxil(std::string_view bytecode) {
  const char* text = "";
  dxil_spv_parsed_blob_get_disassembled_ir(parse(bytecode), &text);
  Trace trace = take_listing(text);
  std::istringstream lines(std::exchange(trace.files.front().text, ""));
  // The metadata at the end is left out.
  for (std::string line; std::getline(lines, line) && !line.starts_with('!');) {
    trace.files.front().text += with_operation_named(line) + "\n";
  }
  return trace;
}

Translation translate_as_vkd3d(std::string_view bytecode, const Description& description,
                               const Plan& plan) {
  dxil_spv_converter converter = nullptr;
  dxil_spv_parsed_blob blob = parse(bytecode);
  if (dxil_spv_create_converter(blob, &converter) != DXIL_SPV_SUCCESS) {
    fail("dxil-spirv does not start");
  }
  dxil_spv_node_input_data node{};
  for (unsigned index = 0; index < description.exports.size(); ++index) {
    const Export& each = description.exports[index];
    if (each.mangled_name == plan.mangled_name && each.stage == "node") {
      dxil_spv_parsed_blob_get_entry_point_node_input(blob, index, &node);
    }
  }
  const bool is_node = node.launch_type != DXIL_SPV_NODE_LAUNCH_TYPE_INVALID;
  add_options(converter, plan, is_node);
  std::map<unsigned, unsigned> constants = enable_views(converter, bytecode);
  if (!plan.mangled_name.empty()) {
    dxil_spv_converter_set_entry_point(converter, plan.mangled_name.c_str());
  }
  Mapper mapper{description, plan};
  dxil_spv_converter_set_root_constant_word_count(converter, plan.root_words);
  dxil_spv_converter_set_root_descriptor_count(converter, plan.root_addresses);
  dxil_spv_converter_set_srv_remapper(converter, Mapper::view, &mapper);
  dxil_spv_converter_set_sampler_remapper(converter, Mapper::sampler, &mapper);
  dxil_spv_converter_set_uav_remapper(converter, Mapper::writable_view, &mapper);
  dxil_spv_converter_set_cbv_remapper(converter, Mapper::constants, &mapper);
  dxil_spv_converter_set_vertex_input_remapper(converter, Mapper::attribute, &mapper);
  dxil_spv_converter_set_stage_output_remapper(converter, Mapper::output, &mapper);
  if (!plan.previous_bytecode.empty()) {
    dxil_spv_converter_set_stage_input_remapper(converter, Mapper::input, &mapper);
  }
  if (plan.previous_outputs.first_patch_location != 0) {
    dxil_spv_converter_set_patch_location_offset(converter,
                                                 plan.previous_outputs.first_patch_location);
  }
  dxil_spv_compiled_spirv made{};
  if (dxil_spv_converter_run(converter) != DXIL_SPV_SUCCESS ||
      dxil_spv_converter_get_compiled_spirv(converter, &made) != DXIL_SPV_SUCCESS) {
    const bool has_ags = std::ranges::count(description.bindings, ags_space, &Binding::space) != 0;
    fail(has_ags ? "it uses an intrinsic of AMD's AGS that Proton lacks on a Steam Deck"
                 : "dxil-spirv cannot translate it");
  }
  const auto* words = static_cast<const uint32_t*>(made.data);
  Translation translation{.spirv = {words, words + (made.size / sizeof(uint32_t))},
                          .constants = std::move(constants),
                          .outputs = std::move(mapper.outputs)};
  take_origins(translation, false);
  take_wave_sizes(converter, translation);
  if (is_node) {
    take_launch(node, translation);
  }
  if (description.profile.starts_with("hs")) {
    dxil_spv_converter_get_patch_location_offset(converter,
                                                 &translation.outputs.first_patch_location);
  }
  return translation;
}

}  // namespace shaderlens::direct3d
