#include "features/tune/syntax/syntax.hpp"

#include <algorithm>
#include <cstdlib>

namespace shaderlens::tuning {
namespace {

void note_type(std::string_view name, ValueType type, Syntax& syntax) {
  if (ValueType& known = syntax.types.try_emplace(name, type).first->second; known != type) {
    known = {};
  }
}

void read_macros(const Lexemes& lexemes, Syntax& syntax) {
  for (const std::vector<Lexeme>& directive : lexemes.directives) {
    if (directive.size() < 4 || directive[1].text != "define") {
      continue;
    }
    syntax.macros.insert(directive[2].text);
    const std::span body = std::span(directive).subspan(3);
    std::ranges::transform(body, std::inserter(syntax.macro_words, syntax.macro_words.end()),
                           &Lexeme::text);
    ValueType type;
    if (std::ranges::none_of(body, &Lexeme::is_word)) {
      for (const Lexeme& each : body) {
        type = each.is_number() && !type.is_real() ? type_of_number(each.text) : type;
      }
    } else if (body.size() == 3 && body[1].text == "." && syntax.types.contains(body[2].text)) {
      type = syntax.types[body[2].text];
    }
    note_type(directive[2].text, type, syntax);
  }
}

/// After the `;`, `{` or `}` before it.
size_t start_of_declaration(const Lexemes& lexemes, size_t at) {
  // What stands on the other side of a directive may be a macro's call, with no semicolon.
  while (at > 0 && !is_among(lexemes[at - 1], "; { }") &&
         lexemes.code[at - 1].region == lexemes.code[at].region) {
    --at;
  }
  return at;
}

/// Functions may lie within other braces, as those of a structure or of ShaderLab.
void read_file_scope(size_t file, Syntax& syntax) {
  const Lexemes& lexemes = syntax.files[file];
  ValueType listed;
  for (size_t at = 1; at < lexemes.code.size(); ++at) {
    const bool follows_type = lexemes.code[at - 1].is_word() || lexemes[at - 1] == ">";
    if (!lexemes.code[at].is_word() || (!follows_type && lexemes[at - 1] != ",")) {
      listed = lexemes[at] == ";" ? ValueType() : listed;
      at = lexemes[at] == "(" ? lexemes.closing(at) : at;
      continue;
    }
    if (lexemes[at + 1] == "(" && follows_type) {
      size_t body = lexemes.closing(at + 1) + 1;
      const bool has_semantic = lexemes[body] == ":";
      body += has_semantic ? 2 : 0;
      ++syntax.declarations[lexemes[at]];
      if (lexemes[body] == "{" && lexemes.closing(body) < lexemes.code.size()) {
        Function& function = syntax.functions.emplace_back(
            lexemes[at], file, start_of_declaration(lexemes, at), lexemes.closing(body));
        read_function(lexemes, at, body, function);
        function.looks_like_entry |= has_semantic || lexemes[function.first] == "[";
        at = function.last;
      }
    } else if (is_among(lexemes[at + 1], "; , = [ :")) {
      listed = follows_type ? type_ending_at(lexemes, at - 1) : listed;
      ValueType type = listed;
      type.is_array |= lexemes[at + 1] == "[";
      note_type(lexemes[at], type, syntax);
    }
  }
}

}  // namespace

const Function* Syntax::only_function(std::string_view name) const {
  const auto count = declarations.find(name);
  if (count == declarations.end() || count->second != 1) {
    return nullptr;
  }
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

const Function* Syntax::callee_of(const Expression& call) const {
  const Function* callee = call.kind == Expression::Kind::Call ? only_function(call.text) : nullptr;
  return callee != nullptr && callee->parameters == call.parts.size() ? callee : nullptr;
}

double value_of_number(const Expression& expression) {
  return expression.kind == Expression::Kind::Number
             ? std::strtod(std::string(expression.text).c_str(), nullptr)
             : 0;
}

std::optional<size_t> variable_under(const Expression& expression) {
  using enum Expression::Kind;
  const Expression* inner = &expression;
  while (inner->kind == Member || inner->kind == Index || inner->kind == Brackets) {
    inner = &inner->parts.front();
  }
  return inner->variable;
}

Syntax read_syntax(const std::vector<std::string_view>& texts) {
  Syntax syntax;
  std::ranges::transform(texts, std::back_inserter(syntax.files), read_lexemes);
  for (size_t file = 0; file < texts.size(); ++file) {
    read_file_scope(file, syntax);
  }
  // A macro may only shorten the name of a member, and then has its type.
  for (const Lexemes& lexemes : syntax.files) {
    read_macros(lexemes, syntax);
  }
  for (Function& function : syntax.functions) {
    infer_types(syntax, function);
  }
  return syntax;
}

}  // namespace shaderlens::tuning
