"""The language server's commands, and how it takes typing, failing tools and bad messages."""

import json
import subprocess
import time
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

from editing import INFORMATION, RefusedError, at_line
from product import EXAMPLES, PROGRAM, TOOLS, line_with, run
from test_tune import ANGLES

RAYMARCH = (EXAMPLES / "raymarch.frag").read_text()
TUNED = ["-t", "steamdeck", "--resolution", "256x144"]
OUTDATED, CANCELLED = -32801, -32800


def with_edits(text, edits):
    lines = text.splitlines(keepends=True)

    def offset(place):
        return sum(map(len, lines[: place["line"]])) + place["character"]

    for edit in reversed(edits):
        start, end = (offset(edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def test_the_patches_of_tune_are_code_actions_for_the_unsaved_text(start_editor, write, tmp_path):
    editor = start_editor(*TUNED)
    document = editor.open(write("a.frag", "// Not this text.\n"))
    text = ANGLES.rstrip().replace("\n", "\r\n")
    document.set_text(text)
    assert document.actions(8, triggerKind=2) == []
    search = document.actions(8)[0]
    assert search["title"] == "Search for faster edits of main"
    assert editor.ask("workspace/executeCommand", **search["command"])["patches"] > 0
    assert [each["value"]["kind"] for each in editor.said("$/progress")][-1] == "end"

    marks = [each for each in document.diagnostics(INFORMATION) if each["code"] == "tune"]
    best = document.actions(marks[0]["range"]["start"]["line"] + 1, triggerKind=2)[0]
    (change,) = best["edit"]["documentChanges"]
    assert change["textDocument"] == {"uri": document.uri, "version": 2}
    copy = write("copy/a.frag", text.encode())
    assert run("tune", copy, *TUNED, "--apply").returncode == 0
    assert with_edits(text, change["edits"]) == copy.read_bytes().decode() != text

    (before,) = document.times()
    document.set_text(with_edits(text, change["edits"]))
    assert f"saves {100 * (1 - document.times()[0] / before):.0f}% on Steam Deck" in best["title"]
    assert document.actions(8, only=["quickfix"]) == []
    assert (tmp_path / "a.frag").read_text() == "// Not this text.\n"


def test_an_edit_ends_a_search(start_editor, write):
    editor = start_editor(*TUNED)
    document = editor.open(write("a.frag", ANGLES))
    document.lenses()
    search = editor.start(
        "workspace/executeCommand", command="shaderlens.tune", arguments=[document.uri, 0]
    )
    document.replace("0.04", "0.05")
    with pytest.raises(RefusedError, match="has changed"):
        editor.reply_to(search)


def test_the_explorer_opens_on_the_saved_line_with_the_same_settings(start_editor, write):
    path = write("a b/march.frag", RAYMARCH)
    editor = start_editor("-t", "quest3", "--resolution", "640x400")
    document = editor.open(path)
    document.set_text("\n\n\n" + RAYMARCH)
    ring = line_with(path, "float ring")
    address = urllib.parse.urlsplit(editor.command("explore", document.uri, ring - 1 + 3))
    assert editor.said("window/showDocument") == [{"uri": address.geturl(), "external": True}]
    place = dict(urllib.parse.parse_qsl(address.fragment))
    assert place == {"file": str(path), "line": str(ring), "stage": "fragment"}
    headers = {"X-Shaderlens-Token": address.query.removeprefix("token=")}
    asked = urllib.request.Request(f"http://{address.netloc}/api/session", headers=headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asked) as reply:
        (revision,) = json.load(reply)["project"]["revisions"]
    assert revision["workload"]["resolution"] == "640x400"
    assert revision["targets"] in (["quest3"], ["a740"])
    assert (
        urllib.parse.urlsplit(editor.command("explore", document.uri, 0)).netloc == address.netloc
    )


def descendants_of(process):
    children = [
        int(child)
        for task in Path(f"/proc/{process}/task").iterdir()
        for child in (task / "children").read_text().split()
    ]
    return {each: descendants_of(each) for each in children}


def test_an_edit_stops_the_compiler_and_keeps_its_worker(start_editor, write):
    editor = start_editor(SHADERLENS_TOOLS=str(TOOLS))
    document = editor.open(write("a.frag", RAYMARCH))
    hints = document.hints()
    workers = descendants_of(editor.process.pid)
    # The driver would take minutes over this.
    step = "if (v.x > v.y) v = texture(picture, v.zw); else v = sin(v.yzwx);\n"
    document.set_text(
        "#version 450\nlayout(binding = 0) uniform sampler2D picture;\n"
        "layout(location = 0) out vec4 v;\n"
        f"void step() {{ {step * 200} }}\nvoid main() {{ v = gl_FragCoord; {'step();' * 400} }}"
    )
    waiting, cancelled = document.start_hints(), document.start("textDocument/codeLens")
    editor.notify("$/cancelRequest", id=cancelled)
    assert document.ask("textDocument/hover", position=at_line(4)) is None
    document.set_text(RAYMARCH)
    for number, code in [(waiting, OUTDATED), (cancelled, CANCELLED)]:
        with pytest.raises(RefusedError) as refusal:
            editor.reply_to(number)
        assert refusal.value.code == code
    assert document.hints() == hints
    document.lenses()
    assert workers.items() <= descendants_of(editor.process.pid).items()


def test_fast_typing_ends_with_the_figures_of_the_last_text(start_editor, write):
    editor = start_editor()
    document = editor.open(write("a.frag", RAYMARCH))
    hints = document.hints()
    for count in range(1, 60):
        document.set_text("\n" * count + RAYMARCH)
        time.sleep(count % 7 * 0.004)
    assert document.hints() == {line + 59: text for line, text in hints.items()}
    versions = [each["version"] for each in editor.said("textDocument/publishDiagnostics")]
    assert versions == sorted(versions)
    assert not any(each["diagnostics"] for each in editor.said("textDocument/publishDiagnostics"))


@pytest.mark.parametrize(
    ("tool", "name", "message"),
    [
        ("glslang", "a.frag", "glslang crashed (Segmentation fault)"),
        ("shaderlens-worker", "a.frag", "the driver for gfx1100 crashed (Segmentation fault)"),
        ("shaderlens-worker", "two.hlsl", "crashed (Segmentation fault)"),
    ],
)
def test_a_crash_is_one_diagnostic(start_editor, write, tools_with, tool, name, message):
    write("open/a.frag", RAYMARCH)
    path = write(
        "open/two.hlsl",
        "float4 VS(float4 p : POSITION) : SV_Position { return p; }\n"
        "float4 PS(float4 p : SV_Position) : SV_Target { return p; }",
    )
    editor = start_editor("-t", "gfx1100,quest3", **tools_with(tool, "kill -SEGV $$"))
    document = editor.open(path.with_name(name))
    for _ in range(2):
        document.lenses()
        (error,) = editor.published[document.uri]
        assert message in error["message"]
        document.set_text(document.text + "\n")


def test_a_card_that_lacks_a_feature_has_no_time_and_no_error(start_editor):
    document = start_editor("-t", "steamdeck,quest3").open(EXAMPLES / "sky_half.hlsl")
    assert document.lenses()[1][1] == "Quest 3: no time"
    assert document.diagnostics() == []


def test_it_offers_nothing_that_a_language_has_its_own_server_for(start_editor):
    providers = {name for name in start_editor().server["capabilities"] if "Provider" in name}
    assert providers == {
        f"{name}Provider"
        for name in ("hover", "inlayHint", "codeLens", "codeAction", "executeCommand")
    }


def test_bad_messages_are_refused_and_the_server_goes_on(start_editor, write):
    editor = start_editor()
    editor.send_bytes(b"{not json")
    editor.notify("textDocument/didOpen", textDocument=3)
    editor.notify("textDocument/didChange", textDocument={"uri": "file:///a"}, contentChanges=[])
    document = editor.open(write("a.frag", RAYMARCH))
    for number, code in [
        (None, -32700),
        (editor.start("textDocument/completion"), -32601),
        (document.start("textDocument/inlayHint"), -32602),
        (editor.start("workspace/executeCommand", command="shaderlens.tune"), -32602),
    ]:
        with pytest.raises(RefusedError) as refusal:
            editor.reply_to(number)
        assert refusal.value.code == code
    assert editor.ask("textDocument/codeLens", textDocument={"uri": "file:///closed.frag"}) is None
    assert document.hover(10**9) is None
    assert document.hints()


@pytest.mark.parametrize("typed", [b"", b"Content-Length: 99999999999\r\n\r\n", b"hello\n" * 1000])
def test_it_ends_with_its_input(typed):
    process = subprocess.run(
        [PROGRAM, "lsp", "--stdio"], input=typed, capture_output=True, check=False
    )
    assert (process.returncode, process.stdout) == (1, b"")
    assert (b"Content-Length" in process.stderr) == bool(typed)
