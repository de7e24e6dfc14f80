// What all bound structs and vectors have in common.
#include <utility>

#include "binding.hpp"

namespace shaderlens::python {
namespace {

nb::object item_at(const Items& items, Py_ssize_t index) {
  const auto size = static_cast<Py_ssize_t>(items.size);
  if (index < -size || index >= size) {
    throw nb::index_error("index out of range");
  }
  return items.at(items.vector, index < 0 ? index + size : index, items.owner);
}

nb::list items_in(const Items& items, const nb::slice& slice) {
  const auto [start, stop, step, length] = slice.compute(items.size);
  nb::list list;
  for (Py_ssize_t taken = 0; std::cmp_less(taken, length); ++taken) {
    list.append(item_at(items, start + (taken * step)));
  }
  return list;
}

nb::object list_of(nb::handle items) {
  return nb::module_::import_("builtins").attr("list")(items);
}

}  // namespace

void bind_containers(nb::module_& module) {
  nb::class_<Items> items(module, "_Items");
  items.def("__len__", [](const Items& self) { return self.size; })
      .def("__getitem__", item_at)
      .def("__getitem__", items_in)
      .def("__repr__", [](nb::handle self) { return nb::repr(list_of(self)); })
      .def("__eq__", [](nb::handle self, nb::handle other) { return list_of(self).equal(other); });
  const nb::object sequence = nb::module_::import_("collections.abc").attr("Sequence");
  for (const char* method : {"__contains__", "__iter__", "__reversed__", "count", "index"}) {
    items.attr(method) = sequence.attr(method);
  }
  sequence.attr("register")(items);
}

/// Whatever holds more is left out, since a report would fill many screens.
nb::str represent(nb::handle self) {
  constexpr size_t longest = 100;
  std::string text;
  for (const nb::handle name : self.attr("__match_args__")) {
    const nb::object value = nb::getattr(self, name);
    std::string shown = "...";
    if (nb::isinstance<Items>(value)) {
      shown = "<" + std::to_string(nb::len(value)) + " items>";
    } else if (!nb::hasattr(value, "__match_args__")) {
      shown = nb::repr(value).c_str();
    }
    text += (text.empty() ? "" : ", ") + nb::cast<std::string>(name) + "=" +
            (shown.size() > longest ? "..." : shown);
  }
  return nb::str("{}({})").format(self.type().attr("__name__"), text);
}

}  // namespace shaderlens::python
