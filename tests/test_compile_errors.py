"""A file that does not compile has failed, and its error is the one that the user made."""

import pytest

from batches import batch
from product import HLSL_COMPILERS, analyze, error_of, messages, run

CLEAR = """RWTexture2D<float4> target;
[numthreads(8, 8, 1)]
void Clear(uint2 id : SV_DispatchThreadID)
{
    target[id] = 0;
}
"""
SHADE = """struct Corner { float4 position : SV_Position; };
float4 Shade(Corner corner) : SV_Target { return corner.position; }
"""
TYPOS = {
    "no bracket": CLEAR.replace("ID)", "ID"),
    "extra bracket": CLEAR.replace("Clear(", "Clear(("),
    "open attribute": CLEAR.replace("1)]", "1)"),
    "no brace": CLEAR.replace("{", ""),
    "extra brace": "void early() {{ }\n" + CLEAR,
    "extra semicolon": CLEAR.replace("ID)", "ID);"),
    "no semicolon": "static float early\n" + SHADE,
    "no colon": SHADE.replace(": SV_Target", "SV_Target"),
    "open comment": "/* Clears the target.\n" + CLEAR,
    "open string": CLEAR.replace("[numthreads(8, 8, 1)]", '[shader("compute)]'),
    "open condition": "#if 0\n" + CLEAR,
    "missing include": '#include "absent.h"\n#ifdef READY\n' + CLEAR + "#endif\n",
    "attribute": CLEAR.replace("numthreads", "numthread"),
    "semantic": SHADE.replace("SV_Target", "SV_Targt"),
    "prefix": SHADE.replace("SV_Target", "SVTarget"),
    "type": "struct Out { float4 c : SV_Target; };\nOtu Shade() { return (Out)0; }\n",
    "cut short": CLEAR[: CLEAR.index("Clear") + 3],
}
TOY = "void mainImage(out vec4 colour, in vec2 at) {\n  colour = vec4(iTime);\n}\n"


def statuses(*arguments, **options):
    return {item["file"]: item["status"] for item in batch(*arguments, **options)}


@pytest.mark.parametrize(
    ("extension", "compiler"), [("hlsl", "slang"), ("hlsl", "dxc"), ("slang", "slang")]
)
def test_no_typo_makes_a_shader_vanish(write, tmp_path, extension, compiler):
    broken = [write(f"{name}.{extension}", text).name for name, text in TYPOS.items()]
    library = write(f"library.{extension}", "float twice(float x) { return x + x; }\n").name
    found = statuses(".", "--compiler", compiler, cwd=tmp_path, status=1)
    assert found == dict.fromkeys(broken, "failed") | {library: "skipped"}


def test_nor_in_glsl_or_shadertoy_code(write, tmp_path):
    shader = "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}\n"
    write("comment.glsl", shader.replace("layout", "/* layout"))
    write("cut.glsl", shader[: shader.index("main") + 2])
    write("toy_comment.glsl", "/* Mine.\n" + TOY)
    write("toy_cut.glsl", "float now() { return iTime; }\nvoid mainIm")
    write("toy_brace.glsl", TOY.removesuffix("}\n"))
    items = batch(".", cwd=tmp_path, status=1)
    assert [item["status"] for item in items] == ["failed"] * 5
    assert all(item["diagnostics"][0]["file"] == item["file"] for item in items)
    assert "iTime" not in str(items)


def test_the_compiler_names_the_typo(write):
    error = error_of(write("clear.hlsl", TYPOS["no bracket"]))
    assert (error["line"], error["column"], error.get("cause")) == (4, 1, None)
    assert "'numthread'" in messages(analyze(write("clear.hlsl", TYPOS["attribute"]), status=1))
    assert "'SV_Targt'" in error_of(write("shade.hlsl", TYPOS["semantic"]))["message"]
    assert error_of(write("none.hlsl", "static float x;\n"))["cause"] == "no_entry_point"


def test_headers_need_not_compile_alone(write, tmp_path):
    part = "float scaled(float x) { return x * scale; }\n"
    write("included.hlsl", part)
    write("named.hlsli", part)
    write("guarded.hlsl", f"#ifndef GUARDED\n#define GUARDED\n{part}#endif\n")
    write("user.hlsl", f'static float scale;\n#include "included.hlsl"\n{CLEAR}')
    write("common.glsl", "float early() { return iTime; }\n")
    write("toy.glsl", TOY)
    found = statuses(".", cwd=tmp_path)
    assert {name for name, status in found.items() if status == "ok"} == {"user.hlsl", "toy.glsl"}
    assert statuses(".", "--shard", "3/6", cwd=tmp_path) == {"included.hlsl": "skipped"}
    assert statuses("included.hlsl", cwd=tmp_path, status=1) == {"included.hlsl": "failed"}


def test_broken_shaders_cannot_pass_as_headers(write, tmp_path):
    for name, other in (("one", "two"), ("two", "one")):
        write(f"{name}.hlsl", f'#pragma once\n#include "{other}.hlsl"\n{TYPOS["no bracket"]}')
    assert set(statuses(".", cwd=tmp_path, status=1).values()) == {"failed"}


OUTPUT = "layout(location = 0) out vec4 result;\n"
PICTURE = "layout(binding = 1) uniform texture2D albedo;\n"
VULKAN_CALL = "texture(sampler2D(albedo, linear), vec2(0))"


@pytest.mark.parametrize(
    ("name", "prelude", "value"),
    [
        ("a.frag", f"#version 450\nlayout(binding = 0) uniform sampler linear;\n{PICTURE}", "CALL"),
        ("a.frag", f'#version 450\n#include "linear.h"\n{PICTURE}void f(sampler s) {{}}\n', "CALL"),
        ("a.frag", "#version 450\n#define AT texture\nuniform sampler2D s;\n", "AT(s, vec2(0))"),
        ("a.frag", "#version 330\nuniform sampler2D sampler;\n", "texture(sampler, vec2(0))"),
        ("toy.glsl", "", "texture(iChannel0, vec3(1))"),
    ],
    ids=["sampler", "included sampler", "alias", "named sampler", "cube map"],
)
def test_a_dialect_adds_no_error_of_its_own(write, name, prelude, value):
    write("linear.h", "layout(binding = 0) uniform sampler linear;\n")
    head = f"{OUTPUT}void main()" if prelude else "void mainImage(out vec4 result, vec2 at)"
    text = f"{prelude}{head} {{\n  vec4 color = {value};\n  result = colr;\n}}\n"
    error = error_of(write(name, text.replace("CALL", VULKAN_CALL)))
    assert error["message"] == "'colr' : undeclared identifier"


def test_an_error_has_the_users_own_words(write):
    path = write("old.frag", "#version 120\nvoid main() { gl_FragColor = sample; }\n")
    assert error_of(path)["message"] == "'sample' : undeclared identifier"


@pytest.mark.parametrize("choice", ["c > 0 ? c : -c", "select(c > 0, c, -c)"])
def test_nor_does_a_version_of_hlsl(write, choice):
    text = f"float4 main(float4 c : COLOR) : SV_Target {{\n  c = {choice};\n  return colr;\n}}\n"
    report = analyze(write("a.hlsl", text), "--compiler", "dxc", status=1)
    assert {each["line"] for each in report["diagnostics"] if each["severity"] == "error"} == {3}


def test_glslang_does_not_stand_in_for_a_mistake(write):
    path = write("a.hlsl", "float4 main([[vk::location(0)]] float4 c : A) : SV_Targt { return c; }")
    assert "SV_Targt" in error_of(path, "--stage", "fragment")["message"]


FRONT_ENDS = [("frag", "glslang"), *(("hlsl", compiler) for compiler in HLSL_COMPILERS)]
each_front_end = pytest.mark.parametrize(("kind", "compiler"), FRONT_ENDS)


def including(write, kind, name):
    if kind == "frag":
        return write("main.frag", f'#version 450\n#include "{name}"\nvoid main() {{}}\n')
    return write("main.hlsl", f'//\n#include "{name}"\nfloat4 main() : SV_Target {{ return 0; }}\n')


@each_front_end
@pytest.mark.parametrize(
    ("directive", "place", "number"),
    [("", "part.h:3", "3"), ('#line 40 "graph"', "graph:40", "40")],
    ids=["include", "line"],
)
def test_an_error_shows_its_line(write, tmp_path, kind, compiler, directive, place, number):
    write("part.h", f"float f() {{\n{directive}\n\t/* é光 */ return absent;\n}}\n")
    name = including(write, kind, "part.h").name
    lines = run("analyze", name, "--compiler", compiler, cwd=tmp_path).stderr.splitlines()
    assert lines[0].partition(": error: ")[0].endswith(f"{place}:18")
    assert lines[1:3] == [f"{number:>5} |  /* é光 */ return absent;", f"      | {' ' * 18}^"]


@each_front_end
def test_a_missing_include_suggests_the_option(write, kind, compiler):
    error = error_of(including(write, kind, "absent.h"), "--compiler", compiler)
    assert error["line"] == 2
    assert "absent.h" in error["message"]
    assert error["message"].endswith("with -I")


def test_so_does_a_missing_module(write):
    assert error_of(write("a.slang", f"import absent;\n{CLEAR}"))["message"].endswith("with -I")
