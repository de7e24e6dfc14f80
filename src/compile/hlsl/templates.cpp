// Slang has no templates. Each instance is a copy of the template's words, read with its parameters
// standing for the arguments, and printed where the template was.
#include <fmt/format.h>

#include <algorithm>

#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

/// Templates that make ever new instances of each other end here.
constexpr size_t most_instances = 20'000;

std::string key_of(const std::vector<Type>& arguments) {
  std::string key;
  for (const Type& argument : arguments) {
    key += identity_of(argument) + ";";
  }
  return key;
}

// NOLINTNEXTLINE(misc-no-recursion): types nest only as deep as the parser goes.
bool is_dependent(const Type& type) {
  return type.kind == Type::Kind::Parameter || std::ranges::any_of(type.arguments, is_dependent);
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
std::vector<Template::Parameter> Reader::read_template_parameters() {
  std::vector<Template::Parameter> parameters;
  const Level level(*this, new_scope(scope_));
  expect("<");
  is_in_angles_ = true;
  while (!is_at(">")) {
    const bool is_type = take("typename") || take("class");
    Template::Parameter parameter{.type = is_type ? Type() : read_type().type};
    parameter.name = is_at_name() ? take()->text : "";
    scope_->symbols[parameter.name] = {
        .kind = is_type ? Symbol::Kind::Type : Symbol::Kind::Variable,
        .type = {.kind = Type::Kind::Parameter, .number = static_cast<int64_t>(parameters.size())}};
    if (take("=")) {
      parameter.fallback = is_type ? read_type().type
                                   : Type{.kind = Type::Kind::Constant,
                                          .number = read_choice().constant.value_or(0)};
    }
    parameters.push_back(std::move(parameter));
    if (!is_at(">")) {
      expect(",");
    }
  }
  take();
  is_in_angles_ = false;
  return parameters;
}

void Reader::read_template() {
  Piece* const keyword = take();
  std::vector<Template::Parameter> parameters = read_template_parameters();
  if (parameters.empty()) {
    since(keyword).remove();
    read_specialisation();
    return;
  }
  Piece* const first = at_;
  const bool is_structure = is_at("struct") || is_at("class");
  while (!is_at("{") && !is_at(";") && at_->kind != Word::Kind::End) {
    skip_brackets();
  }
  const bool has_body = is_at("{");
  skip_brackets();
  if (is_structure && has_body) {
    expect(";");
  }
  // What we cannot make instances of stays, and Slang refuses it.
  if (first->text == "using" || (is_structure && first[2].text == "<")) {
    return;
  }
  Piece* const end = at_;
  since(keyword).remove();
  if (!has_body) {
    return;
  }
  Template& pattern = templates_.emplace_back(first[1].text, std::move(parameters), since(first));
  pattern.scope = scope_;
  if (is_structure) {
    scope_->symbols[pattern.name] = {.kind = Symbol::Kind::Template, .pattern = &pattern};
    return;
  }
  std::vector<Type> placeholders;
  placeholders.reserve(pattern.parameters.size());
  for (size_t index = 0; index < pattern.parameters.size(); ++index) {
    placeholders.push_back({.kind = Type::Kind::Parameter, .number = static_cast<int64_t>(index)});
  }
  Function function{.pattern = &pattern};
  try {
    const Level level(*this, scope_with(pattern, placeholders));
    at_ = keep(pattern.declaration.copy()).data();
    read_attributes();
    function.has_this = !read_modifiers().is_static && waiting_ != nullptr;
    read_type();
    pattern.name = function.name = read_function_name();
    function.parameters = read_parameters();
    Symbol& symbol = pattern.scope->symbols[pattern.name];
    symbol.kind = Symbol::Kind::Functions;
    symbol.overloads.push_back(&functions_.emplace_back(std::move(function)));
  } catch (const Unreadable&) {
    keyword->replacement.reset();
  }
  at_ = end;
}

/// What follows `template <>`. It is an instance that its author has written out.
void Reader::read_specialisation() {
  const bool is_structure = is_at("struct") || is_at("class");
  Piece* const first = at_;
  if (!is_structure) {
    read_attributes();
    read_modifiers();
    read_type();
  }
  Piece* const name = is_structure ? at_ + 1 : at_;
  const Symbol* symbol = find(name->text);
  if (name->kind != Word::Kind::Name || name[1].text != "<" || symbol == nullptr) {
    at_ = first;
    read_declaration();
    return;
  }
  at_ = name + 1;
  std::vector<Type> arguments;
  std::ranges::transform(read_type_arguments(), std::back_inserter(arguments), &TypeName::type);
  at_ = first;
  if (is_structure && symbol->pattern != nullptr) {
    Scope* const inner = new_scope(scope_);
    inner->name = scope_->name;
    const Level level(*this, inner);
    symbol->pattern->structures[key_of(arguments)] =
        read_structure(unique_name(name->text), {.name = name->text, .arguments = arguments});
    return;
  }
  const auto general = std::ranges::find_if(symbol->overloads, &Function::pattern);
  if (general == symbol->overloads.end()) {
    throw Unreadable();
  }
  Function& function = functions_.emplace_back(name->text, unique_name(name->text));
  function.has_this = (*general)->has_this;
  (*general)->pattern->functions[key_of(arguments)] = &function;
  read_function_instance(function);
}

Scope* Reader::scope_with(const Template& pattern, const std::vector<Type>& arguments) {
  Scope* const scope = new_scope(pattern.scope);
  scope->name = pattern.scope->name;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Template::Parameter& parameter = pattern.parameters[index];
    const Type& argument = arguments[index];
    Symbol& symbol = scope->symbols[parameter.name];
    symbol.type = argument;
    if (parameter.type.kind == Type::Kind::Unknown) {
      symbol.kind = Symbol::Kind::Type;
      symbol.new_name = spelling_of(argument) + lengths_of(argument);
    } else if (argument.kind == Type::Kind::Constant) {
      symbol.type = parameter.type;
      symbol.new_name = fmt::format("{}({})", spelling_of(parameter.type), argument.number);
      symbol.constant = argument.number;
      symbol.is_constant = true;
    }
  }
  return scope;
}

/// Has `read` read a new copy of the template, and comes back to where the reader was.
void Reader::within_instance(Template& pattern, const std::vector<Type>& arguments,
                             const std::function<void()>& read) {
  if (pieces_.size() > most_instances) {
    throw Unreadable();
  }
  const Level level(*this, scope_with(pattern, arguments));
  Pieces& copy = keep(pattern.declaration.copy());
  pattern.declaration.first->instances.push_back(&copy);
  Piece* const at = std::exchange(at_, copy.data());
  Function* const function = std::exchange(function_, nullptr);
  std::vector<Body>* const waiting = std::exchange(waiting_, nullptr);
  const bool was_in_angles = std::exchange(is_in_angles_, false);
  try {
    read();
  } catch (const Unreadable&) {
    doubt();
  }
  at_ = at;
  function_ = function;
  waiting_ = waiting;
  is_in_angles_ = was_in_angles;
}

Type Reader::structure_instance(Template& pattern, std::vector<Type> arguments) {
  for (size_t index = arguments.size(); index < pattern.parameters.size(); ++index) {
    arguments.push_back(pattern.parameters[index].fallback.value_or(Type()));
  }
  if (arguments.size() != pattern.parameters.size() ||
      std::ranges::count(arguments, Type::Kind::Unknown, &Type::kind) != 0) {
    return {};
  }
  // Instances that are made of each other would otherwise double in size with each step.
  for (Type& argument : arguments) {
    for (Type& inner : argument.arguments) {
      inner.arguments.resize(inner.kind == Type::Kind::Structure ? 0 : inner.arguments.size());
    }
  }
  Type instance{.kind = Type::Kind::Object, .name = pattern.name, .arguments = arguments};
  if (is_dependent(instance)) {
    return instance;
  }
  const auto [entry, is_new] = pattern.structures.try_emplace(key_of(arguments));
  Type& type = entry->second;
  if (is_new) {
    within_instance(pattern, arguments, [&] {
      // Its methods may name it with its arguments, so it is known before they are read.
      const std::string name = unique_name(pattern.name);
      type = instance;
      type.kind = Type::Kind::Structure;
      type.members = new_scope(scope_, name);
      scope_->symbols[pattern.name].type = type;
      scope_->symbols[pattern.name].pattern = &pattern;
      read_structure(name, instance);
    });
  }
  return type;
}

Function* Reader::function_instance(Template& pattern, const std::vector<Type>& arguments) {
  Function*& function = pattern.functions[key_of(arguments)];
  if (function == nullptr) {
    function = &functions_.emplace_back(pattern.name, unique_name(pattern.name));
    within_instance(pattern, arguments, [&] { read_function_instance(*function); });
  }
  return function;
}

void Reader::read_function_instance(Function& function) {
  Piece* const first = at_;
  const Level level(*this, new_scope(scope_));
  read_attributes();
  const bool is_static = read_modifiers().is_static;
  const Scope* owner = scope_->outer->outer;
  function.has_this |= !is_static && owner != nullptr && !owner->key.empty();
  function.result = read_type().type;
  Piece* const name = at_;
  read_function_name();
  read_type_arguments();
  since(name).replace(function.new_name);
  function.parameters = read_parameters();
  if (is_at("const")) {
    take()->replacement = "";
  }
  read_body({at_, scope_, &function});
  function.definition = since(first);
}
// NOLINTEND(misc-no-recursion)

}  // namespace shaderlens::hlsl
