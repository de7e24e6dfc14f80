#include "model/state_json.hpp"

#include "shaderlens/names.hpp"

namespace shaderlens {

template <>
void describe_json(JsonObject<DescriptorSlot>& object) {
  object.name("DescriptorSlot");
  object.field("set", &DescriptorSlot::set);
  object.field("binding", &DescriptorSlot::binding);
  object.field("type", &DescriptorSlot::type);
  object.field("count", &DescriptorSlot::count);
  object.optional_field("name", &DescriptorSlot::name);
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
  object.optional_field("alpha_to_coverage", [](auto& it) -> bool { return it.alpha_to_coverage; });
  object.optional_field("topology", &State::topology);
  object.optional_field("patch_points", &State::patch_points);
  object.optional_field("views", &State::views);
  object.optional_field("foveation", [](auto& it) -> bool { return it.foveation; });
  object.optional_field("subpass_inputs", [](auto& it) {
    return only_if<SubpassInputs>(it.subpass_inputs != SubpassInputs::Tile, it.subpass_inputs);
  });
  object.optional_field("robust_access", [](auto& it) -> bool { return it.robust_access; });
}

}  // namespace shaderlens
