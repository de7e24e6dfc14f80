// Reads the names of types, and the definitions of structures and enumerations.
#include <fmt/format.h>

#include <algorithm>

#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

bool is_type_keyword(std::string_view text) {
  return text == "void" || text == "vector" || text == "matrix" || text == "unsigned" ||
         text == "sampler" || text == "struct" || text == "class" || text == "enum" ||
         text == "typename";
}

bool qualifies_type(std::string_view text) {
  return text == "const" || text == "unorm" || text == "snorm" || text == "row_major" ||
         text == "column_major";
}

/// Vulkan has no images of 16-bit types. These are stored with 32 bits, and computed with 16.
Scalar texel_scalar(Scalar scalar) {
  switch (scalar) {
    case Scalar::Float16:
      return Scalar::MinFloat;
    case Scalar::Int16:
      return Scalar::MinInt;
    case Scalar::Uint16:
      return Scalar::MinUint;
    default:
      return scalar;
  }
}

bool is_side(const Type& type) {
  return type.kind == Type::Kind::Constant && type.number >= 1 && type.number <= 4;
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
bool Reader::starts_type(Piece* first) const {
  while (qualifies_type(first->text)) {
    ++first;
  }
  if (const Symbol* symbol = name_at(first).symbol) {
    return symbol->kind == Symbol::Kind::Type || symbol->kind == Symbol::Kind::Template;
  }
  return first->kind == Word::Kind::Name &&
         (number_type_named(first->text, dialect_.widths) || is_type_keyword(first->text) ||
          is_object_name(first->text));
}

Reader::TypeName Reader::read_type() {
  const Level level(*this);
  while (qualifies_type(at_->text) || is_at("typename")) {
    // DXC makes nothing of `unorm`, and Slang makes types of it that it cannot always compile.
    Piece* const word = take();
    if (word->text == "typename" || word->text.ends_with("norm")) {
      word->replacement = "";
    }
  }
  Piece* const first = at_;
  if ((is_at("struct") || is_at("class")) && at_[1].kind == Word::Kind::Name &&
      at_[2].kind == Word::Kind::Name) {
    take()->replacement = "";
  }
  if (is_at("struct") || is_at("class") || is_at("enum")) {
    const Type type = is_at("enum") ? read_enumeration() : read_structure({}, {});
    return {since(first), type};
  }
  const Name name = name_at(at_);
  if (name.symbol == nullptr) {
    const Type type = read_built_in_type();
    return {since(first), type};
  }
  at_ = name.last + 1;
  const Symbol& symbol = *name.symbol;
  // Within a template, its name alone is the instance at hand.
  if (symbol.pattern != nullptr && (symbol.kind == Symbol::Kind::Template || is_at("<"))) {
    std::vector<Type> arguments;
    std::ranges::transform(read_type_arguments(), std::back_inserter(arguments), &TypeName::type);
    Type type = structure_instance(*symbol.pattern, std::move(arguments));
    while (is_at("::") && type.members != nullptr) {
      const Symbol* member = find_member(type.members, at_[1].text);
      if (member == nullptr || member->kind != Symbol::Kind::Type) {
        break;
      }
      type = member->type;
      at_ += 2;
    }
    if (const std::string spelling = spelling_of(type); !spelling.empty()) {
      since(first).replace(spelling);
    }
    return {since(first), type};
  }
  if (symbol.kind != Symbol::Kind::Type) {
    throw Unreadable();
  }
  if (!symbol.new_name.empty()) {
    name.replace(symbol.new_name);
  }
  return {since(first), symbol.type};
}

Type Reader::read_built_in_type() {
  Piece* const first = expect_name();
  const std::string_view text = first->text;
  if (std::optional<Type> number = number_type_named(text, dialect_.widths)) {
    return *std::move(number);
  }
  if (text == "void") {
    return {.kind = Type::Kind::Void};
  }
  if (text == "vector" || text == "matrix" || text == "unsigned") {
    Type type = number_type(Scalar::Uint);
    if (text != "unsigned") {
      type = read_shaped_type(text == "matrix");
    } else if (const std::optional<Type> own = number_type_named(at_->text, dialect_.widths)) {
      type = own->of(own->scalar == Scalar::Int64 ? Scalar::Uint64 : Scalar::Uint);
      take();
    }
    if (type.is_number()) {
      since(first).replace(spelling_of(type));
    }
    return type;
  }
  if (text == "sampler") {
    first->replacement = "SamplerState";
    return {.kind = Type::Kind::Object, .name = "SamplerState"};
  }
  if (!is_object_name(text)) {
    at_ = name_at(first).last + 1;
    if (!is_other_built_in(text)) {
      doubt();
    }
    read_type_arguments();
    return {};
  }
  Type type{.kind = Type::Kind::Object, .name = text};
  for (TypeName& argument : read_type_arguments()) {
    if (has_default_element(text)) {
      argument.type.scalar = texel_scalar(argument.type.scalar);
    }
    if (holds_stored_data(text)) {
      store(argument);
    }
    type.arguments.push_back(argument.type);
  }
  if (type.arguments.empty() && has_default_element(text)) {
    type.arguments.push_back(number_type(Scalar::Float, 4));
  }
  return type;
}

/// What follows `vector` or `matrix`.
Type Reader::read_shaped_type(bool is_matrix) {
  std::vector<Type> arguments;
  std::ranges::transform(read_type_arguments(), std::back_inserter(arguments), &TypeName::type);
  if (arguments.empty()) {
    arguments.push_back(number_type(Scalar::Float));
  }
  arguments.resize(is_matrix ? 3 : 2, {.kind = Type::Kind::Constant, .number = 4});
  if (arguments[0].is_number() && std::all_of(arguments.begin() + 1, arguments.end(), is_side)) {
    return arguments[0].shaped(is_matrix ? static_cast<int>(arguments[1].number) : 0,
                               static_cast<int>(arguments.back().number));
  }
  if (std::ranges::count(arguments, Type::Kind::Parameter, &Type::kind) == 0) {
    return {};
  }
  return {.kind = Type::Kind::Object,
          .name = is_matrix ? "matrix" : "vector",
          .arguments = std::move(arguments)};
}

/// None unless a `<` comes next.
std::vector<Reader::TypeName> Reader::read_type_arguments() {
  std::vector<TypeName> arguments;
  if (!take("<")) {
    return arguments;
  }
  const bool was_in_angles = std::exchange(is_in_angles_, true);
  while (!is_at(">")) {
    if (starts_type(at_)) {
      arguments.push_back(read_type());
    } else {
      const Value value = read_choice();
      const Type constant{.kind = Type::Kind::Constant, .number = value.constant.value_or(0)};
      const Type open = value.type.kind == Type::Kind::Parameter ? value.type : Type();
      arguments.push_back({value, value.constant ? constant : open});
    }
    if (!take(",")) {
      break;
    }
  }
  expect(">");
  is_in_angles_ = was_in_angles;
  return arguments;
}

std::vector<int64_t> Reader::read_lengths() {
  std::vector<int64_t> lengths;
  while (take("[")) {
    lengths.push_back(is_at("]") ? 0 : read_expression().constant.value_or(0));
    expect("]");
  }
  return lengths;
}

/// An instance of a template has a new name, and the template's name and arguments.
Type Reader::read_structure(const std::string& new_name, const Type& instance) {
  Piece* const keyword = take();
  keyword->replacement = "struct";
  read_attributes();
  Piece* const name = is_at_name() ? take() : nullptr;
  std::string own_name = name == nullptr ? unique_name("Unnamed") : std::string(name->text);
  if (!new_name.empty() && name != nullptr) {
    own_name = new_name;
    read_type_arguments();
    since(name).replace(own_name);
  } else if (name == nullptr) {
    keyword->after = " " + own_name;
  }
  Type type = instance;
  type.kind = Type::Kind::Structure;
  const Symbol* earlier = name == nullptr ? nullptr : find_member(scope_, name->text);
  const bool was_announced = earlier != nullptr && earlier->type.members != nullptr;
  Scope* const members = type.members =
      was_announced ? earlier->type.members : new_scope(scope_, own_name);
  members->key = fmt::format("{}:{}:{}:{}", keyword->place.file, keyword->place.line, members->name,
                             keyword->place.column);
  members->is_stored = stored_.contains(members->key);
  if (name != nullptr) {
    Template* const pattern = was_announced ? earlier->pattern : nullptr;
    scope_->symbols[name->text] = {
        .kind = Symbol::Kind::Type, .type = type, .new_name = new_name, .pattern = pattern};
  }
  if (is_at(";")) {
    since(keyword).remove();
    return type;
  }
  if (take(":")) {
    members->base = read_type().type.members;
    for (const Scope* base = members->base; base != nullptr; base = base->base) {
      if (base == members) {
        members->base = nullptr;
        throw Unreadable();
      }
    }
  }
  expect("{");
  std::vector<Body> bodies;
  {
    const Level level(*this, members);
    std::vector<Body>* const outer_bodies = std::exchange(waiting_, &bodies);
    read_declarations();
    waiting_ = outer_bodies;
  }
  join_distances(*members);
  Piece* const end = expect("}");
  for (const Body& body : bodies) {
    read_body(body);
  }
  at_ = end + 1;
  return type;
}

/// Slang's enumerations do not turn into integers, so this makes constants of their values.
Type Reader::read_enumeration() {
  Piece* const first = take();
  const bool is_scoped = take("class") || take("struct");
  const Piece* const name = is_at_name() ? take() : nullptr;
  Type type = take(":") ? read_type().type : number_type(Scalar::Int);
  const std::string spelling = spelling_of(type);
  expect("{");
  since(first).replace(name == nullptr ? "" : fmt::format("typedef {} {};", spelling, name->text));
  Scope* const outer = scope_;
  const Level level(*this, new_scope(outer));
  if (name != nullptr) {
    outer->symbols[name->text] = {.kind = Symbol::Kind::Type, .type = type, .scope = scope_};
  }
  std::string next = "0";
  std::optional<int64_t> constant = -1;
  while (!is_at("}")) {
    Piece* const value = expect_name();
    const std::string own = is_scoped ? unique_name(value->text) : std::string(value->text);
    value->replacement = fmt::format("static const {} {}", spelling, own);
    if (take("=")) {
      constant = read_choice().constant;
    } else {
      value->after = " = " + next;
      constant = constant ? std::optional(*constant + (*constant < INT64_MAX ? 1 : 0)) : constant;
    }
    at_[-1].after += ";";
    next = own + " + 1";
    const Symbol symbol{.type = type,
                        .new_name = outer->name.empty() ? own : outer->name + "::" + own,
                        .constant = constant,
                        .is_constant = true};
    scope_->symbols[value->text] = symbol;
    if (!is_scoped) {
      outer->symbols[value->text] = symbol;
    }
    if (!is_at("}")) {
      expect(",")->replacement = "";
    }
  }
  Piece* const end = take();
  end->replacement = is_at(";") ? "" : spelling;
  if (is_at(";")) {
    at_->replacement = "";
  }
  return type;
}

void Reader::store(TypeName& name) {
  store(name.type);
  name.type.is_stored = true;
  if (name.type.is_number() && is_minimum_precision(name.type.scalar)) {
    name.replace(spelling_of(name.type));
  }
}

void Reader::store(const Type& type) {
  std::vector<Scope*> waiting = {type.members};
  while (!waiting.empty()) {
    Scope* const members = waiting.back();
    waiting.pop_back();
    if (members == nullptr || std::exchange(members->is_stored, true)) {
      continue;
    }
    waiting.push_back(members->base);
    for (const auto& [name, field] : members->fields) {
      waiting.push_back(field.members);
      if (field.kind == Type::Kind::Number && is_minimum_precision(field.scalar)) {
        stored_.insert(members->key);
      }
    }
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace shaderlens::hlsl
