"""Saving: what is kept, what is never overwritten, and what a kill or a full disk leaves."""

import copy
import functools
import itertools
import re
import resource
import shutil
import signal

import pytest

from explorer import explore, files_in, new
from faults import build_library, fault_environment
from product import run

FRAGMENT = "base/fragment.frag"


@pytest.fixture
def folder(tmp_path):
    return new("graphics-glsl", tmp_path / "project")


@pytest.fixture
def faults(tmp_path_factory):
    return functools.partial(fault_environment, build_library(tmp_path_factory.getbasetemp()))


def source_of(revision, name="fragment.frag"):
    return next(each for each in revision["files"] if each["name"] == name)


def change_everything(project):
    """Changes a file, removes one, and adds a revision with a result."""
    (base,) = project["revisions"]
    second = {**copy.deepcopy(base), "name": "second", "result": {"results": [], "sources": {}}}
    source_of(base)["text"] += "// edited\n"
    base["files"].remove(source_of(base, "vertex.vert"))
    del base["stages"][0]
    return {**project, "current": "second", "revisions": [base, second]}


def opened(folder):
    """The files once the project has been opened, without the drafts of a save that never was."""
    assert "no revision `none`" in run("analyze", folder, "--revision", "none").stderr
    files = files_in(folder).items()
    return {name: data for name, data in files if not name.startswith(".shaderlens-drafts/")}


def saved_copy(folder):
    twin = shutil.copytree(folder, folder.with_name("twin"))
    with explore(twin) as explorer:
        explorer.save(change_everything(explorer.project()))
    return files_in(twin)


def test_a_kill_at_any_step_leaves_the_old_project_or_the_new(folder, faults, tmp_path):
    versions = [files_in(folder), saved_copy(folder)]
    found = []
    for step in itertools.count(1):
        trial = shutil.copytree(folder, tmp_path / f"trial{step}")
        with explore(trial, **faults("kill", step, trial)) as explorer:
            try:
                explorer.save(change_everything(explorer.project()))
                break
            except ConnectionError:
                assert explorer.process.wait() == -signal.SIGKILL
        found.append(versions.index(opened(trial)))
    assert found == sorted(found)
    assert min(found.count(0), found.count(1)) > 10


def test_a_full_disk_at_any_step_leaves_the_old_project_or_the_new(folder, faults, tmp_path):
    versions = [files_in(folder), saved_copy(folder)]
    found = []
    for step in itertools.count(1):
        trial = shutil.copytree(folder, tmp_path / f"trial{step}")
        with explore(trial, **faults("full", step, trial)) as explorer:
            body = {"project": change_everything(explorer.project())}
            status, answer = explorer.request("/api/save", body)
        if status == 200:
            break
        assert "No space left on device" in answer
        is_untouched = "as it was" in answer
        assert is_untouched == (files_in(trial) == versions[0])
        assert opened(trial) == versions[not is_untouched]
        found.append(is_untouched)
    assert files_in(trial) == versions[1]
    assert min(found.count(True), found.count(False)) > 5


def test_a_save_that_did_not_fit_can_be_tried_again(folder):
    before = files_in(folder)
    with explore(folder) as explorer:
        project = explorer.project()
        source_of(project["revisions"][0])["text"] += "//" * 50_000
        _, most = resource.prlimit(explorer.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(explorer.process.pid, resource.RLIMIT_FSIZE, (4096, most))
        (error,) = explorer.save(project, status=500)["diagnostics"]
        assert f"{FRAGMENT}: File too large" in error["message"]
        assert files_in(folder) == before
        resource.prlimit(explorer.process.pid, resource.RLIMIT_FSIZE, (most, most))
        explorer.save(project)
    assert (folder / FRAGMENT).stat().st_size > 100_000


@pytest.mark.parametrize("fault", ["kill", "full"])
def test_new_cut_short_leaves_a_whole_project_or_can_be_run_again(folder, faults, tmp_path, fault):
    for step in itertools.count(1):
        trial = tmp_path / f"trial{step}"
        if run("new", "graphics-glsl", trial, **faults(fault, step, trial)).returncode == 0:
            break
        run("new", "graphics-glsl", trial)
        assert opened(trial) == files_in(folder)
    assert step > 20


def test_an_edit_made_after_a_kill_outlives_the_rest_of_that_save(folder, faults):
    for step in itertools.count(1):
        with explore(folder, **faults("kill", step, folder)) as explorer:
            project = change_everything(explorer.project())
            with pytest.raises(ConnectionError):
                explorer.save(project)
        if (folder / ".shaderlens-saved").exists():
            break
        shutil.rmtree(folder / ".shaderlens-drafts", ignore_errors=True)
    (folder / FRAGMENT).write_text("// by hand")
    files = opened(folder)
    assert files[FRAGMENT].endswith(b"// edited\n")
    assert files[f"{FRAGMENT}.kept"] == b"// by hand"


def test_every_setting_survives_a_save(folder):
    state = {
        "descriptors": [{"set": 1, "binding": 2, "type": "uniform_buffer", "count": 3}],
        "attributes": [{"location": 0, "format": "R32G32B32_SFLOAT", "buffer": 0, "offset": 4}],
        "vertex_buffers": [{"stride": 32, "per_instance": True}],
        "render_targets": [],
        "root_signature": 'CBV(b0),\n\t"\\',
        "samples": 4,
        "alpha_to_coverage": True,
    }
    settings = {
        "name": 'Ünï "2" / ../\\',
        "targets": ["a740", "dg2"],
        "compiler": "glslang",
        "include_folders": ["shared"],
        "defines": ["A=1 + 2"],
        "wave_size": 32,
        "pins": {"light.colour": "1,0,1"},
        "trips": ["fragment.frag:3=9"],
        "relaxed_as_half": True,
        "state": state,
    }
    with explore(folder) as explorer:
        project = explorer.project()
        revision = {**copy.deepcopy(project["revisions"][0]), **settings}
        revision["stages"][1].update(entry="main", profile="ps_6_6", defines=["B"], flags=["-O"])
        revision["files"].append({"name": "notes/empty.txt", "text": ""})
        project["revisions"].append(revision)
        explorer.save(project)
        assert explorer.call("reload", {}) == project


def test_a_save_writes_only_what_changed_and_keeps_modes_and_strangers(folder):
    (folder / FRAGMENT).chmod(0o640)
    (folder / "base" / "notes.txt").write_text("not the project's")
    with explore(folder) as explorer:
        inodes = {name: (folder / name).stat().st_ino for name in files_in(folder)}
        project = explorer.project()
        source_of(project["revisions"][0])["text"] += "// edited\n"
        explorer.save(project)
        assert [n for n, inode in inodes.items() if (folder / n).stat().st_ino != inode] == [
            FRAGMENT
        ]
        assert (folder / FRAGMENT).stat().st_mode & 0o777 == 0o640
        project["current"] = project["revisions"][0]["name"] = "Renamed"
        explorer.save(project)
    assert {name for name in files_in(folder) if "frag" in name} == {FRAGMENT}
    assert (folder / "base" / "notes.txt").exists()


def test_a_stored_result_is_stale_once_its_input_changes(folder):
    with explore(folder) as explorer:
        project = explorer.project()
        result = project["revisions"][0]["result"] = explorer.analyze(project["revisions"][0])
        explorer.save(project)
    moved = folder.rename(folder.with_name("moved"))
    assert str(folder) not in (moved / "base" / "result.json").read_text()
    with explore(moved) as explorer:
        (revision,) = explorer.project()["revisions"]
        assert (revision["result"], revision["result_is_stale"]) == (result, False)
        with (moved / "base" / "lighting.glsl").open("a") as include:
            include.write("// more\n")
        assert explorer.call("reload", {})["revisions"][0]["result_is_stale"]


@pytest.mark.parametrize("name", [FRAGMENT, "base/vertex.vert", "second/lighting.glsl"])
def test_a_file_changed_on_disk_is_not_replaced_or_removed_unasked(folder, write, name):
    wanted = saved_copy(folder)
    with explore(folder) as explorer:
        project = change_everything(explorer.project())
        write(f"project/{name}", "// theirs")
        before = files_in(folder)
        refusal = explorer.save(project, 409)
        assert [each["file"] for each in refusal["diagnostics"]] == [name]
        assert files_in(folder) == before
        write(f"project/{name}", "// theirs, after the question")
        refusal = explorer.save({**project, "version": refusal["version"]}, 409)
        explorer.save({**project, "version": refusal["version"]})
        assert explorer.call("changes") == {"changed": []}
    assert files_in(folder) == wanted


def test_changes_on_disk_are_listed_until_they_are_loaded(folder):
    with explore(folder) as explorer:
        (folder / "shaderlens.toml").touch()
        assert explorer.call("changes") == {"changed": []}
        (folder / FRAGMENT).write_text("// theirs")
        assert explorer.call("changes") == {"changed": [FRAGMENT]}
        assert source_of(explorer.call("reload", {})["revisions"][0])["text"] == "// theirs"
        assert explorer.call("changes") == {"changed": []}


def test_two_explorers_do_not_undo_each_other(folder):
    with explore(folder) as first, explore(folder) as second:
        for explorer, status in ((first, 200), (second, 409)):
            project = explorer.project()
            project["revisions"][0]["defines"] = [f"PORT={explorer.port}"]
            explorer.save(project, status)
    assert f"PORT={first.port}" in (folder / "shaderlens.toml").read_text()


@pytest.mark.parametrize("path", [".", FRAGMENT])
def test_two_tabs_do_not_undo_each_other(folder, path):
    with explore(folder / path) as explorer:
        first, second = explorer.project(), explorer.project()
        source_of(first["revisions"][0])["text"] += "// first\n"
        explorer.save(first)
        explorer.call("reload", {})
        explorer.save(second, 409)
        explorer.save({key: second[key] for key in ("current", "revisions")}, 409)
        assert (folder / FRAGMENT).read_text().endswith("// first\n")
        assert explorer.call(f"changes?version={first['version']}")["changed"] == []
        assert len(explorer.call(f"changes?version={second['version']}")["changed"]) == 1
        explorer.save(explorer.call(f"reload?version={second['version']}", {}))


COMMENTED = """\
# Why this exists.
[[revisions]]  # the first
name = 'base'
state.samples = 4  # as on the headset
state.foveation = false

# Only one stage.
[[revisions.stages]]
stage = "pixel"  # HLSL's word
files = ["fragment.frag"]
# The end.
"""


def test_a_save_keeps_the_comments_and_layout_of_the_manifest(folder):
    manifest = folder / "shaderlens.toml"
    manifest.write_text(COMMENTED)
    with explore(folder) as explorer:
        project = explorer.project()
        (base,) = project["revisions"]
        base["state"]["samples"] = 2
        base["stages"][0]["defines"] = ["A"]
        explorer.save(project)
        assert manifest.read_text() == COMMENTED.replace("= 4", "= 2").replace(
            "# The end", 'defines = ["A"]\n# The end'
        )
        project["revisions"].insert(0, {**copy.deepcopy(base), "name": "new", "wave_size": 32})
        explorer.save(project)
        project["current"] = base["name"] = "renamed"
        explorer.save(project)
        assert explorer.call("reload", {}) == project
    assert re.findall("#.*", manifest.read_text()) == re.findall("#.*", COMMENTED)
