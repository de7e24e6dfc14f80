"""Projects on the command line: `new`, their files, and `analyze` and `diff` of revisions."""

import json
import tomllib

import pytest

from explorer import explore, files_in, new
from product import EXAMPLES, analyze, error_of, run, shader_of, text_of

TEMPLATES = {
    **{f"compute-{language}": {"compute"} for language in ("hlsl", "glsl")},
    **{f"graphics-{language}": {"vertex", "fragment"} for language in ("hlsl", "glsl")},
    **{f"mesh-{language}": {"mesh", "fragment"} for language in ("hlsl", "glsl")},
    **{f"rays-{language}": {"raygen", "closesthit", "miss"} for language in ("hlsl", "glsl")},
    "shadertoy": {"fragment"},
}
SHADER = """\
// café
#ifndef WAVE
#define WAVE sin
#endif
float main(float x : X) : SV_Target { return WAVE(x); }
"""
MANIFEST = """\
# Two naïve ways to wave.
format = 1
current = "sine"

[[revisions]]
name = "sine"
stages = [{ stage = "fragment", files = ["wave.hlsl"] }]

[[revisions]]
name = "Square root"
folder = "roots"
targets = ["gfx900"]
stages = [{ stage = "fragment", files = ["wave.hlsl"], defines = ["WAVE=sqrt"] }]
"""


@pytest.fixture
def project(write):
    write("waves/sine/wave.hlsl", SHADER)
    write("waves/roots/wave.hlsl", SHADER)
    return write("waves/shaderlens.toml", MANIFEST).parent


def opcodes(*arguments, **options):
    return " ".join(each["text"] for each in shader_of(*arguments, **options)["instructions"])


def diff(*arguments):
    return json.loads(text_of(*arguments, "--format", "json", command="diff"))["shaders"]


@pytest.mark.parametrize(("template", "stages"), TEMPLATES.items())
def test_every_template_compiles_without_a_warning(tmp_path, template, stages):
    report = analyze(new(template, tmp_path / "project"))
    assert [each for each in report["diagnostics"] if each["severity"] != "note"] == []
    assert {name for each in report["results"][0]["shaders"] for name in each["stages"]} == stages


def test_a_new_project_is_plain_text_that_names_no_place(tmp_path):
    files = files_in(new("graphics-glsl", tmp_path / "one"))
    assert files == files_in(new("graphics-glsl", tmp_path / "deeper" / "two"))
    manifest = tomllib.loads(files.pop("shaderlens.toml").decode())
    assert manifest["format"] == 1
    assert set(files) == {"base/vertex.vert", "base/fragment.frag", "base/lighting.glsl"}


def test_new_refuses_a_used_folder_and_an_unknown_template(project, tmp_path):
    before = files_in(project)
    process = run("new", "compute-hlsl", project)
    assert (process.returncode, files_in(project)) == (1, before)
    assert "new or empty folder" in process.stderr
    process = run("new", "cuda", tmp_path / "other")
    assert process.returncode == 2
    assert all(name in process.stderr for name in TEMPLATES)
    assert not (tmp_path / "other").exists()


def test_a_project_gives_the_code_of_its_files(project):
    wanted = shader_of(project / "sine" / "wave.hlsl")["code_hash"]
    assert shader_of(project)["code_hash"] == wanted
    assert shader_of(project / "shaderlens.toml")["code_hash"] == wanted
    assert shader_of(".", cwd=project)["code_hash"] == wanted


def test_a_revision_has_its_own_options_and_the_command_line_comes_first(project):
    assert "v_sqrt" in opcodes(project, "--revision", "Square root")
    for words, target in (((), "gfx900"), (("-t", "gfx1100"), "gfx1100")):
        assert (
            analyze(project, "--revision", "Square root", *words)["results"][0]["target"] == target
        )
    assert "v_cos" in opcodes(project, "-D", "WAVE=cos")
    assert "sine, Square root" in error_of(project, "--revision", "three", status=2)["message"]


def test_state_and_wave_size_reach_the_compiler(project):
    plain = shader_of(project)
    manifest = project / "shaderlens.toml"
    manifest.write_text(MANIFEST.replace('name = "sine"', 'name = "sine"\nwave_size = 32'))
    assert (plain["wave_size"], shader_of(project)["wave_size"]) == (64, 32)
    state = 'state.render_targets = [{ format = "R32_SFLOAT", write_mask = "" }]'
    manifest.write_text(MANIFEST.replace('name = "sine"', f'name = "sine"\n{state}'))
    assert "v_sin" not in opcodes(project)


def test_options_of_explore_come_beside_the_project_and_not_in_it(project):
    before = (project / "shaderlens.toml").read_text()
    with explore(project, "-t", "vega64", "--wave-size", "64", "-D", "WAVE=cos") as explorer:
        session = explorer.call("session")
        explorer.save(session["project"])
    given = session["with_options"]
    assert (given["targets"], given["wave_size"], given["defines"]) == (
        ["gfx900"],
        64,
        ["WAVE=cos"],
    )
    assert (project / "shaderlens.toml").read_text() == before


def test_an_error_names_the_file_in_its_revision(project):
    (project / "sine" / "wave.hlsl").write_text(SHADER.replace("WAVE(x)", "missing"))
    error = error_of("waves", cwd=project.parent)
    assert (error["file"], error["line"]) == ("waves/sine/wave.hlsl", 5)


def test_diff_compares_revisions_and_projects(project, tmp_path):
    (forward,) = diff(project, "-t", "gfx1100")
    assert any(e["edit"] == "added" and "v_sqrt" in e["text"] for e in forward["instructions"])
    names = ("--old-revision", "Square root", "--new-revision", "sine")
    (backward,) = diff(project, *names, "-t", "gfx1100")
    assert backward["figures"]["total"]["old"] == forward["figures"]["total"]["new"]
    assert diff(project, project / "sine" / "wave.hlsl")[0]["same_code"]
    assert not diff(project, new("shadertoy", tmp_path / "toy"))[0]["same_code"]


def test_diff_compares_a_lone_revision_with_its_saved_result(tmp_path):
    folder = new("compute-glsl", tmp_path / "project")
    assert "nothing to compare" in run("diff", folder).stderr
    with explore(folder) as explorer:
        edited = explorer.project()
        edited["revisions"][0]["result"] = explorer.analyze(edited["revisions"][0])
        explorer.save(edited)
    assert diff(folder)[0]["same_code"]
    source = folder / "base" / "compute.comp"
    source.write_text(source.read_text().replace("inversesqrt", "sin"))
    (changed,) = diff(folder)
    assert "sin(distance2)" in changed["lines"][0]["text"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_as_windows_saves_them_are_read_and_stay_so(project, encoding):
    def encoded(text):
        return text.replace("\n", "\r\n").encode(encoding)

    wanted = shader_of(project)["code_hash"]
    (project / "shaderlens.toml").write_bytes(encoded(MANIFEST))
    (project / "sine" / "wave.hlsl").write_bytes(encoded(SHADER))
    assert shader_of(project)["code_hash"] == wanted
    with explore(project) as explorer:
        edited = explorer.project()
        source = edited["revisions"][0]["files"][0]
        assert source["text"] == SHADER
        source["text"] += "// naïve\n"
        explorer.save(edited)
        assert (project / "sine" / "wave.hlsl").read_bytes() == encoded(source["text"])
        assert (project / "shaderlens.toml").read_bytes() == encoded(MANIFEST)
        edited["revisions"][0]["defines"] = ["É=1"]
        explorer.save(edited)
    assert 'defines = ["É=1"]\r\n' in (project / "shaderlens.toml").read_bytes().decode(encoding)


@pytest.mark.parametrize(
    ("old", "wrong", "line", "words"),
    [
        ("format = 1", "format = 2", 2, "from a later shaderlens"),
        ("format = 1", "format = ", 2, "value"),
        ("format = 1", "<<<<<<< HEAD", 2, ""),
        ('current = "sine"', 'current = "gone"', 3, "no revision `gone`"),
        ('name = "Square root"', 'name = "sine"', 10, "two revisions are named `sine`"),
        ('name = "sine"', "", 5, "revisions[0].name: it is missing"),
        ("targets =", "target =", 12, "revisions[1].target: there is no such field"),
        ('targets = ["gfx900"]', "targets = 900", 12, "list of texts"),
        ('targets = ["gfx900"]', "state.samples = -4", 12, "state.samples"),
        ('folder = "roots"', 'folder = "../waves/roots"', 11, "may start with a dot"),
        ('folder = "roots"', 'folder = "sine"', 11, "that of `sine` too"),
        ('folder = "roots"', 'folder = "C:\\Users"', 11, "Windows path"),
        ('"fragment", files = ["wave.hlsl"] }', '"colour", files = [] }', 7, "no stage `colour`"),
        ('["wave.hlsl"] }', '["../roots/wave.hlsl"] }', 7, "may start with a dot"),
        ('["wave.hlsl"] }', "[] }", 7, "at least one file"),
    ],
)
def test_a_mistake_in_the_manifest_is_named_with_its_line(project, old, wrong, line, words):
    (project / "shaderlens.toml").write_text(MANIFEST.replace(old, wrong))
    error = error_of(project)
    assert words in error["message"]
    assert (error["file"], error["line"]) == (str(project / "shaderlens.toml"), line)


@pytest.mark.parametrize("content", [b"", b"\0\0\0\0", b"[[[", b"a." * 40 + b"a = 1", b"{"])
def test_a_manifest_that_is_none_is_an_error_about_it(project, content):
    (project / "shaderlens.toml").write_bytes(content)
    assert error_of(project)["file"] == str(project / "shaderlens.toml")


def test_a_missing_source_or_a_link_out_of_the_project_is_named(project):
    source = project / "sine" / "wave.hlsl"
    source.unlink()
    assert error_of(project)["file"] == str(source)
    source.symlink_to(EXAMPLES / "sky.hlsl")
    assert "out of the project" in error_of(project)["message"]


def test_a_damaged_result_is_only_made_again(project):
    (project / "sine" / "result.json").write_text('<<<<<<< HEAD\n{"results": [')
    assert "v_sin" in opcodes(project)
    with explore(project) as explorer:
        assert "result" not in explorer.project()["revisions"][0]


def test_output_never_replaces_a_file_of_the_project(project):
    before = files_in(project)
    for name in before:
        assert run("analyze", project, "-o", project / name).returncode == 2, name
    assert files_in(project) == before
