"""What the language server shows in a file, and that its figures are those of `analyze`."""

import json
import re

import pytest

from editing import INFORMATION, WARNING, RefusedError, at_line, line_of, time_in
from product import EXAMPLES, analyze, line_with, run, text_of

SPOTS = (EXAMPLES / "spots.hlsl").read_text()
ACOS = line_with(EXAMPLES / "spots.hlsl", "acos")
MAIN = line_with(EXAMPLES / "spots.hlsl", "float4 main")
DECK = ["-t", "steamdeck"]

WAVES = "for (int i = 0; i < 24; ++i) v = sin(v * 1.5) + v;  // dear"
GLSL_HEAD = "layout(location = 0) in vec4 a;\nlayout(location = 0) out vec4 c;\n"
GLSL_MAIN = f"void main() {{  // entry\nvec4 v = a;\n{WAVES}\nc = v;\n}}\n"
HLSL_MAIN = f"float4 frag(float4 v : COLOR) : SV_Target {{  // entry\n{WAVES}\nreturn v;\n}}\n"
KERNEL = f"void main() {{  // entry\nvec4 v = all[gl_GlobalInvocationID.x];\n{WAVES}\n"
LANGUAGES = {
    "a.hlsl": HLSL_MAIN,
    "a.slang": f'[shader("fragment")]\n{HLSL_MAIN}',
    "a.frag": f"#version 450\n{GLSL_HEAD}{GLSL_MAIN}",
    "toy.glsl": "void mainImage(out vec4 c, vec2 p) {  // entry\n"
    f"vec4 v = p.xyxy;\n{WAVES}\nc = v; }}",
    "a.wgsl": """@fragment
fn shade(@location(0) a: vec4f) -> @location(0) vec4f {  // entry
var v = a;
for (var i = 0; i < 24; i++) { v = sin(v * 1.5) + v; }  // dear
return v;
}""",
    "godot.glsl": "#[compute]\n#version 450\nlayout(local_size_x = 64) in;\n"
    f"layout(binding = 0) buffer B {{ vec4 all[]; }};\n{KERNEL}"
    "all[gl_GlobalInvocationID.x] = v; }",
    "retroarch.slang": "#version 450\n#pragma stage vertex\n"
    "layout(location = 0) in vec4 Position;\n"
    "layout(location = 0) out vec4 a;\nvoid main() { gl_Position = a = Position; }\n"
    f"#pragma stage fragment\n{GLSL_HEAD}{GLSL_MAIN}",
    "a.compute": "#pragma kernel Blur\nRWStructuredBuffer<float4> all;\n[numthreads(64, 1, 1)]\n"
    "void Blur(uint id : SV_DispatchThreadID) {  // entry\nfloat4 v = all[id];\n"
    f"{WAVES}\nall[id] = v; }}",
    "a.shader": 'Shader "A" { SubShader { Pass {\nHLSLPROGRAM\n#pragma vertex vert\n'
    "#pragma fragment frag\nvoid vert(float4 p : POSITION, out float4 v : COLOR, "
    f"out float4 o : SV_Position) {{ o = v = p; }}\n{HLSL_MAIN}ENDHLSL\n}} }} }}",
}


def estimates_of(*arguments):
    (result,) = analyze(*arguments)["results"]
    return [shader["estimate"] for shader in result["shaders"] if shader["primary"]]


@pytest.mark.parametrize("name", LANGUAGES)
def test_every_language_has_the_figures_of_analyze_for_its_unsaved_text(start_editor, write, name):
    path = write(name, LANGUAGES[name].encode())
    document = start_editor(*DECK).open(path)
    document.set_text("\n\n" + document.text.replace("24", "30"))
    edited = write(f"edited/{name}", document.text.encode())
    estimates = estimates_of(edited, *DECK)

    assert document.times() == [each["microseconds"] for each in estimates]
    dear, whole = line_with(edited, "// dear"), estimates[-1]["microseconds"]
    (time,) = (each["microseconds"] for each in estimates[-1]["lines"] if each["line"] == dear)
    assert f"{100 * time / whole:.0f}% " in document.hints()[dear]
    line, title = document.lenses()[-1]
    assert line == line_with(edited, "// entry")
    assert "slower than saved: +" in title
    assert "v_sin_f32" in document.hover(dear)


def test_assembled_spirv_has_a_time(start_editor, write):
    path = write("a.frag", LANGUAGES["a.frag"])
    shown = text_of(path, "--show", "spirv")
    assembly = write(
        "a.spvasm", shown[re.search(r"^ *OpCapability", shown, re.M).start() :].encode()
    )
    assert start_editor().open(assembly).times() == [estimates_of(assembly)[0]["microseconds"]]


def test_the_words_are_those_of_the_answer(start_editor, write):
    path = write("spots.hlsl", SPOTS)
    options = [*DECK, "--resolution", "1280x800", "--set", "spotCount=32"]
    document = start_editor(*options).open(path)
    answer = text_of(path, *options)
    rest = "bound by arithmetic · 16 of 16 waves · 1280x800 pixels"
    assert document.lenses() == [(MAIN, f"{time_in(answer)} · as saved · {rest}")]
    rows = re.findall(r"(\d+%) +(\S+ [mu]s)  spots.hlsl:(\d+)", answer)
    hints = document.hints()
    assert len(rows) > 5
    for share, time, line in rows:
        assert share in ("0%", "1%") or hints[int(line)].startswith(f"{share} {time}")
    assert hints[line_with(path, "light += shine")].endswith("% with calls")
    (advice,) = document.diagnostics(INFORMATION)
    assert line_of(advice) == ACOS
    assert f"could save {re.search(r'saves (.*?s) ', answer)[1]} of" in advice["message"]
    assert run("explain", advice["code"]).returncode == 0


@pytest.mark.parametrize("card", ["steamdeck", "b580", "rtx4090", "quest3", "pixel7"])
def test_a_hover_and_the_pane_have_the_machine_code_of_every_vendor(start_editor, write, card):
    path = write("spots.hlsl", SPOTS)
    document = start_editor("-t", card).open(path)
    (result,) = analyze(path, "-t", card)["results"]
    (shader,) = (each for each in result["shaders"] if each["primary"])
    code = document.ask("shaderlens/machineCode", position=at_line(ACOS))
    rows = [row for row in code["rows"] if re.match(r"[ \d.]+  \S", row["text"])]
    assert len(rows) == len(shader["instructions"])
    assert all(
        each["text"] in row["text"] for each, row in zip(shader["instructions"], rows, strict=True)
    )
    own = [row["text"] for row in rows if {"file": 0, "line": ACOS - 1} in row["places"]]
    hover = document.hover(ACOS)
    assert f"It makes {len(own)} instructions" in hover
    assert own[0] in hover
    assert re.search(r"Live registers after the last: \w", hover)
    assert document.hover(1) is None
    assert "Range: " in document.hover(MAIN)


def test_the_change_is_that_of_diff_and_starts_anew_at_a_save(start_editor, write):
    path = write("spots.hlsl", SPOTS)
    document = start_editor(*DECK).open(path)
    document.replace("spotCount; ++i", "2; ++i")
    diff = json.loads(
        run("diff", path, write("new/spots.hlsl", document.text), *DECK, "--format", "json").stdout
    )
    time = diff["shaders"][0]["time"]
    assert time["verdict"] == "faster"
    assert (
        f"faster than saved: {100 * (time['new'] / time['old'] - 1):.0f}%"
        in document.lenses()[0][1]
    )
    path.write_text(document.text)
    document.tell("didSave")
    assert "· as saved ·" in document.lenses()[0][1]
    assert document.times() == [time["new"]]


def test_a_text_with_a_mistake_has_errors_and_no_figures(start_editor, write):
    document = start_editor().open(write("spots.hlsl", SPOTS))
    hints = document.hints()
    for old, new in [("acos(", "arccos("), ("float3 view)\n{", "float3 view)\n{{")]:
        document.set_text("\n" + SPOTS.replace(old, new))
        assert document.diagnostics()
        assert document.hints() == {}
        assert document.hover(ACOS) is None
        ((line, title),) = document.lenses()
        assert line == MAIN + 1
        assert title.startswith("no time")
    document.set_text(SPOTS)
    assert document.diagnostics() == []
    assert document.hints() == hints


def test_each_entry_point_has_a_lens_and_a_shared_mistake_is_one_error(start_editor, write):
    text = f"""float4 wave(float4 v) {{
        {WAVES}
        return v;
    }}
    float4 VS(float4 at : POSITION) : SV_Position {{ return wave(at); }}
    float4 PS(float4 at : SV_Position) : SV_Target {{ return wave(at); }}"""
    path = write("two.hlsl", text)
    document = start_editor(*DECK).open(path)
    assert [line for line, _ in document.lenses()] == [5, 6]
    assert document.times() == [
        estimates_of(path, "-E", entry, *DECK)[0]["microseconds"] for entry in ("VS", "PS")
    ]
    assert sorted(re.findall(r"(\w+): \d+%", document.hints()[2])) == ["PS", "VS"]
    document.replace("sin(", "sine(")
    assert [line_of(each) for each in document.diagnostics()] == [2]


def test_a_warning_of_the_compiler_is_a_warning(start_editor, write):
    text = "float4 main(float4 v : COLOR) : SV_Target {\nfloat2 two = v;\nreturn two.xyxy; }"
    document = start_editor().open(write("a.hlsl", text))
    assert [line_of(each) for each in document.diagnostics(WARNING)] == [2]
    assert len(document.times()) == 1


@pytest.mark.parametrize(
    ("offered", "codec", "unit"),
    [
        ([], "utf-16-le", 2),
        (["utf-8", "utf-16"], "utf-8", 1),
        (["ucs-7", "utf-32"], "utf-32-le", 4),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_places_follow_the_encoding_and_the_line_ends(
    start_editor, write, offered, codec, unit, end
):
    editor = start_editor(capabilities={"general": {"positionEncodings": offered}})
    assert codec.startswith(editor.server["capabilities"]["positionEncoding"])
    before = "    /* é€🙂 */ float inside = "
    text = "\ufeff" + SPOTS.replace("    float inside = ", before).replace("\n", end)
    document = editor.open(write("a b#é%20.hlsl", text.encode()))
    line = text.split(end)[ACOS - 1]
    places = [hint["position"] for hint in editor.reply_to(document.start_hints())]
    assert {"line": ACOS - 1, "character": len(line.encode(codec)) // unit} in places
    assert "· as saved ·" in document.lenses()[0][1]
    document.replace("acos(", "arccos(")
    (error,) = document.diagnostics()
    start = len(before.encode(codec)) // unit
    assert error["range"] == {
        "start": {"line": ACOS - 1, "character": start},
        "end": {"line": ACOS - 1, "character": start + len("arccos")},
    }


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_a_file_in_another_encoding_is_as_saved(start_editor, write, encoding):
    text = f"// é\n{SPOTS}"
    path = write("spots.hlsl", text.replace("\n", "\r\n").encode(encoding))
    document = start_editor().open(path, text)
    assert "· as saved ·" in document.lenses()[0][1]
    assert ACOS + 1 in document.hints()


def test_a_text_that_is_no_file_yet_has_times(start_editor, tmp_path):
    editor = start_editor()
    for place in ("untitled:Untitled-1", tmp_path / "new" / "spots.hlsl"):
        document = editor.open(place, "", "hlsl")
        assert document.diagnostics() == document.lenses() == []
        document.set_text(SPOTS)
        assert ACOS in document.hints()
        assert "· no saved time ·" in document.lenses()[0][1]
        with pytest.raises(RefusedError, match="save the file first"):
            editor.command("explore", document.uri, 0)


def test_names_stay_text_in_a_hover(start_editor, write):
    markdown = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
    path = write("<b>[x](y)*.hlsl", SPOTS)
    hover = start_editor(capabilities=markdown).open(path).hover(MAIN)
    assert r"\<b\>\[x\](y)\*.hlsl:" in hover
    assert "<b>" not in hover
