// Reads statements.
#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
/// In the scope at hand.
void Reader::read_block() {
  expect("{");
  while (!is_at("}") && at_->kind != Word::Kind::End) {
    read_or_skip(&Reader::read_statement);
  }
  expect("}");
}

void Reader::read_statement() {
  const Level level(*this);
  read_attributes();
  if (is_at("{")) {
    const Level block(*this, new_scope(scope_));
    read_block();
  } else if (is_at("if")) {
    read_if();
  } else if (is_at("for")) {
    read_for();
  } else if (take("while")) {
    read_condition();
    read_inner_statement();
  } else if (take("do")) {
    read_inner_statement();
    expect("while");
    read_condition();
    expect(";");
  } else if (take("switch")) {
    expect("(");
    Value selector = read_expression();
    if (selector.type.is_number() && selector.type.scalar < Scalar::Int16) {
      convert(selector, number_type(Scalar::Int));
    }
    expect(")");
    read_inner_statement();
  } else if (take("case")) {
    read_choice();
    expect(":");
  } else if (take("default")) {
    expect(":");
  } else if (at_->kind == Word::Kind::Directive) {
    take();
  } else {
    read_simple_statement();
  }
}

/// The body of a loop or a branch.
void Reader::read_inner_statement() {
  read_or_skip(&Reader::read_statement);
}

/// One that ends with a semicolon.
void Reader::read_simple_statement() {
  if (starts_declaration()) {
    read_declaration();
    return;
  }
  if (take("return")) {
    if (!is_at(";")) {
      Value value = read_expression();
      convert(value, function_->result);
    }
  } else if (!take("break") && !take("continue") && !take("discard") && !is_at(";")) {
    read_expression();
  }
  expect(";");
}

bool Reader::starts_declaration() const {
  if (is_at("return") || is_at("else") || (!is_at_name() && !is_at("::"))) {
    return false;
  }
  const Piece& following = name_at(at_).last[1];
  if (following.kind == Word::Kind::Name || is_at("struct") || is_at("enum")) {
    return true;
  }
  if (following.text != "<" || (!starts_type(at_) && !is_other_built_in(at_->text))) {
    return false;
  }
  const Piece* end = &following;
  for (int depth = 1; depth > 0 && end->kind != Word::Kind::End && end->text != ";";) {
    ++end;
    depth += static_cast<int>(end->text == "<") - static_cast<int>(end->text == ">");
  }
  return end->text == ">" && end[1].kind == Word::Kind::Name;
}

void Reader::read_condition() {
  expect("(");
  read_truth();
  expect(")");
}

void Reader::read_truth() {
  Value condition = read_expression();
  if (condition.type.components() == 1) {
    convert(condition, number_type(Scalar::Bool));
  } else {
    doubt();
  }
}

/// A chain of `else if` may be long, so it takes no recursion.
void Reader::read_if() {
  while (take("if")) {
    read_condition();
    read_inner_statement();
    if (!take("else")) {
      return;
    }
    read_attributes();
  }
  read_inner_statement();
}

/// Slang lets the counter outlive its loop, as FXC did. So it stays known, and a later variable of
/// its name is renamed.
void Reader::read_for() {
  take();
  expect("(");
  Scope* const counters = new_scope(scope_);
  {
    const Level level(*this, counters);
    read_simple_statement();
    if (!is_at(";")) {
      read_truth();
    }
    expect(";");
    if (!is_at(")")) {
      read_expression();
    }
    expect(")");
    read_inner_statement();
  }
  for (auto [name, symbol] : counters->symbols) {
    const Symbol* other = find(name);
    if (other == nullptr || other->has_leaked || dialect_.is_before_2021) {
      symbol.has_leaked = true;
      scope_->symbols[name] = std::move(symbol);
    }
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace shaderlens::hlsl
