// A captured frame as a whole.
#include "binding.hpp"

namespace shaderlens::python {

void bind_frames(nb::module_& module) {
  bind_result<FrameTime>(module, "FrameTime", FIELD(FrameTime, microseconds),
                         FIELD(FrameTime, is_partial));
  bind_result<FrameCard>(module, "FrameCard", FIELD(FrameCard, name), FIELD(FrameCard, title),
                         FIELD(FrameCard, time), FIELD(FrameCard, low), FIELD(FrameCard, high));
  bind_result<FramePass>(module, "FramePass", FIELD(FramePass, name), FIELD(FramePass, is_named),
                         FIELD(FramePass, event), FIELD(FramePass, actions),
                         FIELD(FramePass, pipelines), FIELD(FramePass, shaders_hash),
                         FIELD(FramePass, has_inputs), FIELD(FramePass, has_counts),
                         FIELD(FramePass, measured), FIELD(FramePass, times));
  bind_result<FramePipeline>(module, "FramePipeline", FIELD(FramePipeline, pipeline),
                             FIELD(FramePipeline, name), FIELD(FramePipeline, actions),
                             FIELD(FramePipeline, times), FIELD(FramePipeline, limiters));
  bind_result<FrameLine>(module, "FrameLine", FIELD(FrameLine, file), FIELD(FrameLine, line),
                         FIELD(FrameLine, text), FIELD(FrameLine, pipelines),
                         FIELD(FrameLine, microseconds));
  bind_result<FrameEstimate>(
      module, "FrameEstimate", FIELD(FrameEstimate, file), FIELD(FrameEstimate, event),
      FIELD(FrameEstimate, name), FIELD(FrameEstimate, actions), FIELD(FrameEstimate, device),
      FIELD(FrameEstimate, measured), FIELD(FrameEstimate, cards), FIELD(FrameEstimate, passes),
      FIELD(FrameEstimate, pipelines), FIELD(FrameEstimate, lines), FIELD(FrameEstimate, events),
      FIELD(FrameEstimate, left_out), FIELD(FrameEstimate, assumptions));
  bind_result<PassPair>(module, "PassPair", FIELD(PassPair, before), FIELD(PassPair, after),
                        FIELD(PassPair, is_unlike));
  bind_result<FrameDiff>(module, "FrameDiff", FIELD(FrameDiff, before), FIELD(FrameDiff, after),
                         FIELD(FrameDiff, compares_measured), FIELD(FrameDiff, passes));
  bind_result<ReplayCheck>(module, "ReplayCheck", FIELD(ReplayCheck, event),
                           FIELD(ReplayCheck, name), FIELD(ReplayCheck, compared_bytes),
                           FIELD(ReplayCheck, differing_bytes), FIELD(ReplayCheck, problem),
                           FIELD(ReplayCheck, caveats));
  module.def(
      "estimate_frame",
      [](const Capture& capture, const std::vector<std::string>& targets,
         std::optional<Index> event) { return estimate_frame(capture, {targets, event}); },
      nb::arg("capture"), nb::arg("targets"), nb::arg("event") = nb::none(), WithoutGil(),
      "The last frame, or what an event holds, on these cards.");
  module.def("compare_frames", compare_frames, nb::arg("before"), nb::arg("after"),
             nb::arg("targets") = std::vector<std::string>(), WithoutGil());
  module.def("verify_replays", verify_replays, nb::arg("capture"), nb::arg("event") = nb::none(),
             nb::arg("device") = "", WithoutGil());
}

}  // namespace shaderlens::python
