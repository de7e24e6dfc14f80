#include "model/result_json.hpp"

#include <algorithm>

namespace shaderlens {
namespace {

/// Results and shaders do; every other item of a list is one row.
bool holds_tables(const Json& item) {
  return item.is_object() &&
         (item.contains("shaders") || item.contains("code_hash") || item.contains("same_code"));
}

// NOLINTNEXTLINE(misc-no-recursion): results are a few levels deep.
void print(const Json& value, size_t depth, bool is_row, std::string& text) {
  const bool is_flat = !value.is_structured() || std::ranges::none_of(value, &Json::is_structured);
  if (is_row || is_flat) {
    text += compact_json(value);
    return;
  }
  text += value.is_object() ? '{' : '[';
  const char* separator = "\n";
  for (const auto& member : value.items()) {
    text += separator + std::string(depth + 1, ' ');
    text += value.is_object() ? compact_json(member.key()) + ": " : "";
    print(member.value(), depth + 1, value.is_array() && !holds_tables(member.value()), text);
    separator = ",\n";
  }
  text += "\n" + std::string(depth, ' ') + (value.is_object() ? '}' : ']');
}

}  // namespace

template <>
void describe_json(JsonObject<Compilers>& object) {
  object.name("Compilers");
  object.field("frontend", &Compilers::frontend);
  object.field("backend", &Compilers::backend);
}

template <>
void describe_json(JsonObject<Diagnostic>& object) {
  object.name("Diagnostic");
  object.field("severity", &Diagnostic::severity);
  object.field("message", &Diagnostic::message);
  object.field("file", &Diagnostic::file);
  object.field("line", &Diagnostic::line);
  object.field("column", &Diagnostic::column);
  object.optional_field("cause",
                        [](auto& it) { return only_if(it.cause != Cause::Other, it.cause); });
  object.optional_field("target", &Diagnostic::target);
}

template <>
void describe_json(JsonObject<Intermediate>& object) {
  object.name("Intermediate");
  object.field("name", &Intermediate::name);
  object.field("text", &Intermediate::text);
}

template <>
void describe_json(JsonObject<Target>& object) {
  object.name("Target");
  object.field("name", &Target::name);
  object.field("vendor", &Target::vendor);
  object.field("architecture", &Target::architecture);
  object.field("example", &Target::example);
  object.field("wave_sizes", &Target::wave_sizes);
  object.field("aliases", &Target::aliases);
  object.field("card", &Target::card);
}

template <>
void describe_json(JsonObject<Card>& object) {
  object.name("Card");
  object.field("name", &Card::name);
  object.field("title", &Card::title);
  object.field("target", &Card::target);
  object.field("timed", &Card::timed);
  object.optional_field("caveat", &Card::caveat);
}

JsonTable<decltype(Statistic::value)> statistics_table(const std::vector<Statistic>& statistics) {
  JsonTable<decltype(Statistic::value)> table;
  for (const Statistic& statistic : statistics) {
    table.emplace_back(statistic.name, statistic.value);
  }
  return table;
}

std::vector<std::string_view> stage_names(const std::vector<Stage>& stages) {
  std::vector<std::string_view> names(stages.size());
  std::ranges::transform(stages, names.begin(), [](Stage stage) { return name_of(stage); });
  return names;
}

std::string print_json(const Json& root) {
  std::string text;
  print(root, 0, false, text);
  return text + "\n";
}

}  // namespace shaderlens
