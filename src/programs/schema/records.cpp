#include <map>
#include <ranges>

#include "base/assertion.hpp"
#include "programs/schema/writers.hpp"

namespace shaderlens::schema {

std::vector<JsonRecord> records_within(const std::vector<JsonType>& roots) {
  std::vector<JsonRecord> records;
  std::map<std::string, JsonRecord (*)()> by_name;
  for (std::vector<JsonType> open(roots.rbegin(), roots.rend()); !open.empty();) {
    const JsonType type = std::move(open.back());
    open.pop_back();
    open.insert(open.end(), type.parts.rbegin(), type.parts.rend());
    if (type.kind != JsonType::Kind::Object) {
      continue;
    }
    JsonRecord record = type.record();
    const auto [entry, is_new] = by_name.try_emplace(record.name, type.record);
    // Each described type has a name of its own.
    SHADERLENS_ASSERT(!record.name.empty() && entry->second == type.record);
    if (is_new) {
      for (const auto& field : record.fields | std::views::reverse) {
        open.push_back(field.type);
      }
      records.push_back(std::move(record));
    }
  }
  return records;
}

}  // namespace shaderlens::schema
