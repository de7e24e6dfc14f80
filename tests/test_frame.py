"""A whole frame on other cards, and two frames against each other."""

import json

import pytest

from capturing import (
    PIXELS,
    SAVED,
    SOURCES,
    actions_under,
    application,
    compile_scene,
    compile_shaders,
    imported,
    record,
    record_scene,
)
from product import analyze, line_with, run, text_of


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    return record_scene("chain", tmp_path_factory.mktemp("chain"), "--inputs", "--instrument")[0]


def estimated(path, *options, targets="steamdeck"):
    return imported(path, "-t", targets, *options)


def times_by_pass(frame):
    return {each["name"]: each["times"][0]["microseconds"] for each in frame["passes"]}


def fixed_time(card):
    return json.loads(text_of(card, "--format", "json", command="targets"))["figures"][
        "dispatch_microseconds"
    ]


def test_passes_pipelines_and_events_add_up_to_the_frame(chain):
    frame = estimated(chain, targets="steamdeck,quest3")
    for card, own in enumerate(frame["cards"]):
        whole = own["time"]["microseconds"]
        assert own["low"] < whole < own["high"]
        assert not own["time"]["is_partial"]
        for parts in (frame["passes"], frame["pipelines"], frame["events"][:1]):
            assert sum(each["times"][card]["microseconds"] for each in parts) == pytest.approx(
                whole, rel=1e-3
            )
        assert 0 < sum(each["microseconds"][card] for each in frame["lines"]) < whole
    assert frame["measured"] is None


def test_a_dispatch_costs_what_its_exported_project_does(chain, tmp_path):
    (event,) = actions_under(imported(chain), "3_lamps")
    text_of(chain, "--event", event, "--export", tmp_path / "lamps", command="import")
    (shader,) = analyze(tmp_path / "lamps", "--revision", "captured", "-t", "steamdeck")["results"][
        0
    ]["shaders"]
    time = shader["estimate"]["microseconds"]
    assert times_by_pass(estimated(chain))["3_lamps"] == pytest.approx(time, rel=1e-3)
    assert estimated(chain, "--event", event)["cards"][0]["time"]["microseconds"] == pytest.approx(
        time, rel=1e-3
    )


def test_a_branch_on_a_kept_texture_goes_as_it_did_without_counts(chain, tmp_path):
    """The occlusion pass skips the sky, whose distance of 40 no made-up texture would hold."""
    uncounted, _ = record_scene("chain", tmp_path, "--inputs")
    counted, sampled = (
        times_by_pass(estimated(each))["2_occlusion"] - fixed_time("steamdeck")
        for each in (chain, uncounted)
    )
    assert sampled == pytest.approx(counted, rel=0.15)
    assert "Made-up" not in " ".join(estimated(uncounted)["assumptions"])


def test_the_dearest_lines_are_one_command_and_fit_a_screen(chain):
    lines = estimated(chain)["lines"]
    times = [each["microseconds"][0] for each in lines]
    assert times == sorted(times, reverse=True)
    (lamp,) = (each for each in lines[:10] if "each lamp" in each["text"])
    assert (lamp["file"], lamp["line"]) == (
        "3_lamps.comp",
        line_with(SOURCES / "chain/3_lamps.comp", "each lamp"),
    )
    text = text_of(chain, "-t", "steamdeck,quest3", command="import").splitlines()
    assert text[1].split()[:2] == ["Steam", "Deck"]
    assert sum(".comp:" in each or ".glsl:" in each for each in text) == 10
    assert len(text) < 55
    assert max(map(len, text)) <= 100


def test_draws_share_their_pass_by_their_fragments_with_or_without_statistics(tmp_path):
    frames = []
    for name, options in [("plain", []), ("replayed", ["--no-statistics"])]:
        path, _ = record_scene("textured", tmp_path / name, "--inputs", *options)
        frames.append(estimated(path))
    assert times_by_pass(frames[0]) == pytest.approx(times_by_pass(frames[1]))
    assert any("counted in a replay" in each for each in frames[1]["assumptions"])
    times = {each["event"]: each["times"][0]["microseconds"] for each in frames[0]["events"]}
    ratio = (times[11] - fixed_time("steamdeck")) / times[12]
    assert 1.2 < ratio < (PIXELS * 3 / 4) / (PIXELS / 2)


def test_what_cannot_be_known_is_left_out_by_name(tmp_path):
    path, _ = record_scene("textured", tmp_path, "--no-statistics")
    frame = estimated(path)
    assert [each["times"][0]["is_partial"] for each in frame["passes"]] == [
        False,
        True,
        False,
        True,
    ]
    left_out = " ".join(frame["left_out"])
    assert "Event 5: their workgroups are in a buffer" in left_out
    assert "Events 11-12: nothing tells how often the fragment shader ran" in left_out
    assert "more than" in text_of(path, "-t", "steamdeck", command="import").splitlines()[1]


def test_a_card_that_lacks_a_stage_leaves_out_only_that(tmp_path):
    record(
        tmp_path / "m.slcap", application(compile_shaders(tmp_path), "modern"), "--submissions", 2
    )
    frame = estimated(tmp_path / "m.slcap", targets="quest3,steamdeck")
    assert [each["time"]["is_partial"] for each in frame["cards"]] == [True, False]
    assert "mesh shaders are not supported" in frame["left_out"][0]


def test_a_card_file_serves_as_a_card(chain, tmp_path):
    (tmp_path / "slow.toml").write_text('like = "steamdeck"\nclock_mhz = 800\n')
    slow, usual = estimated(chain, targets=f"{tmp_path / 'slow.toml'},steamdeck")["cards"]
    assert slow["time"]["microseconds"] > 1.3 * usual["time"]["microseconds"]


def test_a_recording_of_the_first_format_is_estimated_and_an_archive_is_refused():
    frame = estimated(SAVED / "version-1.slcap")
    assert [each["name"] for each in frame["passes"]] == ["Opaque", "Scene", "Simulate", "Again"]
    process = run("import", SAVED / "classic.foz", "-t", "steamdeck")
    assert (process.returncode, "no frame" in process.stderr) == (1, True)


def test_two_captures_are_compared_by_pass(chain, tmp_path):
    shaders = compile_scene("chain", tmp_path, "-DLAMPS=16")
    (shaders / "4_soften.comp.spv").rename(shaders / "4_smooth.comp.spv")
    (shaders / "6_grade.comp.spv").unlink()
    new = tmp_path / "new.slcap"
    record(new, application(shaders, "chain", 4), "--submissions", 3, "--inputs", "--instrument")
    diff = json.loads(text_of(chain, new, "-t", "steamdeck", "--format", "json", command="diff"))
    assert [(each["before"], each["after"]) for each in diff["passes"]] == [
        *zip(range(5), range(5), strict=True),
        (5, None),
    ]
    assert not diff["compares_measured"]
    rows = (
        text_of(chain, new, "-t", "steamdeck", command="diff")
        .split("largest change first")[1]
        .splitlines()
    )
    assert ("3_lamps *" in rows[1], rows[1].endswith("faster")) == (True, True)
    assert ("6_grade" in rows[2], rows[2].endswith("gone")) == (True, True)
    assert sum("the same within a tenth" in each for each in rows) == 4
    assert "+0%" in text_of(chain, chain, command="diff").splitlines()[1]
    process = run("diff", chain, SOURCES / "shade.frag")
    assert (process.returncode, "one other capture" in process.stderr) == (2, True)


def test_captures_that_were_recorded_differently_get_no_verdict(chain, tmp_path):
    lines = text_of(chain, record_scene("chain", tmp_path)[0], command="diff").splitlines()
    assert lines[1].endswith("unclear: record both alike")
    assert not any(each.endswith(("faster", "slower", "differ.")) for each in lines)
