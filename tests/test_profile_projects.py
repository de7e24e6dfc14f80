"""Profiling the revisions of a project, and what is saved with them."""

import base64
import json

import pytest

from product import analyze, messages, run, shader_of, text_of
from profiling import inputs_of, pixels_of, png_of, profiled, refusal, run_profile

SHADER = """
    #version 450
    layout(binding = 0) uniform Settings { int steps; };
    layout(binding = 1) uniform sampler2D image;
    layout(location = 0) out vec4 colour;
    void main() {
      float sum = 0.0;
      for (int step = 0; step < steps * FACTOR; ++step) {
        sum += sin(gl_FragCoord.x + float(step));
      }
      colour = vec4(texelFetch(image, ivec2(0), 0).rgb, sum);
    }"""

REVISION = """
[[revisions]]
name = "{name}"
defines = ["FACTOR={factor}"]
stages = [{{ stage = "fragment", files = ["loop.frag"] }}]
[revisions.workload]
resolution = "8x4"
values = {{ steps = 20 }}
files = {{ image = "red.png" }}
"""


@pytest.fixture
def project(write):
    revisions = {"slow": 3, "quick": 1}
    for name in revisions:
        write(f"project/{name}/loop.frag", SHADER)
    write("project/red.png", png_of([[(255, 0, 0)]]))
    entries = (REVISION.format(name=name, factor=factor) for name, factor in revisions.items())
    text = "# A comment of the user's.\nformat = 1\n" + "".join(entries)
    return write("project/shaderlens.toml", text).parent


def saved(project, name):
    return json.loads((project / name / "profile.json").read_text())


def trips(*arguments):
    (loop,) = shader_of(*arguments)["loops"]
    return loop["trips"], loop["trips_basis"]


def test_a_revision_runs_on_its_workload_and_keeps_its_measurement(project, write):
    manifest = (project / "shaderlens.toml").read_text()
    report = profiled(project)
    assert report["profile"]["stages"][0]["invocations"] == 32
    assert not any(each["is_synthetic"] for each in report["profile"]["inputs"])
    measurement = saved(project, "slow")
    assert measurement["profile"] == report["profile"]
    picture = write("picture.png", base64.b64decode(measurement["picture"]))
    assert pixels_of(picture) == [[(255, 0, 0)] * 8] * 4
    assert (project / "shaderlens.toml").read_text() == manifest
    assert not (project / "quick" / "profile.json").exists()


def test_analyze_weighs_a_revision_by_its_measurement(project):
    profiled(project)
    assert trips(project) == (60, "measured")
    assert trips(project, "--profile", "none") == (8, "assumed")
    assert trips(project, "--revision", "quick") == (8, "assumed")
    assert "1,920" in text_of(project, "--show", "hot")


@pytest.mark.parametrize("file", ["loop.frag", "profile.json"])
def test_a_measurement_that_does_not_apply_is_passed_over(project, file):
    profiled(project)
    path = project / "slow" / file
    path.write_text(path.read_text().replace("sin(", "cos(").replace('"stages"', '"other"'))
    report = analyze(project)
    assert "profile" not in report
    assert "the saved measurement is not used" in messages(report)


def test_options_come_before_the_workload(project):
    report = profiled(project, "--set", "steps=2", "--resolution", "4x4")
    assert inputs_of(report)["Settings.steps"]["value"] == "2"
    assert report["profile"]["stages"][0]["loops"][0]["trips"] == 16 * 6


def test_a_measurement_of_other_code_is_not_saved(project):
    assert "not saved" in messages(profiled(project, "-D", "FACTOR=2"))
    assert not (project / "slow" / "profile.json").exists()


@pytest.mark.parametrize("baseline", ["slow", "--revision slow"])
def test_two_revisions_are_timed_in_turns(project, baseline):
    report = profiled(project, "--revision", "quick", "--against", baseline, "--repeats", 8)
    assert report["profile"]["stages"][0]["loops"][0]["trips"] == 32 * 20
    assert len(report["profile"]["comparison"]["baseline"]["samples"]) == 8
    assert saved(project, "quick")["baseline"] == "slow"


def test_the_baseline_is_the_revision_that_was_named(project):
    (project / "slow" / "loop.frag").write_text("#version 450\nvoid main() { broken; }\n")
    arguments = [project, "--revision", "quick", "--repeats", 8, "--against"]
    assert "slow/loop.frag:2" in refusal(*arguments, "slow", status=1)
    assert "the project has slow, quick" in refusal(*arguments, "fast", status=2)


def test_a_mistake_in_the_workload_has_its_line(project):
    manifest = project / "shaderlens.toml"
    manifest.write_text(manifest.read_text().replace("8x4", "wide", 1))
    said = refusal(project, status=1)
    assert "shaderlens.toml:9" in said
    assert "WIDTHxHEIGHT" in said


def test_a_diff_says_if_only_one_side_has_counts(project, tmp_path):
    counted = tmp_path / "counted.json"
    assert run_profile(project, "-t", "gfx1100", "--format", "json", "-o", counted).returncode == 0
    assert "measured counts" in run("diff", counted, project).stderr


def test_an_editor_uses_the_counts_only_on_both_sides_of_a_change(project, start_editor):
    profiled(project)
    document = start_editor().open(project / "slow/loop.frag")
    assert document.times() == [shader_of(project)["estimate"]["microseconds"]]
    assert "estimated with a profile" in document.hover(5)
    document.replace("sum += sin(", "sum += sin(sin(sin(cos(")
    document.replace("float(step));", "float(step)))));")
    unprofiled = text_of(project, "--profile", "none").partition(" on ")[0]
    assert "estimated with no run" in document.hover(5)
    assert f"from {unprofiled} " in document.lenses()[0][1]
