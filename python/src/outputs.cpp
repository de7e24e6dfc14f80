// What an edit does to the picture.
#include "binding.hpp"

namespace shaderlens::python {

void bind_outputs(nb::module_& module) {
  bind_result<OutputDiff>(
      module, "OutputDiff", FIELD(OutputDiff, name), FIELD(OutputDiff, description),
      FIELD(OutputDiff, identical), FIELD(OutputDiff, max_error), FIELD(OutputDiff, mean_error),
      FIELD(OutputDiff, psnr), FIELD(OutputDiff, flip), FIELD(OutputDiff, new_non_finite),
      FIELD(OutputDiff, file), FIELD(OutputDiff, line), FIELD(OutputDiff, text),
      FIELD(OutputDiff, error), FIELD(OutputDiff, worst_error), FIELD(OutputDiff, problem))
      .def("is_within", &OutputDiff::is_within, nb::arg("tolerance"));
  bind_result<LineRange>(module, "LineRange", FIELD(LineRange, file), FIELD(LineRange, line),
                         FIELD(LineRange, text), FIELD(LineRange, low), FIELD(LineRange, high));
  bind_result<OutputComparison>(module, "OutputComparison", FIELD(OutputComparison, outputs),
                                FIELD(OutputComparison, ranges), FIELD(OutputComparison, device),
                                FIELD(OutputComparison, workload), FIELD(OutputComparison, inputs),
                                FIELD(OutputComparison, diagnostics));
  module.def("compare_outputs", compare_outputs, nb::arg("before"), nb::arg("after"), WithoutGil(),
             "Runs both on the same inputs.");
  module.def("with_pictures_described", with_pictures_described, nb::arg("request"), WithoutGil(),
             "The request with the formats and sizes of its pictures among its textures.");
}

}  // namespace shaderlens::python
