// Careful reading of the JSON in a capture. A member that is missing counts as 0 or as empty; one
// of the wrong type is damage.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::capture {

using Tree = nlohmann::json;

/// Throws Error: `the capture is damaged: ` and the reason.
[[noreturn]] void damaged(const std::string& reason);

/// Throws Error, naming the limit, if `count` is over it.
void check_limit(size_t count, size_t limit, const char* what);

Tree parse_tree(std::string_view text);

/// Null if there is none.
const Tree& member(const Tree& object, const char* name);
std::span<const Tree> elements(const Tree& object, const char* name);

uint64_t whole(const Tree& value);
uint64_t whole(const Tree& object, const char* name);
/// It must fit 32 bits.
uint32_t word(const Tree& object, const char* name);
bool flag(const Tree& object, const char* name);
std::optional<double> real(const Tree& value);
/// `otherwise` if it is missing, or is no finite number.
float fraction(const Tree& object, const char* name, float otherwise = 0);

/// A value of one of Vulkan's enumerations, which all reach to the largest int.
template <typename Enum>
Enum choice(const Tree& object, const char* name) {
  return static_cast<Enum>(std::min<uint32_t>(word(object, name), INT32_MAX));
}

/// Of a list of bytes.
std::vector<uint8_t> bytes_in(const Tree& object, const char* name);

/// Cut to `most` bytes.
std::string text(const Tree& object, const char* name, size_t most);
std::string name_in(const Tree& object, const char* name);

/// The structure of this type in the object's `pNext`, which is an array; null if there is none.
const Tree& chained(const Tree& object, uint32_t type);

}  // namespace shaderlens::capture
