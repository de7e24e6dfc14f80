#include "base/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace shaderlens {

std::string scalar_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Fields::Fields(const Document& document, const Json& object, std::string path)
    : document_(&document), object_(&object), path_(std::move(path)) {
  if (!object.is_object()) {
    refuse("", "it must be a table");
  }
}

std::string Fields::path_of(const std::string& key) const {
  return path_.empty() || key.empty() ? path_ + key : path_ + "." + key;
}

unsigned Fields::line_of(const std::string& key) const {
  auto place = document_->lines.find(path_of(key));
  place = place == document_->lines.end() ? document_->lines.find(path_) : place;
  return place == document_->lines.end() ? 0 : place->second;
}

void Fields::refuse(const std::string& key, const std::string& problem) const {
  const std::string path = path_of(key);
  const unsigned line = line_of(key);
  throw Error(
      Status::InputFailed,
      std::vector<Diagnostic>{{Severity::Error, path.empty() ? problem : path + ": " + problem,
                               document_->file, line, line == 0 ? 0U : 1U}});
}

bool Fields::has(const std::string& key) const {
  return object_->contains(key) && !object_->at(key).is_null();
}

std::vector<std::string> Fields::keys() const {
  std::vector<std::string> all;
  for (const auto& member : object_->items()) {
    all.push_back(member.key());
  }
  return all;
}

const Json& Fields::raw(const std::string& key) {
  static const Json nothing;
  asked_.insert(key);
  return has(key) ? object_->at(key) : nothing;
}

std::optional<std::string> Fields::text(const std::string& key) {
  const Json& value = raw(key);
  if (!value.is_null() &&
      (!value.is_string() || value.get<std::string>().find('\0') != std::string::npos)) {
    refuse(key, "it must be a text");
  }
  return value.is_null() ? std::nullopt : std::optional(value.get<std::string>());
}

std::string Fields::required_text(const std::string& key) {
  std::string value = text(key).value_or("");
  if (value.empty()) {
    refuse(key, "it is missing");
  }
  return value;
}

std::optional<double> Fields::number(const std::string& key) {
  const Json& value = raw(key);
  if (!value.is_null() && (!value.is_number() || !(value.get<double>() >= 0))) {
    refuse(key, "it must be a number, and not a negative one");
  }
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

std::optional<unsigned> Fields::whole(const std::string& key) {
  const std::optional<double> value = number(key);
  if (value && (!raw(key).is_number_integer() || *value > std::numeric_limits<unsigned>::max())) {
    refuse(key, "it must be a whole number below 2^32");
  }
  return value ? std::optional(static_cast<unsigned>(*value)) : std::nullopt;
}

std::optional<bool> Fields::truth(const std::string& key) {
  const Json& value = raw(key);
  if (!value.is_null() && !value.is_boolean()) {
    refuse(key, "it must be true or false");
  }
  return value.is_null() ? std::nullopt : std::optional(value.get<bool>());
}

std::vector<std::string> Fields::texts(const std::string& key) {
  const Json& value = raw(key);
  std::vector<std::string> all;
  // A text iterates as itself, and null as nothing.
  for (const Json& item : value) {
    if (value.is_object() || !item.is_string() ||
        item.get<std::string>().find('\0') != std::string::npos) {
      refuse(key, "it must be a list of texts");
    }
    all.push_back(item);
  }
  return all;
}

std::optional<Fields> Fields::table(const std::string& key) {
  const Json& value = raw(key);
  return value.is_null() ? std::nullopt : std::optional(Fields(*document_, value, path_of(key)));
}

std::optional<std::vector<Fields>> Fields::tables(const std::string& key) {
  const Json& value = raw(key);
  if (value.is_null()) {
    return std::nullopt;
  }
  if (!value.is_array()) {
    refuse(key, "it must be a list of tables");
  }
  std::vector<Fields> all;
  for (const Json& item : value) {
    all.push_back(Fields(*document_, item, fmt::format("{}[{}]", path_of(key), all.size())));
  }
  return all;
}

void Fields::check_format(unsigned newest) {
  if (const unsigned format = whole("format").value_or(newest); format > newest) {
    refuse("format", fmt::format("it is {}, from a later shaderlens; this one reads up to {}",
                                 format, newest));
  }
}

void Fields::finish() const {
  for (const std::string& key : keys()) {
    if (!asked_.contains(key)) {
      refuse(key, fmt::format("there is no such field; there are {}", fmt::join(asked_, ", ")));
    }
  }
}

}  // namespace shaderlens
