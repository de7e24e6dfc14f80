// Reads declarations, and the initial values of variables.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {
namespace {

bool is_modifier(std::string_view text) {
  static const std::set<std::string_view> words = {
      "static",   "const",       "uniform",    "extern",          "shared",
      "volatile", "groupshared", "precise",    "inline",          "export",
      "in",       "out",         "inout",      "row_major",       "column_major",
      "linear",   "centroid",    "sample",     "nointerpolation", "noperspective",
      "point",    "line",        "triangle",   "lineadj",         "triangleadj",
      "vertices", "indices",     "primitives", "payload",         "globallycoherent",
      "unorm",    "snorm"};
  return words.contains(text);
}

/// Slang takes only one, so that one stays which matters most to the cost.
void keep_one_interpolation(const std::vector<Piece*>& words) {
  bool has_one = false;
  for (const std::string_view way :
       {"nointerpolation", "sample", "noperspective", "centroid", "linear"}) {
    const auto found = std::ranges::find(words, way, &Piece::text);
    if (found != words.end() && std::exchange(has_one, true)) {
      (*found)->replacement = "";
    }
  }
}

/// HLSL has no such keywords, so a variable may be called so.
bool is_keyword_of_slang(std::string_view text) {
  static const std::set<std::string_view> words = {
      "as",   "is",    "let",   "var", "func", "none",    "no_diff",  "each",     "expand",
      "This", "defer", "throw", "try", "new",  "nullptr", "fwd_diff", "bwd_diff", "countof"};
  return words.contains(text);
}

bool is_system_value(std::string_view semantic) {
  static const std::set<std::string_view> names = {"barycentrics",
                                                   "clipdistance",
                                                   "coverage",
                                                   "culldistance",
                                                   "cullprimitive",
                                                   "depth",
                                                   "depthgreaterequal",
                                                   "depthlessequal",
                                                   "dispatchthreadid",
                                                   "domainlocation",
                                                   "groupid",
                                                   "groupindex",
                                                   "groupthreadid",
                                                   "gsinstanceid",
                                                   "innercoverage",
                                                   "insidetessfactor",
                                                   "instanceid",
                                                   "isfrontface",
                                                   "outputcontrolpointid",
                                                   "position",
                                                   "primitiveid",
                                                   "rendertargetarrayindex",
                                                   "sampleindex",
                                                   "shadingrate",
                                                   "startinstancelocation",
                                                   "startvertexlocation",
                                                   "stencilref",
                                                   "target",
                                                   "tessfactor",
                                                   "vertexid",
                                                   "viewid",
                                                   "viewportarrayindex"};
  const std::string lower = lower_case(semantic.substr(3));
  return names.contains(
      std::string_view(lower).substr(0, lower.find_last_not_of("0123456789") + 1));
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): Level limits the depth.
void Reader::read_declarations() {
  while (!is_at("}") && at_->kind != Word::Kind::End) {
    read_or_skip(&Reader::read_declaration);
  }
}

void Reader::read_declaration() {
  const Level level(*this);
  if (at_->kind == Word::Kind::Directive && at_->text.find("pack_matrix") != std::string::npos) {
    matrix_order_ = at_->text.find("row_major") == std::string::npos ? "column_major" : "row_major";
    at_->replacement = "";
  }
  if (is_at(";") || at_->kind == Word::Kind::Directive) {
    take();
    return;
  }
  if (is_at("template")) {
    read_template();
    return;
  }
  if (is_at("typedef") || is_at("using")) {
    read_alias();
    return;
  }
  Piece* const first = at_;
  read_attributes();
  if (read_container()) {
    return;
  }
  Modifiers modifiers = read_modifiers();
  read_attributes();
  modifiers.is_specialisable = std::ranges::count(first, at_, "constant_id", &Piece::text) != 0;
  const TypeName type = read_modified_type(modifiers);
  if (take(";")) {
    return;
  }
  if (is_at("operator") || (is_at_name() && name_at(at_).last[1].text == "(")) {
    read_function(first, type, modifiers);
  } else if (!read_static_resource(type, modifiers)) {
    read_variables(type, modifiers);
  }
}

/// A namespace or a constant buffer, if one comes next.
bool Reader::read_container() {
  Scope* inner = scope_;
  if (take("namespace")) {
    do {
      const std::string_view name = expect_name()->text;
      Symbol& symbol = inner->symbols[name];
      symbol.kind = Symbol::Kind::Namespace;
      inner = symbol.scope = symbol.scope == nullptr ? new_scope(inner, name) : symbol.scope;
    } while (take("::"));
  } else if (take("cbuffer") || take("tbuffer")) {
    expect_name();
    read_semantics(false);
  } else {
    return false;
  }
  expect("{");
  const Level level(*this, inner);
  read_declarations();
  expect("}");
  return true;
}

void Reader::read_alias() {
  Piece* const keyword = take();
  if (keyword->text == "using" && take("namespace")) {
    const Name name = name_at(at_);
    if (name.symbol == nullptr || name.symbol->scope == nullptr) {
      throw Unreadable();
    }
    scope_->used.push_back(name.symbol->scope);
    at_ = name.last + 1;
  } else if (keyword->text == "using") {
    const std::string_view name = expect_name()->text;
    expect("=");
    keyword->replacement = "typealias";
    const Type type = read_type().type;
    scope_->symbols[name] = {.kind = Symbol::Kind::Type, .type = type};
  } else {
    read_modifiers();
    const Type base = read_type().type;
    do {
      const std::string_view name = expect_name()->text;
      Type type = base;
      const std::vector<int64_t> lengths = read_lengths();
      type.lengths.insert(type.lengths.begin(), lengths.begin(), lengths.end());
      scope_->symbols[name] = {.kind = Symbol::Kind::Type, .type = type};
    } while (take(","));
  }
  expect(";");
}

/// The root signature and the wave size are read elsewhere, and Slang takes only some forms.
void Reader::read_attributes() {
  while (is_at("[")) {
    Piece* const first = at_;
    skip_brackets();
    const std::string name = lower_case(first[1].text);
    if (name == "wavesize" || name == "rootsignature") {
      since(first).remove();
      continue;
    }
    for (Piece* piece = first + 2; piece < at_; ++piece) {
      const std::string_view text = piece->text;
      mentioned_.insert(piece->kind == Word::Kind::String ? text.substr(1, text.size() - 2) : text);
      const Name used = name_at(piece);
      if (used.symbol == nullptr && piece->kind == Word::Kind::Name && piece[-1].text != "::" &&
          std::ranges::count(first, piece, "binding", &Piece::text) != 0) {
        doubt();
      }
      if (used.symbol != nullptr && used.symbol->is_constant && !used.symbol->new_name.empty()) {
        used.replace(used.symbol->new_name);
        piece = used.last;
      }
    }
  }
}

Reader::Modifiers Reader::read_modifiers() {
  Modifiers modifiers;
  while (is_modifier(at_->text) && (at_[1].kind == Word::Kind::Name || at_[1].text == "[")) {
    modifiers.is_static |= is_at("static");
    modifiers.is_constant |= is_at("const");
    modifiers.is_group_shared |= is_at("groupshared");
    modifiers.is_in |= is_at("in") || is_at("inout");
    modifiers.is_out |= is_at("out") || is_at("inout");
    if (is_at("shared") || is_at("extern")) {
      at_->replacement = "";
    }
    modifiers.words.push_back(take());
  }
  keep_one_interpolation(modifiers.words);
  return modifiers;
}

/// Slang takes a `const` only before the type.
Reader::TypeName Reader::read_modified_type(Modifiers& modifiers) {
  TypeName type = read_type();
  if (is_at("const")) {
    take()->replacement = "";
    if (!std::exchange(modifiers.is_constant, true) &&
        (modifiers.is_static || function_ != nullptr)) {
      type.first->before = "const ";
    }
  }
  return type;
}

/// Gives the system value, or null. A uniform's semantic is for an effect framework, and its
/// register is one of Direct3D 9.
Piece* Reader::read_semantics(bool is_uniform_number) {
  Piece* system_value = nullptr;
  while (is_at(":")) {
    Piece* const first = take();
    if (!is_at_name()) {
      read_choice();
      continue;
    }
    Piece* const name = take();
    if (is_at("(")) {
      const bool names_stage = name->text == "register" && at_[1].kind == Word::Kind::Name &&
                               at_[1].text.substr(1).starts_with('s') && at_[2].text == ",";
      if (names_stage) {
        Range{at_ + 1, at_ + 2}.remove();
      }
      skip_brackets();
    } else if (upper_case(name->text).starts_with("SV_")) {
      system_value = name;
      if (!is_system_value(name->text)) {
        doubt();
      }
    }
    if (is_uniform_number && name->text != "packoffset") {
      since(first).remove();
    }
  }
  return system_value;
}

void Reader::read_variables(TypeName type, const Modifiers& modifiers) {
  const bool is_field = waiting_ != nullptr && !modifiers.is_static;
  const bool is_global = waiting_ == nullptr && function_ == nullptr;
  const bool is_uniform = is_global && !modifiers.is_static && !modifiers.is_group_shared;
  const bool is_uniform_number = is_uniform && type.type.kind == Type::Kind::Number;
  if (is_uniform || (is_field && scope_->is_stored)) {
    store(type);
  }
  if (is_uniform || is_field) {
    order_matrix(type, modifiers);
  }
  bool is_computed = false;
  do {
    Piece* const name = expect_name();
    Symbol symbol{.type = type.type,
                  .is_constant = modifiers.is_constant || is_uniform_number,
                  .is_field = is_field,
                  .is_global = is_global};
    const std::vector<int64_t> lengths = read_lengths();
    symbol.type.lengths.insert(symbol.type.lengths.begin(), lengths.begin(), lengths.end());
    if (Piece* const semantic = read_semantics(is_uniform_number);
        semantic != nullptr && is_field) {
      symbol.is_property = adapt_field(modifiers, type, name, semantic);
    }
    read_initial_value(modifiers, is_uniform, is_computed, symbol);
    if (is_field) {
      scope_->fields.push_back({name->text, symbol.type});
    }
    declare_variable(name, std::move(symbol));
  } while (take(","));
  expect(";");
  for (Piece* word : modifiers.words) {
    if ((is_computed || (is_uniform && !modifiers.is_specialisable)) && word->text == "const") {
      word->replacement = "";
    }
  }
}

/// `is_computed` is whether a variable of this declaration gets its value only when the shader
/// runs.
void Reader::read_initial_value(const Modifiers& modifiers, bool is_uniform, bool& is_computed,
                                Symbol& symbol) {
  if (Piece* const sign = at_; take("=")) {
    Initialiser initialiser = read_initialiser();
    // A uniform's value is only a default for the application to look up.
    if (is_uniform && !modifiers.is_specialisable && symbol.type.kind != Type::Kind::Object) {
      since(sign).remove();
    } else if (!is_uniform) {
      symbol.constant = modifiers.is_constant ? initialiser.value.constant : std::nullopt;
      initialise(initialiser, symbol.type);
      is_computed |= symbol.is_global && depends_on_run(since(sign));
      symbol.is_constant &= !is_computed;
    }
  } else if (modifiers.is_static && !modifiers.is_group_shared && waiting_ == nullptr &&
             (modifiers.is_constant || symbol.type.kind == Type::Kind::Number)) {
    at_[-1].after += " = {}";
  }
}

void Reader::order_matrix(const TypeName& type, const Modifiers& modifiers) const {
  const auto is_order = [](const Piece* word) { return word->text.ends_with("_major"); };
  if (!matrix_order_.empty() && type.type.is_matrix() &&
      std::ranges::none_of(modifiers.words, is_order)) {
    type.wrap(fmt::format("{} ", matrix_order_), "");
  }
}

/// Slang has no static resources, so one that is given a value becomes a function that returns it.
bool Reader::read_static_resource(const TypeName& type, const Modifiers& modifiers) {
  if (!modifiers.is_static || function_ != nullptr || waiting_ != nullptr ||
      !type.type.is(Type::Kind::Object) || !is_at_name() || at_[1].text != "=") {
    return false;
  }
  Piece* const name = take();
  const std::string call = unique_name(name->text) + "()";
  name->replacement = call;
  take()->replacement = "{ return ";
  read_assignment();
  expect(";")->after += " }";
  for (Piece* word : modifiers.words) {
    word->replacement = "";
  }
  Symbol& symbol = scope_->symbols[name->text] = {.type = type.type, .is_global = true};
  symbol.new_name = call;
  return true;
}

/// Whether it calls a function or reads a variable, which no global constant of Slang's may.
bool Reader::depends_on_run(Range value) const {
  for (Piece* piece = value.first + 1; piece <= value.last; ++piece) {
    const Name name = name_at(piece);
    const Symbol* symbol = piece[-1].text == "." ? nullptr : name.symbol;
    if (symbol != nullptr &&
        (symbol->kind == Symbol::Kind::Functions ||
         (symbol->is_global && (!symbol->is_constant || symbol->type.is_stored)))) {
      return true;
    }
    piece = name.last;
  }
  return false;
}

/// A local variable that hides another gets a name of its own. That way each name means for Slang
/// what it means in HLSL, whose scopes differ.
void Reader::declare_variable(Piece* name, Symbol symbol) {
  const auto twin = scope_->symbols.find(name->text);
  if (twin != scope_->symbols.end() && !twin->second.has_leaked &&
      twin->second.kind == Symbol::Kind::Variable) {
    doubt();
    symbol.new_name = twin->second.new_name;
  } else if (!symbol.is_field &&
             (is_keyword_of_slang(name->text) ||
              (function_ != nullptr && waiting_ == nullptr && find(name->text) != nullptr))) {
    symbol.new_name = unique_name(name->text);
  }
  if (!symbol.new_name.empty()) {
    name->replacement = symbol.new_name;
  }
  scope_->symbols[name->text] = std::move(symbol);
}

Reader::Initialiser Reader::read_initialiser() {
  const Level level(*this);
  Piece* const first = at_;
  if (!take("{")) {
    return {read_assignment()};
  }
  Initialiser list{.is_list = true};
  while (!is_at("}")) {
    list.items.push_back(read_initialiser());
    if (!is_at("}") && expect(",")[1].text == "}") {
      at_[-1].replacement = "";
    }
  }
  take();
  list.value = {since(first)};
  return list;
}

void Reader::initialise(Initialiser& initialiser, const Type& type) {
  std::vector<Initialiser>& items = initialiser.items;
  if (!initialiser.is_list) {
    convert(initialiser.value, type);
    return;
  }
  if (type.kind == Type::Kind::Number && type.lengths.size() <= 1) {
    initialise_numbers(initialiser, type);
    return;
  }
  Type element = type;
  if (!type.lengths.empty()) {
    element.lengths.erase(element.lengths.begin());
  } else if (type.members == nullptr || type.members->fields.size() != items.size() ||
             !type.members->distances.empty()) {
    initialise_by_components(initialiser, type);
    return;
  }
  for (size_t index = 0; index < items.size(); ++index) {
    const Type& own = type.lengths.empty() ? type.members->fields[index].type : element;
    if (items[index].is_list || conversion_cost(items[index].value.type, own)) {
      initialise(items[index], own);
    }
  }
}

/// For a structure whose list does not have one item for each field that Slang sees.
void Reader::initialise_by_components(const Initialiser& list, const Type& type) {
  std::vector<Type> parts;
  parts.reserve(list.items.size());
  for (const Initialiser& item : list.items) {
    parts.push_back(item.value.type);
  }
  if (const std::optional<std::string> maker = conversions_.reshaper(type, parts)) {
    list.value.first->replacement = *maker + "(";
    list.value.last->replacement = ")";
  }
}

/// HLSL ignores inner braces, and takes the components as they come.
void Reader::initialise_numbers(Initialiser& list, const Type& type) {
  std::vector<Value> leaves;
  std::vector<Range> inner_lists;
  const std::function<void(const Initialiser&)> flatten = [&](const Initialiser& outer) {
    for (const Initialiser& item : outer.items) {
      if (item.is_list) {
        inner_lists.push_back(item.value);
        flatten(item);
      } else {
        leaves.push_back(item.value);
      }
    }
  };
  flatten(list);
  const Type element = type.shaped(type.rows, type.columns);
  std::vector<std::span<Value>> groups;
  int count = 0;
  for (size_t start = 0, at = 0; at < leaves.size(); ++at) {
    count += leaves[at].type.components();
    if (!leaves[at].type.is_number() || count > element.components()) {
      return;
    }
    if (count == element.components()) {
      groups.push_back(std::span(leaves).subspan(start, at + 1 - start));
      start = at + 1;
      count = 0;
    }
  }
  if (count != 0 || groups.empty() || (type.lengths.empty() && groups.size() > 1)) {
    return;
  }
  for (const std::span<Value> group : groups) {
    if (group.size() == 1) {
      conversions_.convert(group[0], element);
    } else {
      const std::string maker = conversions_.constructor(element, group).value_or("");
      Range{group.front().first, group.back().last}.wrap(maker + "(", ")");
    }
  }
  if (type.lengths.empty()) {
    inner_lists.push_back(list.value);
  }
  for (const Range& braces : inner_lists) {
    braces.first->replacement = braces.last->replacement = "";
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace shaderlens::hlsl
