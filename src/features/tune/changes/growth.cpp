#include "features/tune/changes/growth.hpp"

#include <utility>

#include "base/text.hpp"

namespace shaderlens::tuning {
namespace {

/// As `x + 1.0` and `max(x, 0.1)` are, and whatever is made of integers.
// NOLINTNEXTLINE(misc-no-recursion): the reader bounds the depth.
bool is_off_zero(const Expression& value) {
  constexpr double least_guard = 0.01;
  if (value.kind == Expression::Kind::Number) {
    return value_of_number(value) >= least_guard;
  }
  const bool is_wrapper =
      value.kind == Expression::Kind::Brackets || type_named(value.text).is_real();
  const bool has_floor = value.parts.size() == 2 && is_among(value.text, "+ max");
  size_t guarded = 0;
  for (const Expression& part : value.parts) {
    guarded += is_off_zero(part) ? 1 : 0;
  }
  return value.type.scalar == ValueType::Scalar::Integer || (has_floor && guarded != 0) ||
         ((is_wrapper || value.text == "*") && guarded == value.parts.size());
}

}  // namespace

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

const Expression* open_divisor_of(const Expression& value) {
  const bool divides = is_among(value.text, "/ /= rcp rsqrt inversesqrt") && !value.parts.empty();
  if (!divides || value.type.scalar == ValueType::Scalar::Integer ||
      is_off_zero(value.parts.back())) {
    return nullptr;
  }
  bool varies = false;
  visit_all(value.parts.back(),
            [&](const Expression& each) { varies |= each.variable || is_fetch(each); });
  return varies ? &value.parts.back() : nullptr;
}

bool starts_growth(const Expression& value) {
  const bool is_named =
      value.kind == Expression::Kind::Name || value.kind == Expression::Kind::Member;
  return is_named ? names_unbounded(value.text) : open_divisor_of(value) != nullptr;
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
