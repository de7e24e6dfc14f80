//   "Saving": {
//     "type": "object",
//     "required": ["name","amount"],
//     "properties": {
//       "name": {"type":"string"},
//       "amount": {"type":"integer","minimum":1}
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "programs/schema/writers.hpp"

namespace shaderlens::schema {
namespace {

Json number_schema(const JsonType& type, const JsonBounds& bounds) {
  Json schema = {{"type", type.kind == JsonType::Kind::Integer ? "integer" : "number"}};
  if (bounds.least || type.is_unsigned) {
    schema["minimum"] = bounds.least.value_or(0);
  }
  if (bounds.most) {
    schema["maximum"] = *bounds.most;
  }
  return schema;
}

// NOLINTNEXTLINE(misc-no-recursion): it follows the nesting of a C++ type.
Json schema_of(const JsonType& type, const JsonBounds& bounds) {
  Json parts = Json::array();
  for (const JsonType& part : type.parts) {
    parts.push_back(schema_of(part, bounds));
  }
  using enum JsonType::Kind;
  switch (type.kind) {
    case Null:
      return {{"type", "null"}};
    case Boolean:
      return {{"type", "boolean"}};
    case Integer:
    case Number:
      return number_schema(type, bounds);
    case Text:
      return {{"type", "string"}};
    case Choice:
      return {{"enum", Json::parse(fmt::format("[{}]", fmt::join(type.choices, ",")))}};
    case List:
      return {{"type", "array"}, {"items", parts.front()}};
    case Table:
      return {{"type", "object"}, {"additionalProperties", parts.front()}};
    case Tuple:
      return {{"type", "array"}, {"prefixItems", parts}};
    case Union:
      return {{"anyOf", parts}};
    case Object:
      break;
  }
  return {{"$ref", "#/$defs/" + type.record().name}};
}

/// The members of its schema, a field a line.
std::string members_of(const JsonRecord& record, const std::string& indent) {
  Json required = Json::array();
  std::vector<std::string> properties;
  for (const JsonField& field : record.fields) {
    if (!field.is_optional) {
      required.push_back(field.name);
    }
    properties.push_back(fmt::format(R"({}  "{}": {})", indent, field.name,
                                     compact_json(schema_of(field.type, field.bounds))));
  }
  return fmt::format(
      "{0}\"type\": \"object\",\n{0}\"required\": {1},\n{0}\"properties\": {{\n{2}\n{0}}}", indent,
      compact_json(required), fmt::join(properties, ",\n"));
}

}  // namespace

std::string write_json_schema(const JsonType& root, const std::string& title) {
  const std::vector<JsonRecord> records = records_within({root});
  std::vector<std::string> definitions;
  for (size_t index = 1; index < records.size(); ++index) {
    definitions.push_back(fmt::format("    \"{}\": {{\n{}\n    }}", records[index].name,
                                      members_of(records[index], "      ")));
  }
  return fmt::format(R"({{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "$comment": "Generated from the C++ descriptions by the build target `schema`. Do not edit.",
  "title": "{}",
  "description": "docs/json.md explains the fields. Later releases may add more.",
{},
  "$defs": {{
{}
  }}
}}
)",
                     title, members_of(records.front(), "  "), fmt::join(definitions, ",\n"));
}

}  // namespace shaderlens::schema
