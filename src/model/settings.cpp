#include "model/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/workload.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

template <typename Item, typename Read>
std::optional<std::vector<Item>> read_list(Fields& fields, const std::string& key, Read read) {
  std::optional<std::vector<Fields>> tables = fields.tables(key);
  if (!tables) {
    return std::nullopt;
  }
  std::vector<Item> items;
  for (Fields& table : *tables) {
    items.push_back(read(table));
    table.finish();
  }
  return items;
}

PipelineOptions read_state(Fields& fields) {
  PipelineOptions state{
      .views = fields.whole("views"),
      .foveation = fields.truth("foveation"),
      .root_signature = fields.text("root_signature"),
      .descriptors = read_list<DescriptorSlot>(
          fields, "descriptors",
          [](Fields& slot) {
            return DescriptorSlot{slot.whole("set").value_or(0),  slot.whole("binding").value_or(0),
                                  slot.required_text("type"),     slot.whole("count").value_or(1),
                                  slot.text("name").value_or(""), slot.texts("samplers")};
          }),
      .push_constant_bytes = fields.whole("push_constant_bytes"),
      .attributes = read_list<Attribute>(fields, "attributes",
                                         [](Fields& attribute) {
                                           return Attribute{attribute.whole("location").value_or(0),
                                                            attribute.required_text("format"),
                                                            attribute.whole("buffer").value_or(0),
                                                            attribute.whole("offset"),
                                                            attribute.text("name").value_or("")};
                                         }),
      .vertex_buffers = read_list<VertexBuffer>(
          fields, "vertex_buffers",
          [](Fields& buffer) {
            return VertexBuffer{buffer.whole("stride").value_or(0), buffer.flag("per_instance")};
          }),
      .render_targets = read_list<RenderTarget>(fields, "render_targets",
                                                [](Fields& target) {
                                                  return RenderTarget{
                                                      target.text("format").value_or(""),
                                                      target.text("blend").value_or("off"),
                                                      target.text("write_mask").value_or("rgba")};
                                                }),
      .depth_format = fields.text("depth_format"),
      .samples = fields.whole("samples"),
      .alpha_to_coverage = fields.truth("alpha_to_coverage"),
      .topology = fields.text("topology"),
      .patch_points = fields.whole("patch_points"),
      .robust_access = fields.truth("robust_access"),
      .depth_test = fields.text("depth_test"),
      .depth_write = fields.truth("depth_write"),
      .wave_sizes = read_list<StageWaveSize>(fields, "wave_sizes",
                                             [](Fields& own) {
                                               return StageWaveSize{own.required_text("stage"),
                                                                    own.whole("size").value_or(0)};
                                             }),
      .complete = fields.truth("complete")};
  if (const std::optional<std::string> inputs = fields.text("subpass_inputs")) {
    if (inputs != "tile" && inputs != "memory") {
      fields.refuse("subpass_inputs", "it must be tile or memory");
    }
    state.subpass_inputs = inputs == "tile" ? SubpassInputs::Tile : SubpassInputs::Memory;
  }
  fields.finish();
  return state;
}

}  // namespace

std::string with_forward_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

Settings read_settings(Fields& fields) {
  Settings settings{.targets = fields.texts("targets"),
                    .compiler = fields.choice("compiler", compiler_named),
                    .include_folders = fields.texts("include_folders"),
                    .defines = fields.texts("defines"),
                    .flags = fields.texts("flags"),
                    .wave_size = fields.whole("wave_size"),
                    .constants = read_named_values(fields, "constants"),
                    .pins = read_named_values(fields, "pins"),
                    .channels = read_named_values(fields, "channels"),
                    .trips = fields.texts("trips"),
                    .relaxed_as_half = fields.truth("relaxed_as_half"),
                    .route = fields.choice("route", route_named)};
  settings.workload = read_workload(fields);
  if (std::optional<Fields> state = fields.table("state")) {
    settings.state = read_state(*state);
  }
  return settings;
}

std::vector<Setting> read_named_values(Fields& fields, const std::string& key) {
  std::optional<Fields> own = fields.table(key);
  std::vector<Setting> all;
  if (!own) {
    return all;
  }
  for (const std::string& name : own->keys()) {
    std::vector<std::string> parts;
    for (const Json& part : own->raw(name)) {
      if (part.is_structured() || own->raw(name).is_object()) {
        own->refuse(name, "it must be a value or a list of values");
      }
      parts.push_back(scalar_text(part));
    }
    all.push_back({name, fmt::to_string(fmt::join(parts, ","))});
  }
  return all;
}

}  // namespace shaderlens
