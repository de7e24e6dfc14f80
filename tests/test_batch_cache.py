"""The cache of results never gives one that a fresh run would not."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from batches import batch, make_engine
from product import PROGRAM, TOOLS, run


@pytest.fixture
def engine(write):
    return make_engine(write)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def hits(cache, *arguments, **options):
    """How many items came from the cache. They must equal those made without it."""
    process = run("batch", "--format", "json", "--cache-dir", cache, *arguments, **options)
    fresh = batch(*arguments, status=process.returncode, **options)
    assert json.loads(process.stdout)["items"] == fresh
    found = re.search(r"(\d+) of \d+ came from the cache", process.stderr)
    return int(found[1]) if found else 0


def test_a_second_run_compiles_nothing(engine, cache, write):
    write("shaders/broken.frag", "#version 450\nvoid main() { nonsense; }\n")
    # The header is neither compiled nor kept.
    assert [hits(cache, engine), hits(cache, engine)] == [0, 3]


def test_a_file_is_a_header_only_while_a_shader_includes_it(cache, write):
    part = write("shaders/part.glsl", "vec4 tinted() { return tint; }\n")
    user = write(
        "shaders/user.frag", '#version 450\nvec4 tint;\n#include "part.glsl"\nvoid main() {}\n'
    )
    assert run("batch", "--cache-dir", cache, part.parent).returncode == 0
    user.unlink()
    assert run("batch", "--cache-dir", cache, part.parent).returncode == 1


def test_an_include_that_changes_in_content_alone(engine, cache):
    header = engine / "settings.glsl"
    hits(cache, engine / "taps.frag")
    before = header.stat()
    header.write_text(header.read_text().replace("2.0", "0.0"))
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert hits(cache, engine / "taps.frag") == 0


def test_an_include_that_another_comes_to_hide(engine, cache, write):
    shutil.move(engine / "settings.glsl", write("far/keep", "").parent)
    arguments = (engine / "taps.frag", "-I", engine.parent / "far")
    assert [hits(cache, *arguments), hits(cache, *arguments)] == [0, 1]
    write("shaders/settings.glsl", "#define SCALE 0.0\n")
    assert hits(cache, *arguments) == 0


MAIN = "float4 main(float4 c : COLOR) : SV_Target { return value(c); }\n"
VALUE = "float4 value(float4 c) { return %s(c); }\n"


@pytest.mark.parametrize(
    ("prelude", "name"),
    [
        ("import value;", "value.slang"),
        ("#define USE(name) import name\nUSE(value);", "value.slang"),
        ("#define NAME the_value\nimport NAME;", "the-value.slang"),
        ("#define JOIN(a, b) a##b\nJOIN(im, port) value;", "value.slang"),
    ],
    ids=["import", "macro", "named by a macro", "pasted"],
)
def test_a_module_that_only_the_compiler_finds(cache, write, prelude, name):
    path = write("main.hlsl", f"{prelude}\n{MAIN}")
    far = write(f"far/{name}", VALUE % "sin")
    arguments = (cache, path, "-I", far.parent)
    assert [hits(*arguments), hits(*arguments)] == [0, 1]
    far.write_text(VALUE % "cos")
    assert hits(*arguments) == 0
    write(name, VALUE % "exp2")
    assert hits(*arguments) == 0


@pytest.mark.parametrize("compiler", ["slang", "dxc"])
def test_an_include_that_a_macro_names(cache, write, compiler):
    path = write("main.hlsl", f'#define NAME "value.h"\n#include NAME\n{MAIN}')
    arguments = (cache, path, "--compiler", compiler)
    assert hits(*arguments) == 0
    write("value.h", VALUE % "sin")
    assert [hits(*arguments), hits(*arguments)] == [0, 1]
    write("value.h", VALUE % "cos")
    assert hits(*arguments) == 0


def test_an_edit_that_is_undone_during_the_compile(engine, cache, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    header = engine / "settings.glsl"
    # The compiler's start makes the edit, and the driver's undoes it.
    scripts = {
        "glslang": f'/bin/sed -i s/2.0/0.0/ "{header}"; cd "{TOOLS}"',
        "shaderlens-worker": f'/bin/sed -i s/0.0/2.0/ "{header}"',
    }
    for name, script in scripts.items():
        (tools / name).write_text(f'#!/bin/sh\n{script}\nexec "{TOOLS / name}" "$@"\n')
        (tools / name).chmod(0o755)
    for each in TOOLS.iterdir():
        if each.name not in (*scripts, "libshaderlens-glslang.so"):
            (tools / each.name).symlink_to(each.resolve())
    before = header.read_text()
    batch(engine / "taps.frag", cache=cache, SHADERLENS_TOOLS=str(tools))
    assert header.read_text() == before
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize(
    "change",
    [
        ["-D", "FOG"],
        ["-t", "gfx900"],
        ["--wave-size", 32],
        ["--multiview", 2],
        ["--trips", 3],
        ["--robust-access"],
        ["--lines"],
        ["--", "-Os"],
    ],
    ids=lambda words: " ".join(map(str, words)),
)
def test_every_option_is_in_the_key(engine, cache, change):
    hits(cache, engine / "taps.frag")
    assert hits(cache, engine / "taps.frag", *change) == 0


def test_the_cost_file_is_in_the_key(engine, cache, write):
    table = json.loads(run("costs").stdout)
    arguments = (engine / "taps.frag", "--costs", write("costs.json", json.dumps(table)))
    assert [hits(cache, *arguments), hits(cache, *arguments)] == [0, 1]
    write("costs.json", json.dumps(table, indent=1))
    assert hits(cache, *arguments) == 0


@pytest.mark.parametrize("tool", ["glslang", "drivers/radv/driver.so"])
def test_the_builds_of_the_tools_are_in_the_key(engine, cache, tmp_path, tool):
    tools = tmp_path / "tools"
    (tools / "drivers" / "radv").mkdir(parents=True)
    for each in [*TOOLS.iterdir(), *(TOOLS / "drivers" / "radv").iterdir()]:
        if each.name != "drivers":
            (tools / each.relative_to(TOOLS)).symlink_to(each.resolve())
    options = {"SHADERLENS_TOOLS": str(tools)}
    assert [hits(cache, engine / "taps.frag", **options) for _ in range(2)] == [0, 1]
    (tools / tool).unlink()
    if tool == "glslang":
        (tools / tool).write_text(f'#!/bin/sh\nexec "{TOOLS / tool}" "$@"\n')
        (tools / tool).chmod(0o755)
    else:
        shutil.copy(TOOLS / tool, tools / tool)
    assert hits(cache, engine / "taps.frag", **options) == 0


def test_damaged_entries_are_made_again(engine, cache, write):
    write("shaders/empty.frag", "#version 450\nvoid main() {}\n")
    hits(cache, engine)
    cut, emptied, altered = sorted(cache.iterdir(), key=lambda entry: entry.stat().st_size)
    cut.write_bytes(cut.read_bytes()[:50])
    emptied.write_bytes(b"")
    altered.write_text(altered.read_text().replace('"registers":', '"registers":1'))
    assert [hits(cache, engine), hits(cache, engine)] == [0, 3]


def permutations(engine, write, count):
    return write(
        "all.toml",
        f'[[shaders]]\nfile = "{engine.name}/taps.frag"\nmatrix.SCALE = {list(range(count))}',
    )


def test_it_stays_within_its_bound_and_spares_other_files(engine, cache, write):
    other = write("cache/notes.result", "mine")
    batch(permutations(engine, write, 12), "--cache-size", "20KB", cache=cache)
    assert other.exists()
    assert len(list(cache.iterdir())) == 1 + 5


def test_runs_at_the_same_time_and_a_kill(engine, cache, write):
    manifest = permutations(engine, write, 24)
    command = [PROGRAM, "batch", manifest, "--cache-dir", cache, "--format", "json"]
    options = {"stdout": subprocess.PIPE, "env": {**os.environ, "SHADERLENS_DXC": "none"}}
    doomed, *others = (subprocess.Popen(command, **options) for _ in range(3))
    doomed.stdout.read(1)
    doomed.send_signal(signal.SIGKILL)
    doomed.communicate()
    one, two = (each.communicate()[0] for each in others)
    assert one == two
    assert hits(cache, manifest) == 24


def test_no_cache_writes_none(engine, tmp_path):
    batch(engine, SHADERLENS_CACHE=str(tmp_path / "home"))
    assert not (tmp_path / "home").exists()
    run("batch", engine, SHADERLENS_CACHE=str(tmp_path / "home"))
    assert len(list((tmp_path / "home" / "results").iterdir())) == 2
