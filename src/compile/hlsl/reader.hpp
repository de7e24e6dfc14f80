// The one pass of lowering. It reads by recursive descent and keeps no tree: each construct is
// edited as soon as its types are known. Its parts are in the files that the headings name.
#pragma once

#include <functional>
#include <utility>

#include "compile/hlsl/built_ins.hpp"
#include "compile/hlsl/conversions.hpp"
#include "compile/hlsl/lowering.hpp"

namespace shaderlens::hlsl {

/// Comes between a name and the number that makes it unique.
constexpr std::string_view renaming_mark = "_shaderlens";
/// Comes before a system value that Slang is to take for a plain semantic.
constexpr std::string_view plain_prefix = "SHADERLENS_";
/// Comes before the name of a buffer, in that of its counter.
constexpr std::string_view counter_prefix = "shaderlens_counter_";

class Reader {
 public:
  /// `stored` has the keys of the structures that lie in buffers, and gains those that it lacks.
  Reader(const Program& program, const Dialect& dialect, std::set<std::string>& stored);

  Lowered run();

 private:
  /// The declaration or statement at hand is to be left as it is.
  struct Unreadable {};

  /// Counts how deeply the reader has recursed, and restores its scope when it comes back.
  class Level {
   public:
    explicit Level(Reader& reader, Scope* scope = nullptr);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

   private:
    Reader& reader_;
    Scope* scope_;
  };

  /// With its qualifiers. The symbol is null if we know of none.
  struct Name : Range {
    Symbol* symbol = nullptr;
  };

  struct TypeName : Range {
    Type type;
  };

  struct Modifiers {
    bool is_static = false;
    bool is_constant = false;
    bool is_group_shared = false;
    bool is_specialisable = false;
    bool is_in = false;
    bool is_out = false;
    std::vector<Piece*> words;
  };

  /// A value, or a list in braces.
  struct Initialiser {
    Value value;
    bool is_list = false;
    std::vector<Initialiser> items;
  };

  /// A method's body, which is read when its structure is whole.
  struct Body {
    Piece* start = nullptr;
    Scope* scope = nullptr;
    Function* function = nullptr;
  };

  struct Match {
    Function* function = nullptr;
    std::vector<Type> template_arguments;
    int64_t cost = 0;
  };

  // reader.cpp
  [[nodiscard]] bool is_at(std::string_view text) const { return at_->text == text; }
  [[nodiscard]] bool is_at_name() const { return at_->kind == Word::Kind::Name; }
  [[nodiscard]] Range since(Piece* first) const { return {first, at_ - 1}; }
  Piece* take();
  bool take(std::string_view text);
  Piece* expect(std::string_view text);
  Piece* expect_name();
  void skip_brackets();
  void read_or_skip(void (Reader::*read)());
  /// Notes that the source does not look like valid HLSL.
  void doubt();
  Scope* new_scope(Scope* outer, std::string_view name = {});
  std::string unique_name(std::string_view name);
  [[nodiscard]] Symbol* find(std::string_view name) const;
  static Symbol* find_member(Scope* scope, std::string_view name);
  [[nodiscard]] Name name_at(Piece* first) const;
  Pieces& keep(Pieces pieces);
  void use(Function* function);
  void mark_changing_methods();
  void remove_unused_functions();

  // type_names.cpp
  [[nodiscard]] bool starts_type(Piece* first) const;
  TypeName read_type();
  Type read_built_in_type();
  Type read_shaped_type(bool is_matrix);
  std::vector<TypeName> read_type_arguments();
  std::vector<int64_t> read_lengths();
  Type read_structure(const std::string& new_name, const Type& instance);
  Type read_enumeration();
  void store(TypeName& name);
  void store(const Type& type);

  // declarations.cpp
  void read_declarations();
  void read_declaration();
  bool read_container();
  void read_alias();
  void read_attributes();
  Modifiers read_modifiers();
  TypeName read_modified_type(Modifiers& modifiers);
  Piece* read_semantics(bool is_uniform_number);
  void read_variables(TypeName type, const Modifiers& modifiers);
  void read_initial_value(const Modifiers& modifiers, bool is_uniform, bool& is_computed,
                          Symbol& symbol);
  void order_matrix(const TypeName& type, const Modifiers& modifiers) const;
  bool read_static_resource(const TypeName& type, const Modifiers& modifiers);
  [[nodiscard]] bool depends_on_run(Range value) const;
  void declare_variable(Piece* name, Symbol symbol);
  Initialiser read_initialiser();
  void initialise(Initialiser& initialiser, const Type& type);
  void initialise_by_components(const Initialiser& list, const Type& type);
  void initialise_numbers(Initialiser& list, const Type& type);

  // functions.cpp
  std::string_view read_function_name();
  std::vector<Parameter> read_parameters(bool takes_vertices = false);
  void read_function(Piece* first, const TypeName& result, const Modifiers& modifiers);
  Function* declare_function(std::string_view name, const Function& function, Scope* owner);
  void read_body(const Body& body);

  // system_values.cpp
  void join_distances(const Scope& members);
  bool adapt_field(const Modifiers& modifiers, const TypeName& type, Piece* name, Piece* semantic);
  void wrap_vertices(const TypeName& type, Piece* name, int64_t count, Piece* semantic);
  static void make_positions_plain(const Type& input, Piece* semantic);

  // templates.cpp
  void read_template();
  std::vector<Template::Parameter> read_template_parameters();
  void read_specialisation();
  Scope* scope_with(const Template& pattern, const std::vector<Type>& arguments);
  void within_instance(Template& pattern, const std::vector<Type>& arguments,
                       const std::function<void()>& read);
  Type structure_instance(Template& pattern, std::vector<Type> arguments);
  Function* function_instance(Template& pattern, const std::vector<Type>& arguments);
  void read_function_instance(Function& function);

  // statements.cpp
  void read_block();
  void read_statement();
  void read_inner_statement();
  void read_simple_statement();
  void read_condition();
  void read_truth();
  void read_if();
  void read_for();
  [[nodiscard]] bool starts_declaration() const;

  // expressions.cpp
  Value read_expression();
  Value read_assignment();
  Value read_choice();
  Value read_binary(int loosest);
  Value read_unary();
  Value read_cast();
  Value read_postfix();
  Value read_primary();
  Value read_named();
  Value read_member(Value object);
  Value read_subscript(Value object);

  // operators.cpp
  void convert(Value& value, const Type& to);
  void convert_operand(Value& value, const Type& to);
  [[nodiscard]] bool computes_all_after(const Value& condition) const;
  void write_to(const Value& target);
  Value apply_binary(Value left, Range sign, std::string_view text, Value right);
  Value apply_assignment(Value target, Piece* sign, Value value);
  Value apply_choice(Value condition, Value if_true, Value if_false);
  std::optional<Value> apply_overloaded(const Value& object, std::string_view sign, Range opening,
                                        std::span<Value> arguments);

  // calls.cpp
  std::vector<Value> read_arguments();
  Value read_construction(const TypeName& type);
  Value read_call(const Name& name);
  Value read_method_call(const Value& object, Piece* name);
  std::optional<Match> best_overload(const Symbol& symbol, std::span<const Value> arguments,
                                     const std::vector<Type>& chosen);
  Type call(const Match& match, std::span<Value> arguments, bool is_on_this, std::string& new_name);
  Type call(const std::optional<Signature>& signature, std::span<Value> arguments);
  std::string stand_in_for(std::string_view intrinsic, std::span<const Value> arguments);
  std::string counter_function(std::string_view buffer, bool goes_up);

  const Program& program_;
  const Dialect& dialect_;
  std::set<std::string>& stored_;
  Lowered result_;
  Conversions conversions_;

  std::deque<Pieces> pieces_;
  std::deque<Scope> scopes_;
  std::deque<Function> functions_;
  std::deque<Template> templates_;
  /// Names in what we could not follow, and in attributes.
  std::set<std::string_view> mentioned_;
  /// The bodies that wait for the end of the structure at hand. Null outside one.
  std::vector<Body>* waiting_ = nullptr;

  Piece* at_ = nullptr;
  Scope* scope_ = nullptr;
  /// The one whose body is being read.
  Function* function_ = nullptr;
  int depth_ = 0;
  /// A `>` ends the expression at hand.
  bool is_in_angles_ = false;
  size_t names_made_ = 0;
  /// What `#pragma pack_matrix` has chosen, if anything.
  std::string_view matrix_order_;
  /// Statements that the function whose parameters were just read must start with.
  std::string prologue_;
};

/// The name of the method that stands for `operator` and that sign.
std::string_view operator_method(std::string_view sign);

}  // namespace shaderlens::hlsl
