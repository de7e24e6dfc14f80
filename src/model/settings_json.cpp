#include "model/settings_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

template <typename Sizes>
std::string joined_sizes(const std::optional<Sizes>& sizes, const char* separator) {
  return sizes ? fmt::to_string(fmt::join(*sizes, separator)) : "";
}

}  // namespace

JsonTable<std::string> table_of(const std::vector<Setting>& settings) {
  JsonTable<std::string> table;
  for (const auto& [name, value] : settings) {
    table.emplace_back(name, value);
  }
  return table;
}

template <>
void describe_json(JsonObject<DescriptorSlot>& object) {
  object.name("DescriptorSlot");
  object.field("set", &DescriptorSlot::set);
  object.field("binding", &DescriptorSlot::binding);
  object.field("type", &DescriptorSlot::type);
  object.field("count", &DescriptorSlot::count);
  object.optional_field("name", &DescriptorSlot::name);
  object.optional_field("samplers", &DescriptorSlot::samplers);
}

template <>
void describe_json(JsonObject<StageWaveSize>& object) {
  object.name("StageWaveSize");
  object.field("stage", &StageWaveSize::stage);
  object.field("size", &StageWaveSize::size);
}

template <>
void describe_json(JsonObject<Attribute>& object) {
  object.name("Attribute");
  object.field("location", &Attribute::location);
  object.field("format", &Attribute::format);
  object.field("buffer", &Attribute::buffer);
  object.optional_field("offset", &Attribute::offset);
  object.optional_field("name", &Attribute::name);
}

template <>
void describe_json(JsonObject<VertexBuffer>& object) {
  object.name("VertexBuffer");
  object.field("stride", &VertexBuffer::stride);
  object.optional_field("per_instance", &VertexBuffer::per_instance);
}

template <>
void describe_json(JsonObject<RenderTarget>& object) {
  object.name("RenderTarget");
  object.field("format", &RenderTarget::format);
  object.field("blend", &RenderTarget::blend);
  object.field("write_mask", &RenderTarget::write_mask);
}

template <>
void describe_json(JsonObject<PipelineOptions>& object) {
  using State = PipelineOptions;
  object.name("PipelineState");
  object.optional_field("root_signature", &State::root_signature);
  object.optional_field("descriptors", &State::descriptors);
  object.optional_field("push_constant_bytes", &State::push_constant_bytes);
  object.optional_field("attributes", &State::attributes);
  object.optional_field("vertex_buffers", &State::vertex_buffers);
  object.optional_field("render_targets", &State::render_targets);
  object.optional_field("depth_format", &State::depth_format);
  object.optional_field("samples", &State::samples);
  object.optional_field("alpha_to_coverage", [](auto& it) { return it.alpha_to_coverage.value(); });
  object.optional_field("topology", &State::topology);
  object.optional_field("patch_points", &State::patch_points);
  object.optional_field("views", &State::views);
  object.optional_field("foveation", [](auto& it) { return it.foveation.value(); });
  object.optional_field("subpass_inputs", [](auto& it) {
    return only_if(it.subpass_inputs != SubpassInputs::Tile, it.subpass_inputs.value());
  });
  object.optional_field("robust_access", [](auto& it) {
    return only_if(it.robust_access.is_set(), it.robust_access.value());
  });
  object.optional_field("depth_test", &State::depth_test);
  object.optional_field("depth_write", [](auto& it) {
    return only_if(it.depth_write.is_set(), it.depth_write.value());
  });
  object.optional_field("wave_sizes", &State::wave_sizes);
  object.optional_field("complete", [](auto& it) { return it.complete.value(); });
}

template <>
void describe_json(JsonObject<Settings>& object) {
  object.name("Settings");
  object.field("targets", &Settings::targets);
  object.optional_field("compiler", [](auto& it) {
    return it.compiler ? name_of(*it.compiler) : std::string_view();
  });
  object.optional_field(
      "route", [](auto& it) { return it.route ? name_of(*it.route) : std::string_view(); });
  object.field("include_folders", &Settings::include_folders);
  object.field("defines", &Settings::defines);
  object.field("flags", &Settings::flags);
  object.optional_field("wave_size", &Settings::wave_size);
  object.field("constants", [](auto& it) { return table_of(it.constants); });
  object.field("pins", [](auto& it) { return table_of(it.pins); });
  object.field("channels", [](auto& it) { return table_of(it.channels); });
  object.field("trips", &Settings::trips);
  object.field("state", &Settings::state);
  object.field("relaxed_as_half", [](auto& it) { return it.relaxed_as_half.value(); });
}

template <>
void describe_json(JsonObject<Workload>& object) {
  object.name("Workload");
  object.optional_field("dispatch", [](auto& it) { return joined_sizes(it.dispatch, ","); });
  object.optional_field("resolution", [](auto& it) { return joined_sizes(it.resolution, "x"); });
  object.optional_field("vertices", &Workload::vertices);
  object.optional_field("elements", &Workload::elements);
  object.optional_field(
      "seed", [](auto& it) { return only_if(it.seed != Workload().seed, it.seed.value()); });
  object.optional_field("values", [](auto& it) { return table_of(it.values); });
  object.optional_field("files", [](auto& it) { return table_of(it.files); });
  object.optional_field("textures", [](auto& it) { return table_of(it.textures); });
  object.optional_field("replay", &Workload::replay);
}

}  // namespace shaderlens
