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

/// A vector of clip distances becomes an array, with a property of the old name and type. In a mesh
/// shader a single one does too.
void Reader::adapt_field(const TypeName& type, Piece* name, Piece* semantic) {
  if (is_position(semantic)) {
    scope_->positions.push_back(semantic);
  }
  const std::string upper = upper_case(semantic->text);
  if ((!upper.starts_with("SV_CLIPDISTANCE") && !upper.starts_with("SV_CULLDISTANCE")) ||
      !type.type.is_number() || (type.type.columns == 0 && dialect_.stage != Stage::Mesh) ||
      name[1].text != ":" || !is_at(";")) {
    return;
  }
  const std::string array = unique_name(name->text);
  std::vector<std::string> elements;
  std::string assignments;
  for (int index = 0; index < type.type.components(); ++index) {
    elements.push_back(fmt::format("{}[{}]", array, index));
    assignments += fmt::format("{} = newValue.{}; ", elements.back(), "xyzw"[index]);
  }
  type.replace("float");
  name->replacement = fmt::format("{}[{}]", array, type.type.components());
  at_->after =
      fmt::format(" property {0} {1} {{ get {{ return {0}({2}); }} set {{ {3}}} }}",
                  spelling_of(type.type), name->text, fmt::join(elements, ", "), assignments);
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
