"""What version 0.1.0 stored still opens whole."""

import json
import shutil
import tomllib

import pytest

from batches import batch
from explorer import explore, files_in
from product import ROOT, analyze, run, text_of


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(ROOT / "tests" / "released", tmp_path / "released")


def has_all_of(opened, stored):
    if isinstance(stored, dict):
        return all(key in opened and has_all_of(opened[key], stored[key]) for key in stored)
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(has_all_of, opened, stored))
    return opened == stored


def test_a_project_has_every_field_and_a_save_changes_no_file(released):
    folder = released / "project"
    before = files_in(folder)
    stored = tomllib.loads(before["shaderlens.toml"].decode())
    with explore(folder) as explorer:
        project = explorer.project()
        explorer.save(project)
    assert files_in(folder) == before
    assert project["current"] == stored["current"]
    seen = {"shaderlens.toml"}
    for opened, fields in zip(project["revisions"], stored["revisions"], strict=True):
        own = fields.pop("folder")
        fields.pop("files", None)
        assert has_all_of(opened, fields)
        for file in opened["files"]:
            assert file["text"].encode() == before[f"{own}/{file['name']}"]
            seen.add(f"{own}/{file['name']}")
        for field, name in (("result", "result.json"), ("measurement", "profile.json")):
            if field in opened:
                assert has_all_of(opened[field], json.loads(before[f"{own}/{name}"]))
                seen.add(f"{own}/{name}")
    assert seen == before.keys()


def test_a_project_compiles_with_its_settings_and_counts(released):
    report = analyze(released / "project")
    assert (report["state"]["samples"], report["state"]["subpass_inputs"]) == (4, "memory")
    assert [loop["trips"] for loop in report["results"][0]["shaders"][-1]["loops"]] == [5]
    (counted,) = (released / "project").glob("*/profile.json")
    assert analyze(released / "project", "--revision", counted.parent.name)["profile"]["stages"]


def test_saved_results_compare(released):
    words = ("result.json", "shaders/sum.comp", "-I", "shaders/include", "-D", "GAIN=2.0")
    for sides in (words, ["project/fill/result.json"] * 2):
        report = json.loads(text_of(*sides, "--format", "json", command="diff", cwd=released))
        assert '"same_code": true' in json.dumps(report)


def test_a_manifest_and_its_results(released):
    stored = json.loads((released / "batch.json").read_text())["items"]
    merged = json.loads(text_of("batch.json", command="merge", cwd=released))["items"]
    assert has_all_of(merged, stored)
    for now, then in zip(batch("manifest.toml", cwd=released), stored, strict=True):
        assert (now["name"], now["permutation"]) == (then["name"], then["permutation"])
        assert [each["code_hash"] for each in now["shaders"]] == [
            each["code_hash"] for each in then["shaders"]
        ]


@pytest.mark.parametrize("path", ["manifest.toml", "batch.json"])
def test_a_baseline_passes(released, path):
    words = ("--baseline", "baseline.json", "--no-cache", "--format", "json")
    report = json.loads(text_of(path, *words, command="check", cwd=released))
    assert (report["checked"], report["findings"]) == (4, [])


def test_a_baseline_misses_what_is_gone_until_it_is_updated(released):
    manifest = released / "manifest.toml"
    manifest.write_text(manifest.read_text().replace("[false, true]", "[false]"))
    words = ("check", manifest, "--baseline", released / "baseline.json", "--no-cache")
    assert "[CLAMPED] on gfx1100: it is in the baseline, but is gone" in run(*words).stdout
    assert run(*words, "--update").returncode == 0
    assert len(json.loads((released / "baseline.json").read_text())["items"]) == 2


def test_a_recording():
    path = ROOT / "tests" / "captures" / "version-1.slcap"
    capture = json.loads(text_of(path, "--format", "json", command="import"))
    sizes = {key: len(capture[key]) for key in ("events", "pipelines", "counters", "warnings")}
    assert sizes == {"events": 21, "pipelines": 2, "counters": 16, "warnings": 2}
    assert capture["occupancy"]
    assert capture["events"][0]["time"] > 0
