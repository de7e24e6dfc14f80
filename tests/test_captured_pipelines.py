"""A captured pipeline is compiled as its application made it."""

import json
import math
import subprocess

import pytest

from archives import FOSSILIZE_HEADER, entry, module_entry
from capturing import (
    SAVED,
    SOURCES,
    application,
    capture_with_renderdoc,
    compile_shaders,
    imported,
    pipeline_with,
)
from product import TOOLS, analyze, cost_by_line, line_with, messages, run, shaders_of, text_of

RECORDING = SAVED / "inputs.slcap"


def project_of(path, name, folder):
    (index,) = (each["index"] for each in imported(path)["pipelines"] if each["name"] == name)
    text_of(path, "--pipeline", index, "--export", folder, command="import")
    return folder


def cost_of_the_glow(project, target):
    (shader,) = (each for each in shaders_of(project, "-t", target) if "vertex" in each["stages"])
    return cost_by_line(shader).get(line_with(SOURCES / "textured/panel.vert", "glow = 0.9"), 0)


@pytest.mark.parametrize("target", ["gfx1100", "steamdeck", "gfx900"])
def test_a_depth_prepass_computes_no_varyings(target, tmp_path):
    """RADV drops outputs that no stage reads. Turnip and ANV keep them, with a game too."""
    assert cost_of_the_glow(project_of(RECORDING, "Prepass", tmp_path / "prepass"), target) == 0
    assert cost_of_the_glow(project_of(RECORDING, "Surfaces", tmp_path / "both"), target) > 100


def test_a_depth_format_that_amd_lacks_is_replaced_with_a_note(tmp_path):
    project = project_of(RECORDING, "Surfaces", tmp_path / "project")
    assert "so the depth buffer is D32_SFLOAT_S8_UINT" in messages(
        analyze(project, "-t", "gfx1030")
    )
    assert "the depth buffer is" not in messages(analyze(project, "-t", "a740"))


def test_depth_tests_and_immutable_samplers_are_carried_over():
    state = imported(RECORDING, "--event", 12)["settings"]["state"]
    assert (state["depth_test"], state["depth_write"]) == ("greater", False)
    (sampler,) = state["descriptors"][2]["samplers"]
    assert {"min=nearest", "u=mirror"} <= set(sampler.split())


def spirv_of(text, stage, folder):
    (folder / f"own.{stage}").write_text(text)
    words = [TOOLS / "glslang", "--quiet", "-V", f"own.{stage}", "-o", "own.spv"]
    subprocess.run(words, cwd=folder, check=True)
    return (folder / "own.spv").read_bytes()


VERTEX = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }"
FRAGMENT = "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = sin(gl_FragCoord); }"
COMPUTE = "#version 450\nlayout(local_size_x = 64) in;\nvoid main() {}"
R32_UINT, RGBA8 = 98, 37


def required_size(lanes):
    return {"pNext": [{"sType": 1000225001, "requiredSubgroupSize": lanes}]}


def graphics_archive(folder, fragment, colour_format=RGBA8, mask=15):
    stages = [
        {"stage": 1, "name": "main", "module": "1"},
        {"stage": 16, "name": "main", "module": "2"} | fragment,
    ]
    pipeline = {
        "stages": stages,
        "pNext": [{"sType": 1000044002, "colorAttachmentFormats": [colour_format]}],
        "colorBlendState": {"attachments": [{"colorWriteMask": mask}]},
    }
    path = folder / "own.foz"
    path.write_bytes(
        FOSSILIZE_HEADER
        + module_entry(1, spirv_of(VERTEX, "vert", folder))
        + module_entry(2, spirv_of(FRAGMENT, "frag", folder))
        + entry(6, 3, {"graphicsPipelines": {f"{3:016x}": pipeline}})
    )
    return path


def test_a_required_wave_size_is_that_of_its_own_stage(tmp_path):
    sizes = {}
    for lanes in (0, 32, 64):
        archive = graphics_archive(tmp_path, required_size(lanes) if lanes else {})
        shaders = shaders_of(project_of(archive, "", tmp_path / str(lanes)), "-t", "gfx1100")
        sizes[lanes] = [each["wave_size"] for each in shaders]
    assert (sizes[32], sizes[64]) == ([sizes[0][0], 32], [sizes[0][0], 64])


def test_a_wave_size_that_the_target_lacks_is_left_to_its_driver(tmp_path):
    project = project_of(RECORDING, "drift.comp", tmp_path / "project")
    assert [each["wave_size"] for each in shaders_of(project, "-t", "tgl")] == [8]
    assert "cannot have wave size 8" in messages(analyze(project, "-t", "gfx1100"))


def test_a_float_output_may_be_masked_off_on_an_integer_target(tmp_path):
    masked = project_of(graphics_archive(tmp_path, {}, R32_UINT, 0), "", tmp_path / "masked")
    assert len(analyze(masked, "-t", "gfx1100,a740")["results"]) == 2


def test_renderdoc_keeps_shaders_that_are_given_in_the_stages(tmp_path):
    command = application(compile_shaders(tmp_path, "-g"), "classic", 2, "inline")
    path = capture_with_renderdoc(tmp_path, command)
    pipeline = pipeline_with(imported(path), "fragment")
    text_of(path, "--pipeline", pipeline, "--export", tmp_path / "project", command="import")
    assert (tmp_path / "project/source/shade.frag").read_text() == (
        SOURCES / "shade.frag"
    ).read_text()


@pytest.mark.parametrize(
    ("bad", "status"),
    [
        (entry(7, 3, b'{"computePipelines": {"000'), "failed"),
        (entry(7, 3, b"{}" * 99, size=9), "failed"),
        (entry(7, 3, b"{}")[:-1] + b"?", "failed"),
        (
            entry(7, 3, {"computePipelines": {f"{3:016x}": {"stage": {"stage": "compute"}}}}),
            "failed",
        ),
        (entry(1, 3, {"samplers": {f"{3:016x}": {"maxLod": math.nan, "minLod": -math.inf}}}), None),
        (entry(0, 0, b'{"applicationInfo": {"applicationName": "Caf\xe9"}}'), None),
    ],
    ids=["cut", "size", "checksum", "type", "nan", "latin-1"],
)
def test_one_bad_entry_of_an_archive_is_at_most_one_failed_item(bad, status, tmp_path, write):
    good = {
        "computePipelines": {f"{2:016x}": {"stage": {"stage": 32, "name": "main", "module": "1"}}}
    }
    module = module_entry(1, spirv_of(COMPUTE, "comp", tmp_path))
    path = write("mixed.foz", FOSSILIZE_HEADER + bad + module + entry(7, 2, good))
    process = run("batch", path, "--no-cache", "--format", "json")
    statuses = sorted(each["status"] for each in json.loads(process.stdout)["items"])
    assert statuses == [*([status] if status else []), "ok"]
