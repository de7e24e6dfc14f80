"""`diff --git`: a commit against the working tree."""

import json
import subprocess

import pytest

from explorer import files_in, new
from product import run, shader_of

MAIN = '#include "%s"\nfloat main(float x : X) : SV_Target { return %s; }\n'


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def commit(folder):
    for words in (["init"], ["add", "."], ["commit", "-m", "Change"]):
        git(folder, *words)


def totals(*words, **options):
    process = run("diff", *words, "--format", "json", **options)
    assert process.returncode == 0, process.stderr
    total = json.loads(process.stdout)["shaders"][0]["figures"]["total"]
    return total["old"], total["new"]


def total_of(*words):
    return shader_of(*words)["cost"]["total"]


@pytest.fixture
def shader(write):
    write("game/config.h", '#include "library/old wave.h"\n')
    write("game/library/old wave.h", "// café\r\n#define WAVE(x) sin(sin(x))\r\n".encode("cp1252"))
    path = write("game/passes/wave.hlsl", MAIN % ("../config.h", "WAVE(x)"))
    commit(path.parent.parent)
    return path


def test_the_old_side_has_the_headers_of_then_even_if_they_are_gone(shader, write, tmp_path):
    old = total_of(shader)
    (tmp_path / "game/library/old wave.h").unlink()
    write("game/config.h", "#define WAVE(x) x\n")
    before = files_in(tmp_path)
    assert totals("--git", "HEAD", shader) == (old, total_of(shader))
    assert files_in(tmp_path) == before
    commit(tmp_path / "game")
    assert totals("--git", "HEAD~1", shader.name, cwd=shader.parent) == (old, total_of(shader))
    assert old > total_of(shader)


def test_a_header_that_git_ignores_is_taken_from_the_disk(shader, write, tmp_path):
    write("game/.gitignore", "made.h\n")
    write("game/passes/made.h", "#define WAVE sin\n")
    shader.write_text(MAIN % ("made.h", "x"))
    commit(tmp_path / "game")
    old = total_of(shader)
    shader.write_text(MAIN % ("made.h", "WAVE(x)"))
    assert totals("--git", "HEAD", shader) == (old, total_of(shader))


def test_a_submodule_is_taken_at_the_commit_that_was_recorded(shader, write, tmp_path):
    header = write("game/common/wave.h", "#define WAVE(x) sin(x)\n")
    commit(header.parent)
    shader.write_text(MAIN % ("../common/wave.h", "WAVE(x)"))
    commit(tmp_path / "game")
    old = total_of(shader)
    header.write_text("#define WAVE(x) x\n")
    commit(header.parent)
    assert totals("--git", "HEAD", shader) == (old, total_of(shader))


def test_a_project_has_the_settings_of_then(tmp_path):
    project = new("compute-hlsl", tmp_path / "project")
    commit(tmp_path)
    manifest = project / "shaderlens.toml"
    manifest.write_text(manifest.read_text().replace("targets", "wave_size = 32\ntargets"))
    diff = json.loads(run("diff", "--git", "HEAD", project, "--format", "json").stdout)
    assert not diff["shaders"][0]["same_code"]


def test_two_files_are_the_stages_of_both_sides(shader, write, tmp_path):
    vertex = write("game/passes/a.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }")
    fragment = write("game/passes/a.frag", "#version 450\nvoid main() {}")
    commit(tmp_path / "game")
    diff = json.loads(run("diff", "--git", "HEAD", vertex, fragment, "--format", "json").stdout)
    assert {each["stage"] for each in diff["shaders"]} == {"vertex", "fragment"}


def test_what_cannot_be_compared_is_named(shader, write, tmp_path):
    macro = write(
        "game/passes/macro.hlsl",
        '#define NAME "../config.h"\n#include NAME\n' + MAIN.split("\n")[1] % "WAVE(x)",
    )
    for words, cause in (
        (["nowhere", shader], "there is no commit `nowhere`"),
        (["--git=--output=written", shader], "there is no commit `--output=written`"),
        (["HEAD", macro], "this file is not in the commit `HEAD`"),
        (["HEAD", write("loose.hlsl", shader.read_text())], "is not in a git repository"),
    ):
        process = run("diff", *([] if "=" in words[0] else ["--git"]), *words)
        assert (process.returncode, cause in process.stderr) == (1, True), process.stderr
    commit(tmp_path / "game")
    assert len(set(totals("--git", "HEAD", macro))) == 1
    write("game/config.h", "#define WAVE(x) x\n")
    assert "included through a macro" in run("diff", "--git", "HEAD", macro).stderr
