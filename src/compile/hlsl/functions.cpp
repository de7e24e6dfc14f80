// Reads the declarations and definitions of functions and methods.
#include <fmt/format.h>

#include <algorithm>

#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

template <typename Describe>
std::string parameters_by(const Function& function, Describe describe) {
  std::string text;
  for (const Parameter& parameter : function.parameters) {
    text += describe(parameter.type) + ";";
  }
  return text;
}

std::string slang_identity(const Type& type) {
  return spelling_of(type) + lengths_of(type);
}

}  // namespace

std::string_view operator_method(std::string_view sign) {
  static const std::map<std::string_view, std::string_view> names = {
      {"+", "operator_plus"},         {"-", "operator_minus"},      {"*", "operator_times"},
      {"/", "operator_divide"},       {"%", "operator_remainder"},  {"&", "operator_bit_and"},
      {"|", "operator_bit_or"},       {"^", "operator_bit_xor"},    {"<<", "operator_shift_left"},
      {">>", "operator_shift_right"}, {"<", "operator_less"},       {">", "operator_greater"},
      {"<=", "operator_at_most"},     {">=", "operator_at_least"},  {"==", "operator_equal"},
      {"!=", "operator_unequal"},     {"&&", "operator_and"},       {"||", "operator_or"},
      {"!", "operator_not"},          {"~", "operator_complement"}, {"[", "operator_index"},
      {"(", "operator_call"}};
  const auto found = names.find(sign);
  return found == names.end() ? "" : found->second;
}

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
/// An operator becomes a method.
std::string_view Reader::read_function_name() {
  Piece* const first = expect_name();
  if (first->text != "operator") {
    return first->text;
  }
  std::string_view sign = take()->text;
  if (sign == "[" || sign == "(") {
    take();
  } else if (sign == ">" && take(">")) {
    sign = ">>";
  }
  const std::string_view name = operator_method(sign);
  if (name.empty()) {
    throw Unreadable();
  }
  since(first).replace(std::string(name));
  return name;
}

/// They are declared in the scope at hand.
std::vector<Parameter> Reader::read_parameters(bool takes_vertices) {
  std::vector<Parameter> parameters;
  prologue_.clear();
  expect("(");
  if (is_at("void") && at_[1].text == ")") {
    take()->replacement = "";
  }
  while (!is_at(")")) {
    read_attributes();
    Modifiers modifiers = read_modifiers();
    read_attributes();
    TypeName type = read_modified_type(modifiers);
    if (std::ranges::count(modifiers.words, "uniform", &Piece::text) != 0) {
      store(type);
    }
    Parameter parameter{type.type, modifiers.is_in || !modifiers.is_out, modifiers.is_out};
    Piece* const name = is_at_name() ? take() : nullptr;
    if (name == nullptr) {
      type.last->after += " " + unique_name("unnamed");
    }
    const std::vector<int64_t> lengths = read_lengths();
    parameter.type.lengths.insert(parameter.type.lengths.begin(), lengths.begin(), lengths.end());
    Piece* const semantic = read_semantics(false);
    if (takes_vertices && parameter.is_read) {
      make_positions_plain(parameter.type, semantic);
    }
    const auto is_primitive = [](const Piece* word) {
      return word->text == "point" || word->text.starts_with("triangle") || word->text == "line" ||
             word->text == "lineadj";
    };
    if (semantic != nullptr && name != nullptr && lengths.size() == 1 &&
        std::ranges::any_of(modifiers.words, is_primitive)) {
      wrap_vertices(type, name, lengths.front(), semantic);
    }
    if (take("=")) {
      Initialiser fallback = read_initialiser();
      initialise(fallback, parameter.type);
      parameter.has_default = true;
    }
    if (name != nullptr) {
      declare_variable(name, {.type = parameter.type, .is_constant = modifiers.is_constant});
    }
    parameters.push_back(std::move(parameter));
    if (!is_at(")")) {
      expect(",");
    }
  }
  take();
  return parameters;
}

/// An overload gets a name of its own if Slang would see no difference from an earlier one.
Function* Reader::declare_function(std::string_view name, const Function& function, Scope* owner) {
  Symbol& symbol = owner->symbols[name];
  symbol.kind = Symbol::Kind::Functions;
  const std::string identity = parameters_by(function, identity_of);
  const std::string spelling = parameters_by(function, slang_identity);
  bool is_twin = false;
  for (Function* other : symbol.overloads) {
    if (other->pattern != nullptr || other->parameters.size() != function.parameters.size() ||
        parameters_by(*other, slang_identity) != spelling) {
      continue;
    }
    if (parameters_by(*other, identity_of) == identity) {
      return other;
    }
    is_twin = true;
  }
  Function& added = functions_.emplace_back(function);
  added.name = name;
  added.new_name = is_twin ? unique_name(name) : "";
  symbol.overloads.push_back(&added);
  return &added;
}

void Reader::read_function(Piece* first, const TypeName& result, const Modifiers& modifiers) {
  Scope* owner = scope_;
  // Slang defines a method outside its structure in an extension.
  Piece* const qualified = at_;
  while (at_[1].text == "::") {
    const Symbol* outer = at_ == qualified ? find(at_->text) : find_member(owner, at_->text);
    owner = outer == nullptr ? nullptr : outer->type.members;
    if (owner == nullptr) {
      throw Unreadable();
    }
    at_ += 2;
  }
  const bool is_outside = owner != scope_;
  since(qualified).remove();
  Piece* const name_piece = at_;
  const std::string_view name = read_function_name();
  const Level level(*this, new_scope(owner));
  const size_t doubts = result_.doubts;
  const Function header{
      .result = result.type,
      .parameters = read_parameters(dialect_.is_vertex_shader && name == dialect_.entry),
      .has_this = waiting_ != nullptr && !modifiers.is_static};
  if (is_at("const")) {
    take()->replacement = "";
  }
  read_semantics(false);
  Function* const function = declare_function(name, header, owner);
  if (!function->new_name.empty()) {
    name_piece->replacement = function->new_name;
  }
  function->is_needed |= result_.doubts != doubts || name_piece->place.file == 1 ||
                         result.type.kind == Type::Kind::Unknown;
  if (take(";")) {
    // Slang needs no prototype, unless it is there that the defaults are.
    if (std::ranges::any_of(header.parameters, &Parameter::has_default)) {
      function->is_needed = true;
    } else {
      function->prototypes.push_back(since(first));
    }
    return;
  }
  if (!is_at("{")) {
    throw Unreadable();
  }
  at_->after += prologue_;
  const Body body{at_, scope_, function};
  skip_brackets();
  Piece* const end = at_;
  if (function->definition.first != nullptr) {
    doubt();
    function->is_needed = true;
  }
  function->definition = since(first);
  if (waiting_ != nullptr) {
    waiting_->push_back(body);
    return;
  }
  read_body(body);
  at_ = end;
  if (is_outside) {
    function->definition.wrap(
        fmt::format("extension {} {{ {}", owner->name, function->has_this ? "" : "static "), "}");
  }
}

void Reader::read_body(const Body& body) {
  const Level level(*this, body.scope);
  Function* const outer = std::exchange(function_, body.function);
  std::vector<Body>* const waiting = std::exchange(waiting_, nullptr);
  at_ = body.start;
  read_or_skip(&Reader::read_block);
  if (function_->result.kind != Type::Kind::Void &&
      std::ranges::count(body.start, at_, "return", &Piece::text) == 0) {
    doubt();
  }
  function_ = outer;
  waiting_ = waiting;
}
// NOLINTEND(misc-no-recursion)

}  // namespace shaderlens::hlsl
