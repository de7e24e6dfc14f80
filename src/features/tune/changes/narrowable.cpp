// Follows values from declaration to declaration, through assignments and calls.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/text.hpp"
#include "compile/compilers/flags.hpp"
#include "features/tune/changes/growth.hpp"
#include "features/tune/changes/precision.hpp"

namespace shaderlens::tuning {
namespace {

struct FlowNode {
  Narrowable narrowable;
  bool is_allowed = true;
  bool is_address = false;
  std::set<std::string> sources;
  /// The declarations that grow as this one does.
  std::set<std::string> followers;
  /// Those of its function of which it is a sum or a product.
  std::set<std::string> terms;
};

class FlowFinder {
 public:
  FlowFinder(const TunedShader& subject, HalfSpelling spelling)
      : subject_(subject),
        syntax_(subject.syntax),
        is_strict_(subject.is_glsl && spelling == HalfSpelling::Native),
        keys_(keys_of_variables(syntax_)) {
    for (size_t index = 0; index < keys_.size(); ++index) {
      keys_by_function_[&syntax_.functions[index]] = &keys_[index];
    }
    for (const Function& function : syntax_.functions) {
      function_ = &function;
      declare_variables();
      for (const Statement& statement : function.statements) {
        for (const Expression& expression : statement.expressions) {
          visit_all(expression, [&](const Expression& each) { note(each); });
          if (statement.kind == Statement::Kind::Loop) {
            visit_all(expression, [&](const Expression& each) { forbid_if_set(each); });
          }
        }
      }
    }
    // A divisor may be the small difference of large terms, as that of a specular highlight is.
    while (!divisors_.empty()) {
      FlowNode& node = nodes_[divisors_.extract(divisors_.begin()).value()];
      node.is_allowed = false;
      divisors_.merge(std::exchange(node.terms, {}));
    }
    for (std::vector<std::string> open(unbounded_.begin(), unbounded_.end()); !open.empty();) {
      FlowNode& node = nodes_[open.back()];
      unbounded_.insert(open.back());
      open.pop_back();
      node.is_allowed = false;
      std::ranges::copy(std::exchange(node.followers, {}), std::back_inserter(open));
    }
  }

  NarrowableFloats result() {
    while (!addresses_.empty()) {
      FlowNode& node = nodes_[addresses_.extract(addresses_.begin()).value()];
      if (!std::exchange(node.is_address, true)) {
        addresses_.insert(node.sources.begin(), node.sources.end());
      }
    }
    std::vector<Narrowable> all;
    std::map<std::string, size_t> indices;
    for (const std::string& key : order_) {
      if (const FlowNode& node = nodes_[key];
          node.is_allowed && !node.is_address && indices.emplace(key, all.size()).second) {
        all.push_back(node.narrowable);
        all.back().group = all.size() - 1;
      }
    }
    for (Narrowable& each : all) {
      for (const FileLine& line : each.lines) {
        const auto share = subject_.shares.find(line);
        each.weight += share == subject_.shares.end() ? 0 : share->second.first;
      }
      for (const std::string& source : nodes_[each.key].sources) {
        if (indices.contains(source)) {
          join_groups(all[indices[source]].group, each.group, all);
        }
      }
    }
    return {std::move(all), std::move(unbounded_)};
  }

 private:
  static void join_groups(size_t one, size_t other, std::vector<Narrowable>& all) {
    for (size_t index = 0; one != other && index < all.size(); ++index) {
      all[index].group = all[index].group == other ? one : all[index].group;
    }
  }

  [[nodiscard]] const std::string& key_of(const Function& function, size_t variable) const {
    return keys_by_function_.at(&function)->at(variable);
  }

  FlowNode& node_of(size_t variable) { return nodes_[key_of(*function_, variable)]; }

  [[nodiscard]] FileLine line_at(size_t lexeme) const {
    return {function_->file, syntax_.files[function_->file].code[lexeme].line};
  }

  /// A signature must change in all its declarations, and in strict GLSL at all its calls too.
  [[nodiscard]] bool may_change_signature() const {
    const std::string_view name = function_->name;
    const auto is_beyond_reach = [&](const Function& caller) {
      return caller.unread_words.contains(name);
    };
    return !subject_.is_entry(*function_) && !function_->looks_like_entry &&
           syntax_.only_function(name) != nullptr &&
           !(is_strict_ && (syntax_.macro_words.contains(name) ||
                            std::ranges::any_of(syntax_.functions, is_beyond_reach)));
  }

  /// What the included file does with its variables is not read.
  [[nodiscard]] bool has_include() const {
    const Lexemes& lexemes = syntax_.files[function_->file];
    return std::ranges::any_of(lexemes.directives, [&](const std::vector<Lexeme>& directive) {
      return directive.size() > 1 && directive[1].text == "include" &&
             directive[1].begin > lexemes.code[function_->first].begin &&
             directive[1].begin < lexemes.code[function_->last].begin;
    });
  }

  void declare_variables() {
    const Function& function = *function_;
    const bool is_open = subject_.may_edit(function) && !has_include() &&
                         subject_.share_of(function.file, function.first, function.last) > 0;
    const bool has_open_signature = is_open && may_change_signature();
    for (size_t index = 0; index < function.variables.size(); ++index) {
      const Variable& variable = function.variables[index];
      const ValueType& type = variable.type;
      FlowNode& node = node_of(index);
      node.narrowable.key = order_.emplace_back(key_of(function, index));
      node.narrowable.name =
          index == 0 ? std::string(function.name) + "()" : std::string(variable.name);
      const Lexemes& lexemes = syntax_.files[function.file];
      const bool has_semantic = index != 0 && lexemes[variable.type_at + 2] == ":";
      if (names_unbounded(node.narrowable.name) ||
          (has_semantic && names_unbounded(lexemes[variable.type_at + 3]))) {
        unbounded_.insert(node.narrowable.key);
      }
      node.is_allowed &=
          (index <= function.parameters ? has_open_signature : is_open) && !variable.is_fixed &&
          !variable.is_output && type.scalar == ValueType::Scalar::Float && !type.is_matrix &&
          !type.is_texture &&
          !(is_strict_ && (type.is_array || function.unread_words.contains(
                                                index == 0 ? "return" : variable.name))) &&
          lexemes[variable.type_at] != ">";
    }
  }

  /// The declarations whose values it is computed from. A texel is not computed from its address.
  // NOLINTNEXTLINE(misc-no-recursion): the reader bounds the depth.
  void add_sources(const Expression& expression, std::set<std::string>& sources) const {
    if (expression.variable) {
      sources.insert(key_of(*function_, *expression.variable));
    }
    if (const Function* callee = syntax_.callee_of(expression)) {
      sources.insert(key_of(*callee, 0));
      return;
    }
    for (size_t index = 0; !is_fetch(expression) && index < expression.parts.size(); ++index) {
      // Neither is a choice from its condition.
      if (expression.kind != Expression::Kind::Choice || index > 0) {
        add_sources(expression.parts[index], sources);
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): the reader bounds the depth.
  void add_terms(const Expression& value, std::set<std::string>& terms) const {
    if (const std::optional<size_t> variable = value.variable) {
      terms.insert(key_of(*function_, *variable));
    }
    if (!is_fetch(value) &&
        (value.kind != Expression::Kind::Call || type_named(value.text).is_real() ||
         is_among(value.text, "abs pow sqrt max"))) {
      for (const Expression& part : value.parts) {
        add_terms(part, terms);
      }
    }
  }

  /// Notes what the declaration grows with, when it is given that value.
  // NOLINTNEXTLINE(misc-no-recursion): the reader bounds the depth.
  void follow_growth(const Expression& value, const std::string& key) {
    const Function* callee = syntax_.callee_of(value);
    if (const std::optional<size_t> variable = value.variable) {
      node_of(*variable).followers.insert(key);
    } else if (callee != nullptr) {
      nodes_[key_of(*callee, 0)].followers.insert(key);
    } else if (starts_growth(value)) {
      unbounded_.insert(key);
    } else {
      for (const Expression& part : parts_it_grows_with(value)) {
        follow_growth(part, key);
      }
    }
  }

  void forbid(const Expression& expression) {
    if (const std::optional<size_t> variable = variable_under(expression)) {
      node_of(*variable).is_allowed = false;
    }
  }

  void forbid_if_set(const Expression& expression) {
    if (expression.kind == Expression::Kind::Assignment || is_among(expression.text, "++ --")) {
      forbid(expression.parts.front());
    }
  }

  void note_call(const Expression& call) {
    const Function* callee = syntax_.callee_of(call);
    if (callee != nullptr) {
      nodes_[key_of(*callee, 0)].narrowable.calling_lines.insert(line_at(call.first));
    }
    for (size_t index = 0; callee != nullptr && index < call.parts.size(); ++index) {
      FlowNode& parameter = nodes_[key_of(*callee, index + 1)];
      add_sources(call.parts[index], parameter.sources);
      follow_growth(call.parts[index], key_of(*callee, index + 1));
      parameter.narrowable.setting_lines.insert(line_at(call.first));
      parameter.narrowable.calling_lines.insert(line_at(call.first));
      parameter.is_allowed &= !is_strict_ || subject_.may_edit(*function_);
      if (callee->variables[index + 1].is_output) {
        forbid(call.parts[index]);
      }
    }
    // These write to their arguments, or read their bits.
    if (is_among(call.text,
                 "modf frexp sincos GetDimensions asuint asint floatBitsToUint floatBitsToInt")) {
      std::ranges::for_each(call.parts, [&](const Expression& part) { forbid(part); });
    }
  }

  /// A point that is measured from a position is as far out as that one.
  void note_difference(const Expression& expression) {
    const std::span parts(expression.parts);
    for (size_t side = 0; parts.size() == 2 && is_among(expression.text, "- distance") && side < 2;
         ++side) {
      if (const std::optional<size_t> point = parts[side].variable;
          point && parts[side].type.size > 1) {
        follow_growth(parts[1 - side], key_of(*function_, *point));
      }
    }
  }

  void note(const Expression& expression) {
    using enum Expression::Kind;
    const std::span parts(expression.parts);
    if (expression.variable) {
      node_of(*expression.variable).narrowable.lines.insert(line_at(expression.first));
    }
    if (const auto target =
            expression.kind == Assignment ? variable_under(parts[0]) : std::nullopt) {
      add_sources(parts[1], node_of(*target).sources);
      add_terms(parts[1], node_of(*target).terms);
      follow_growth(starts_growth(expression) ? expression : parts[1], key_of(*function_, *target));
      node_of(*target).narrowable.setting_lines.insert(line_at(expression.first));
    }
    if (const Expression* divisor = open_divisor_of(expression)) {
      add_terms(*divisor, divisors_);
    }
    note_difference(expression);
    const bool makes_integer = expression.type.scalar == ValueType::Scalar::Integer &&
                               (expression.kind == Call || expression.kind == Cast) &&
                               syntax_.callee_of(expression) == nullptr;
    // These turn the last bits of their argument into a whole step or the whole result.
    const bool magnifies =
        expression.kind == Call &&
        is_among(expression.text,
                 "floor ceil round trunc fract frac mod fmod ddx ddy dFdx dFdy fwidth");
    const bool has_address = is_fetch(expression) || (expression.kind == Index && !parts.empty());
    if (has_address || makes_integer || magnifies) {
      for (const Expression& part : parts.subspan(has_address ? 1 : 0)) {
        add_sources(part, addresses_);
      }
    }
    if (expression.kind == Call || expression.kind == Method) {
      note_call(expression);
    }
    if (std::ranges::any_of(parts, is_beyond_half)) {
      visit_all(expression, [&](const Expression& each) { forbid(each); });
    }
  }

  const TunedShader& subject_;
  const Syntax& syntax_;
  /// GLSL never narrows a value by itself.
  bool is_strict_;
  std::vector<std::vector<std::string>> keys_;
  std::map<const Function*, const std::vector<std::string>*> keys_by_function_;
  const Function* function_ = nullptr;
  std::map<std::string, FlowNode> nodes_;
  std::vector<std::string> order_;
  std::set<std::string> addresses_;
  std::set<std::string> divisors_;
  std::set<std::string> unbounded_;
};

}  // namespace

std::vector<std::vector<std::string>> keys_of_variables(const Syntax& syntax) {
  std::vector<std::vector<std::string>> all;
  std::map<std::string, unsigned> counts;
  for (const Function& function : syntax.functions) {
    std::vector<std::string>& keys = all.emplace_back();
    const std::vector<Variable>& variables = function.variables;
    for (size_t index = 0; index < variables.size(); ++index) {
      const std::string name =
          fmt::format("{} {} {}", function.file, function.name, variables[index].name);
      const bool shares_type =
          index > 0 && variables[index - 1].type_at == variables[index].type_at;
      keys.push_back(shares_type ? keys.back() : fmt::format("{} {}", name, counts[name]++));
    }
  }
  return all;
}

bool is_beyond_half(const Expression& expression) {
  const Expression& number =
      expression.kind == Expression::Kind::Unary ? expression.parts.front() : expression;
  const double size = value_of_number(number);
  return size > 65504 || (size != 0 && size < 0x1p-14);
}

NarrowableFloats find_narrowable(const TunedShader& subject, HalfSpelling spelling) {
  return FlowFinder(subject, spelling).result();
}

std::vector<HalfSpelling> spellings_for(const TunedShader& subject) {
  using enum HalfSpelling;
  const Source& source = subject.source;
  if (source.stage == Stage::Vertex || subject.files.empty() || source.language == Language::Wgsl) {
    return {};
  }
  if (source.language == Language::Slang || has_flag(source.options, "-enable-16bit-types")) {
    return {Native};
  }
  // The flag for 16-bit types would also change those that the source has, in its buffers too.
  const bool has_own_halves =
      source.files->tree().mentions({"half", "half2", "half3", "half4", "min16float", "min16float2",
                                     "min16float3", "min16float4", "min16int", "min16uint"});
  const bool is_before_6_2 = !source.old_profile.empty() || source.profile.ends_with("_6_0") ||
                             source.profile.ends_with("_6_1");
  const bool has_native = subject.is_glsl ? subject.takes_extensions
                                          : !has_own_halves && !is_before_6_2 && !source.dialect;
  return has_native ? std::vector{Relaxed, Native} : std::vector{Relaxed};
}

ProposedChange narrowed(const TunedShader& subject, HalfSpelling spelling,
                        const NarrowableFloats& chosen) {
  constexpr size_t names_shown = 3;
  const bool is_native = spelling == HalfSpelling::Native;
  const bool is_hlsl = subject.source.language == Language::Hlsl;
  Narrowing narrowing{.spelling = spelling, .unbounded = chosen.unbounded};
  std::multimap<double, std::string, std::greater<>> by_weight;
  for (const Narrowable& each : chosen.declarations) {
    narrowing.keys.insert(each.key);
    by_weight.emplace(each.weight, "`" + each.name + "`");
  }
  std::vector<std::string> names;
  for (const auto& [weight, name] : by_weight) {
    if (names.size() < names_shown && std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
  const char* relaxed = subject.is_glsl ? "mediump" : "min16float";
  const char* native = subject.source.language == Language::Slang ? "half" : "float16_t";
  ProposedChange change{
      .kind = "precision",
      .text =
          fmt::format("{} for {}{}", is_native ? native : relaxed, fmt::join(names, ", "),
                      chosen.declarations.size() > names.size()
                          ? " and " + counted(chosen.declarations.size() - names.size(), "other")
                          : ""),
      .slot = "precision",
      .narrowing = narrowing};
  if (is_native && is_hlsl && !has_flag(subject.source.options, "-enable-16bit-types")) {
    change.adjust = [](Request& request) {
      request.options.flags.emplace_back("-enable-16bit-types");
    };
    change.host.emplace_back("Compile it with -enable-16bit-types, for Shader Model 6.2 or later.");
  }
  if (is_native && !subject.reflection.capabilities.contains(spv::Capability::Float16)) {
    change.host.emplace_back(
        "Enable 16-bit arithmetic on the device, which in Vulkan is shaderFloat16.");
  }
  return change;
}

}  // namespace shaderlens::tuning
