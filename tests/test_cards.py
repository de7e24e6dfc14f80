"""Cards and workloads, from the command line, manifests and projects to the result."""

import json

import pytest

from explorer import explore, new
from product import analyze, assumed, error_of, messages, run, text_of

FRAGMENT = """#version 460
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 colour;
void main() {
  colour = given;
  for (int step = 0; step < 64; ++step) colour = sin(colour) * given;
}
"""
COMPUTE = "#version 460\nlayout(local_size_x = 64) in;\nvoid main() {}\n"
HALF_CARD = 'title = "Half"\nlike = "rx7900xtx"\ncores = 48\n'


def time_of(result):
    return result["shaders"][0]["estimate"]["microseconds"]


def test_cards_of_one_target_share_its_code_and_differ_in_time(write):
    report = analyze(write("a.frag", FRAGMENT), "-t", "RX 7600,rdna3,AMD Radeon RX 7900 XTX")
    small, large = report["results"]
    assert [(each["target"], each["gpu"]) for each in (small, large)] == [
        ("gfx1100", "rx7600"),
        ("gfx1100", "rx7900xtx"),
    ]
    assert small["shaders"][0]["code_hash"] == large["shaders"][0]["code_hash"]
    assert time_of(small) > 1.5 * time_of(large)
    assert set(report["mean_shares"][0]["by_target"]) == {"rx7600", "rx7900xtx"}
    assert "card: RX 7900 XTX for gfx1100" in assumed(report)
    assert "RX 7600: its SIMDs have two thirds of the registers" in messages(report)


def test_a_card_file_is_a_card_and_an_input(write, tmp_path):
    write("a.frag", FRAGMENT)
    (tmp_path / "half.toml").write_text(HALF_CARD, "utf-16")
    half, whole = analyze("a.frag", "-t", "./half.toml,rx7900xtx", cwd=tmp_path)["results"]
    assert half["gpu"] == "half.toml"
    assert time_of(half) > 1.3 * time_of(whole)
    process = run("analyze", "a.frag", "-t", "half.toml", "-o", "half.toml", cwd=tmp_path)
    assert "would overwrite this input" in process.stderr
    write("half.toml", HALF_CARD + "clock = 1\n")
    error = error_of("a.frag", "-t", "half.toml", cwd=tmp_path)
    assert (error["file"], error["line"]) == ("half.toml", 4)


def test_targets_lists_the_cards_and_shows_one():
    listed = json.loads(text_of("--format", "json", command="targets"))
    assert {card["name"] for card in listed["cards"]} <= set(text_of(command="targets").split())
    card = json.loads(text_of("Steam Deck", "--format", "json", command="targets"))
    assert (card["target"], card["figures"]["cores"]) == ("gfx1033", 8)
    assert card["sources"]["memory_gb_per_s"] in text_of("deck", command="targets")


def test_a_manifests_card_file_starts_at_its_folder_and_is_in_the_cache_key(write, tmp_path):
    (tmp_path / "game").mkdir()
    write("game/a.frag", FRAGMENT)
    card = write("game/half.toml", HALF_CARD)
    manifest = write("game/all.toml", 'targets = ["half.toml"]\n[[shaders]]\nfile = "a.frag"\n')

    def is_cached(*options):
        process = run("batch", "game/all.toml", "--cache-dir", "cache", *options, cwd=tmp_path)
        assert process.returncode == 0, process.stderr
        return "came from the cache" in process.stderr

    assert [is_cached(), is_cached()] == [False, True]
    card.write_text(HALF_CARD + "clock_mhz = 1000\n")
    assert not is_cached()
    assert not is_cached("--resolution", "64x32", "--dispatch", "4")
    # The command line comes first, and the entry adds what it leaves out.
    manifest.write_text(manifest.read_text() + "workload = { resolution = [8, 8], dispatch = 4 }")
    assert is_cached("--resolution", "64x32")
    (item,) = json.loads(text_of(manifest, "--format", "json", "--no-cache", command="batch"))[
        "items"
    ]
    assert item["workload"] == "--dispatch 4,1,1 --resolution 8x8"


@pytest.mark.parametrize(
    ("command", "name", "option", "cause"),
    [
        ("analyze", "a.frag", "--dispatch=4", "no shader here is dispatched"),
        ("analyze", "a.frag", "--vertices=4", "needs a vertex shader"),
        ("diff", "a.comp", "--vertices=4", "a compute shader has no vertices"),
        ("analyze", "a.comp", "--elements=0", "`elements` has a 0"),
        ("batch", "a.frag", "--resolution=0x4", "a resolution is WIDTHxHEIGHT"),
        ("check", "a.frag", "--texture=albedo", "--texture takes NAME=FORMAT"),
    ],
)
def test_a_workload_that_cannot_apply_is_refused(write, command, name, option, cause):
    path = write(name, FRAGMENT if name.endswith("frag") else COMPUTE)
    process = run(command, *[path] * (2 if command == "diff" else 1), option)
    assert (process.returncode, process.stdout) == (2, "")
    assert cause in process.stderr


def test_saved_results_take_no_workload(write):
    saved = write("saved.json", json.dumps(analyze(write("a.frag", FRAGMENT))))
    process = run("diff", saved, saved, "--resolution", "64x64")
    assert process.returncode == 2
    assert "cannot change saved results" in process.stderr


def test_a_project_keeps_a_card_file_and_a_workload_that_the_page_saves(write, tmp_path):
    project = new("compute-glsl", tmp_path / "project")
    write("half.toml", HALF_CARD)
    write("other.toml", HALF_CARD)
    options = ["-t", "half.toml,RX 7800 XT", "--dispatch", "8,2", "--elements", "64"]
    with explore("project", *options, cwd=tmp_path) as explorer:
        opened = explorer.project()
        (revision,) = opened["revisions"]
        revision.update(explorer.call("session")["with_options"])
        assert revision["targets"] == ["../half.toml", "rx7800xt"]
        assert revision["workload"] == {"dispatch": "8,2,1", "elements": 64}
        assert len(explorer.analyze(revision)["results"]) == 2
        refused = explorer.analyze({**revision, "targets": ["../other.toml"]})
        assert "is outside the project" in messages(refused)
        explorer.save(opened)
    assert 'dispatch = "8,2,1"' in (project / "shaderlens.toml").read_text()
    results = analyze("project", cwd=tmp_path)["results"]
    assert [each["gpu"] for each in results] == ["half.toml", "rx7800xt"]


@pytest.mark.parametrize(
    ("line", "hint"), [("cores = 3840", "SMs"), ("clock_mhz = 1.7", "at least 5")]
)
def test_a_figure_in_another_unit_is_refused(write, line, hint):
    card = write("card.toml", f'like = "rtx3060"\n{line}\n')
    error = error_of(write("a.frag", FRAGMENT), "-t", card)
    assert error["line"] == 2
    assert hint in error["message"]


def test_calibrate_writes_a_card_that_the_estimate_goes_by(write, tmp_path):
    card = tmp_path / "mine.toml"
    process = run("calibrate", "--like", "quest2", "-o", card, SHADERLENS_DEVICE="lavapipe")
    assert process.returncode == 0, process.stderr
    mine, listed = analyze(write("a.frag", FRAGMENT), "-t", f"{card},quest2")["results"]
    assert mine["target"] == listed["target"]
    assert "llvmpipe" in mine["shaders"][0]["estimate"]["gpu_title"]
    assert card.read_text().count("Measured by") >= 4
    assert time_of(mine) != time_of(listed)


def test_calibrate_refuses_a_cpu(tmp_path):
    process = run("calibrate", "-o", tmp_path / "mine.toml", SHADERLENS_DEVICE="lavapipe")
    assert process.returncode != 0
    assert "is a CPU" in process.stderr
    assert not (tmp_path / "mine.toml").exists()
