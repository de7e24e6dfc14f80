// Reads one function, by recursive descent. A statement that cannot be read is passed over.
#include <algorithm>
#include <array>
#include <exception>
#include <ranges>

#include "features/tune/syntax/syntax.hpp"

// NOLINTBEGIN(misc-no-recursion): `deepest_nesting` bounds it.
namespace shaderlens::tuning {
namespace {

constexpr unsigned deepest_nesting = 200;
constexpr std::string_view local_qualifiers =
    "const static precise highp mediump lowp in out inout uniform row_major column_major";

struct Unreadable : std::exception {};

/// From 1 for the loosest; 0 if it is no binary operator.
size_t binding_of(std::string_view sign) {
  constexpr std::array levels = {"||",    "^^",        "&&",    "|",   "^",    "&",
                                 "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
  const auto* found =
      std::ranges::find_if(levels, [&](const char* own) { return is_among(sign, own); });
  return found == levels.end() ? 0 : static_cast<size_t>(found - levels.begin()) + 1;
}

class FunctionReader {
 public:
  FunctionReader(const Lexemes& lexemes, Function& function)
      : lexemes_(lexemes), function_(function) {}

  void read(size_t name_at, size_t body_at) {
    declare("", name_at - 1, function_.first);
    const size_t end = lexemes_.closing(name_at + 1);
    for (size_t first = name_at + 2; first < end; first = at_ + 1) {
      size_t name = 0;
      bool is_settled = false;
      bool has_semantic = false;
      for (at_ = first; at_ < end && now() != ","; ++at_) {
        has_semantic |= now() == ":";
        is_settled |= name != 0 && is_among(now(), ": = [");
        name = !is_settled && lexemes_.code[at_].is_word() ? at_ : name;
        at_ = is_among(now(), "( [") ? lexemes_.closing(at_) : at_;
      }
      if (name > first) {
        Variable& parameter = declare(lexemes_[name], name - 1, first);
        parameter.type.is_array |= lexemes_[name + 1] == "[";
        parameter.is_fixed |= is_settled;
        function_.looks_like_entry |= has_semantic;
        ++function_.parameters;
      }
    }
    at_ = body_at;
    statement(std::nullopt);
  }

 private:
  using Kind = Expression::Kind;

  [[nodiscard]] std::string_view now() const { return at_ <= function_.last ? lexemes_[at_] : ""; }

  bool take(std::string_view text) {
    const bool is_there = now() == text;
    at_ += is_there ? 1 : 0;
    return is_there;
  }

  void expect(std::string_view text) {
    if (!take(text)) {
      throw Unreadable();
    }
  }

  void descend() {
    if (++depth_ > deepest_nesting) {
      throw Unreadable();
    }
  }

  /// Its qualifiers start at `first`.
  Variable& declare(std::string_view name, size_t type_at, size_t first) {
    scope_.push_back(function_.variables.size());
    Variable& variable =
        function_.variables.emplace_back(name, type_ending_at(lexemes_, type_at), type_at);
    for (size_t at = first; at < type_at; ++at) {
      variable.is_output |= is_among(lexemes_[at], "out inout");
      variable.is_fixed |= is_among(lexemes_[at], "precise highp uniform") || lexemes_[at] == "[";
      if (is_among(lexemes_[at], "mediump lowp") && variable.type.is_real()) {
        variable.type.scalar = ValueType::Scalar::Half;
      }
    }
    return variable;
  }

  // Expressions.

  [[nodiscard]] Expression made(Kind kind, std::string_view text, size_t first,
                                std::vector<Expression> parts) const {
    return {kind, text, first, at_ - 1, std::move(parts)};
  }

  template <typename... Parts>
  static std::vector<Expression> list_of(Parts... parts) {
    std::vector<Expression> all;
    (all.push_back(std::move(parts)), ...);
    return all;
  }

  std::vector<Expression> arguments(std::string_view close, std::vector<Expression> all = {}) {
    while (!take(close)) {
      all.push_back(assignment());
      if (now() != close) {
        expect(",");
      }
    }
    return all;
  }

  Expression primary() {
    const size_t first = at_;
    const std::string_view text = now();
    if (take("(")) {
      Expression inner = sequence();
      expect(")");
      return made(Kind::Brackets, text, first, list_of(std::move(inner)));
    }
    if (take("{")) {
      return made(Kind::Other, text, first, arguments("}"));
    }
    if (text.empty() || !(lexemes_.code[first].is_word() || lexemes_.code[first].is_number())) {
      throw Unreadable();
    }
    ++at_;
    if (take("(")) {
      return made(Kind::Call, text, first, arguments(")"));
    }
    Expression leaf =
        made(lexemes_.code[first].is_word() ? Kind::Name : Kind::Number, text, first, {});
    for (const size_t index : scope_) {
      leaf.variable = function_.variables[index].name == text ? index : leaf.variable;
    }
    return leaf;
  }

  Expression postfix() {
    Expression value = primary();
    for (const size_t first = value.first; is_among(now(), ". [ ( ++ --"); descend()) {
      const std::string_view sign = lexemes_[at_++];
      std::vector<Expression> parts = list_of(std::move(value));
      if (sign == ".") {
        const std::string_view member = lexemes_[at_++];
        value = take("(") ? made(Kind::Method, member, first, arguments(")", std::move(parts)))
                          : made(Kind::Member, member, first, std::move(parts));
      } else if (sign == "[" || sign == "(") {
        value = made(sign == "[" ? Kind::Index : Kind::Other, sign, first,
                     arguments(sign == "[" ? "]" : ")", std::move(parts)));
      } else {
        value = made(Kind::Other, sign, first, std::move(parts));
      }
    }
    return value;
  }

  Expression unary() {
    const size_t first = at_;
    const std::string_view sign = now();
    descend();
    if (is_among(sign, "- + ! ~ ++ --")) {
      ++at_;
      return made(sign.size() == 1 ? Kind::Unary : Kind::Other, sign, first, list_of(unary()));
    }
    if (sign == "(" && lexemes_[at_ + 2] == ")" &&
        (type_named(lexemes_[at_ + 1]).scalar != ValueType::Scalar::Unknown ||
         lexemes_[at_ + 3] == "0")) {
      at_ += 3;
      return made(Kind::Cast, lexemes_[first + 1], first, list_of(unary()));
    }
    return postfix();
  }

  Expression binary(size_t loosest) {
    const unsigned depth = depth_;
    Expression left = unary();
    for (depth_ = depth; binding_of(now()) >= loosest; descend()) {
      const std::string_view sign = lexemes_[at_++];
      const size_t first = left.first;
      Expression right = binary(binding_of(sign) + 1);
      left = made(Kind::Binary, sign, first, list_of(std::move(left), std::move(right)));
    }
    depth_ = depth;
    return left;
  }

  Expression assignment() {
    Expression left = binary(1);
    const size_t first = left.first;
    const std::string_view sign = now();
    if (!is_among(sign, "? = += -= *= /= %= &= |= ^= <<= >>=")) {
      return left;
    }
    ++at_;
    descend();
    Expression right = assignment();
    std::vector<Expression> parts = list_of(std::move(left), std::move(right));
    if (sign == "?") {
      expect(":");
      parts.push_back(assignment());
    }
    --depth_;
    return made(sign == "?" ? Kind::Choice : Kind::Assignment, sign, first, std::move(parts));
  }

  Expression sequence() {
    const size_t first = at_;
    std::vector<Expression> parts = list_of(assignment());
    while (take(",")) {
      parts.push_back(assignment());
    }
    return parts.size() == 1 ? std::move(parts.front())
                             : made(Kind::Other, ",", first, std::move(parts));
  }

  // Statements.

  Expression assigned(size_t variable, size_t name_at) {
    Expression target{Kind::Name, function_.variables[variable].name, name_at, name_at, {},
                      variable};
    Expression value = assignment();
    function_.variables[variable].is_fixed |= value.kind == Kind::Other;
    return made(Kind::Assignment, "=", name_at, list_of(std::move(target), std::move(value)));
  }

  /// A declaration or an expression, with its semicolon.
  void simple(bool starts_loop, Statement& own) {
    const size_t first = at_;
    while (is_among(now(), local_qualifiers)) {
      ++at_;
    }
    const size_t type_at = at_;
    if (take(";")) {
      return;
    }
    if (at_ >= function_.last || !lexemes_.code[at_].is_word() ||
        !lexemes_.code[at_ + 1].is_word()) {
      own.expressions.push_back(sequence());
      expect(";");
      return;
    }
    for (++at_; at_ == type_at + 1 || take(",");) {
      const size_t name_at = at_++;
      Variable& variable = declare(lexemes_[name_at], type_at, first);
      variable.is_fixed |= starts_loop;
      for (; now() == "["; at_ = lexemes_.closing(at_) + 1) {
        variable.type.is_array = true;
      }
      if (take("=")) {
        own.expressions.push_back(assigned(function_.variables.size() - 1, name_at));
      }
    }
    expect(";");
  }

  void condition(Statement& own) {
    expect("(");
    own.expressions.push_back(sequence());
    expect(")");
  }

  void loop(Statement& own) {
    const size_t outer = scope_.size();
    own.kind = Statement::Kind::Loop;
    if (take("do")) {
      statement(std::nullopt);
      expect("while");
      condition(own);
      return;
    }
    if (take("for")) {
      expect("(");
      simple(true, own);
      simple(true, own);
      own.expressions.push_back(made(Kind::Other, ",", at_, arguments(")")));
    } else {
      ++at_;
      condition(own);
    }
    statement(std::nullopt);
    scope_.resize(outer);
  }

  void read_into(Statement& own) {
    descend();
    if (take("{")) {
      const size_t outer = scope_.size();
      while (!now().empty() && !take("}")) {
        statement(own.first);
      }
      scope_.resize(outer);
    } else if (is_among(now(), "for while do")) {
      loop(own);
    } else if (is_among(now(), "if switch")) {
      own.kind = lexemes_[at_++] == "if" ? Statement::Kind::Branch : Statement::Kind::Plain;
      condition(own);
      statement(std::nullopt);
      if (take("else")) {
        statement(std::nullopt);
      }
    } else if (is_among(now(), "case default")) {
      while (!now().empty() && !take(":")) {
        ++at_;
      }
    } else if (take("return")) {
      if (now() != ";") {
        own.expressions.push_back(assigned(0, own.first));
      }
      expect(";");
    } else {
      simple(false, own);
    }
  }

  void statement(std::optional<size_t> block) {
    const unsigned depth = depth_;
    Statement own{.attributes = at_, .block = block};
    while (now() == "[") {
      at_ = lexemes_.closing(at_) + 1;
    }
    own.first = at_;
    try {
      read_into(own);
      own.last = at_ - 1;
      function_.statements.push_back(std::move(own));
    } catch (const Unreadable&) {
      at_ = std::max(at_, own.first + 1);
      while (!now().empty() && !is_among(now(), "{ }") && !take(";")) {
        ++at_;
      }
      for (size_t at = own.first; at < at_; ++at) {
        function_.unread_words.insert(lexemes_[at]);
      }
    }
    depth_ = depth;
  }

  const Lexemes& lexemes_;
  Function& function_;
  size_t at_ = 0;
  unsigned depth_ = 0;
  /// The variables that are in sight, the innermost last.
  std::vector<size_t> scope_;
};

}  // namespace

void read_function(const Lexemes& lexemes, size_t name_at, size_t body_at, Function& function) {
  FunctionReader(lexemes, function).read(name_at, body_at);
}

}  // namespace shaderlens::tuning
// NOLINTEND(misc-no-recursion)
