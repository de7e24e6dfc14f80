// Multiplications in place of `pow` with a small whole exponent. The drivers do that only for the
// smallest.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "features/tune/changes/change.hpp"

namespace shaderlens::tuning {
namespace {

constexpr unsigned least_exponent = 7;
constexpr unsigned greatest_exponent = 64;

/// Of `16`, `16.0` or `vec3(16.0)`; 0 for anything else.
unsigned whole_exponent_in(const Expression& given) {
  const bool is_spread = given.kind == Expression::Kind::Call && given.parts.size() == 1 &&
                         type_named(given.text).is_real();
  const Expression& number = is_spread ? given.parts.front() : given;
  const double value = value_of_number(number);
  return value >= least_exponent && value <= greatest_exponent && value == std::floor(value)
             ? static_cast<unsigned>(value)
             : 0;
}

/// By repeated squaring.
std::string power_function(const std::string& name, const std::string& type, unsigned exponent) {
  std::string squares;
  std::string product;
  for (unsigned power = 1; power <= exponent; power *= 2) {
    const auto name_of_power = [](unsigned each) {
      return each == 1 ? std::string("x") : fmt::format("x{}", each);
    };
    if (power > 1) {
      squares += fmt::format("{0} {1} = {2} * {2}; ", type, name_of_power(power),
                             name_of_power(power / 2));
    }
    if ((exponent & power) != 0) {
      product += (product.empty() ? "" : " * ") + name_of_power(power);
    }
  }
  return fmt::format("{0} {1}({0} x) {{ {2}return {3}; }}\n", type, name, squares, product);
}

/// The exponent, if it is such a call on floats whose type is known; else 0.
unsigned exponent_of(const Syntax& syntax, const Expression& call) {
  const bool is_power = call.text == "pow" && is_arithmetic_call(syntax, call) &&
                        call.parts.size() == 2 && call.parts.front().type.is_real() &&
                        call.parts.front().type.size == call.type.size;
  return is_power ? whole_exponent_in(call.parts.back()) : 0;
}

/// The calls in one file. It has no edits if they are not worth trying.
ProposedChange multiplied(const TunedShader& subject, size_t file) {
  const std::vector<Lexeme>& code = subject.syntax.files[file].code;
  ProposedChange change{"form"};
  const Function* first_caller = nullptr;
  std::set<std::string> helpers;
  double share = 0;
  const auto take = [&](const Function& function, const Expression& call) {
    const unsigned exponent = exponent_of(subject.syntax, call);
    if (exponent == 0 || subject.share_of(file, call.first, call.last) == 0) {
      return;
    }
    first_caller = first_caller == nullptr ? &function : first_caller;
    // The helper must be there whenever the call is.
    if (const unsigned region = code[first_caller->first].region;
        region != 0 && region != code[function.first].region) {
      return;
    }
    const std::string name = subject.unused_name(fmt::format("pow{}", exponent), file);
    const unsigned size = call.type.size;
    helpers.insert(power_function(
        name, size == 1 ? "float" : fmt::format("{}{}", subject.is_glsl ? "vec" : "float", size),
        exponent));
    change.edits.push_back({file, code[call.first].begin, code[call.first].end(), name});
    change.edits.push_back(
        {file, code[call.parts.front().last].end(), code[call.parts.back().last].end(), ""});
    change.lines.emplace_back(file, code[call.first].line);
    share += subject.share_of(file, call.first, call.last);
  };
  for (const Function& function : subject.syntax.functions) {
    if (function.file == file && subject.may_edit(function)) {
      visit_all(function, [&](const Expression& call) { take(function, call); });
    }
  }
  if (first_caller == nullptr || share < least_share_to_try) {
    return {};
  }
  change.edits.push_back(before_function(subject.syntax, subject.files[file].text, *first_caller,
                                         fmt::to_string(fmt::join(helpers, ""))));
  const size_t others = change.lines.size() - 1;
  change.slot = change.text = fmt::format(
      "multiplications for pow, at {}:{}{}", subject.files[file].path.filename().string(),
      change.lines.front().second, others == 0 ? "" : fmt::format(" and {} more", others));
  return change;
}

}  // namespace

std::vector<ProposedChange> multiply_powers(const TunedShader& subject) {
  std::vector<ProposedChange> changes;
  for (size_t file = 0; file < subject.files.size(); ++file) {
    if (ProposedChange change = multiplied(subject, file); !change.edits.empty()) {
      changes.push_back(std::move(change));
    }
  }
  return changes;
}

}  // namespace shaderlens::tuning
