#include "model/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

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
            return DescriptorSlot{slot.whole("set").value_or(0), slot.whole("binding").value_or(0),
                                  slot.required_text("type"), slot.whole("count").value_or(1),
                                  slot.text("name").value_or("")};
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
      .robust_access = fields.truth("robust_access")};
  if (const std::optional<std::string> inputs = fields.text("subpass_inputs")) {
    if (inputs != "tile" && inputs != "memory") {
      fields.refuse("subpass_inputs", "it must be tile or memory");
    }
    state.subpass_inputs = inputs == "tile" ? SubpassInputs::Tile : SubpassInputs::Memory;
  }
  fields.finish();
  return state;
}

Json table_of(const std::vector<Setting>& settings) {
  Json table = Json::object();
  for (const auto& [name, value] : settings) {
    table[name] = value;
  }
  return table;
}

/// Without the members that are null or false, and without an empty name.
Json without_unset(const Json& object) {
  Json kept = Json::object();
  for (const auto& member : object.items()) {
    const Json& value = member.value();
    if (!value.is_null() && value != false && (member.key() != "name" || value != Json(""))) {
      kept[member.key()] = value;
    }
  }
  return kept;
}

template <typename Item, typename Convert>
Json list_or_null(const std::optional<std::vector<Item>>& items, Convert convert) {
  return items ? array_of(*items, [&](const Item& item) { return without_unset(convert(item)); })
               : Json();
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
                    .relaxed_as_half = fields.truth("relaxed_as_half")};
  if (std::optional<Fields> state = fields.table("state")) {
    settings.state = read_state(*state);
  }
  return settings;
}

Json state_json(const PipelineOptions& state) {
  return without_unset(
      {{"root_signature", or_null(state.root_signature)},
       {"descriptors", list_or_null(state.descriptors,
                                    [](const DescriptorSlot& slot) {
                                      return Json{{"set", slot.set},
                                                  {"binding", slot.binding},
                                                  {"type", slot.type},
                                                  {"count", slot.count},
                                                  {"name", slot.name}};
                                    })},
       {"push_constant_bytes", or_null(state.push_constant_bytes)},
       {"attributes", list_or_null(state.attributes,
                                   [](const Attribute& attribute) {
                                     return Json{{"location", attribute.location},
                                                 {"format", attribute.format},
                                                 {"buffer", attribute.buffer},
                                                 {"offset", or_null(attribute.offset)},
                                                 {"name", attribute.name}};
                                   })},
       {"vertex_buffers", list_or_null(state.vertex_buffers,
                                       [](const VertexBuffer& buffer) {
                                         return Json{{"stride", buffer.stride},
                                                     {"per_instance", buffer.per_instance}};
                                       })},
       {"render_targets", list_or_null(state.render_targets,
                                       [](const RenderTarget& target) {
                                         return Json{{"format", target.format},
                                                     {"blend", target.blend},
                                                     {"write_mask", target.write_mask}};
                                       })},
       {"depth_format", or_null(state.depth_format)},
       {"samples", or_null(state.samples)},
       {"alpha_to_coverage", state.alpha_to_coverage.value()},
       {"topology", or_null(state.topology)},
       {"patch_points", or_null(state.patch_points)},
       {"views", or_null(state.views)},
       {"foveation", state.foveation.value()},
       {"subpass_inputs", state.subpass_inputs == SubpassInputs::Tile ? Json() : Json("memory")},
       {"robust_access", state.robust_access.value()}});
}

Json settings_json(const Settings& settings) {
  Json object =
      without_unset({{"targets", settings.targets},
                     {"compiler", settings.compiler ? Json(name_of(*settings.compiler)) : Json()},
                     {"include_folders", settings.include_folders},
                     {"defines", settings.defines},
                     {"flags", settings.flags},
                     {"wave_size", or_null(settings.wave_size)},
                     {"constants", table_of(settings.constants)},
                     {"pins", table_of(settings.pins)},
                     {"channels", table_of(settings.channels)},
                     {"trips", settings.trips},
                     {"state", state_json(settings.state)}});
  object["relaxed_as_half"] = settings.relaxed_as_half.value();
  return object;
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
