// Uses of system values that Direct3D allows and Slang does not.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

bool is_position(const Piece* semantic) {
  return semantic != nullptr && upper_case(semantic->text).starts_with("SV_POSITION");
}

}  // namespace

/// Gives whether it will become a property.
bool Reader::adapt_field(const Modifiers& modifiers, const TypeName& type, Piece* name,
                         Piece* semantic) {
  if (is_position(semantic)) {
    scope_->positions.push_back(semantic);
  }
  const std::string upper = upper_case(semantic->text);
  const std::string kind = upper.substr(0, upper.find_last_not_of("0123456789") + 1);
  if ((kind != "SV_CLIPDISTANCE" && kind != "SV_CULLDISTANCE") || !type.type.is_number() ||
      type.type.is_matrix() || name != type.last + 1 || name[1].text != ":" || !is_at(";")) {
    return false;
  }
  Piece* const first = modifiers.words.empty() ? type.first : modifiers.words.front();
  scope_->distances[kind][upper] = {{first, at_}, name->text, type.type};
  return true;
}

/// A structure's clip distances become one array, and so do its cull distances. Each field becomes
/// a property.
void Reader::join_distances(const Scope& members) {
  for (const auto& [kind, fields] : members.distances) {
    const std::string array = unique_name("distances");
    int count = 0;
    for (const auto& [semantic, field] : fields) {
      std::vector<std::string> elements;
      std::string assignments;
      for (int index = 0; index < field.type.components(); ++index) {
        elements.push_back(fmt::format("{}[{}]", array, count++));
        assignments += fmt::format("{} = newValue.{}; ", elements.back(), "xyzw"[index]);
      }
      field.declaration.replace(
          fmt::format("property {0} {1} {{ get {{ return {0}({2}); }} set {{ {3}}} }}",
                      spelling_of(field.type), field.name, fmt::join(elements, ", "), assignments));
    }
    fields.begin()->second.declaration.wrap(fmt::format("float {}[{}] : {}; ", array, count, kind),
                                            "");
  }
}

/// A geometry shader's array of system values becomes one of structures, and a copy of the old
/// name.
void Reader::wrap_vertices(const TypeName& type, Piece* name, int64_t count, Piece* semantic) {
  constexpr int64_t most_vertices = 6;
  const std::string element = spelling_of(type.type);
  const std::string array = unique_name(name->text);
  prologue_ += fmt::format(" {} {}[{}];", element, name->text, count);
  for (int64_t index = 0; index < std::min(count, most_vertices); ++index) {
    prologue_ += fmt::format(" {0}[{1}] = {2}[{1}].value;", name->text, index, array);
  }
  type.replace(
      conversions_.declare(fmt::format("struct @ {{ {} value : {}; }};", element, semantic->text)));
  name->replacement = array;
  Range{semantic - 1, semantic}.remove();
}

/// As a vertex shader's input, SV_Position is an attribute like any other.
void Reader::make_positions_plain(const Type& input, Piece* semantic) {
  const std::string plain = fmt::format("{}SV_POSITION", plain_prefix);
  if (is_position(semantic)) {
    semantic->replacement = plain;
  }
  for (const Scope* members = input.members; members != nullptr; members = members->base) {
    for (Piece* position : members->positions) {
      position->replacement = plain;
    }
  }
}

}  // namespace shaderlens::hlsl
