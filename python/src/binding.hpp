// The two ways in which a struct appears in Python. Both are read-only, so no thread can change one
// while another has released the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/chrono.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <shaderlens/shaderlens.hpp>

namespace shaderlens::python {

namespace nb = nanobind;
using Path = std::filesystem::path;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void bind_containers(nb::module_& module);
void bind_requests(nb::module_& module);
void bind_listings(nb::module_& module);
void bind_analyses(nb::module_& module);
void bind_estimates(nb::module_& module);
void bind_samples(nb::module_& module);
void bind_measurements(nb::module_& module);
void bind_reports(nb::module_& module);
void bind_projects(nb::module_& module);
void bind_batches(nb::module_& module);
void bind_captures(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_outputs(nb::module_& module);
void bind_tuning(nb::module_& module);

/// A vector that stays where it is, so that indexing it takes constant time.
struct Items {
  nb::object owner;
  const void* vector = nullptr;
  size_t size = 0;
  nb::object (*at)(const void* vector, size_t index, nb::handle owner) = nullptr;
};

/// `value` lives as long as `owner`.
template <typename Value>
const Value& show(const Value& value, nb::handle /*owner*/) {
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary.
}

inline std::vector<Index> show(const RegisterSet& registers, nb::handle /*owner*/) {
  return members(registers);
}

template <typename Value, Value Default>
Value show(const Defaulted<Value, Default>& setting, nb::handle /*owner*/) {
  return setting;
}

template <typename Item>
nb::typed<nb::sequence, Item> show(const std::vector<Item>& vector, nb::handle owner) {
  const auto at = [](const void* items, size_t index, nb::handle parent) {
    return nb::cast((*static_cast<const std::vector<Item>*>(items))[index],
                    nb::rv_policy::reference_internal, parent);
  };
  return nb::borrow<nb::sequence>(nb::cast(Items{nb::borrow(owner), &vector, vector.size(), at}));
}

/// How the caller gives a field. None leaves a setting with a default unset.
template <typename Value>
struct Argument {
  using Type = Value;
  static Type from(const Value& value) { return value; }
};

template <typename Value, Value Default>
struct Argument<Defaulted<Value, Default>> {
  using Type = std::optional<Value>;
  static Type from(Defaulted<Value, Default> setting) {
    return setting.is_set() ? Type(setting.value()) : std::nullopt;
  }
};

template <typename Owner, typename Value, typename Given = Argument<Value>::Type>
struct Field {
  const char* name;
  Value Owner::* member;
};

// NOLINTBEGIN(*-macro-usage,*-macro-parentheses): only a macro can spell a member's name.
#define FIELD(Owner, name)              \
  Field<Owner, decltype(Owner::name)> { \
    #name, &Owner::name                 \
  }
// NOLINTEND(*-macro-usage,*-macro-parentheses)

nb::str represent(nb::handle self);

/// Something that the library gives.
template <typename Owner, typename... Values, typename... Given>
nb::class_<Owner> bind_result(nb::handle scope, const char* name,
                              Field<Owner, Values, Given>... fields) {
  nb::class_<Owner> type(scope, name);
  (type.def_prop_ro(fields.name,
                    [member = fields.member](nb::pointer_and_handle<Owner> self) -> decltype(auto) {
                      return show(self.p->*member, self.h);
                    }),
   ...);
  type.attr("__match_args__") = nb::make_tuple(fields.name...);
  type.def("__repr__", represent);
  return type;
}

/// A field that is given as another type, as a path is, has no default.
template <typename Owner, typename Value, typename Given>
auto argument_for(Field<Owner, Value, Given> field) {
  if constexpr (std::is_same_v<typename Argument<Value>::Type, Given>) {
    return nb::arg(field.name) = nb::cast(Argument<Value>::from(Owner().*field.member));
  } else {
    return nb::arg(field.name);
  }
}

/// Something that the caller makes, with its fields as arguments.
template <typename Owner, typename... Values, typename... Given>
nb::class_<Owner> bind_value(nb::handle scope, const char* name,
                             Field<Owner, Values, Given>... fields) {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the fold moves them.
  const auto create = [fields...](Owner* self, Given... values) {
    new (self) Owner();
    ((self->*fields.member = std::move(values)), ...);
  };
  const auto replace = [fields...](nb::pointer_and_handle<Owner> self, const nb::kwargs& changes) {
    const nb::dict arguments;
    ((arguments[fields.name] = nb::cast(Argument<Values>::from(self.p->*fields.member))), ...);
    arguments.attr("update")(changes);
    return self.h.type()(**arguments);
  };
  return bind_result<Owner>(scope, name, fields...)
      .def("__init__", create, argument_for(fields)...)
      .def("replace", replace, nb::sig("def replace(self, **changes: object) -> typing.Self"),
           "A copy with these fields changed.");
}

/// `names` are those of the enumerators, in their order.
template <typename Enumeration>
void bind_enum(nb::handle scope, const char* name, std::initializer_list<const char*> names) {
  nb::enum_<Enumeration> type(scope, name);
  int number = 0;
  for (const char* each : names) {
    type.value(each, static_cast<Enumeration>(number++));
  }
}

}  // namespace shaderlens::python
