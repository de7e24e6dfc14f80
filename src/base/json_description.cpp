#include "base/json_description.hpp"

namespace shaderlens {

void JsonFields::add(std::string_view name, Json value) {
  members.emplace_back(name, std::move(value));
}

void JsonFields::declare(std::string_view name, JsonType (*type)(), JsonBounds bounds,
                         bool is_optional) {
  record.fields.push_back({std::string(name), type(), bounds, is_optional});
}

Json object_of(JsonTable<Json> members) {
  Json::object_t object;
  // Its keys are constant, so growing would copy each value with all that it holds.
  object.reserve(members.size());
  for (auto& [name, value] : members) {
    object[name] = std::move(value);
  }
  return object;
}

std::vector<std::string_view> enumerator_names(std::string_view (*name_at)(size_t)) {
  std::vector<std::string_view> names;
  try {
    while (true) {
      names.push_back(name_at(names.size()));
    }
  } catch (const std::out_of_range&) {
    return names;
  }
}

JsonType json_kinds::choice_of(const Json& values) {
  JsonType type{JsonType::Kind::Choice};
  for (const Json& value : values) {
    type.choices.push_back(compact_json(value));
  }
  return type;
}

}  // namespace shaderlens
