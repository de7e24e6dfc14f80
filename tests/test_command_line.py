"""Options, pasted compiler commands, output forms, and tools that fail."""

import json
import os
import pty
import re
import subprocess

import pytest

from product import (
    ALL_TARGETS,
    EXAMPLES,
    HLSL_COMPILERS,
    PROGRAM,
    SHADERS,
    analyze,
    error_of,
    matching,
    messages,
    run,
    shader_of,
    text_of,
)

RAYMARCH = EXAMPLES / "raymarch.frag"
DXC_LINE = (
    r'"C:\Program Files\DXC\dxc.exe" /nologo /T cs_6_2 -E main /DRADIUS=2 -Zi -Qembed_debug -Od '
    r"-HV 2021 -Fo out\blur.dxil /Fd out\blur.pdb -fspv-debug=line C:\game\shaders\blur.hlsl"
)


@pytest.mark.parametrize("compiler", HLSL_COMPILERS)
def test_a_pasted_dxc_line_works_in_every_form(write, tmp_path, compiler):
    blur = [EXAMPLES / "blur.hlsl", "--compiler", compiler, "--route", "spirv"]
    wanted = shader_of(*blur, "-D", "RADIUS=2")["code_hash"]
    assert wanted != shader_of(*blur)["code_hash"]
    response = write("blur.rsp", ("# From the log\r\n" + DXC_LINE).encode("utf-16"))
    words = ["--", "dxc", "-T", "cs_6_2", "-DRADIUS=2", "-Zi", "-Fo", "x.dxil", blur[0]]
    for form in ([f"@{response}"], ["--", DXC_LINE], words, words[2:]):
        assert shader_of(*blur, *form, cwd=tmp_path)["code_hash"] == wanted
    assert [path.name for path in tmp_path.iterdir()] == ["blur.rsp"]


# Each would once have been taken for another flag, or for a file, or have stopped the compiler.
IDLE_FLAGS = (
    "-disable-lifetime-markers -enable-lifetime-markers -exports shade -export-shaders-only -Od "
    "-opt-disable gvn -opt-select sink on -override-semdef A=1 -external lib.dll -encoding wide "
    "-default-linkage internal -denorm ftz -Gec -Gpp -Odump -fcgl -setrootsignature root.bin "
    "-print-after gvn -ftime-trace=trace.json -res_may_alias -mergeUAVs other.cso -LD -Op"
)


@pytest.mark.parametrize("compiler", HLSL_COMPILERS)
@pytest.mark.parametrize("start", ["-", "/"])
def test_flags_that_do_nothing_here_are_named(tmp_path, compiler, start):
    sky = [EXAMPLES / "sky.hlsl", "--compiler", compiler]
    flags = f" {IDLE_FLAGS} -Fx a.asm -Fl a.lib -P -Qpdb_in_private".replace(" -", f" {start}")
    report = analyze(*sky, *flags.split(), cwd=tmp_path)
    assert f"were ignored and had no effect: {IDLE_FLAGS}" in messages(report)
    assert report["results"][0]["shaders"][0]["code_hash"] == shader_of(*sky)["code_hash"]
    assert not list(tmp_path.iterdir())


def test_a_pasted_glslc_line_works(write, tmp_path):
    write("inc/scale.glsl", "const float scale = 3.25;")
    path = write(
        "shade.txt",
        """
        #include <scale.glsl>
        layout(location = 0) out float c;
        void main() { c = scale * gl_FragCoord.x; }
        """,
    )
    line = "glslc -fshader-stage=frag -std=450core --target-env=vulkan1.1 -g -Iinc -MD -MF x.d -c"
    shader = shader_of("--", *line.split(), path, "-o", "shade.spv", cwd=tmp_path)
    assert any("0x40500000" in each["text"] for each in shader["instructions"])
    assert not (tmp_path / "shade.spv").exists()


def test_a_mixed_precision_literal_is_shown_whole(write):
    source = (
        "#version 450\nlayout(location=0) out float c;\nvoid main() { c = 3.25 * gl_FragCoord.x; }"
    )
    (product,) = matching(shader_of(write("scale.frag", source)), "v_fma_mix")
    assert ", 0x40500000," in product["text"]


def test_a_flag_with_no_equivalent_gets_a_note():
    assert "no effect: -HV 2018" in messages(analyze(EXAMPLES / "sky.hlsl", "-HV", "2018"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no shader file"),
        ([RAYMARCH, "--frobnicate"], "--frobnicate"),
        ([RAYMARCH, "-t", "gfx9000"], "no target `gfx9000`"),
        ([RAYMARCH, "-t", "vega64", "--wave-size", "32"], "gfx900 has no wave size 32"),
        ([RAYMARCH, "--format", "xml"], "xml"),
        ([RAYMARCH, "--show", "everything"], "everything"),
        ([RAYMARCH, "--stage", "middle"], "`middle`"),
        ([RAYMARCH, "-E"], "-E needs a value"),
        ([RAYMARCH, "--compiler", "slang"], "GLSL"),
        ([EXAMPLES / "sky.hlsl", "-T", "pixel"], "no profile"),
    ],
)
def test_wrong_usage_is_status_2(arguments, cause):
    process = run("analyze", *arguments)
    assert (process.returncode, process.stdout) == (2, "")
    assert cause in process.stderr


def test_aliases_name_targets():
    results = analyze(RAYMARCH, "-t", "RDNA3,Vega-64", "-t", "steamdeck,gfx1100")["results"]
    assert [result["target"] for result in results] == ["gfx1100", "gfx900", "gfx1033"]


@pytest.mark.parametrize("size", [32, 64])
@pytest.mark.parametrize("path", [RAYMARCH, EXAMPLES / "pbr" / "pbr.vert", SHADERS / "wave.comp"])
def test_the_wave_size_can_be_chosen(path, size):
    shader = shader_of(path, "--wave-size", size)
    assert shader["wave_size"] == size
    assert any("exec_lo" in each["text"] for each in shader["instructions"]) == (size == 32)


def test_the_excerpt_has_isa_source_flow_and_pressure():
    text = text_of(EXAMPLES / "sky.hlsl", "-t", "gfx1100", "--show", "excerpt,summary")
    assert re.search(r"sky.hlsl:20  float3 view = normalize\(direction\);", text)
    assert "in glow, from sky.hlsl:26 in main" in text
    assert re.search(r"^BB0 +-> BB\d.*divergent", text, re.M)
    assert re.search(r"v_rsq_f32.*s_endpgm.*peak \d+ live of \d+ allocated", text, re.S)


def test_the_summary_fits_one_screen():
    lines = text_of(RAYMARCH, "--show", "summary").splitlines()
    assert len(lines) <= 30
    assert max(map(len, lines)) <= 100
    assert all(any(word in line for line in lines) for word in ("glslang 16.6", "Mesa 26.1.6"))


@pytest.mark.parametrize(
    ("view", "pattern"),
    [
        ("time", r"^  limiters +■+ +[\d.]+ [mu]s  .*\[\w+\]"),
        ("annotated", r"^ +1  #version"),
        ("isa", r"in smoothUnion, from raymarch.frag:18 in scene, from"),
        ("source", r"^ +\d+ +\d* +16 +float ball"),
        ("peak", r"^  v\d.* raymarch.frag:\d+"),
        ("lifetime", r"^ +\d+ +\d+  [|rwxf ]*w[|rwxf ]*  v_"),
        ("blocks", r"^  live in +v\d"),
        ("dependencies", r"s_waitcnt.*waits for \d"),
        ("spirv", r"OpEntryPoint Fragment"),
        ("ir", r"ACO IR.*\n(.*\n)*.*p_startpgm"),
    ],
)
def test_each_view_prints_on_request(view, pattern):
    assert re.search(pattern, text_of(RAYMARCH, "--show", view), re.M)


def test_graphviz_has_every_block_and_edge():
    graph = text_of(RAYMARCH, "--format", "dot")
    blocks = shader_of(RAYMARCH)["blocks"]
    edges = {(i, edge["block"]) for i, block in enumerate(blocks) for edge in block["successors"]}
    assert graph.startswith("digraph")
    assert {(int(a), int(b)) for a, b in re.findall(r"s0b(\d+) -> s0b(\d+)", graph)} == edges


def test_users_text_stays_text(write):
    source = RAYMARCH.read_text().replace("0.5;", "0.5; // \x1b[2J \u009b")
    path = write('a"b\\$(touch x).frag', source)
    assert not re.search("[\x1b\u009b]", text_of(path, "--show", "all", cwd=path.parent))
    assert shader_of(path)["file"] == str(path)
    assert [each.name for each in path.parent.iterdir()] == [path.name]
    quoted = write('a"b.frag', source)
    assert 'a\\"b.frag' in text_of(quoted, "--format", "dot")


@pytest.mark.parametrize(("setting", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals(setting, coloured):
    terminal, child_side = pty.openpty()
    command = [PROGRAM, "analyze", RAYMARCH, "--show", "summary"]
    subprocess.run(command, stdout=child_side, env={"TERM": "xterm", **setting}, check=True)
    assert (b"\x1b[" in os.read(terminal, 4096)) == coloured
    assert "\x1b[" not in text_of(RAYMARCH)


def test_output_goes_to_a_file_but_never_over_a_source(write, tmp_path):
    path = write("copy.frag", RAYMARCH.read_bytes())
    assert text_of(path, "--format", "json", "-o", tmp_path / "out.json") == ""
    assert json.loads((tmp_path / "out.json").read_text()) == analyze(path)
    assert run("analyze", path, "-o", path).returncode == 2
    assert path.read_bytes() == RAYMARCH.read_bytes()
    failure = run("analyze", path, "-o", tmp_path / "absent" / "out.txt")
    assert failure.returncode == 3
    assert "No such file" in failure.stderr


def test_targets_doctor_help_and_version():
    listed = json.loads(run("targets", "--format", "json").stdout)["targets"]
    assert set(ALL_TARGETS) <= {each["name"] for each in listed}
    assert re.search(r"gfx1100 +AMD RDNA 3 .*rdna3", run("targets").stdout)
    doctor = run("doctor")
    assert doctor.returncode == 0
    assert re.search(r"ok +radv +Mesa 26.1.6", doctor.stdout)
    assert re.search(r"ok +translator +dxil-spirv", doctor.stdout)
    assert re.search(r"absent +dxc", doctor.stdout)
    assert re.fullmatch(r"shaderlens \d+\.\d+\.\d+\n", run("--version").stdout)
    assert "--wave-size" in run("analyze", "--help").stdout


@pytest.mark.parametrize(
    ("tool", "script", "message"),
    [
        (
            "shaderlens-worker",
            "kill -SEGV $$",
            "the driver for gfx1100 crashed (Segmentation fault)",
        ),
        ("shaderlens-worker", "/bin/sleep 600", "the driver for gfx1100 did not finish within 5 s"),
        ("shaderlens-worker", "echo rubbish", "garbled message"),
        ("glslang", "kill -ABRT $$", "glslang crashed (Aborted)"),
        ("glslang", None, "No such file"),
        ("drivers", None, "radv is not installed"),
    ],
)
def test_a_failing_tool_is_one_clear_failure(tools_with, tool, script, message):
    report = analyze(RAYMARCH, "--time-limit", 5, status=3, **tools_with(tool, script))
    (error,) = report["diagnostics"]
    assert message in error["message"]


def test_doctor_finds_a_broken_tool(tools_with):
    doctor = run("doctor", **tools_with("glslang", "exit 1"))
    assert doctor.returncode == 3
    assert re.search(r"BROKEN +glslang", doctor.stdout)


def test_doctor_finds_that_nothing_could_compile():
    doctor = run("doctor", TMPDIR="/nonexistent")
    assert doctor.returncode == 3
    assert "temporary folder" in doctor.stdout


def test_a_dxc_setting_that_names_nothing_is_reported():
    error = error_of(EXAMPLES / "sky.hlsl", status=3, SHADERLENS_DXC="/no/dxc")
    assert "SHADERLENS_DXC is /no/dxc" in error["message"]
