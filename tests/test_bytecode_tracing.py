"""From bytecode's machine code to its source, or to its disassembly."""

import shutil

import pytest

from batches import batch
from containers import (
    BYTECODE,
    COMPILED,
    code_view,
    container_of,
    instructions_in,
    parts_of,
    with_debug_comment,
)
from explorer import explore
from product import analyze, chain, line_with, matching, messages, run, shader_of

DECK = ("-t", "steamdeck")
SOURCE = BYTECODE / "lamps.hlsl"
EXP, SINCOS = 25, 77


def chains_of(shader, word):
    return {chain(shader, at) for each in matching(shader, word) for at in each["locations"]}


def texts_of(report, word):
    """The source text of the instructions that have the word."""
    shader = report["results"][0]["shaders"][-1]
    texts = {(each["file"], each["line"]): each["text"] for each in shader["cost"]["lines"]}
    places = [
        shader["locations"][at] for each in matching(shader, word) for at in each["locations"]
    ]
    return "\n".join(texts[each["file"], each["line"]] for each in places)


def files_of(report):
    return {each["file"] for each in report["results"][0]["shaders"][-1]["locations"]}


def test_embedded_debug_information_gives_lines_callers_and_text(write):
    report = analyze(write("alone.cso", (COMPILED / "lamps_debug.dxil").read_bytes()), *DECK)
    (shader,) = report["results"][0]["shaders"]
    assert (
        ("Falloff", 3),
        ("Shine", line_with(SOURCE, "call of Falloff")),
        ("main", line_with(SOURCE, "call of Shine")),
    ) in chains_of(shader, "v_exp_f32")
    assert chains_of(shader, "image_sample") == {
        (("main", line_with(SOURCE, "// albedo")),),
        (("main", line_with(SOURCE, "// dirt")),),
    }
    assert files_of(report) == {"lamps.hlsl", "falloff.hlsli"}
    assert "// exponent" in texts_of(report, "v_exp_f32")


def test_debug_information_changes_no_machine_code():
    def code(name, *options):
        return shader_of(COMPILED / name, *DECK, *options)["instructions"]

    plain = [each["text"] for each in code("lamps.dxil", "--no-trace")]
    for name in ("lamps.dxil", "lamps_debug.dxil", "lamps_apart.dxil"):
        assert [each["text"] for each in code(name)] == plain


@pytest.mark.parametrize("name", ["symbols.pdb", "SYMBOLS.PDB", "game.pdb", "game.cso.pdb"])
def test_a_pdb_beside_it_gives_lines_text_and_names(write, name):
    path = write("game.cso", (COMPILED / "lamps_apart.dxil").read_bytes())
    write(name, (COMPILED / "symbols.pdb").read_bytes())
    report = analyze(path, *DECK, "--set", "lampCount=3")
    assert "// sine" in texts_of(report, "v_sin_f32")
    assert not report["diagnostics"]


def test_the_cache_sees_a_pdb_come(write, tmp_path):
    path = write("game.cso", (COMPILED / "lamps_apart.dxil").read_bytes())

    def listed():
        return str(batch(path, *DECK, cache=tmp_path / "cache"))

    assert "(disassembled)" in listed()
    shutil.copy(COMPILED / "symbols.pdb", tmp_path)
    assert "(disassembled)" not in listed()


@pytest.mark.parametrize(
    ("code", "symbols", "cause"),
    [
        ("pixel.dxil", (COMPILED / "symbols.pdb").read_bytes(), "of another build"),
        ("lamps_apart.dxil", (COMPILED / "symbols.pdb").read_bytes()[:5000], "cut short"),
        ("lamps_slim.dxil", (COMPILED / "lamps_slim.pdb").read_bytes(), "-Zs"),
    ],
    ids=range(3),
)
def test_a_pdb_that_does_not_serve_is_named_and_not_used(write, code, symbols, cause):
    write("game.pdb", symbols)
    report = analyze(write("game.cso", (COMPILED / code).read_bytes()), *DECK)
    assert cause in messages(report)
    assert [name.endswith("game.cso (disassembled)") for name in files_of(report)] == [True]


@pytest.mark.parametrize(
    ("name", "fetch", "exponent"),
    [
        ("lamps_stripped.dxil", "= Sample(", "= Exp("),
        ("lamps.dxbc", "sample", "exp "),
        ("lamps_5_1.dxbc", "sample", "exp "),
        ("pixel_3.cso", "texld", "exp"),
    ],
)
def test_without_debug_information_lines_are_the_disassemblys(name, fetch, exponent):
    report = analyze(COMPILED / name, *DECK)
    assert "lines are those of its disassembly" in messages(report)
    assert all(fetch in line for line in texts_of(report, "image_sample").splitlines() or [""])
    assert exponent in texts_of(report, "v_exp_f32")
    assert fetch in run("analyze", COMPILED / name, "--show", "source").stdout


@pytest.mark.parametrize("is_apart", [False, True])
def test_the_pdb_of_fxc_gives_lines_and_callers(write, is_apart):
    parts = parts_of((COMPILED / "lamps.dxbc").read_bytes())
    code = parts[b"SHDR"]
    steps = instructions_in(code)
    first = next(index for index, (_, opcode) in enumerate(steps) if opcode == EXP)
    lines = {offset: {SINCOS: 2, EXP: 3}.get(opcode, 1) for offset, opcode in steps}
    call = ("Falloff", 4, steps[first][0], steps[first + 1][0])
    pdb = code_view(code, "C:\\Game\\Lamps.hlsl", "rest\r\nsine\r\ncall\r\ninner\r\n", lines, call)
    if is_apart:
        write("game.pdb", pdb)
    path = write("game.cso", container_of(parts if is_apart else parts | {b"SPDB": pdb}))
    report = analyze(path, *DECK)
    (shader,) = report["results"][0]["shaders"]
    assert chains_of(shader, "v_sin_f32") == {(("main", 2),)}
    assert (("Falloff", 4), ("main", 3)) in chains_of(shader, "v_exp_f32")
    assert files_of(report) == {"C:/Game/Lamps.hlsl"}
    assert texts_of(report, "v_sin_f32") == "sine"


def test_direct3d_9_lines_find_their_text_beside_the_bytecode(write):
    texld = 66
    write("Paint.hlsl", "one\nfetch\n")
    code = (COMPILED / "pixel_3.cso").read_bytes()
    path = write("game.cso", with_debug_comment(code, "C:\\Game\\Paint.hlsl", {texld: 2}))
    assert texts_of(analyze(path, *DECK), "image_sample") == "fetch"


def test_the_explorer_opens_bytecode_and_saves_it_whole(tmp_path):
    names = ["lamps_apart.dxil", "symbols.pdb"]
    for name in names:
        shutil.copy(COMPILED / name, tmp_path)
    with explore(tmp_path / names[0], *DECK) as explorer:
        project = explorer.project()
        result = explorer.analyze(project["revisions"][0])
        assert result["sources"]["lamps.hlsl"] == SOURCE.read_text().splitlines(), result
        explorer.save(project)
        explorer.save(project, folder="kept")
    for name in names:
        copies = list(tmp_path.rglob(name))
        assert [each.read_bytes() for each in copies] == [(COMPILED / name).read_bytes()] * 2
    assert "// sine" in texts_of(analyze(tmp_path / "kept"), "v_sin_f32")
