"""Captured events on their own inputs. The application's checksums say what they must leave."""

import json
import shutil
import struct

import pytest

from capturing import (
    LAVAPIPE,
    PIXELS,
    SAVED,
    SOURCES,
    VALIDATED,
    actions_under,
    application,
    capture_with_renderdoc,
    checksum,
    compile_scene,
    compile_shaders,
    imported,
    needs,
    record,
    record_scene,
)
from explorer import explore
from product import analyze, line_with, messages, run, text_of
from profiling import counts_by_line

ON_LAVAPIPE = {
    "VK_DRIVER_FILES": VALIDATED["VK_DRIVER_FILES"],
    "LP_NATIVE_VECTOR_WIDTH": VALIDATED["LP_NATIVE_VECTOR_WIDTH"],
    "SHADERLENS_VALIDATE": "1",
}


@pytest.fixture(scope="module")
def textured(tmp_path_factory):
    return record_scene("textured", tmp_path_factory.mktemp("textured"), "--inputs")


def said(*words, status=0):
    process = run(*words, **ON_LAVAPIPE)
    assert process.returncode == status, process.stderr
    assert "Validation" not in process.stdout + process.stderr
    return process


def answer(*words, status=0):
    return json.loads(said(*words, "--format", "json", status=status).stdout)


def exported(path, marker, folder, which=-1):
    event = actions_under(imported(path), marker)[which]
    return folder, said("import", path, "--event", event, "--export", folder).stderr


def texels_of(path):
    """Of a KTX2 file's first level."""
    data = path.read_bytes()
    offset, length = struct.unpack_from("<2Q", data, 80)
    return data[offset : offset + length]


def drawn(project):
    picture = project.parent / "drawn.ktx2"
    report = answer("profile", project, "--image", picture)
    return report, checksum(texels_of(picture))


def all_same(path):
    checks = answer("import", path, "--verify")["checks"]
    assert all(each["compared_bytes"] and not each["differing_bytes"] for each in checks), checks
    return len(checks)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_keeping_inputs_does_not_change_what_the_application_makes(textured, tmp_path):
    assert record_scene("textured", tmp_path)[1] == textured[1]


def test_every_pass_and_dispatch_replays_to_the_same_bytes(textured):
    assert all_same(textured[0]) == 4


@pytest.mark.parametrize(("scene", "frame", "count"), [("classic", "3-4", 4), ("modern", "2", 3)])
def test_secondary_buffers_subpasses_and_suspended_passes_replay(scene, frame, count, tmp_path):
    path = tmp_path / "frame.slcap"
    record(path, application(compile_shaders(tmp_path), scene), "--submissions", frame, "--inputs")
    assert all_same(path) == count


@needs("Xvfb")
def test_vkcube_replays_to_its_own_picture(display, tmp_path):
    path = tmp_path / "cube.slcap"
    command = [LAVAPIPE / "bin/vkcube", "--wsi", "xcb", "--c", 6]
    record(path, command, "--frames", "3-4", "--inputs", DISPLAY=display)
    assert all_same(path) == 2
    said("import", path, "--event", 2, "--export", tmp_path / "cube")
    for event in (1, 4):
        said("import", path, "--event", event, "--image", tmp_path / f"{event}.ktx2")
    first, second = (checksum(texels_of(tmp_path / f"{event}.ktx2")) for event in (1, 4))
    assert drawn(tmp_path / "cube")[1] == first != second


def test_an_exported_draw_leaves_the_applications_picture(textured, tmp_path):
    path, sums = textured
    project, _ = exported(path, "Surfaces", tmp_path / "project")
    report, picture = drawn(project)
    assert picture == sums["picture"]
    assert not any(each["is_synthetic"] for each in report["profile"]["inputs"])
    moved = shutil.move(project, tmp_path / "moved")
    assert drawn(moved)[1] == sums["picture"]


def test_the_depth_test_hides_what_the_prepass_covered(textured, tmp_path):
    project, _ = exported(textured[0], "Surfaces", tmp_path / "project", 0)
    report = answer("profile", project)
    (counts,) = (each for each in report["profile"]["stages"] if each["stage"] == "fragment")
    line = line_with(SOURCES / "textured/panel.frag", "each pixel")
    assert counts_by_line(counts)[line] == PIXELS * 3 // 4


def test_an_indirect_dispatch_runs_on_the_state_that_its_frame_found(textured, tmp_path):
    path, sums = textured
    project, _ = exported(path, "Drift", tmp_path / "project")
    report = answer("profile", project, "--save", f"Motes={tmp_path / 'motes.bin'}")
    assert checksum((tmp_path / "motes.bin").read_bytes()) == sums["motes"]
    line = line_with(SOURCES / "textured/drift.comp", "each step")
    assert counts_by_line(report["profile"]["stages"][0])[line] == 256 * 24
    report = answer("profile", project, "--set", "steps=5")
    assert counts_by_line(report["profile"]["stages"][0])[line] == 256 * 5


def test_an_edit_is_compared_on_the_applications_data(textured, tmp_path):
    old, _ = exported(textured[0], "Surfaces", tmp_path / "old")
    new = shutil.copytree(old, tmp_path / "new")
    # The draw covers only the bottom half, so it never takes the upper texture.
    edit(new / "source/panel.frag", "gl_FragCoord.y < 16.0 ? upper : lower", "lower")
    outputs = answer("diff", "--outputs", old, new)["outputs"]
    assert "Settings" not in [each["name"] for each in outputs]
    assert "identical" in said("diff", "--outputs", old, new).stdout
    edit(new / "source/panel.frag", "skin = lower", "skin = upper")
    assert "FLIP" in said("diff", "--outputs", old, new).stdout


def test_a_write_through_a_chain_of_addresses_is_an_output(textured, tmp_path):
    old, _ = exported(textured[0], "Plan", tmp_path / "old")
    new = shutil.copytree(old, tmp_path / "new")
    edit(new / "source/plan.comp", "uvec4(order.groups,", "uvec4(4,")
    assert "identical" in said("diff", "--outputs", old, new).stdout
    edit(new / "source/plan.comp", "uvec4(4,", "uvec4(5,")
    assert "identical" not in said("diff", "--outputs", old, new).stdout.splitlines()[0]


def test_with_counts_too_an_edit_of_the_source_is_what_runs(tmp_path):
    path, _ = record_scene("textured", tmp_path, "--inputs", "--instrument")
    project, _ = exported(path, "Surfaces", tmp_path / "project")
    before = drawn(project)[1]
    edit(project / "source/panel.frag", "texel * glow", "texel.bgr * glow")
    assert drawn(project)[1] != before


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("uint lower; };", "uint lower; vec4 tint; };", "only the first 16 bytes of `Settings`"),
        ("float opacity; };", "float opacity; vec4 tint; };", "bytes of `push constants`"),
        ("skins[];", "skins[];\nlayout(binding = 7) uniform Added { vec4 tint; };", ""),
    ],
)
def test_a_uniform_that_an_edit_adds_is_made_up_or_given(old, new, warning, textured, tmp_path):
    project, _ = exported(textured[0], "Surfaces", tmp_path / "project")
    assert messages(answer("analyze", project)).count("only the first") == 0
    edit(project / "source/panel.frag", old, new)
    edit(project / "source/panel.frag", "texel * glow", "texel * glow * tint.rgb")
    report, picture = drawn(project)
    assert picture != textured[1]["picture"]
    assert warning in messages(report)
    said("profile", project, "--set", "tint=1,1,1,1", "--image", tmp_path / "white.ktx2")
    assert checksum(texels_of(tmp_path / "white.ktx2")) == textured[1]["picture"]


def test_a_profile_counts_the_fragments_that_an_edited_vertex_shader_makes(textured, tmp_path):
    project, _ = exported(textured[0], "Surfaces", tmp_path / "project")
    edit(project / "source/panel.vert", "mix(edges.xy, edges.zw,", "0.5 * mix(edges.xy, edges.zw,")
    assert f"for {PIXELS // 8} fragments" in said("profile", project, "-t", "steamdeck").stdout


def test_tune_searches_on_the_events_inputs(textured, tmp_path):
    project, _ = exported(textured[0], "Surfaces", tmp_path / "project")
    tuning = answer("tune", project, "-t", "steamdeck", "--budget", 20)
    assert "event 12 of textured.slcap" in tuning["workload"]


def test_events_narrows_what_is_kept(textured, tmp_path):
    path, sums = record_scene("textured", tmp_path, "--inputs", "--events", "4,11")
    assert [each["index"] for each in imported(path)["events"] if each["has_inputs"]] == [5, 11]
    assert all_same_or_cut(path) == ["", "the capture does not hold what it left"]
    for each in (path, textured[0]):
        said("import", each, "--event", 11, "--image", tmp_path / f"{each == path}.ktx2")
    assert texels_of(tmp_path / "True.ktx2") == texels_of(tmp_path / "False.ktx2")
    assert sums == textured[1]
    whole_pass = said("import", path, "--event", 10, "--image", tmp_path / "pass.png", status=1)
    assert "event 12 has no inputs" in whole_pass.stderr


def all_same_or_cut(path):
    return [each["problem"] for each in answer("import", path, "--verify")["checks"]]


def test_equal_contents_are_stored_once(textured, tmp_path):
    shaders = compile_scene("textured", tmp_path)
    path = tmp_path / "three.slcap"
    record(path, application(shaders, "textured", 4), "--submissions", "2-4", "--inputs")
    assert all_same(path) == 12
    (tmp_path / "bare").mkdir()
    bare = record_scene("textured", tmp_path / "bare")[0].stat().st_size
    texture_bytes = 2 * 256 * 256 * 4
    assert textured[0].stat().st_size - bare < texture_bytes / 10
    assert path.stat().st_size - bare < 2.5 * (textured[0].stat().st_size - bare)


def test_past_the_limit_events_have_no_inputs_and_say_so(tmp_path):
    path = tmp_path / "large.slcap"
    for other in compile_scene("chain", tmp_path).glob("[1-5]*.spv"):
        other.unlink()
    command = application(tmp_path, "chain", 1, "large")
    process = record(path, command, "--submissions", 2, "--inputs", "--inputs-limit", 1)
    assert "--inputs-limit" in process.stderr
    (dispatch,) = (each for each in imported(path)["events"] if each["kind"] == "dispatch")
    assert not dispatch["has_inputs"]
    assert dispatch["time"] > 0


def test_without_inputs_a_profile_leaves_the_recorded_counts_alone(tmp_path):
    path, _ = record_scene("textured", tmp_path, "--instrument")
    project, notes = exported(path, "Drift", tmp_path / "project")
    assert "`record --inputs` keeps them" in notes
    before = {each: each.read_bytes() for each in project.rglob("*") if each.is_file()}
    assert "record with --inputs" in said("profile", project).stderr
    with explore(project, **ON_LAVAPIPE) as explorer:
        opened = explorer.project()
        (revision,) = (each for each in opened["revisions"] if each["name"] == opened["current"])
        refusal = explorer.call("profile", {"revision": revision}, status=400)
    assert "Record with --inputs" in refusal["diagnostics"][0]["message"]
    assert before == {each: each.read_bytes() for each in before}


def test_renderdoc_gives_the_inputs_that_it_holds(textured, tmp_path):
    shaders = compile_scene("textured", tmp_path)
    path = capture_with_renderdoc(tmp_path, application(shaders, "textured", 2, "unaddressed"))
    project, _ = exported(path, "Prepass", tmp_path / "prepass")
    said("profile", project, "--save", f"depth={tmp_path / 'rdc.ktx2'}")
    said("import", textured[0], "--event", 7, "--image", tmp_path / "recorded.ktx2")
    assert texels_of(tmp_path / "rdc.ktx2") == texels_of(tmp_path / "recorded.ktx2")
    event = actions_under(imported(path), "Surfaces")[-1]
    for each, number in [(path, event), (textured[0], 12)]:
        said(
            "import",
            each,
            "--event",
            number,
            "--save",
            f"skins[5]={tmp_path}/{number}-{each.suffix}.ktx2",
        )
    assert texels_of(tmp_path / f"{event}-.rdc.ktx2") == texels_of(tmp_path / "12-.slcap.ktx2")
    _, notes = exported(path, "Surfaces", tmp_path / "surfaces", 0)
    assert [
        each
        for each in notes.splitlines()
        if "does not hold" in each and "its depth buffer" not in each
    ] == []
    assert "does not hold its depth buffer" in notes
    assert "lacks some inputs" in " ".join(answer("import", path, "-t", "steamdeck")["assumptions"])
    project, _ = exported(path, "Drift", tmp_path / "drift")
    said("profile", project, "--save", f"Motes={tmp_path / 'motes.bin'}")
    assert checksum((tmp_path / "motes.bin").read_bytes()) == textured[1]["motes"]


def test_a_saved_recording_and_event_still_replay():
    assert all_same(SAVED / "inputs.slcap") == 4
    report = analyze(SAVED / "event", "-t", "steamdeck")
    assert "2048 fragments at 64x64" in json.dumps(report["results"])


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
@pytest.mark.parametrize("is_cut", [False, True])
def test_damaged_inputs_of_a_project_are_refused(share, is_cut, tmp_path):
    file = shutil.copytree(SAVED / "event", tmp_path / "event") / "event.slreplay"
    data = bytearray(file.read_bytes())
    data[int(share * len(data))] ^= 0x55
    file.write_bytes(data[: int(share * len(data))] if is_cut else data)
    assert "event.slreplay: error" in said("profile", file.parent, status=1).stderr


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_a_recording_with_damaged_inputs_is_refused(share, write):
    data = bytearray((SAVED / "inputs.slcap").read_bytes())
    data[int(share * len(data))] ^= 0x55
    assert "damaged" in said("import", write("bad.slcap", bytes(data)), "--verify", status=1).stderr


def test_a_recording_that_is_cut_before_its_frame_says_so(write):
    cut = write("cut.slcap", (SAVED / "inputs.slcap").read_bytes()[:2000])
    assert "cut off before its first frame" in said("import", cut, status=1).stderr


def test_the_pictures_of_an_event_are_listed_and_named(textured):
    text = text_of(textured[0], "--event", 12, command="import")
    rows = [line.split()[:3] for line in text.split("pictures:\n")[1].splitlines()]
    assert rows == [
        ["target", "target0", "64x64"],
        ["depth", "depth", "64x64"],
        ["texture", "skins[2]", "256x256"],
        ["texture", "skins[5]", "256x256"],
    ]
    refusal = said("import", textured[0], "--event", 12, "--save", "skin=a.png", status=2).stderr
    assert "it has target0, depth, skins[2], skins[5]" in refusal
