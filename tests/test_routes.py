"""Which route HLSL takes, and the option that chooses it."""

import json

import pytest

from product import DXC, EXAMPLES, analyze, error_of, messages, run

SKY = EXAMPLES / "sky.hlsl"
GLSL = """
    #version 450
    layout(location = 0) out vec4 colour;
    void main() { colour = gl_FragCoord; }
"""
FELL_BACK = "for Direct3D, but the SPIR-V route was taken"


@pytest.mark.parametrize("command", [["analyze"], ["batch"], ["check", "--max-time", "1"]])
def test_the_dxil_route_without_dxc_names_the_way_out(command):
    process = run(*command, SKY, "--route", "dxil")
    assert process.returncode == 3
    assert "run `shaderlens install dxc`" in process.stderr


@pytest.mark.parametrize("compiler", ["slang", "glslang"])
def test_the_dxil_route_needs_dxc_as_the_compiler(compiler):
    error = error_of(SKY, "--route", "dxil", "--compiler", compiler, status=2, SHADERLENS_DXC=DXC)
    assert f"needs DXC, but the compiler {compiler} was chosen" in error["message"]


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("plain.frag", GLSL, "GLSL"),
        ("toy.glsl", "void mainImage(out vec4 c, vec2 at) { c = at.xyxy; }", "Shadertoy"),
    ],
)
def test_the_dxil_route_is_only_for_hlsl(write, name, text, language):
    path = write(name, text)
    error = error_of(path, "--route", "dxil", status=2, SHADERLENS_DXC=DXC)
    assert f"only for HLSL, and this is {language}" in error["message"]
    assert analyze(path, "--route", "spirv")["results"]


def test_a_batch_gives_the_route_only_to_hlsl(write, tmp_path):
    write("plain.frag", GLSL)
    write("sky.hlsl", SKY.read_bytes())
    manifest = write(
        "all.toml",
        """
        route = "dxil"
        [[shaders]]
        file = "plain.frag"
        [[shaders]]
        file = "sky.hlsl"
        """,
    )

    def items(*options):
        words = ["batch", manifest, "--format", "json", "--cache-dir", tmp_path / "cache"]
        return json.loads(run(*words, *options).stdout)["items"]

    assert [item["status"] for item in items("--route", "spirv")] == ["ok", "ok"]
    plain, sky = items()
    assert plain["route"] == "GLSL > SPIR-V > Vulkan driver"
    assert "shaderlens install dxc" in sky["message"]


def test_a_pasted_dxc_line_stays_on_the_spirv_route_without_dxc():
    report = analyze("--", "dxc", "-T", "ps_6_6", SKY)
    assert report["results"][0]["route"] == "HLSL > SPIR-V > Vulkan driver"
    assert f"{FELL_BACK}, since only DXC makes DXIL; `shaderlens install dxc`" in messages(report)
    chosen = analyze("--compiler", "slang", "--", "dxc.exe", SKY, SHADERLENS_DXC=DXC)
    assert "you chose slang" in messages(chosen)


@pytest.mark.parametrize(
    "words",
    [["-T", "ps_6_6"], ["--", "dxc", "-spirv"], ["--route", "spirv", "--", "dxc", "-T", "ps_6_6"]],
)
def test_other_lines_do_not_ask_for_the_dxil_route(words):
    assert FELL_BACK not in messages(analyze(SKY, *words))


def test_the_route_option_wins_over_a_pasted_line():
    error = error_of(SKY, "--route", "dxil", "--", "dxc", "-spirv", status=3)
    assert "the route dxil needs DXC" in error["message"]


def test_a_project_keeps_its_route(tmp_path):
    assert run("new", "graphics-glsl", tmp_path / "made", "--route", "dxil").returncode == 2
    assert run("new", "graphics-hlsl", tmp_path / "made", "--route", "dxil").returncode == 0
    manifest = tmp_path / "made" / "shaderlens.toml"
    assert "install dxc" in error_of(manifest.parent, status=3)["message"]
    assert analyze(manifest.parent, "--route", "spirv")["results"]
    manifest.write_text(manifest.read_text().replace("dxil", "dxbc"))
    assert "route" in error_of(manifest.parent)["message"]


def test_a_baseline_of_another_route_does_not_compare(write, tmp_path):
    write("sky.hlsl", SKY.read_bytes())
    baseline = tmp_path / "baseline.json"
    words = ["check", tmp_path / "sky.hlsl", "--baseline", baseline, "--no-cache"]
    assert run(*words, "--update").returncode == 0
    baseline.write_text(baseline.read_text().replace("HLSL > SPIR-V", "HLSL > DXIL > SPIR-V"))
    process = run(*words)
    assert process.returncode == 2
    assert "made with another route" in process.stderr
