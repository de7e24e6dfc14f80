#include "features/capture/tree.hpp"

#include <fmt/format.h>

#include "features/capture/limits.hpp"

namespace shaderlens::capture {
namespace {

const Tree& nothing() {
  static const Tree null;
  return null;
}

/// Copying or walking a deep tree would overflow the stack.
void check_nesting(std::string_view text) {
  size_t depth = 0;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted) {
      at += letter == '\\' ? 1 : 0;
    } else if (letter == '[' || letter == '{') {
      check_limit(++depth, limits::nesting, "levels of nesting");
    } else if ((letter == ']' || letter == '}') && depth != 0) {
      --depth;
    }
  }
}

}  // namespace

void damaged(const std::string& reason) {
  throw Error(Status::InputFailed, "the capture is damaged: " + reason);
}

void check_limit(size_t count, size_t limit, const char* what) {
  if (count > limit) {
    throw Error(Status::InputFailed,
                fmt::format("the capture is over the limit of {} {}", limit, what));
  }
}

Tree parse_tree(std::string_view text) {
  check_nesting(text);
  Tree tree = Tree::parse(text, nullptr, false);
  if (!tree.is_object()) {
    damaged("one of its descriptions is not a JSON object");
  }
  return tree;
}

const Tree& member(const Tree& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() ? nothing() : *found;
}

std::span<const Tree> elements(const Tree& object, const char* name) {
  const Tree& value = member(object, name);
  if (value.is_null()) {
    return {};
  }
  if (!value.is_array()) {
    damaged(fmt::format("`{}` is not a list", name));
  }
  return value.get_ref<const Tree::array_t&>();
}

uint64_t whole(const Tree& value) {
  if (!value.is_null() && !value.is_number_integer()) {
    damaged("something else is in the place of a whole number");
  }
  return value.is_null() ? 0 : value.get<uint64_t>();
}

uint64_t whole(const Tree& object, const char* name) {
  return whole(member(object, name));
}

uint32_t word(const Tree& object, const char* name) {
  const uint64_t number = whole(object, name);
  if (number > UINT32_MAX) {
    damaged(fmt::format("`{}` is out of range", name));
  }
  return static_cast<uint32_t>(number);
}

bool flag(const Tree& object, const char* name) {
  const Tree& value = member(object, name);
  return value.is_boolean() ? value.get<bool>() : whole(value) != 0;
}

std::optional<double> real(const Tree& value) {
  constexpr double largest = 1e20;
  if (value.is_null()) {
    return std::nullopt;
  }
  if (!value.is_number()) {
    damaged("something else is in the place of a number");
  }
  const double number = value.get<double>();
  return std::abs(number) < largest ? std::optional(number) : std::nullopt;
}

float fraction(const Tree& object, const char* name, float otherwise) {
  return static_cast<float>(real(member(object, name)).value_or(otherwise));
}

std::vector<uint8_t> bytes_in(const Tree& object, const char* name) {
  std::vector<uint8_t> bytes;
  for (const Tree& byte : elements(object, name)) {
    bytes.push_back(static_cast<uint8_t>(whole(byte)));
  }
  return bytes;
}

std::string text(const Tree& object, const char* name, size_t most) {
  const Tree& value = member(object, name);
  if (!value.is_null() && !value.is_string()) {
    damaged(fmt::format("`{}` is not text", name));
  }
  return value.is_null() ? "" : value.get_ref<const std::string&>().substr(0, most);
}

std::string name_in(const Tree& object, const char* name) {
  return text(object, name, limits::name_bytes);
}

const Tree& chained(const Tree& object, uint32_t type) {
  for (const Tree& link : elements(object, "pNext")) {
    if (whole(link, "sType") == type) {
      return link;
    }
  }
  return nothing();
}

}  // namespace shaderlens::capture
