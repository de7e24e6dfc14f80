"""`check --outputs` holds what shaders write to saved references."""

import json
import shutil

import pytest

from comparing import fragment, on_lavapipe

HEAD = "layout(binding = 0) uniform U { float gain; };"


def shaded(scale):
    return fragment(f"colour = vec4(fract(at) * gain * {scale}, 0.5, 1);", HEAD)


@pytest.fixture
def check(write, tmp_path):
    """Checks a folder of two shaders, whose references are recorded."""

    def run_check(*arguments, status=0, cwd=tmp_path):
        return on_lavapipe("check", "shaders", "--outputs", *arguments, status=status, cwd=cwd)

    write("shaders/a.frag", shaded(1.0))
    write("shaders/b.frag", shaded(0.5))
    run_check("--update")
    return run_check


def findings_of(process):
    return [
        each for each in json.loads(process.stdout)["findings"] if each["kind"] == "output_changed"
    ]


def test_a_reference_of_one_value_is_said_to_prove_little(check, write):
    assert "proves little" not in check().stdout
    write("shaders/a.frag", fragment("colour = vec4(max(gain - 1.0, 0.0));", HEAD))
    assert "a.frag writes one value everywhere" in check("--update").stdout
    assert "a.frag writes one value everywhere" in check().stdout


def test_an_edit_passes_within_the_tolerance_and_fails_beyond_it(check, write):
    write("shaders/a.frag", shaded(1.001))
    check("--tolerance", "time=50")
    assert findings_of(check("--max-error", 0, "--format", "json", status=1))
    write("shaders/a.frag", shaded(0.7))
    (finding,) = findings_of(check("--format", "json", status=1))
    assert "a.frag" in finding["shader"]
    assert "`colour`: the error is" in finding["message"]
    assert "a.frag" in check(status=1).stdout
    check("--update")
    check()


def test_a_new_nan_fails_at_its_line(check, write):
    write("shaders/a.frag", shaded("(1.0 + 0.001 * sqrt(at.x - 0.1))"))
    (finding,) = findings_of(check("--format", "json", "--max-error", 1, status=1))
    assert (finding["line"], "newly NaN" in finding["message"]) == (6, True)


def test_other_inputs_are_named_as_the_cause(check):
    findings = findings_of(check("--seed", 9, "--format", "json", status=1))
    assert "the reference had" in findings[0]["message"]


def test_references_are_the_same_bytes_and_fit_another_checkout(check, tmp_path):
    def references():
        return {each.name: each.read_bytes() for each in tmp_path.glob("shaderlens-outputs/*")}

    before = references()
    check("--update")
    assert len(before) == 2
    assert references() == before
    elsewhere = shutil.copytree(tmp_path, tmp_path.with_name(tmp_path.name + "-copy"))
    assert "outputs of 2 shaders were compared" in check(cwd=elsewhere).stdout


def test_no_references_or_a_damaged_one_is_no_pass(check, tmp_path):
    first = min(tmp_path.glob("shaderlens-outputs/*"))
    first.write_bytes(first.read_bytes()[:200])
    assert first.name in check(status=1).stderr
    shutil.rmtree(first.parent)
    assert "--outputs --update" in check(status=1).stdout
