// Recordings, RenderDoc captures and Fossilize archives.
#include "binding.hpp"

namespace shaderlens::python {

void bind_captures(nb::module_& module) {
  bind_enum<CaptureKind>(module, "CaptureKind", {"RECORDING", "FOSSILIZE", "RENDER_DOC"});
  bind_enum<EventKind>(
      module, "EventKind",
      {"FRAME", "QUEUE", "MARKER", "PASS", "DRAW", "DISPATCH", "RAYS", "TRANSFER"});
  bind_result<CaptureCounter>(module, "CaptureCounter", FIELD(CaptureCounter, name),
                              FIELD(CaptureCounter, category), FIELD(CaptureCounter, description),
                              FIELD(CaptureCounter, unit), FIELD(CaptureCounter, is_hardware),
                              FIELD(CaptureCounter, is_load));
  bind_result<Event>(module, "Event", FIELD(Event, kind), FIELD(Event, name), FIELD(Event, parent),
                     FIELD(Event, depth), FIELD(Event, queue), FIELD(Event, arguments),
                     FIELD(Event, pipeline), FIELD(Event, actions), FIELD(Event, start),
                     FIELD(Event, time), FIELD(Event, values), FIELD(Event, size),
                     FIELD(Event, has_inputs), FIELD(Event, inputs_problem));
  bind_result<CapturedStage>(module, "CapturedStage", FIELD(CapturedStage, stage),
                             FIELD(CapturedStage, entry), FIELD(CapturedStage, module));
  bind_result<CapturedPipeline>(
      module, "CapturedPipeline", FIELD(CapturedPipeline, id), FIELD(CapturedPipeline, name),
      FIELD(CapturedPipeline, stages), FIELD(CapturedPipeline, uses), FIELD(CapturedPipeline, time),
      FIELD(CapturedPipeline, has_counts), FIELD(CapturedPipeline, problem));
  bind_result<FrameOccupancy>(module, "FrameOccupancy", FIELD(FrameOccupancy, start),
                              FIELD(FrameOccupancy, time), FIELD(FrameOccupancy, is_stretched),
                              FIELD(FrameOccupancy, lanes));
  bind_result<Capture>(module, "Capture", FIELD(Capture, file), FIELD(Capture, kind),
                       FIELD(Capture, application), FIELD(Capture, device), FIELD(Capture, is_cpu),
                       FIELD(Capture, counters), FIELD(Capture, events), FIELD(Capture, pipelines),
                       FIELD(Capture, occupancy), FIELD(Capture, warnings));
  bind_result<PipelineDetails>(module, "PipelineDetails", FIELD(PipelineDetails, settings),
                               FIELD(PipelineDetails, counts), FIELD(PipelineDetails, sources),
                               FIELD(PipelineDetails, notes));
  bind_result<ExportedPipeline>(module, "ExportedPipeline", FIELD(ExportedPipeline, project),
                                FIELD(ExportedPipeline, notes));
  module.def(
      "open_capture", [](const Path& path) { return open_capture(path); }, nb::arg("path"),
      WithoutGil());
  module.def("describe_pipeline", describe_pipeline, nb::arg("capture"), nb::arg("pipeline"),
             WithoutGil());
  module.def("export_pipeline", export_pipeline, nb::arg("capture"), nb::arg("pipeline"),
             WithoutGil(), "A project that is not on disk yet.");
  module.def("export_event", export_event, nb::arg("capture"), nb::arg("event"), WithoutGil(),
             "A project that runs on the event's inputs. Save it while this result lives.");
  module.def("rank_units", rank_units, nb::arg("capture"), nb::arg("event"), WithoutGil(),
             "The counters that tell a unit's load, the highest first.");
  module.def("to_json", nb::overload_cast<const Capture&>(to_json), nb::arg("capture"),
             WithoutGil());
  module.def("to_trace", to_trace, nb::arg("capture"), WithoutGil(), "For Perfetto.");
}

}  // namespace shaderlens::python
