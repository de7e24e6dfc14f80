#include "model/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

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
      .foveation = fields.flag("foveation"),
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
      .alpha_to_coverage = fields.flag("alpha_to_coverage"),
      .topology = fields.text("topology"),
      .patch_points = fields.whole("patch_points"),
      .robust_access = fields.flag("robust_access")};
  const std::string inputs = fields.text("subpass_inputs").value_or("tile");
  if (inputs != "tile" && inputs != "memory") {
    fields.refuse("subpass_inputs", "it must be tile or memory");
  }
  state.subpass_inputs = inputs == "tile" ? SubpassInputs::Tile : SubpassInputs::Memory;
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

void fill_state(const PipelineOptions& from, PipelineOptions& state) {
  const auto fill = [&](auto field) { state.*field = state.*field ? state.*field : from.*field; };
  // These two exclude each other.
  if (!state.root_signature && !state.descriptors) {
    fill(&PipelineOptions::root_signature);
    fill(&PipelineOptions::descriptors);
  }
  fill(&PipelineOptions::views);
  fill(&PipelineOptions::foveation);
  fill(&PipelineOptions::push_constant_bytes);
  fill(&PipelineOptions::attributes);
  fill(&PipelineOptions::vertex_buffers);
  fill(&PipelineOptions::render_targets);
  fill(&PipelineOptions::depth_format);
  fill(&PipelineOptions::samples);
  fill(&PipelineOptions::alpha_to_coverage);
  fill(&PipelineOptions::topology);
  fill(&PipelineOptions::patch_points);
  fill(&PipelineOptions::robust_access);
  state.subpass_inputs = std::max(state.subpass_inputs, from.subpass_inputs);
}

void fill_settings(const std::vector<Setting>& from, std::vector<Setting>& settings) {
  for (const Setting& setting : from) {
    if (std::ranges::count(settings, setting.name, &Setting::name) == 0) {
      settings.push_back(setting);
    }
  }
}

/// A define of the request's own replaces one of the same name.
void fill_defines(std::vector<std::string> from, std::vector<std::string>& defines) {
  const auto name_in = [](const std::string& define) { return define.substr(0, define.find('=')); };
  std::erase_if(from, [&](const std::string& define) {
    return std::ranges::count(defines, name_in(define), name_in) != 0;
  });
  defines.insert(defines.begin(), from.begin(), from.end());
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
                    .relaxed_as_half = fields.flag("relaxed_as_half")};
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
       {"alpha_to_coverage", state.alpha_to_coverage},
       {"topology", or_null(state.topology)},
       {"patch_points", or_null(state.patch_points)},
       {"views", or_null(state.views)},
       {"foveation", state.foveation},
       {"subpass_inputs", state.subpass_inputs == SubpassInputs::Tile ? Json() : Json("memory")},
       {"robust_access", state.robust_access}});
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
  object["relaxed_as_half"] = settings.relaxed_as_half;
  return object;
}

Settings settings_of(const Request& request) {
  const CompileOptions& options = request.options;
  Settings settings{request.targets,         options.compiler,
                    options.include_folders, options.defines,
                    options.flags,           request.wave_size,
                    request.constants,       request.pins,
                    request.channels,        {},
                    options.relaxed_as_half, request.pipeline};
  if (request.trips.assumed != TripOptions().assumed) {
    settings.trips.push_back(std::to_string(request.trips.assumed));
  }
  for (const auto& [file, line, trips] : request.trips.settings) {
    settings.trips.push_back(fmt::format("{}:{}={}", file, line, trips));
  }
  return settings;
}

void apply_settings(const Settings& settings, const std::string& folder, Request& request) {
  Request own{
      .options = {.defines = settings.defines, .include_folders = settings.include_folders}};
  apply_compiler_command(settings.flags, own);
  if (!own.inputs.empty()) {
    throw Error(Status::InputFailed,
                "`" + own.inputs.front().path + "` is among the flags, but is no flag");
  }
  CompileOptions& options = request.options;
  request.targets = settings.targets.empty() ? request.targets : settings.targets;
  options.compiler = options.compiler ? options.compiler : settings.compiler;
  for (const std::string& include : own.options.include_folders) {
    options.include_folders.push_back(
        (std::filesystem::path(folder) / with_forward_slashes(include)).lexically_normal());
  }
  fill_defines(own.options.defines, options.defines);
  options.flags.insert(options.flags.begin(), own.options.flags.begin(), own.options.flags.end());
  options.relaxed_as_half |= settings.relaxed_as_half;
  request.wave_size = request.wave_size ? request.wave_size : settings.wave_size;
  fill_settings(settings.constants, request.constants);
  fill_settings(settings.pins, request.pins);
  fill_settings(settings.channels, request.channels);
  for (const std::string& trips : settings.trips) {
    add_trips(with_forward_slashes(trips), own.trips);
  }
  TripOptions& trips = request.trips;
  trips.assumed = trips.assumed == TripOptions().assumed ? own.trips.assumed : trips.assumed;
  trips.settings.insert(trips.settings.begin(), own.trips.settings.begin(),
                        own.trips.settings.end());
  fill_state(settings.state, request.pipeline);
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
