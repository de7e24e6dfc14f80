"""Each rule has a shader that fires it, with -DBAD=1, and a near twin that does not."""

import re

import pytest

from product import (
    ALL_TARGETS,
    EXAMPLES,
    SHADERS,
    by_target,
    line_with,
    shader_of,
    shaders_of,
    text_of,
)

RULES = SHADERS / "advice"
EVERY_VENDOR = ["gfx1100", "dg2", "a740", "sm89"]

# The shader, the rule, where it applies, and what the finding must name.
CASES = [
    ("spills.comp", "spills", EVERY_VENDOR, "do not fit"),
    ("scratch.frag", "scratch", EVERY_VENDOR, "`history`"),
    ("dynamic_index.frag", "dynamic-index", ["gfx1100"], "`corners`"),
    ("constant_table.frag", "constant-table", EVERY_VENDOR, "`weights`"),
    ("occupancy.comp", "occupancy", ["gfx900", "gfx1100"], "instead of"),
    ("special_bound.frag", "special-bound", EVERY_VENDOR, "the next unit"),
    ("scattered_special.frag", "scattered-special", ["a650", "a740"], "syncs"),
    ("atan.frag", "slow-operation", EVERY_VENDOR, "atan"),
    ("division.frag", "slow-operation", EVERY_VENDOR, "integer division"),
    ("double.frag", "slow-operation", ["gfx1100", "sm89"], "64-bit"),
    ("mediump.frag", "half-as-float", ["gfx1100"], "RADV ignores"),
    ("mediump.frag", "half-as-float", ["dg2"], "ANV ignores"),
    ("mediump.frag", "half-as-float", ["sm89"], "NVK ignores"),
    ("half.hlsl", "half-as-float", EVERY_VENDOR, "-enable-16bit-types"),
    ("churn.frag", "conversion-churn", ["gfx900", "dg2"], "conversions"),
    ("wide_output.frag", "wide-output", ["a650", "a740"], "only the export"),
    ("unpacked.frag", "unpacked-half", ["gfx900", "gfx1030"], "not packed"),
    ("lone_loads.frag", "wait-after-load", EVERY_VENDOR, "round trips"),
    ("fetch_group.frag", "fetch-group", ["a650", "a740"], "15 fetches"),
    # NVK does not merge the twin's stores either.
    ("scalar_stores.comp", "scalar-stores", ["gfx1100", "dg2", "a740"], "4 stores"),
    ("short_branch.frag", "short-branch", EVERY_VENDOR, "of arithmetic"),
    ("barriers.comp", "frequent-barriers", EVERY_VENDOR, "barriers"),
    ("code_size.frag", "code-size", ["gfx1100", "a740"], "bytes against"),
    ("workgroup.comp", "workgroup-size", EVERY_VENDOR, "36 threads"),
]


def findings(shader, rule):
    return [each for each in shader["advice"] if each["id"] == rule]


@pytest.mark.parametrize(("name", "rule", "targets", "words"), CASES)
def test_a_rule_fires_at_its_line_and_spares_the_twin(name, rule, targets, words):
    bad, good = (by_target(RULES / name, f"-DBAD={flag}", targets=targets) for flag in (1, 0))
    line = line_with(RULES / name, "// here")
    for target, shader in bad.items():
        (finding,) = findings(shader, rule)
        assert words in f"{finding['message']} {finding['evidence']}", target
        assert finding["remedy"]
        assert shader["locations"][finding["location"]]["line"] == line, target
        assert findings(good[target], rule) == [], target


def test_every_rule_that_can_be_explained_has_a_case():
    listed = text_of(command="explain").split("Advice\n")[1].split("\n\n")[0]
    assert set(re.findall(r"[\w-]+", listed)) | {"occupancy"} == {rule for _, rule, _, _ in CASES}


def test_a_rule_of_one_vendor_spares_the_others():
    assert shader_of(RULES / "fetch_group.frag", "-DBAD=1")["advice"] == []
    assert shader_of(RULES / "mediump.frag", "-DBAD=1", "-t", "a740")["advice"] == []


@pytest.mark.parametrize(
    "path", [RULES / "clean.frag", EXAMPLES / "sky.hlsl", EXAMPLES / "pbr" / "pbr.vert"]
)
def test_a_clean_shader_gets_no_advice(path):
    for shader in shaders_of(path, "-t", ",".join(ALL_TARGETS)):
        assert shader["advice"] == []
    assert "nothing to suggest" in text_of(path)


def test_findings_come_by_likely_gain():
    advice = shader_of(SHADERS / "spill.comp")["advice"]
    gains = [each["gain"] for each in advice]
    assert advice[0]["id"] == "spills"
    assert len(gains) > 1
    assert gains == sorted(gains, reverse=True)
