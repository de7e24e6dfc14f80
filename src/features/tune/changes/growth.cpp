#include "features/tune/changes/growth.hpp"

#include <utility>

#include "base/text.hpp"

namespace shaderlens::tuning {

bool names_unbounded(std::string_view name) {
  std::string word;
  for (size_t at = 0; at <= name.size(); ++at) {
    const bool is_letter =
        at < name.size() && std::isalpha(static_cast<unsigned char>(name[at])) != 0;
    const bool starts_word = is_letter && at > 0 && name[at] < 'a' && name[at - 1] >= 'a';
    if ((!is_letter || starts_word) &&
        is_among(lower_case(std::exchange(word, "")), "pos position dist distance depth time")) {
      return true;
    }
    word.append(is_letter ? 1 : 0, is_letter ? name[at] : ' ');
  }
  return is_among(name, "gl_FragCoord fragCoord");
}

bool is_named_unbounded(const Expression& value) {
  return (value.kind == Expression::Kind::Name || value.kind == Expression::Kind::Member) &&
         names_unbounded(value.text);
}

std::span<const Expression> parts_it_grows_with(const Expression& value) {
  using enum Expression::Kind;
  const bool grows = !is_fetch(value) &&
                     (value.kind != Call || type_named(value.text).is_real() ||
                      is_among(value.text, "length distance dot cross abs mul max")) &&
                     (value.kind != Binary || is_among(value.text, "+ - *"));
  return grows ? std::span(value.parts).subspan(value.kind == Choice ? 1 : 0)
               : std::span<const Expression>();
}

}  // namespace shaderlens::tuning
