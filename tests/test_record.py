"""`record`, on real programs."""

import json
import os
import subprocess
from itertools import pairwise

import pytest

from capturing import (
    CLASSIC_STATE,
    CLASSIC_TREE,
    LAVAPIPE,
    PIXELS,
    SOURCES,
    VALIDATED,
    application,
    compile_shaders,
    events_named,
    imported,
    needs,
    outline,
    pipeline_with,
    record,
    value_of,
    with_queues_layer,
)
from product import TOOLS, analyze, line_with, run, text_of

SECOND_FRAME = ["--submissions", "3-4"]
# The validation layers write out of bounds if any other query is in a later pass of counters.
UNQUERIED = "unqueried"


@pytest.fixture(scope="module")
def shaders(tmp_path_factory):
    return compile_shaders(tmp_path_factory.mktemp("shaders"), "-g")


@pytest.fixture(scope="module")
def instrumented(shaders, tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "classic.slcap"
    record(path, application(shaders, "classic", 4), *SECOND_FRAME, "--instrument")
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "frame.slcap"


def test_each_draw_is_inside_its_markers_with_its_pipeline(instrumented):
    capture = imported(instrumented)
    assert capture["events"][0]["name"] == "Submissions 3 to 4"
    assert outline(capture) == CLASSIC_TREE
    uses = {each["name"]: each["uses"] for each in capture["pipelines"]}
    assert uses == {"Simulation": 2, 'Shading <b>&"': 4}
    assert events_named(capture, "Scene")[0]["actions"] == 4


def test_a_region_is_timed_around_its_events(instrumented):
    events = imported(instrumented)["events"]
    for event in events[1:]:
        parent = events[event["parent"]]
        assert parent["start"] <= event["start"]
        assert event["start"] + event["time"] <= parent["start"] + parent["time"]
    work = [each for each in events if each["name"].startswith("vkCmd")]
    assert all(one["start"] + one["time"] <= other["start"] for one, other in pairwise(work))
    # The barriers of `Simulate` are in its time, and in that of none of its events.
    assert events[1]["time"] > sum(each["time"] for each in events if each["parent"] == 1)


def test_statistics_are_exact_and_give_way_to_the_applications_own_query(instrumented):
    capture = imported(instrumented)

    def values(name, counter):
        return [value_of(capture, each, counter) for each in events_named(capture, name)]

    assert values("vkCmdDispatch", "compute invocations") == [256, 128]
    assert values("Simulate", "compute invocations") == [384]
    assert values("vkCmdDraw", "vertices") == [3, 3, None, 3]
    assert values("Opaque", "vertices") == [6]
    assert values("Scene", "vertices") == [None]
    assert any("application's own queries" in each for each in capture["warnings"])


def test_the_state_and_specialisation_are_the_applications(instrumented):
    capture = imported(instrumented)
    shading = imported(instrumented, "--pipeline", pipeline_with(capture, "vertex"))
    assert shading["settings"]["state"].items() >= CLASSIC_STATE.items()
    simulation = imported(instrumented, "--event", 2)["settings"]
    assert simulation["constants"] == {"7": "3", "8": "2.5"}
    slots = [(each["binding"], each["count"]) for each in simulation["state"]["descriptors"]]
    assert slots == [(0, 1), (5, 3)]


@pytest.mark.parametrize("scene", ["classic", "modern"])
@pytest.mark.parametrize("options", [[], ["--instrument"], ["--instrument", "--untimed"]])
def test_the_applications_output_is_unchanged(shaders, path, scene, options):
    command = application(shaders, scene, 4)
    plain = subprocess.run(
        command, env=os.environ | VALIDATED, capture_output=True, text=True, check=True
    )
    assert len(set(plain.stdout.splitlines())) == 4
    assert (
        record(
            path, command, "--submissions", "1-2" if scene == "classic" else "2", *options
        ).stdout
        == plain.stdout
    )


def test_lines_are_counted_on_the_applications_data(instrumented):
    capture = imported(instrumented)

    def runs(stage, file, marker):
        details = imported(instrumented, "--pipeline", pipeline_with(capture, stage))
        (counts,) = (each for each in details["counts"] if each["stage"] == stage)
        number = line_with(SOURCES / file, marker)
        (line,) = (
            each
            for each in counts["lines"]
            if each["line"] == number and each["file"].endswith(file)
        )
        return line["invocations"], line["active_share"]

    assert runs("compute", "simulate.comp", "every invocation") == (384, 1)
    assert runs("compute", "library/scramble.glsl", "in the library") == (3 * 384, 1)
    assert runs("compute", "simulate.comp", "a quarter") == (96, 0.25)
    assert runs("vertex", "cover.vert", "every vertex")[0] == 15
    # Four triangles cover the picture. The fifth is hidden, and its pixels were never shaded.
    assert runs("fragment", "shade.frag", "every pixel")[0] == 4 * PIXELS
    assert runs("fragment", "shade.frag", "the left quarter")[0] == PIXELS


def test_the_waves_lie_over_the_events_that_made_them(instrumented):
    capture = imported(instrumented)
    occupancy = capture["occupancy"]
    assert not occupancy["is_stretched"]
    lanes = {each["stage"]: each for each in occupancy["lanes"]}
    assert lanes["compute"]["waves"] == 384 // 8
    assert lanes["fragment"]["waves"] >= 4 * PIXELS // 8
    for stage, marker in [("compute", "Simulate"), ("fragment", "Scene")]:
        (region,) = events_named(capture, marker)
        in_flight = lanes[stage]["in_flight"]
        step = occupancy["time"] / len(in_flight)
        busy = [occupancy["start"] + step * index for index, waves in enumerate(in_flight) if waves]
        assert region["start"] - step <= min(busy) <= max(busy) <= region["start"] + region["time"]
    assert "vertex shaders have no occupancy on this device" in capture["warnings"]


def test_an_exported_project_has_the_measurements(instrumented, tmp_path):
    text_of(instrumented, "--event", 2, "--export", tmp_path / "project", command="import")
    measured = json.loads((tmp_path / "project/captured/measurements.json").read_text())
    assert [each["index"] for each in measured["events"]] == [2, 4]
    (shader,) = analyze(tmp_path / "project")["results"][0]["shaders"]
    counts = {each["line"]: each["invocations"] for each in shader["live"]["lines"]}
    assert counts[line_with(SOURCES / "simulate.comp", "a quarter")] == 96


def test_multiview_libraries_shader_objects_and_meshes(shaders, path):
    record(path, application(shaders, "modern", 3), "--submissions", 1, "--instrument")
    capture = imported(path)
    assert outline(capture).splitlines() == [
        " Pushed",
        "  vkCmdDispatch 1 1 1",
        " Stereo",
        "  Render pass",
        "   vkCmdDraw 3 1 0 0",
        "   vkCmdDraw 3 1 0 0",
        " Meshes",
        "  vkCmdDrawMeshTasksEXT 1 1 1",
        " vkCmdCopyImageToBuffer",
    ]
    assert all(each["time"] is not None for each in capture["events"])
    draw = events_named(capture, "vkCmdDraw")[0]
    assert value_of(capture, draw, "fragment invocations") >= 2 * PIXELS
    linked = imported(path, "--event", draw["index"])
    assert [each["stage"] for each in linked["pipeline"]["stages"]] == ["vertex", "fragment"]
    assert linked["settings"]["state"]["views"] == 2
    assert linked["settings"]["state"]["render_targets"] == CLASSIC_STATE["render_targets"]
    assert linked["counts"][1]["invocations"] == 4 * PIXELS
    assert imported(path, "--event", 2)["pipeline"]["stages"][0]["stage"] == "compute"
    (target,) = imported(path, "--event", 8)["settings"]["state"]["render_targets"]
    assert (target["blend"], target["write_mask"]) == ("one one subtract zero zero add", "g")


def test_counters_take_frames_and_regions_are_measured_not_summed(shaders, path, tmp_path):
    double = with_queues_layer(tmp_path)
    record(
        path,
        application(shaders, "classic", 15, UNQUERIED),
        *SECOND_FRAME,
        "--counter",
        "all",
        **double,
    )
    capture = imported(path)
    assert [each["name"] for each in capture["events"] if each["depth"] == 1] == [
        "Queue 0",
        "Queue 1",
    ]
    assert not any("counters" in each for each in capture["warnings"])

    def values(name, counter):
        return [value_of(capture, each, counter) for each in events_named(capture, name)]

    assert values("vkCmdDispatch", "Workgroups") == [4, 2]
    assert values("vkCmdDraw", "Vertex bytes") == [48, 48, 96, 48]
    assert values("vkCmdDispatch", "ALU Busy") == [40, 20]
    assert values("Simulate", "ALU Busy") == [30]
    assert values("Triangle", "Raster Busy") == [35, 35]
    assert values("Render pass", "Raster Busy") == [35, 50]
    # No query can go on into the next command buffer.
    assert values("Scene", "Raster Busy") == [None]
    for name, ranking in [
        ("Simulate", ["ALU Busy", "Raster Busy"]),
        ("Hidden", ["Raster Busy", "ALU Busy"]),
    ]:
        assert [
            capture["counters"][each]["name"] for each in events_named(capture, name)[0]["units"]
        ] == ranking


def test_events_whose_work_differs_between_frames_get_no_counters(shaders, path, tmp_path):
    command = application(shaders, "classic", 15, "vary", UNQUERIED)
    said = record(path, command, *SECOND_FRAME, "--counter", "all", **with_queues_layer(tmp_path))
    assert "did not all do the work of the recorded one" in said.stderr
    capture = imported(path)
    draws = [value_of(capture, each, "Vertex bytes") for each in events_named(capture, "vkCmdDraw")]
    assert draws == [48, 48, None, 48]
    passes = [
        value_of(capture, each, "Vertex bytes") for each in events_named(capture, "Render pass")
    ]
    assert passes == [96, None]


@pytest.mark.parametrize(
    ("counter", "frames", "setting", "warning"),
    [
        ("all", 4, "QUEUES_LAYER_BUSY", "did not grant its profiling lock"),
        (
            "Workgroups",
            9,
            "QUEUES_LAYER_WHOLE_PASSES",
            "events inside render passes have no counters",
        ),
        ("Nonsense", 4, "", "the device has no counter `Nonsense`"),
        ("all", 3, "", "the program ended before the later frames"),
    ],
)
def test_missing_counters_are_explained(shaders, path, tmp_path, counter, frames, setting, warning):
    double = with_queues_layer(tmp_path) | ({setting: "1"} if setting else {})
    said = record(
        path, application(shaders, "classic", frames), *SECOND_FRAME, "--counter", counter, **double
    )
    assert warning in said.stderr
    draws = events_named(imported(path), "vkCmdDraw")
    assert all(each["time"] is not None and not each["units"] for each in draws)


def test_a_device_without_counters_still_gives_times(shaders, path):
    said = record(path, application(shaders), "--counter", "all").stderr
    assert "lacks VK_KHR_performance_query" in said
    assert imported(path)["events"][0]["name"] == "Submissions 1 to 4"


def test_what_came_before_a_crash_can_be_opened(shaders, path, tmp_path):
    said = record(path, application(shaders, "classic", 2, "crash"), status=1).stderr
    assert "the program crashed (Aborted)" in said
    capture = imported(path)
    assert outline(capture) == f"{CLASSIC_TREE}\n{CLASSIC_TREE}"
    assert events_named(capture, "Scene")[0]["time"] > 0
    assert events_named(capture, "Scene")[1]["time"] is None
    text_of(path, "--event", 2, "--export", tmp_path / "project", command="import")
    assert analyze(tmp_path / "project")["results"]


def test_a_launchers_own_device_does_not_take_the_place_of_the_application(shaders, path):
    script = f'"{LAVAPIPE}/bin/vulkaninfo" --summary >/dev/null 2>&1; exec "$@"'
    record(path, ["sh", "-c", script, "launcher", *application(shaders)], *SECOND_FRAME)
    assert outline(imported(path)) == CLASSIC_TREE


@needs("Xvfb")
def test_vkcube(path, display, tmp_path):
    command = [LAVAPIPE / "bin/vkcube", "--wsi", "xcb", "--c", 12]
    record(path, command, "--frames", "3,7-8", "--instrument", DISPLAY=display)
    capture = imported(path)
    assert [each["name"] for each in capture["events"] if each["kind"] == "frame"] == [
        "Frame 3",
        "Frame 7",
        "Frame 8",
    ]
    draws = events_named(capture, "vkCmdDraw")
    assert [value_of(capture, each, "vertices") for each in draws] == [36] * 3
    assert all(each["time"] > 0 for each in draws)
    assert imported(path, "--pipeline", 0)["counts"][0]["invocations"] == 36
    text_of(path, "--event", draws[0]["index"], "--export", tmp_path / "cube", command="import")
    report = analyze(tmp_path / "cube", "-t", "gfx1100,a740")
    assert [len(each["shaders"]) >= 2 for each in report["results"]] == [True, True]
    said = record(path, command, "--frames", 50, status=1, DISPLAY=display).stderr
    assert "the program ended after 12 frames, before the first chosen frame" in said


def test_the_layer_brings_no_library_into_the_application():
    listed = subprocess.run(
        ["ldd", TOOLS / "libshaderlens-layer.so"], capture_output=True, text=True, check=True
    )
    names = {line.split()[0].split("/")[-1].split(".")[0] for line in listed.stdout.splitlines()}
    assert names <= {"linux-vdso", "libc", "libm", "ld-linux-x86-64"}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "name the program"),
        (["--frames", "9-3", "--", "true"], 2, "`9-3` is not like"),
        (["--frames", "0", "--", "true"], 2, "counted from 1"),
        (["--frames", "1", "--submissions", "1", "--", "true"], 2, "not both"),
        (["--untimed", "--", "true"], 2, "there must be counters or instrumentation"),
        (["-o", "notes.txt", "--", "true"], 2, "will not replace it"),
        (["--", "no-such-program"], 1, "cannot start `no-such-program`"),
        (["--", "true"], 1, "made no Vulkan device"),
    ],
)
def test_mistakes_are_named(arguments, status, message, write, tmp_path):
    notes = write("notes.txt", "mine")
    process = run("record", *arguments, cwd=tmp_path)
    assert (process.returncode, message in process.stderr) == (status, True), process.stderr
    assert notes.read_text() == "mine"
