"""Where the language server takes a file's settings from, and what it shows in a header."""

import os

import pytest

from editing import WARNING, RefusedError, line_of
from product import EXAMPLES, TOOLS, analyze, run

LIGHT = """
    #pragma once
    float4 light(float4 v) {
        for (int i = 0; i < STEPS; ++i) v = sin(v * 1.5) + v;
        return v;
    }
    """
LIT = """
    // A pipeline.
    #include "light.hlsli"
    float4 VS(float4 at : POSITION) : SV_Position { return at * 2; }
    float4 PS(float4 at : SV_Position) : SV_Target { return light(at); }
    """
MANIFEST = """
    targets = ["steamdeck", "quest3"]
    include_folders = ["library"]
    defines = ["STEPS=20"]
    workload.resolution = "640x400"

    [[shaders]]
    name = "lit"
    file = "passes/lit.hlsl"
    entry = "PS"
    matrix = { STEPS = [8, 32] }
    """


@pytest.fixture
def engine(write, tmp_path):
    write("library/light.hlsli", LIGHT)
    write("passes/lit.hlsl", LIT)
    write("shaders.toml", MANIFEST)
    return tmp_path


def time_of(*arguments):
    (result,) = analyze(*arguments)["results"]
    return [each["estimate"]["microseconds"] for each in result["shaders"] if each["primary"]][-1]


def lit_time(engine, steps, card="steamdeck", entry="PS"):
    options = ["-I", engine / "library", f"-DSTEPS={steps}", "--resolution", "640x400"]
    return time_of(engine / "passes/lit.hlsl", "-E", entry, "-t", card, *options)


def test_a_manifest_gives_entry_points_defines_folders_cards_and_workload(start_editor, engine):
    editor = start_editor(folder=engine / "passes")
    document = editor.open(engine / "passes/lit.hlsl")
    assert document.times() == [lit_time(engine, 8), lit_time(engine, 8, entry="VS")]
    titles = [title for line, title in document.lenses() if line == 4]
    assert "on Steam Deck" in titles[0]
    assert titles[0].endswith("640x400 pixels")
    assert titles[1].startswith("Quest 3: ")
    assert titles[2] == "within lit: lit.hlsl PS STEPS=8 (1 of 2)"

    for title in ("Show times within lit: lit.hlsl PS STEPS=32", "Show times on Quest 3"):
        (action,) = (each for each in document.actions(4) if each["title"] == title)
        editor.ask("workspace/executeCommand", **action["command"])
    assert document.times()[0] == lit_time(engine, 32, "quest3")
    editor.command("chooseCard", "")
    assert document.times()[0] == lit_time(engine, 32)
    with pytest.raises(RefusedError, match="rtx9999"):
        editor.command("chooseCard", "rtx9999")


def test_options_come_before_the_manifest(start_editor, engine):
    document = start_editor("-t", "b580").open(engine / "passes/lit.hlsl")
    assert document.times()[0] == lit_time(engine, 8, "b580")


def test_a_manifest_elsewhere_can_be_named(start_editor, engine, write):
    (engine / "shaders.toml").unlink()
    moved = MANIFEST.replace('"library', '"../library').replace('"passes', '"../passes')
    write("ci/all.toml", moved)
    document = start_editor("ci/all.toml").open(engine / "passes/lit.hlsl")
    assert document.times()[0] == lit_time(engine, 8)
    refusal = run("lsp", engine / "passes/lit.hlsl")
    assert refusal.returncode == 2
    assert "no project or manifest" in refusal.stderr


def test_a_shader_that_it_lacks_gets_what_it_sets_for_all(start_editor, engine, write):
    write("passes/pipelines.json", '{"shaders": [{"name": "of another program"}]}')
    document = start_editor().open(engine / "passes/new.hlsl", LIT)
    assert document.times()[1] == lit_time(engine, 20)


@pytest.mark.parametrize(("folder", "card"), [("passes", "steamdeck"), ("other", "rx7900xtx")])
def test_a_manifest_above_the_workspace_must_concern_it(start_editor, engine, write, folder, card):
    path = write(f"{folder}/new.hlsl", "float4 main(float4 v : COLOR) : SV_Target { return v; }")
    assert start_editor(folder=path.parent).open(path).costs()["cards"][0]["name"] == card


def test_a_change_on_disk_is_taken_in_and_a_bad_manifest_gives_no_time(start_editor, engine, write):
    editor = start_editor()
    path = engine / "passes/lit.hlsl"
    document = editor.open(path)

    def await_change():
        before = document.times()
        while document.times() == before:
            editor.await_update(path)

    document.lenses()
    write("library/light.hlsli", LIGHT.replace("STEPS", "STEPS * 2"))
    await_change()
    assert document.times()[0] == lit_time(engine, 8)
    manifest = write("shaders.toml", MANIFEST.replace("defines", "definess"))
    await_change()
    assert document.hints() == {}
    (error,) = document.diagnostics()
    assert error["message"].startswith("shaders.toml:3: ")
    assert [line_of(each) for each in editor.published[manifest.as_uri()]] == [3]
    write("shaders.toml", MANIFEST)
    await_change()
    assert document.diagnostics() == editor.published[manifest.as_uri()] == []


def test_a_project_gives_its_pipeline_and_each_file_its_own_stage(start_editor, tmp_path):
    assert run("new", "graphics-hlsl", tmp_path / "lit").returncode == 0
    settings = tmp_path / "lit/shaderlens.toml"
    settings.write_text(settings.read_text().replace("gfx1100", "steamdeck"))
    shaders = analyze(tmp_path / "lit")["results"][0]["shaders"]
    editor = start_editor()
    for shader in shaders:
        document = editor.open(tmp_path / shader["file"])
        assert document.times() == [shader["estimate"]["microseconds"]]
        assert "on Steam Deck" in document.lenses()[0][1]
    document.set_text("oops\n" + document.text)
    assert line_of(document.diagnostics()[0]) <= 3
    assert len(shaders) == 2


def test_an_unsaved_header_counts_in_its_shader_until_it_is_closed(start_editor, engine):
    editor = start_editor()
    header = editor.open(engine / "library/light.hlsli")
    assert header.lenses()[0] == (1, "within lit: ../passes/lit.hlsl PS STEPS=8 (1 of 2)")
    assert header.times() == [lit_time(engine, 8)]
    assert 3 in header.hints()
    shader = editor.open(engine / "passes/lit.hlsl")
    header.replace("STEPS", "32")
    assert header.times()[0] == shader.times()[0] == lit_time(engine, 32)
    assert "slower than saved" in shader.lenses()[0][1]

    header.replace("sin(", "sine(")
    assert [line_of(each) for each in header.diagnostics()] == [3]
    (error,) = shader.diagnostics()
    assert line_of(error) == 2
    assert error["relatedInformation"][0]["location"]["uri"] == header.uri
    header.tell("didClose")
    assert shader.times()[0] == lit_time(engine, 8)
    assert shader.diagnostics() == []
    assert all(each["severity"] != 1 for each in editor.published[header.uri])


def test_the_user_chooses_the_shader_of_a_header_with_no_manifest(start_editor, write, tmp_path):
    header = write("engine/shading/light.hlsl", LIGHT)
    write("engine/all.hlsli", '#include "shading/light.hlsl"\n')
    write("other/shading/light.hlsl", LIGHT)
    write("other/far.hlsl", "#define STEPS 4\n" + LIT.replace("light.hlsli", "shading/light.hlsl"))
    main = "float4 main(float4 at : SV_Position) : SV_Target { return light(at); }"
    for name, steps in [("cheap", 10), ("dear", 40)]:
        write(f"engine/passes/{name}.hlsl", f'#define STEPS {steps}\n#include "all.hlsli"\n{main}')
    editor = start_editor("-t", "steamdeck")
    document = editor.open(header)
    assert document.costs()["shaders"] == ["../passes/cheap.hlsl", "../passes/dear.hlsl"]
    assert "Inferred include folders" in document.hover(1)
    editor.answers["window/showMessageRequest"] = lambda question: question["actions"][1]
    editor.command("chooseShader", document.uri)
    dear = tmp_path / "engine/passes/dear.hlsl"
    assert document.times() == [time_of(dear, "-I", tmp_path / "engine", "-t", "steamdeck")]
    with pytest.raises(RefusedError, match="part of no shader"):
        editor.command("chooseShader", document.uri, "far.hlsl")


def test_a_header_that_nothing_includes_says_so_and_has_no_errors(start_editor, write):
    os.mkfifo(write("a.txt", "").with_name("pipe.hlsl"))
    editor = start_editor()
    document = editor.open(write("light.hlsli", LIGHT))
    assert document.diagnostics() == []
    assert "no shader was found that includes it" in document.lenses()[0][1]
    editor.open(write("lit.hlsl", "#define STEPS 30\n" + LIT))
    assert 3 in document.hints()


@pytest.mark.parametrize(
    ("name", "text", "user", "including"),
    [
        (
            "common.glsl",
            "vec4 light(vec4 v) {\nfor (int i = 0; i < 20; ++i) v = sin(v) + v;\nreturn v; }",
            "image.glsl",
            "void mainImage(out vec4 c, vec2 p) { c = light(p.xyxy); }",
        ),
        (
            "soft-light.slang",
            "public float4 light(float4 v) {\n"
            "for (int i = 0; i < 20; ++i) v = sin(v) + v;\nreturn v; }",
            "lit.slang",
            'import soft_light;\n[shader("fragment")] float4 main(float4 v : COLOR) : SV_Target '
            "{ return light(v); }",
        ),
        (
            "Assets/Pass.hlsl",
            "float4 frag(float4 v : SV_Position) : SV_Target {\n"
            "for (int i = 0; i < STEPS; ++i) v = sin(v) + v;\nreturn v; }\n"
            "float4 vert(float4 p : POSITION) : SV_Position { return p; }",
            "Assets/Lit.shader",
            'Shader "A" { SubShader { Pass {\nHLSLPROGRAM\n#pragma vertex vert\n'
            '#pragma fragment frag\n#define STEPS 20\n#include "Pass.hlsl"\nENDHLSL\n} } }',
        ),
    ],
    ids=["shadertoy", "slang", "unity"],
)
def test_other_kinds_of_header(start_editor, write, name, text, user, including):
    whole = write(user, including)
    document = start_editor("-t", "steamdeck").open(write(name, text))
    document.set_text("\n" + text)
    assert document.costs()["shader"] == whole.name
    assert 3 in document.hints()


def test_a_variant_of_unity_can_be_chosen(start_editor, write):
    text = """
        #pragma kernel Blur
        #pragma multi_compile _ WIDE
        RWStructuredBuffer<float4> all;
        [numthreads(64, 1, 1)]
        void Blur(uint id : SV_DispatchThreadID) {
        #ifdef WIDE
            for (int i = 0; i < 40; ++i) all[id] = sin(all[id]);
        #endif
            all[id] *= 2;
        }"""
    path = write("a.compute", text)
    editor = start_editor()
    document = editor.open(path)
    assert document.times() == [time_of(path)]
    editor.command("chooseShader", document.uri, "a.compute, WIDE")
    assert document.times() == [time_of(path, "-DWIDE")]


@pytest.mark.parametrize(
    "setting",
    [
        'flags = ["-spirv-opt-path", "plug-in"]',
        'flags = ["-Xclang", "-load"]',
        'flags = ["-HV", "@flags.rsp"]',
        'defines = ["STEPS=1\\u0000-spirv-opt-path\\u0000."]',
    ],
)
def test_a_folder_cannot_hand_a_compiler_a_program(start_editor, write, setting):
    write("shaders.toml", f'{setting}\n[[shaders]]\nfile = "a.hlsl"\nentry = "main"')
    shader = write("a.hlsl", "float4 main(float4 v : COLOR) : SV_Target { return v; }")
    document = start_editor().open(shader)
    (error,) = document.diagnostics()
    assert "is not passed to a compiler" in error["message"] or "list of texts" in error["message"]
    assert document.times() == []


def test_no_library_is_loaded_from_the_folder_of_a_shader(start_editor, write, tmp_path):
    shader = write("open/a.hlsl", "float4 main(float4 v : COLOR) : SV_Target { return v; }")
    (optimiser,) = (TOOLS / "slang").glob("libslang-glslang*")
    write(f"open/{optimiser.name}", "If this were opened, the loader would fail on it.")
    editor = start_editor(
        SHADERLENS_TOOLS=str(TOOLS),
        LD_LIBRARY_PATH="/nonexistent:",
        LD_DEBUG="libs",
        LD_DEBUG_OUTPUT=str(tmp_path / "loaded"),
    )
    assert len(editor.open(shader).times()) == 1
    log = "".join(path.read_text() for path in tmp_path.glob("loaded.*"))
    assert f"/{optimiser.name}" in log
    assert f"trying file={optimiser.name}" not in log


def test_an_uncalled_function_of_a_header_is_no_entry_point(start_editor, write):
    header = write(
        "stages.hlsli", "float4 place(float4 at : POSITION) : SV_Position { return at; }"
    )
    text = '#include "stages.hlsli"\nfloat4 main(float4 v : COLOR) : SV_Target { return v; }'
    editor = start_editor()
    assert [line for line, _ in editor.open(write("a.hlsl", text)).lenses()] == [2]
    assert editor.open(header).lenses()[0][1] == "within a.hlsl, which has no code from this file"


def test_a_header_is_shown_within_a_shader_that_calls_it(start_editor, write):
    header = write("light.hlsli", LIGHT.replace("STEPS", "20"))
    write("all.hlsli", '#include "light.hlsli"\nfloat4 shade(float4 v) { return light(v); }')
    for name, value in [("a", "v"), ("b", "shade(v)")]:
        main = f"float4 main(float4 v : COLOR) : SV_Target {{ return {value}; }}"
        write(f"{name}.hlsl", f'#include "all.hlsli"\n{main}')
    assert start_editor().open(header).costs()["shaders"] == ["b.hlsl", "a.hlsl"]


@pytest.mark.parametrize("condition", ["", "#if 1\n#endif\n"], ids=["plain", "preprocessed"])
def test_a_header_that_appears_or_hides_another_is_taken_in(start_editor, write, condition):
    editor = start_editor("-t", "steamdeck", "-I", "library")
    path = write("passes/lit.hlsl", condition + LIT)
    document = editor.open(path)
    assert document.diagnostics()
    for folder, steps in [("library", "10"), ("passes", "30")]:
        before = document.times()
        header = write(f"{folder}/light.hlsli", LIGHT.replace("STEPS", steps))
        while document.times() == before:
            editor.await_update(path)
        assert document.times()[1] == time_of(
            path, "-E", "PS", "-t", "steamdeck", "-I", header.parent
        )
    document.set_text(document.text + "\n")
    assert "· as saved ·" in document.lenses()[1][1]


@pytest.mark.parametrize("mistake", ["[[shader]]", "[[Shaders]]", "[shaders]", "[[shaders]"])
def test_a_manifest_with_a_mistake_is_not_passed_over(start_editor, engine, write, mistake):
    (engine / "shaders.toml").unlink()
    write("all.toml", MANIFEST.replace("[[shaders]]", mistake))
    document = start_editor().open(engine / "passes/lit.hlsl")
    assert document.diagnostics()[0]["message"].startswith("all.toml")
    assert document.times() == []


@pytest.mark.parametrize(("name", "warnings"), [("spotCuont", 1), ("exposure", 0)])
def test_only_a_misspelt_value_of_a_shared_workload_is_marked(start_editor, name, warnings):
    document = start_editor("--set", f"{name}=32").open(EXAMPLES / "spots.hlsl")
    assert len(document.diagnostics(WARNING)) == warnings


def test_a_client_that_cannot_refresh_or_ask_gets_no_less(start_editor, engine):
    editor = start_editor(capabilities={"workspace": {}, "window": {}})
    document = editor.open(engine / "library/light.hlsli")
    assert document.hints()[3].endswith(" on Steam Deck")
    titles = [action["title"] for action in document.actions(3)]
    assert "Show times on Quest 3" in titles
    assert not any(title.startswith("Choose") for title in titles)
