#include "binding.hpp"

namespace shaderlens::python {
namespace {

void translate(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::handle python_type(static_cast<PyObject*>(type));
    const std::string& file = error.diagnostics().front().file;
    const std::string message = (file.empty() ? "" : file + ": ") + error.what();
    const nb::object raised =
        python_type(nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace"));
    raised.attr("status") = error.status();
    raised.attr("diagnostics") = nb::cast(error.diagnostics(), nb::rv_policy::copy);
    PyErr_SetObject(python_type.ptr(), raised.ptr());
  }
}

void bind_error(nb::module_& module) {
  PyObject* type = PyErr_NewExceptionWithDoc(
      "shaderlens.Error", "A failure, with its `status` and `diagnostics`.", nullptr, nullptr);
  module.attr("Error") = nb::handle(type);
  nb::register_exception_translator(translate, type);
}

}  // namespace
}  // namespace shaderlens::python

// NOLINTNEXTLINE(*-use-anonymous-namespace,performance-*): the macro's own code.
NB_MODULE(shaderlens, module) {
  using namespace shaderlens::python;
  module.doc() = "What a shader becomes on a GPU, without that GPU.";
  module.attr("__version__") = shaderlens::version();
  // Defaults are instances that live as long as their types, which looks like a leak at exit.
  nb::set_leak_warnings(false);
  bind_containers(module);
  bind_requests(module);
  bind_listings(module);
  bind_analyses(module);
  bind_estimates(module);
  bind_samples(module);
  bind_outputs(module);
  bind_measurements(module);
  bind_reports(module);
  bind_projects(module);
  bind_batches(module);
  bind_captures(module);
  bind_frames(module);
  bind_tuning(module);
  bind_error(module);
}
