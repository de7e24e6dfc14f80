// The search for edits that make a shader faster.
#include "binding.hpp"

namespace shaderlens::python {

void bind_tuning(nb::module_& module) {
  bind_value<Knob>(module, "Knob", FIELD(Knob, name), FIELD(Knob, values));
  bind_value<TuneOptions>(module, "TuneOptions", FIELD(TuneOptions, max_error),
                          FIELD(TuneOptions, knobs), FIELD(TuneOptions, budget),
                          FIELD(TuneOptions, edits_headers));
  bind_result<CardTimes>(module, "CardTimes", FIELD(CardTimes, gpu), FIELD(CardTimes, before),
                         FIELD(CardTimes, after));
  bind_result<EditedFile>(module, "EditedFile", FIELD(EditedFile, name), FIELD(EditedFile, path),
                          FIELD(EditedFile, before), FIELD(EditedFile, after));
  bind_result<TuneCandidate>(
      module, "TuneCandidate", FIELD(TuneCandidate, change), FIELD(TuneCandidate, kind),
      FIELD(TuneCandidate, times), FIELD(TuneCandidate, error), FIELD(TuneCandidate, outputs),
      FIELD(TuneCandidate, measured), FIELD(TuneCandidate, host), FIELD(TuneCandidate, objection),
      FIELD(TuneCandidate, is_chosen), FIELD(TuneCandidate, setting), FIELD(TuneCandidate, defines),
      FIELD(TuneCandidate, constants), FIELD(TuneCandidate, dispatch), FIELD(TuneCandidate, files))
      .def_prop_ro("patch", [](const TuneCandidate& self) {
        return nb::bytes(self.patch.data(), self.patch.size());
      });
  bind_result<Tuning>(module, "Tuning", FIELD(Tuning, diagnostics), FIELD(Tuning, times),
                      FIELD(Tuning, candidates), FIELD(Tuning, best), FIELD(Tuning, folder),
                      FIELD(Tuning, max_error), FIELD(Tuning, device), FIELD(Tuning, timed_on),
                      FIELD(Tuning, workload), FIELD(Tuning, inputs), FIELD(Tuning, input_sets),
                      FIELD(Tuning, is_complete), FIELD(Tuning, files_read));
  module.def("tune", tune, nb::arg("request"), nb::arg("options") = TuneOptions(), WithoutGil(),
             "It changes no file.");
  module.def("apply_candidate", apply_candidate, nb::arg("candidate"), WithoutGil(),
             "Writes its files.");
  module.def("to_text", nb::overload_cast<const Tuning&, bool>(to_text), nb::arg("tuning"),
             nb::arg("colour") = false, WithoutGil());
  module.def("to_json", nb::overload_cast<const Tuning&>(to_json), nb::arg("tuning"), WithoutGil());
}

}  // namespace shaderlens::python
