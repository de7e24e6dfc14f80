#include "compile/hlsl/arithmetic.hpp"

#include <charconv>
#include <unordered_map>

namespace shaderlens::hlsl {
namespace {

class Condition {
 public:
  Condition(std::span<const Word> words, Place place) : rest_(words), place_(place) {}

  int64_t whole() {
    const int64_t value = choice(0);
    require(rest_.empty());
    return value;
  }

 private:
  static constexpr int deepest = 256;

  void require(bool is_met) const {
    if (!is_met) {
      throw Malformed{"this condition is no expression of whole numbers", place_};
    }
  }

  bool take(std::string_view text) {
    const bool is_next = !rest_.empty() && rest_.front().text == text;
    rest_ = rest_.subspan(is_next ? 1 : 0);
    return is_next;
  }

  // NOLINTBEGIN(misc-no-recursion): the depth is limited.
  int64_t choice(int depth) {
    const int64_t condition = binary(1, depth);
    if (!take("?")) {
      return condition;
    }
    const int64_t if_true = choice(depth + 1);
    require(take(":"));
    const int64_t if_false = choice(depth + 1);
    return condition != 0 ? if_true : if_false;
  }

  int64_t binary(int loosest, int depth) {
    int64_t value = operand(depth);
    while (!rest_.empty() && precedence_of(rest_.front().text) >= loosest) {
      const std::string_view sign = rest_.front().text;
      take(sign);
      value = calculate(value, sign, binary(precedence_of(sign) + 1, depth + 1)).value_or(0);
    }
    return value;
  }

  int64_t operand(int depth) {
    require(!rest_.empty() && depth < deepest);
    const Word word = rest_.front();
    take(word.text);
    if (word.text == "(") {
      const int64_t value = choice(depth + 1);
      require(take(")"));
      return value;
    }
    if (word.text == "!" || word.text == "-" || word.text == "+" || word.text == "~") {
      return calculate(word.text, operand(depth + 1));
    }
    if (word.kind == Word::Kind::Name) {
      return word.text == "true" ? 1 : 0;
    }
    const std::optional<int64_t> value = integer_value(word.text);
    require(value.has_value());
    return value.value_or(0);
  }
  // NOLINTEND(misc-no-recursion)

  std::span<const Word> rest_;
  Place place_;
};

std::optional<bool> compare(int64_t left, std::string_view sign, int64_t right) {
  if (sign == "&&" || sign == "||") {
    return sign == "&&" ? left != 0 && right != 0 : left != 0 || right != 0;
  }
  if (sign == "==" || sign == "!=") {
    return (left == right) == (sign == "==");
  }
  if (sign == "<" || sign == ">=") {
    return (left < right) == (sign == "<");
  }
  if (sign == ">" || sign == "<=") {
    return (left > right) == (sign == ">");
  }
  return std::nullopt;
}

}  // namespace

int precedence_of(std::string_view sign) {
  static const std::unordered_map<std::string_view, int> levels = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  const auto found = levels.find(sign);
  return found == levels.end() ? 0 : found->second;
}

std::optional<int64_t> integer_value(std::string_view number) {
  number = number.substr(0, number.find_last_not_of("uUlL") + 1);
  int base = number.starts_with('0') ? 8 : 10;
  if (number.size() > 2 && number[0] == '0' && number.find_first_of("xXbB") == 1) {
    base = number[1] == 'x' || number[1] == 'X' ? 16 : 2;
    number.remove_prefix(2);
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), value, base);
  return error == std::errc() && end == number.end() ? std::optional(static_cast<int64_t>(value))
                                                     : std::nullopt;
}

std::optional<int64_t> calculate(int64_t left, std::string_view sign, int64_t right) {
  if (const std::optional<bool> truth = compare(left, sign, right)) {
    return *truth ? 1 : 0;
  }
  // Unsigned numbers wrap around.
  const auto first = static_cast<uint64_t>(left);
  const auto second = static_cast<uint64_t>(right);
  switch (sign.front()) {
    case '+':
      return static_cast<int64_t>(first + second);
    case '-':
      return static_cast<int64_t>(first - second);
    case '*':
      return static_cast<int64_t>(first * second);
    case '&':
      return left & right;
    case '|':
      return left | right;
    case '^':
      return left ^ right;
    case '<':
      return static_cast<int64_t>(first << (second % 64));
    case '>':
      return left >> (second % 64);
    default:
      if (right == 0 || (right == -1 && left == INT64_MIN)) {
        return std::nullopt;
      }
      return sign == "/" ? left / right : left % right;
  }
}

int64_t calculate(std::string_view sign, int64_t operand) {
  if (sign == "!") {
    return operand == 0 ? 1 : 0;
  }
  return sign == "~" ? ~operand : calculate(0, sign, operand).value_or(0);
}

bool is_condition_true(std::span<const Word> words, Place place) {
  return Condition(words, place).whole() != 0;
}

}  // namespace shaderlens::hlsl
