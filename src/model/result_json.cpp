#include "model/result_json.hpp"

#include "shaderlens/names.hpp"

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

Json statistics_json(const std::vector<Statistic>& statistics) {
  Json object = Json::object();
  for (const Statistic& statistic : statistics) {
    std::visit([&](auto value) { object[statistic.name] = value; }, statistic.value);
  }
  return object;
}

Json intermediate_json(const Intermediate& intermediate) {
  return {{"name", intermediate.name}, {"text", intermediate.text}};
}

Json diagnostic_json(const Diagnostic& diagnostic) {
  Json object = {{"severity", name_of(diagnostic.severity)},
                 {"message", diagnostic.message},
                 {"file", diagnostic.file},
                 {"line", diagnostic.line},
                 {"column", diagnostic.column}};
  if (diagnostic.cause != Cause::Other) {
    object["cause"] = name_of(diagnostic.cause);
  }
  return object;
}

Json target_json(const Target& target) {
  return {{"name", target.name},
          {"vendor", target.vendor},
          {"architecture", target.architecture},
          {"example", target.example},
          {"wave_sizes", target.wave_sizes},
          {"aliases", target.aliases}};
}

std::string print_json(const Json& root) {
  std::string text;
  print(root, 0, false, text);
  return text + "\n";
}

}  // namespace shaderlens
