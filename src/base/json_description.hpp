// The one description of a type's JSON. It writes the JSON, and programs/schema makes the JSON
// schema and the TypeScript types from it.
//
//   template <>
//   void describe_json(JsonObject<Saving>& object) {
//     object.name("Saving");
//     object.field("name", &Saving::name);
//     object.field("doubled", [](auto& it) { return 2 * it.amount; });
//   }
//
// A field's C++ type decides its JSON: a truth value, number or text is itself, an enumerator is
// its name_of(), an empty optional is null, a variant is what it holds, a range of pairs of a text
// and a value is a table, any other range or pair is a list, and all else has a description.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.hpp"

namespace shaderlens {

/// Limits on the numbers in a field, beyond those of their type.
struct JsonBounds {
  std::optional<int> least;
  std::optional<int> most;
};

constexpr JsonBounds from_zero = {0};
constexpr JsonBounds from_one = {1};
constexpr JsonBounds zero_to_one = {0, 1};

struct JsonRecord;

// NOLINTNEXTLINE(misc-no-recursion): copying it copies its parts.
struct JsonType {
  enum class Kind : uint8_t {
    Null,
    Boolean,
    Integer,
    Number,
    Text,
    /// One of `choices`.
    Choice,
    /// Of its one part.
    List,
    Table,
    /// Of all its parts.
    Tuple,
    Union,
    /// With the fields that `record` gives.
    Object,
  };

  Kind kind = Kind::Null;
  std::vector<JsonType> parts;
  /// Each as JSON.
  std::vector<std::string> choices;
  bool is_unsigned = false;
  JsonRecord (*record)() = nullptr;
};

struct JsonField {
  std::string name;
  JsonType type;
  JsonBounds bounds;
  /// It may be absent.
  bool is_optional = false;
};

struct JsonRecord {
  std::string name;
  std::vector<JsonField> fields;
};

/// An object whose keys are data.
template <typename Value>
using JsonTable = std::vector<std::pair<std::string, Value>>;

/// JSON that was written earlier, by the description of `Value`.
template <typename Value>
struct WrittenJson {
  using Described = Value;
  Json json;
};

/// A type with a static member `constant` always has that value.
struct SchemaVersion {
  static constexpr int constant = 1;
};

template <typename Subject>
class JsonObject;

/// Each type specialises it. One that other files use is declared in a header.
template <typename Subject>
void describe_json(JsonObject<Subject>& object);

template <typename Value>
Json json_of(const Value& value);

template <typename Value>
JsonType json_type_of();

/// What a description fills: the members of one value, or the declarations of its type's fields.
struct JsonFields {
  JsonTable<Json> members;
  JsonRecord record;

  void add(std::string_view name, Json value);
  void declare(std::string_view name, JsonType (*type)(), JsonBounds bounds, bool is_optional);
};

/// Of several members with one name, the last counts.
Json object_of(JsonTable<Json> members);

/// The names of an enumeration's values. Its name_of() throws std::out_of_range after the last.
std::vector<std::string_view> enumerator_names(std::string_view (*name_at)(size_t));

template <typename Enum>
std::vector<std::string_view> enumerator_names() {
  return enumerator_names([](size_t index) { return name_of(static_cast<Enum>(index)); });
}

/// Each `get` is a pointer to a member of `Subject`, or a function of a `const Subject&`.
template <typename Subject>
class JsonObject {
 public:
  /// Without a subject, the fields are declared and no `get` is called.
  JsonObject(const Subject* subject, JsonFields& fields) : subject_(subject), fields_(fields) {}

  /// Of the type, in the schema and in TypeScript.
  void name(std::string_view name) {
    if (subject_ == nullptr && fields_.record.name.empty()) {
      fields_.record.name = name;
    }
  }

  template <typename Get>
  void field(std::string_view name, Get get, JsonBounds bounds = {}) {
    if (subject_ == nullptr) {
      fields_.declare(name, json_type_of<Got<Get>>, bounds, false);
    } else {
      fields_.add(name, json_of(std::invoke(get, *subject_)));
    }
  }

  /// It is left out where its value is an empty optional, text or range, or is false.
  template <typename Get>
  void optional_field(std::string_view name, Get get, JsonBounds bounds = {}) {
    if (subject_ == nullptr) {
      using Present = std::remove_cvref_t<decltype(*if_present(std::declval<Got<Get>&>()))>;
      fields_.declare(name, json_type_of<Present>, bounds, true);
    } else if (const auto& value = std::invoke(get, *subject_); if_present(value) != nullptr) {
      fields_.add(name, json_of(*if_present(value)));
    }
  }

  /// All fields of another described type.
  template <typename Get>
  void fields_of(Get get) {
    if (subject_ == nullptr) {
      JsonObject<Got<Get>> part(nullptr, fields_);
      describe_json(part);
    } else {
      const auto& value = std::invoke(get, *subject_);
      JsonObject<Got<Get>> part(&value, fields_);
      describe_json(part);
    }
  }

 private:
  template <typename Get>
  using Got = std::remove_cvref_t<std::invoke_result_t<Get, const Subject&>>;

  template <typename Value>
  static auto if_present(const Value& value) {
    if constexpr (requires { value.has_value(); }) {
      return value ? &*value : nullptr;
    } else if constexpr (requires { value.empty(); }) {
      return value.empty() ? nullptr : &value;
    } else {
      return value ? &value : nullptr;
    }
  }

  const Subject* subject_;
  JsonFields& fields_;
};

namespace json_kinds {

template <typename Value>
concept Constant = requires { Value::constant; };
template <typename Value>
concept WrittenEarlier = requires { typename Value::Described; };
template <typename Value>
concept Text = std::convertible_to<const Value&, std::string_view>;
template <typename Value>
concept Optional = requires(const Value& value) { value.has_value(); };
template <typename Value>
concept Variant = requires { std::variant_size<Value>::value; };
template <typename Value>
concept Pair = requires { typename Value::first_type; };
template <typename Value>
concept List = requires(const Value& value) { value.begin(); };
template <typename Value>
concept Table = List<Value> && Text<typename Value::value_type::first_type>;

template <typename... Values>
JsonType composed(JsonType::Kind kind) {
  return {kind, {json_type_of<Values>()...}};
}

template <typename... Values>
JsonType union_of(const std::variant<Values...>* /*variant*/) {
  return composed<Values...>(JsonType::Kind::Union);
}

JsonType choice_of(const Json& values);

template <typename Subject>
JsonFields fields_for(const Subject* subject) {
  JsonFields fields;
  JsonObject<Subject> object(subject, fields);
  describe_json(object);
  return fields;
}

}  // namespace json_kinds

template <typename Value>
Json json_of(const Value& value) {
  using namespace json_kinds;
  if constexpr (Constant<Value>) {
    return Value::constant;
  } else if constexpr (WrittenEarlier<Value>) {
    return value.json;
  } else if constexpr (std::is_arithmetic_v<Value> || Text<Value>) {
    return value;
  } else if constexpr (std::is_enum_v<Value>) {
    return name_of(value);
  } else if constexpr (Optional<Value>) {
    return value ? json_of(*value) : Json();
  } else if constexpr (Variant<Value>) {
    return std::visit([](const auto& held) { return json_of(held); }, value);
  } else if constexpr (Pair<Value>) {
    return Json::array({json_of(value.first), json_of(value.second)});
  } else if constexpr (Table<Value>) {
    JsonFields fields;
    for (const auto& [name, member] : value) {
      fields.add(name, json_of(member));
    }
    return object_of(std::move(fields.members));
  } else if constexpr (List<Value>) {
    return array_of(value, json_of<typename Value::value_type>);
  } else {
    return object_of(fields_for(&value).members);
  }
}

template <typename Value>
JsonType json_type_of() {
  using namespace json_kinds;
  using Kind = JsonType::Kind;
  if constexpr (Constant<Value>) {
    return choice_of(Json::array({Value::constant}));
  } else if constexpr (WrittenEarlier<Value>) {
    return json_type_of<typename Value::Described>();
  } else if constexpr (std::is_same_v<Value, bool>) {
    return {Kind::Boolean};
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return {.kind = std::is_integral_v<Value> ? Kind::Integer : Kind::Number,
            .is_unsigned = std::is_unsigned_v<Value>};
  } else if constexpr (Text<Value>) {
    return {Kind::Text};
  } else if constexpr (std::is_enum_v<Value>) {
    return choice_of(enumerator_names<Value>());
  } else if constexpr (Optional<Value>) {
    return {Kind::Union, {json_type_of<typename Value::value_type>(), JsonType()}};
  } else if constexpr (Variant<Value>) {
    return union_of(static_cast<const Value*>(nullptr));
  } else if constexpr (Pair<Value>) {
    return composed<typename Value::first_type, typename Value::second_type>(Kind::Tuple);
  } else if constexpr (Table<Value>) {
    return composed<typename Value::value_type::second_type>(Kind::Table);
  } else if constexpr (List<Value>) {
    return composed<typename Value::value_type>(Kind::List);
  } else {
    return {.kind = Kind::Object, .record = [] { return fields_for<Value>(nullptr).record; }};
  }
}

/// `View{context..., item}` for each item. A view is how a type gets at what is around it.
template <typename View, typename Items, typename... Context>
std::vector<View> views_of(const Items& items, const Context&... context) {
  std::vector<View> views;
  views.reserve(items.size());
  for (const auto& item : items) {
    views.push_back({context..., item});
  }
  return views;
}

/// `View{context..., index}` for each index below `count`.
template <typename View, typename... Context>
std::vector<View> indexed_views(size_t count, const Context&... context) {
  std::vector<View> views;
  views.reserve(count);
  for (uint32_t index = 0; index < count; ++index) {
    views.push_back({context..., index});
  }
  return views;
}

/// `View{context..., *item}`, if there is an item.
template <typename View, typename Item, typename... Context>
std::optional<View> view_if(const std::optional<Item>& item, const Context&... context) {
  return item ? std::optional(View{context..., *item}) : std::nullopt;
}

template <typename Value>
std::optional<Value> only_if(bool condition, Value value) {
  return condition ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace shaderlens
