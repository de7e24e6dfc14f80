"""Languages, dialects, entry points, and input that must be refused."""

import struct

import pytest

from product import (
    DXC,
    EXAMPLES,
    HLSL_COMPILERS,
    SHADERS,
    analyze,
    assumed,
    error_of,
    glslang,
    line_with,
    lines_of,
    matching,
    messages,
    run,
    shader_of,
    shaders_of,
)

PAIR = """
    struct Between { float4 position : SV_Position; float2 uv : TEXCOORD0; };
    float3 helper(Between b) { return b.uv.xyx; }
    Between VSMain(float3 position : POSITION) {
        Between result;
        result.position = float4(position, 1);
        result.uv = exp2(position.xy);
        return result;
    }
    float4 PSMain(Between b) : SV_Target { return float4(sin(helper(b)), 1); }
    RWBuffer<float> data;
    [numthreads(64, 1, 1)] void CSMain(uint id : SV_DispatchThreadID) { data[id] = cos(id); }
"""

ASSEMBLY = """
    OpCapability Shader
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "shade" %in %out ; OpNop in a comment is no instruction
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %in Location 0
    OpDecorate %out Location 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %input = OpTypePointer Input %float
    %output = OpTypePointer Output %float
    %in = OpVariable %input Input
    %out = OpVariable %output Output
    %main = OpFunction %void None %signature
    %start = OpLabel
    %x = OpLoad %float %in
    %y = OpExtInst %float %glsl Exp2 %x
    OpStore %out %y
    OpReturn
    OpFunctionEnd
"""


@pytest.mark.parametrize("name", ["sky.frag", "sky.txt", "sky.ps.hlsl", "sky é.FX"])
def test_hlsl_is_known_under_any_name(write, name):
    report = analyze(write(name, (EXAMPLES / "sky.hlsl").read_bytes()))
    assert "HLSL fragment shader, entry point `main`" in assumed(report)


@pytest.mark.parametrize(
    ("source", "stage"),
    [("flow.frag", "fragment"), ("wave.comp", "compute")],
)
def test_the_stage_of_glsl_is_told_from_its_text(write, source, stage):
    assert shader_of(write("x.glsl", (SHADERS / source).read_bytes()))["stages"] == [stage]


def test_several_entry_points_are_listed(write):
    message = error_of(write("pair.hlsl", PAIR))["message"]
    assert "VSMain (vertex), PSMain (fragment), CSMain (compute)" in message
    assert "helper" not in message


@pytest.mark.parametrize(
    ("options", "entries"),
    [
        (["-E", "PSMain"], ["PSMain"]),
        (["-T", "vs_6_0"], ["VSMain"]),
        (["--stage", "compute"], ["CSMain"]),
        (["-E", "PSMain", "-E", "VSMain"], ["VSMain", "PSMain"]),
    ],
)
def test_one_hint_settles_the_entry_point(write, options, entries):
    assert [each["entry"] for each in shaders_of(write("pair.hlsl", PAIR), *options)] == entries


def test_a_missing_entry_point_is_named_beside_the_real_ones(write):
    message = error_of(write("pair.hlsl", PAIR), "-E", "Nope")["message"]
    assert "`Nope`" in message
    assert "PSMain" in message


@pytest.mark.parametrize("compiler", HLSL_COMPILERS)
def test_macros_and_includes_take_part_in_finding_it(write, compiler):
    write("lib/types.hlsli", "struct Out { float4 colour : SV_Target; };\n")
    path = write(
        "src/shader.hlsl",
        """
        #include "types.hlsli"
        #if PIXEL
        Out shade(float x : TEXCOORD0) { Out o; o.colour = SCALE * exp2(x); return o; }
        #else
        float4 place(float4 p : POSITION) : SV_Position { return p; }
        #endif
        """,
    )
    options = ["-I", "lib", "--compiler", compiler]
    assert shader_of(path, *options, cwd=path.parents[1])["entry"] == "place"
    shader = shader_of(path, *options, "-D", "PIXEL", "-DSCALE=3.25", cwd=path.parents[1])
    assert shader["entry"] == "shade"
    assert matching(shader, "0x40500000")


def test_the_bundled_compiler_says_that_it_is_not_dxc():
    report = analyze(EXAMPLES / "sky.hlsl")
    assert report["results"][0]["compilers"]["frontend"].startswith("Slang 20")
    assert "not DXC" in messages(report)


def test_an_installed_dxc_is_the_default():
    report = analyze(EXAMPLES / "sky.hlsl", SHADERLENS_DXC=str(DXC))
    assert report["results"][0]["compilers"]["frontend"].startswith("DXC 1.")
    assert report["diagnostics"] == []


def test_asking_for_an_absent_dxc_is_a_missing_tool():
    options = {"status": 3, "SHADERLENS_DXC": "none"}
    assert (
        "not installed"
        in error_of(EXAMPLES / "sky.hlsl", "--compiler", "dxc", **options)["message"]
    )


def test_glslang_takes_over_where_slang_cannot(write):
    path = write(
        "point.hlsl",
        """
        struct Out {
            float4 position : SV_Position;
            [[vk::builtin("PointSize")]] float size : PSIZE;
            [[vk::location(0)]] float fade : TEXCOORD0;
        };
        Out main(float4 p : POSITION) { Out o; o.position = p; o.size = 2; o.fade = p.w; return o; }
        """,
    )
    report = analyze(path)
    assert report["results"][0]["compilers"]["frontend"].startswith("glslang")
    assert "since Slang could not" in messages(report)


@pytest.mark.parametrize("compiler", ["slang", "dxc"])
def test_half_is_narrow_only_with_the_flag(write, compiler):
    path = write("h.hlsl", "half4 main(half2 x : TEXCOORD0) : SV_Target { return exp2(x.x); }")
    report = analyze(path, "--compiler", compiler)
    assert matching(report["results"][0]["shaders"][0], "v_exp_f32")
    assert "-enable-16bit-types" in messages(report)
    assert matching(shader_of(path, "--compiler", compiler, "-enable-16bit-types"), "v_exp_f16")


def test_the_half_example_uses_packed_math():
    assert matching(shader_of(EXAMPLES / "sky_half.hlsl", "-t", "gfx900"), "v_pk_")


@pytest.mark.parametrize("first_line", ["", "#version 100", "#version 120"])
def test_old_glsl_keeps_its_lines(write, first_line):
    precision = "" if "120" in first_line else "precision mediump float;"
    path = write(
        "old.frag",
        f"""
        {first_line}
        {precision}
        uniform sampler2D texture;
        uniform float time;
        varying vec2 uv;
        void main() {{
            vec4 sample = texture2D(texture, uv);
            gl_FragColor = sample * exp2(time * uv.x);
        }}
        """,
    )
    shader = shader_of(path)
    assert lines_of(shader, matching(shader, "image_sample")) == {7}
    assert lines_of(shader, matching(shader, "v_exp_")) == {8}


@pytest.mark.parametrize("version", ["330 core", "300 es", "460"])
def test_opengl_stages_are_matched_by_name(write, version):
    vertex = write(
        "a.vert",
        f"""
        #version {version}
        uniform mat4 transform;
        in vec4 position;
        out float unread;
        out float fade;
        void main() {{
            unread = sin(position.x);
            fade = exp2(position.y + float(gl_VertexID));
            gl_Position = transform * position;
        }}
        """,
    )
    fragment = write(
        "a.frag",
        f"""
        #version {version}
        precision highp float;
        in float fade;
        out vec4 colour;
        void main() {{ colour = vec4(log2(fade)); }}
        """,
    )
    first, second = shaders_of(vertex, fragment)
    assert matching(first, "v_exp_f32")
    assert not matching(first, "v_sin_f32")
    assert matching(second, "v_log_f32")


def test_spirv_text_is_traced_to_its_own_lines(write):
    shader = shader_of(write("shade.spvasm", ASSEMBLY))
    assert shader["entry"] == "shade"
    assert lines_of(shader, matching(shader, "v_exp_f32")) == {18}


def test_spirv_of_either_byte_order_is_read(write, tmp_path):
    glslang("-V", SHADERS / "marked.frag", "-o", tmp_path / "little.spv")
    data = (tmp_path / "little.spv").read_bytes()
    count = len(data) // 4
    big = write("big.spv", struct.pack(f">{count}I", *struct.unpack(f"<{count}I", data)))
    assert shader_of(big)["code_hash"] == shader_of(tmp_path / "little.spv")["code_hash"]


@pytest.mark.parametrize("source", [SHADERS / "marked.frag", SHADERS / "marked.hlsl"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files_as_windows_saves_them(write, source, encoding):
    text = source.read_text().replace("// Each", "// Été: each").replace("\n", "\r\n").rstrip()
    shader = shader_of(write(source.name, text.encode(encoding)))
    plain = shader_of(source)
    assert shader["code_hash"] == plain["code_hash"]
    assert lines_of(shader, shader["instructions"]) == lines_of(plain, plain["instructions"])


@pytest.mark.parametrize("source", [SHADERS / "marked.frag", SHADERS / "marked.hlsl"])
def test_lines_may_end_in_carriage_returns_alone(write, source):
    shader = shader_of(write(source.name, source.read_bytes().replace(b"\n", b"\r")))
    assert shader["cost"] | {"lines": 0} == shader_of(source)["cost"] | {"lines": 0}
    assert lines_of(shader, matching(shader, "v_cos")) == {line_with(source, "// cos")}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("bad.hlsl", ["--compiler", "slang"]),
        ("bad.hlsl", ["--compiler", "glslang"]),
        ("bad.hlsl", ["--compiler", "dxc"]),
        ("bad.frag", []),
    ],
)
def test_compile_errors_have_file_line_and_column(write, name, options):
    header = write("inner.h", "// A header.\nfloat f() {\n    return missing;\n}\n")
    hlsl = '#include "inner.h"\nfloat4 main() : SV_Target { return f(); }\n'
    glsl = '#version 450\n#include "inner.h"\nvoid main() { f(); }\n'
    path = write(name, hlsl if name.endswith("hlsl") else glsl)
    error = error_of(path, *options)
    assert (error["file"], error["line"], error["column"]) == (str(header), 3, 12)
    assert "missing" in error["message"]
    process = run("analyze", path, *options)
    assert (process.returncode, process.stdout) == (1, "")
    assert process.stderr.startswith(f"{header}:3:12: error: ")


def test_a_syntax_error_that_hides_the_entry_point_is_still_reported(write):
    error = error_of(write("bad.hlsl", "\n\nfloat4 shade(float x : A : SV_Target {\n return x; }"))
    assert error["line"] == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.cso", b"DXBC" + bytes(28) + b"DXIL" + bytes(8), "it is damaged"),
        ("a.hlsl", b"", "empty"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "neither SPIR-V, Direct3D bytecode, nor text"),
        ("a.spv", b"\1\2\3\4\0\0\0\0", "magic number"),
        ("a.spv", b"\3\2\x23\7\0\0\1\0", "ends inside its header"),
        ("a.txt", "hello", "--language"),
        ("a.hlsl", "float twice(float x) { return 2 * x; }", "no entry point"),
        ("a.spvasm", ASSEMBLY.replace("OpStore %out %y", "OpStore %y %out"), "invalid SPIR-V"),
        ("a.spvasm", ASSEMBLY.replace("OpLoad", "OpLode"), "OpLode"),
        ("a.geom", "#version 450\nvoid main() { EmitVertex(); }", "input layout"),
    ],
)
def test_bad_input_is_refused_with_its_cause(write, name, content, cause):
    path = write(name, content)
    error = error_of(path)
    assert cause in error["message"]
    assert error["file"] == str(path)


def test_damaged_spirv_never_reaches_a_driver(write, tmp_path):
    glslang("-V", SHADERS / "marked.frag", "-o", tmp_path / "whole.spv")
    data = (tmp_path / "whole.spv").read_bytes()
    for size in (len(data) - 4, len(data) - 2, len(data) // 8 * 4, 20):
        assert "invalid SPIR-V" in error_of(write("cut.spv", data[:size]))["message"]


def test_missing_files_and_folders_are_named(tmp_path):
    assert "No such file" in error_of(tmp_path / "absent.hlsl")["message"]
    assert "folder" in error_of(tmp_path)["message"]
