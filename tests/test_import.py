"""`import` and `batch` on all three kinds of capture. The saved ones are in tests/captures."""

import json
import os
import shutil
import struct
import subprocess

import pytest

from archives import FOSSILIZE_HEADER, entry
from capturing import (
    CLASSIC_STATE,
    CLASSIC_TREE,
    SAVED,
    SOURCES,
    application,
    capture_with_renderdoc,
    compile_shaders,
    events_named,
    imported,
    outline,
    pipeline_with,
    record,
)
from product import DXC, TOOLS, analyze, run, shaders_of, text_of

RECORDING = SAVED / "version-1.slcap"
ARCHIVE = SAVED / "classic.foz"


def classic_with_renderdoc(folder, *options):
    command = application(compile_shaders(folder, "-g"), "classic", 2, *options)
    return capture_with_renderdoc(folder, command)


@pytest.fixture(scope="module")
def renderdoc_capture(tmp_path_factory):
    return classic_with_renderdoc(tmp_path_factory.mktemp("renderdoc"))


@pytest.fixture(params=["recording", "fossilize", "renderdoc"])
def any_capture(request):
    saved = {"recording": RECORDING, "fossilize": ARCHIVE}
    return saved.get(request.param) or request.getfixturevalue("renderdoc_capture")


def refusal(path, *options, status=1, **environment):
    process = run("import", path, *options, **environment)
    assert process.returncode == status, process.stderr
    return process.stderr


def export(path, stage, folder):
    pipeline = pipeline_with(imported(path), stage)
    process = run("import", path, "--pipeline", pipeline, "--export", folder)
    assert process.returncode == 0, process.stderr
    return process.stderr


def machine_code(*arguments):
    return [[each["text"] for each in shader["instructions"]] for shader in shaders_of(*arguments)]


def test_renderdoc_gives_the_same_tree_as_a_recording(renderdoc_capture):
    capture = imported(renderdoc_capture, VK_DRIVER_FILES="/nonexistent.json")
    assert outline(capture) == CLASSIC_TREE
    assert (capture["kind"], capture["application"]) == ("renderdoc", "test application")
    assert {each["name"]: each["uses"] for each in capture["pipelines"]} == {
        "Simulation": 2,
        'Shading <b>&"': 4,
    }
    assert all(each["time"] is None for each in capture["events"])
    assert "no times" in refusal(renderdoc_capture, "--format", "perfetto")


def test_every_kind_gives_the_same_state(any_capture):
    capture = imported(any_capture)
    shading = imported(any_capture, "--pipeline", pipeline_with(capture, "vertex"))
    assert shading["settings"]["state"].items() >= CLASSIC_STATE.items()
    assert shading["notes"] == []
    simulation = imported(any_capture, "--pipeline", pipeline_with(capture, "compute"))["settings"]
    assert simulation["constants"] == {"7": "3", "8": "2.5"}
    assert [each["count"] for each in simulation["state"]["descriptors"]] == [1, 3]


@pytest.mark.parametrize("by_renderdoc", [False, True])
def test_dynamic_state_is_taken_from_the_draw(by_renderdoc, tmp_path):
    path = tmp_path / "dynamic.slcap"
    if by_renderdoc:
        path = classic_with_renderdoc(tmp_path, "dynamic")
    else:
        record(path, application(compile_shaders(tmp_path), "classic", 1, "dynamic"))
    shading = imported(path, "--pipeline", pipeline_with(imported(path), "vertex"))
    assert shading["settings"]["state"].items() >= CLASSIC_STATE.items()
    assert "first draw" in shading["notes"][0]


def test_an_export_has_the_source_which_compiles_to_the_captured_code(any_capture, tmp_path):
    project = tmp_path / "project"
    assert "does not compile" not in export(any_capture, "compute", project)
    for name in ["simulate.comp", "library/scramble.glsl"]:
        assert (project / "source" / name).read_text() == (SOURCES / name).read_text()
    code = machine_code(project, "--revision", "captured")
    assert code == machine_code(project, "--revision", "source")
    assert code != machine_code(project, "--revision", "source", "--constant", "7=1")


def test_fossilize_joins_pipeline_libraries():
    capture = imported(SAVED / "modern.foz")
    linked = imported(SAVED / "modern.foz", "--pipeline", pipeline_with(capture, "vertex"))
    assert [each["stage"] for each in linked["pipeline"]["stages"]] == ["vertex", "fragment"]
    state = linked["settings"]["state"]
    assert (state["views"], state["depth_format"]) == (2, "none")
    assert state["render_targets"] == CLASSIC_STATE["render_targets"]
    assert state["attributes"] == CLASSIC_STATE["attributes"]


def test_without_debug_information_the_project_has_spirv_text(tmp_path):
    record(tmp_path / "plain.slcap", application(compile_shaders(tmp_path)))
    assert "no source in it" in export(tmp_path / "plain.slcap", "vertex", tmp_path / "project")
    names = sorted(each.name for each in (tmp_path / "project").glob("*/*.spvasm"))
    assert names == ["fragment.spvasm", "vertex.spvasm"]
    assert analyze(tmp_path / "project")["inferred"] == []


@pytest.mark.parametrize(
    "name", ["../../../escaped.frag", "/{}/escaped.frag", "C:\\..\\.git\\result.json"]
)
def test_a_captures_file_names_stay_inside_the_project(name, tmp_path):
    sources = shutil.copytree(SOURCES, tmp_path / "sources")
    compile_shaders(sources, "-g")
    module = (sources / "shade.frag.spv").read_bytes()
    old = b"shade.frag\0\0"
    new = name.format(tmp_path).encode()
    new += b"\0" * (4 - len(new) % 4)
    at = module.index(old)
    (sources / "shade.frag.spv").write_bytes(
        module[: at - 8]
        + struct.pack("<HH", 7, 2 + len(new) // 4)
        + module[at - 4 : at]
        + new
        + module[at + len(old) :]
    )
    record(sources / "named.slcap", application(sources))
    before = set(tmp_path.rglob("*"))
    project = tmp_path / "a/b/c/project"
    export(sources / "named.slcap", "fragment", project)
    made = [each for each in set(tmp_path.rglob("*")) - before if each.is_file()]
    assert all(each.is_relative_to(project) for each in made)
    assert (SOURCES / "shade.frag").read_text() in [each.read_text() for each in made]
    assert analyze(project)["results"]


@pytest.mark.parametrize(
    "words",
    [
        [TOOLS / "slang/slangc", "-target", "spirv", "-stage", "compute", "-entry", "main", "-g2"],
        [TOOLS / "glslang", "-V", "-D", "-S", "comp", "-e", "main", "-g"],
        [DXC, "-spirv", "-T", "cs_6_0", "-fspv-debug=vulkan-with-source"],
    ],
    ids=["slang", "glslang", "dxc"],
)
def test_hlsl_comes_back_with_its_options(words, tmp_path):
    compile_shaders(tmp_path)
    output = ["-Fo" if words[0] == DXC else "-o", tmp_path / "simulate.comp.spv"]
    subprocess.run([*words, "-DFACTOR=12345", SOURCES / "simulate.hlsl", *output], check=True)
    record(tmp_path / "hlsl.slcap", application(tmp_path))
    said = export(tmp_path / "hlsl.slcap", "compute", tmp_path / "project")
    assert (tmp_path / "project/source/simulate.hlsl").read_text() == (
        SOURCES / "simulate.hlsl"
    ).read_text()
    assert "does not compile" not in said
    (code,) = machine_code(tmp_path / "project", "--revision", "source")
    assert "0x3039" in "".join(code)


def test_an_include_folder_is_not_needed_afterwards(tmp_path):
    sources = shutil.copytree(SOURCES, tmp_path / "sources")
    main = sources / "simulate.comp"
    main.write_text(main.read_text().replace("library/scramble", "scramble"))
    record(
        tmp_path / "c.slcap",
        application(compile_shaders(tmp_path, "-gVS", "-Ilibrary", sources=sources)),
    )
    shutil.rmtree(sources)
    export(tmp_path / "c.slcap", "compute", tmp_path / "project")
    assert (
        '#include "library/scramble.glsl"'
        in (tmp_path / "project/source/simulate.comp").read_text()
    )


def test_the_listing_and_the_card_as_text():
    listing = text_of(RECORDING, "--column", "alu busy", command="import")
    (simulate,) = (line for line in listing.splitlines() if "Simulate" in line)
    assert simulate.endswith(" 30%")
    index = events_named(imported(RECORDING), "Hidden")[0]["index"]
    card = text_of(RECORDING, "--event", index, command="import").split("Counters")[0]
    assert card.index("35%  Raster Busy") < card.index("0%  ALU Busy")
    assert "Cache hit" not in card
    assert "there is no counter `heat`" in refusal(RECORDING, "--column", "heat", status=2)
    assert "is a frame" in refusal(RECORDING, "--event", 0, "--export", "nowhere", status=2)
    assert "there is no pipeline 9" in refusal(RECORDING, "--pipeline", 9, status=2)


def test_the_trace_has_nested_slices_and_graphs():
    items = json.loads(text_of(RECORDING, "--format", "perfetto", command="import"))["traceEvents"]
    events = imported(RECORDING)["events"]
    slices = {each["args"]["event"]: each for each in items if each["ph"] == "X"}
    assert len(slices) == sum(each["kind"] != "queue" for each in events)
    for index, own in slices.items():
        assert own["dur"] == pytest.approx(events[index]["time"] / 1000, abs=0.001)
        assert own["ts"] == pytest.approx(events[index]["start"] / 1000, abs=0.001)
    assert len({each["tid"] for each in slices.values()}) == 3
    graphs = {each["name"] for each in items if each["ph"] == "C"}
    assert graphs >= {"ALU Busy in %, queue 1", "fragment waves in flight"}


def batch_items(*arguments):
    return json.loads(text_of(*arguments, "--no-cache", "--format", "json", command="batch"))[
        "items"
    ]


def test_batch_takes_any_capture_for_any_target(any_capture):
    items = batch_items(any_capture, "-t", "a740,dg2", "--rank", "cost")
    assert [each["status"] for each in items] == ["ok"] * 4
    costs = [sum(shader["cost_per_64_invocations"] for shader in each["shaders"]) for each in items]
    assert [each["target"] for each in items] == ["a740", "a740", "dg2", "dg2"]
    assert costs[0] > costs[1]
    assert costs[2] > costs[3]


def test_batch_ranks_a_recording_by_its_times():
    times = sorted((each["time"] for each in imported(RECORDING)["pipelines"]), reverse=True)
    assert [each["time"] for each in batch_items(RECORDING)] == times
    assert [each["time"] for each in batch_items(RECORDING, "--rank", "time")] == times
    estimates = [
        sum(shader["estimate"]["microseconds"] for shader in each["shaders"])
        for each in batch_items(ARCHIVE, "--rank", "time")
    ]
    assert estimates == sorted(estimates, reverse=True)


@pytest.mark.parametrize("saved", [ARCHIVE, RECORDING])
@pytest.mark.parametrize("missing", [1, 20])
def test_a_cut_off_last_entry_is_legal(saved, missing, write):
    capture = imported(write("cut", saved.read_bytes()[:-missing]))
    assert any("cut off" in each for each in capture["warnings"])
    assert capture["pipelines"]


@pytest.mark.parametrize(
    ("place", "message"),
    [(12, "version 254 of the format"), (17, "no chunk starts at byte 16"), (40, "wrong checksum")],
)
def test_a_damaged_recording_is_refused(place, message, write):
    damaged = bytearray(RECORDING.read_bytes())
    damaged[place] ^= 0xFF
    assert message in refusal(write("damaged.slcap", bytes(damaged)))


def compute_pipeline(**stage):
    return entry(
        7,
        1,
        {
            "computePipelines": {
                f"{1:016x}": {"stage": {"stage": 32, "name": "main", "module": "2"} | stage}
            }
        },
    )


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "neither a recording"),
        (FOSSILIZE_HEADER[:-1] + b"\x07", "has version 7"),
        (FOSSILIZE_HEADER + entry(7, 1, b"{}", size=1 << 31), "over the limit of 67108864 bytes"),
        (FOSSILIZE_HEADER + entry(7, 1, b"[" * 5000), "over the limit of 100 levels"),
        (FOSSILIZE_HEADER + entry(7, 1, b"{}" * 99, size=9), "cannot be decompressed"),
        (FOSSILIZE_HEADER + compute_pipeline()[:-1] + b"?", "wrong checksum"),
        (FOSSILIZE_HEADER + compute_pipeline(stage="compute"), "in the place of a whole number"),
        (FOSSILIZE_HEADER + compute_pipeline(), "lacks the SPIR-V of its compute shader"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_archive_is_refused(contents, message, write):
    assert message in refusal(write("bad.foz", contents), "--pipeline", 0)


def test_a_huge_file_is_refused_unread(write):
    path = write("huge.foz", FOSSILIZE_HEADER)
    os.truncate(path, 33 << 30)
    assert "over the limit of 34359738368 bytes" in refusal(path)


def test_a_damaged_renderdoc_capture_is_refused(renderdoc_capture, write):
    whole = renderdoc_capture.read_bytes()
    assert "renderdoccmd" in refusal(write("half.rdc", whole[: len(whole) // 2]))


def test_renderdoc_is_asked_for_by_name(write):
    said = refusal(write("frame.rdc", b"RDOC\0\0\0\0"), status=3, PATH="/nonexistent")
    assert "needs renderdoccmd" in said
