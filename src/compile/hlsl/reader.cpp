// Moves through the words, looks up names, and finishes what needs the whole program.
#include "compile/hlsl/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace shaderlens::hlsl {
namespace {

constexpr int deepest_level = 256;

/// Slang has these, but does not tell us their fields.
constexpr std::string_view built_in_structures =
    "struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };"
    "struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; };";

/// Gives Slang's spelling to the types that it lacks or means otherwise. This is done for all
/// words, so that it holds in what we cannot follow too.
bool respell(Piece& piece, Widths widths) {
  const std::string_view text = piece.text;
  if (piece.kind == Word::Kind::Number && widths != Widths::Narrow &&
      (text.ends_with('h') || text.ends_with('H'))) {
    piece.replacement = fmt::format("{}f", text.substr(0, text.size() - 1));
  }
  if (!text.starts_with("half") && !text.starts_with("min1") && !text.starts_with("dword")) {
    return false;
  }
  const std::optional<Type> type = number_type_named(text, widths);
  if (type) {
    piece.replacement = spelling_of(*type);
  }
  return type && is_minimum_precision(type->scalar);
}

}  // namespace

Reader::Level::Level(Reader& reader, Scope* scope) : reader_(reader), scope_(reader.scope_) {
  if (reader.depth_ == deepest_level) {
    throw Unreadable();
  }
  ++reader.depth_;
  reader.scope_ = scope == nullptr ? scope_ : scope;
}

Reader::Level::~Level() {
  --reader_.depth_;
  reader_.scope_ = scope_;
}

Reader::Reader(const Program& program, const Dialect& dialect, std::set<std::string>& stored)
    : program_(program), dialect_(dialect), stored_(stored) {}

Lowered Reader::run() {
  scope_ = new_scope(nullptr);
  Words built_in = split_words(built_in_structures, 0);
  built_in.emplace_back();
  at_ = keep(pieces_of(built_in)).data();
  read_declarations();

  scope_ = new_scope(scope_);
  Pieces& pieces = keep(pieces_of(program_.words));
  at_ = pieces.data();
  while (at_->kind != Word::Kind::End) {
    read_declarations();
    take("}");
  }
  if (!dialect_.entry.empty() && find(dialect_.entry) == nullptr) {
    doubt();
  }
  mark_changing_methods();
  remove_unused_functions();
  result_.text = fmt::format("#line 1 {:?}\n{}{}", support_file_name, conversions_.support(),
                             print(pieces, program_.files));
  return std::move(result_);
}

Pieces& Reader::keep(Pieces pieces) {
  for (Piece& piece : pieces) {
    result_.has_stand_in_types |= respell(piece, dialect_.widths);
  }
  return pieces_.emplace_back(std::move(pieces));
}

Piece* Reader::take() {
  if (at_->kind == Word::Kind::End) {
    throw Unreadable();
  }
  return at_++;
}

bool Reader::take(std::string_view text) {
  const bool is_next = is_at(text);
  at_ += is_next ? 1 : 0;
  return is_next;
}

Piece* Reader::expect(std::string_view text) {
  if (!is_at(text)) {
    throw Unreadable();
  }
  return at_++;
}

Piece* Reader::expect_name() {
  if (!is_at_name()) {
    throw Unreadable();
  }
  return at_++;
}

void Reader::skip_brackets() {
  int depth = 0;
  while (at_->kind != Word::Kind::End) {
    depth += bracket_step(*at_++);
    if (depth <= 0) {
      return;
    }
  }
}

/// What is skipped must still mean the same variables, and keep its functions.
void Reader::read_or_skip(void (Reader::*read)()) {
  Piece* const first = at_;
  Function* const function = function_;
  std::vector<Body>* const waiting = waiting_;
  try {
    is_in_angles_ = false;
    (this->*read)();
    return;
  } catch (const Unreadable&) {
    function_ = function;
    waiting_ = waiting;
  }
  doubt();
  const Piece* const reached = at_;
  at_ = first;
  while (at_->kind != Word::Kind::End && (at_ == first || !is_at("}"))) {
    const bool is_last = is_at(";") || is_at("{");
    skip_brackets();
    if (is_last && at_ > reached) {
      break;
    }
  }
  for (Piece* piece = first; piece < at_; ++piece) {
    const bool is_member = piece != first && piece[-1].text == ".";
    const Symbol* symbol = is_member ? nullptr : find(piece->text);
    if (symbol != nullptr && !symbol->new_name.empty()) {
      piece->replacement = symbol->new_name;
    }
    mentioned_.insert(piece->text);
  }
}

void Reader::doubt() {
  ++result_.doubts;
  if (function_ != nullptr) {
    function_->is_needed = true;
  }
}

Scope* Reader::new_scope(Scope* outer, std::string_view name) {
  Scope& scope = scopes_.emplace_back(outer);
  if (!name.empty()) {
    scope.name = outer->name.empty() ? name : fmt::format("{}::{}", outer->name, name);
  }
  return &scope;
}

std::string Reader::unique_name(std::string_view name) {
  return fmt::format("{}{}{}", name, renaming_mark, ++names_made_);
}

Symbol* Reader::find_member(Scope* scope, std::string_view name) {
  for (; scope != nullptr; scope = scope->base) {
    if (const auto found = scope->symbols.find(name); found != scope->symbols.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

Symbol* Reader::find(std::string_view name) const {
  for (Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
    if (Symbol* symbol = find_member(scope, name)) {
      return symbol;
    }
    for (Scope* used : scope->used) {
      if (Symbol* symbol = find_member(used, name)) {
        return symbol;
      }
    }
  }
  return nullptr;
}

Reader::Name Reader::name_at(Piece* first) const {
  Name name{{first, first}};
  if (first->text == "::" && first[1].kind == Word::Kind::Name) {
    Scope* top = scope_;
    while (top->outer != nullptr && top->outer->outer != nullptr) {
      top = top->outer;
    }
    name.symbol = find_member(top, (++name.last)->text);
  } else if (first->kind == Word::Kind::Name) {
    name.symbol = find(first->text);
  } else {
    return name;
  }
  while (name.last[1].text == "::" && name.last[2].kind == Word::Kind::Name) {
    name.last += 2;
    const Symbol* outer = name.symbol;
    Scope* members = outer == nullptr ? nullptr : outer->scope;
    members = outer == nullptr || members != nullptr ? members : outer->type.members;
    name.symbol = find_member(members, name.last->text);
  }
  return name;
}

void Reader::use(Function* function) {
  if (function_ == nullptr) {
    function->is_needed = true;
  } else {
    function_->callees.push_back(function);
  }
}

/// Slang lets a method change its object only if it says so.
void Reader::mark_changing_methods() {
  std::vector<Function*> changing;
  for (Function& function : functions_) {
    if (function.changes_this) {
      changing.push_back(&function);
    }
  }
  while (!changing.empty()) {
    const Function* function = changing.back();
    changing.pop_back();
    if (function->definition.first != nullptr) {
      function->definition.first->replacement =
          fmt::format("[mutating] {}", function->definition.first->replacement.value_or(
                                           std::string(function->definition.first->text)));
    }
    for (Function* caller : function->callers) {
      if (!std::exchange(caller->changes_this, true)) {
        changing.push_back(caller);
      }
    }
  }
}

/// An engine's headers have hundreds of functions, and Slang takes seconds to check them. Those in
/// which we have seen anything amiss stay, so that their mistakes are still errors.
void Reader::remove_unused_functions() {
  std::vector<Function*> needed;
  for (Function& function : functions_) {
    function.is_needed |= mentioned_.contains(function.name) || function.name == dialect_.entry;
    if (function.is_needed) {
      needed.push_back(&function);
    }
  }
  while (!needed.empty()) {
    const Function* function = needed.back();
    needed.pop_back();
    for (Function* callee : function->callees) {
      if (!std::exchange(callee->is_needed, true)) {
        needed.push_back(callee);
      }
    }
  }
  for (const Function& function : functions_) {
    const bool is_defined = function.definition.first != nullptr;
    if (is_defined && !function.is_needed) {
      function.definition.remove();
    }
    for (const Range& prototype : function.prototypes) {
      if (is_defined) {
        prototype.remove();
      }
    }
  }
}

}  // namespace shaderlens::hlsl
