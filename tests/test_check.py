"""Budgets and baselines."""

import json
import shutil

import pytest

from batches import make_engine, refusal
from product import ROOT, SHADERS, line_with, run, text_of

HEAVY = (
    "  vec4 taps[24]; for (int i = 0; i < 24; ++i) taps[i] "
    "= texture(picture, uv * i + colour.xy);\n"
)
HEAVY += "  vec4 sum = vec4(0); for (int i = 0; i < 24; ++i) sum += taps[i];\n"
HEAVY += "  for (int i = 0; i < 24; ++i) colour = sin(colour * taps[i] + sum);\n"


# These shaders are too light for their arithmetic to take any time.
STRICT = ("--tolerance", "cost=1", "--tolerance", "registers=0", "--tolerance", "occupancy=0")


@pytest.fixture
def engine(write):
    return make_engine(write)


def check(engine, *arguments, status=0, form="json"):
    process = run("check", "shaders", "--no-cache", "--format", form, *arguments, cwd=engine.parent)
    assert process.returncode == status, process.stdout + process.stderr
    return json.loads(process.stdout) if form in ("json", "sarif") else process.stdout


@pytest.fixture
def recorded(engine):
    check(engine, "--update")
    return engine


def findings(report, kind):
    return {
        each["metric"] or each["shader"]: each
        for each in report["findings"]
        if each["kind"] == kind
    }


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def make_heavy(engine):
    edit(engine / "taps.frag", "  result =", HEAVY + "  result =")


def test_nothing_changed(recorded):
    assert check(recorded) == {"schema": 1, "passes": True, "checked": 2, "findings": []}


def test_switches_in_one_vector_pass_their_own_baseline(engine, write):
    shader = """
        #version 450
        layout(binding = 0) uniform Options { ivec2 flags; };
        layout(location = 0) in vec4 given;
        layout(location = 0) out vec4 colour;
        void main() {
          colour = given;
          if (flags.x != 0) for (int step = 0; step < 30; step++) colour += sin(colour);
          if (flags.y != 0) for (int step = 0; step < 90; step++) colour += cos(colour);
        }
    """
    write("shaders/switches.frag", shader)
    check(engine, "--update")
    assert check(engine)["findings"] == []


def test_moved_lines_change_nothing(recorded):
    edit(recorded / "taps.frag", "void main", "// A comment.\n\nvoid main")
    assert check(recorded)["findings"] == []


def test_a_regression_names_its_metrics_and_lines(recorded):
    make_heavy(recorded)
    hurt = findings(check(recorded, *STRICT, status=1), "hurt")
    assert {metric for metric, each in hurt.items() if each["fails"]} == {
        "time",
        "occupancy",
        "registers",
        "cost",
    }
    assert hurt["occupancy"]["after"] < hurt["occupancy"]["before"]
    assert hurt["registers"]["lines"][0]["line"] == line_with(recorded / "taps.frag", "taps[24]")
    assert hurt["cost"]["lines"][0]["line"] == line_with(recorded / "taps.frag", "colour * taps")
    text = check(recorded, status=1, form="text")
    assert "! shaders/taps.frag on rx7900xtx: time " in text
    assert "Failed: 1 problem" in text


def test_a_change_in_a_header_is_blamed_on_its_line(engine, write):
    header = write(
        "shaders/settings.glsl",
        "float scale(float x) {\n  return x;\n}\n#define SCALE scale(uv.y)\n",
    )
    check(engine, "--update")
    edit(header, "return x;", "return tan(sqrt(x));")
    line = findings(check(engine, *STRICT, status=1), "hurt")["cost"]["lines"][0]
    assert (line["file"], line["line"], line["text"]) == (
        "shaders/settings.glsl",
        2,
        "return tan(sqrt(x));",
    )


def test_an_improvement_passes(engine):
    make_heavy(engine)
    check(engine, "--update")
    edit(engine / "taps.frag", HEAVY, "")
    assert {"time", "occupancy", "registers", "cost"} <= findings(check(engine), "helped").keys()


def test_tolerances(recorded):
    edit(recorded / "taps.frag", "result = colour", "result = colour * uv.y")
    cost = findings(check(recorded, *STRICT, status=1), "hurt")["cost"]
    percent = 100 * (cost["after"] / cost["before"] - 1)
    check(recorded, "--tolerance", 1000, "--tolerance", f"cost={percent + 0.1}%")
    check(recorded, "--tolerance", 1000, "--tolerance", f"cost={percent - 0.1}", status=1)
    check(recorded, "--tolerance", 1000, "--tolerance", "instructions=0", status=1)
    assert "metrics are" in refusal("check", recorded, "--tolerance", "speed=1", status=2)


def test_a_loop_that_changes_shape_is_not_called_helped(engine, write):
    text = (
        "#version 450\n"
        "layout(binding = 0) buffer B { int n; float v; };\n"
        "void main() { for (int i = 0; i < 500; ++i) v = sin(v) * i; }\n"
    )
    loop = write("shaders/loop.comp", text)
    check(engine, "--update")
    edit(loop, "i < 500", "i < n")
    report = check(engine)
    assert "500 trips" in findings(report, "loops_changed")["shaders/loop.comp"]["message"]
    assert not findings(report, "helped")


def test_new_missing_and_failing_shaders(recorded, write):
    shutil.move(recorded / "post" / "fill.comp", recorded / "clear.comp")
    report = check(recorded, status=1)
    assert list(findings(report, "new")) == ["shaders/clear.comp"]
    assert list(findings(report, "missing")) == ["shaders/post/fill.comp"]
    edit(recorded / "taps.frag", "result = colour", "result = color")
    report = check(recorded, "--max-registers", 256, status=1)
    assert "color" in findings(report, "failing")["shaders/taps.frag"]["message"]
    assert list(findings(report, "missing")) == ["shaders/post/fill.comp"]


def test_a_shader_that_a_target_can_no_longer_run(engine, write):
    path = write("shaders/stage.glsl", "#version 450\nvoid main() { gl_Position = vec4(1); }\n")
    check(engine, "-t", "gfx900", "--update")
    shutil.copy(ROOT / "data/templates/glsl/mesh.mesh", path)
    failing = findings(check(engine, "-t", "gfx900", status=1), "failing")
    assert "compiled for this target in the baseline" in failing["shaders/stage.glsl"]["message"]


def test_checking_nothing_fails(engine):
    assert "nothing can be checked" in refusal("check", "shaders", cwd=engine.parent)
    check(engine, "--update")
    assert "nothing was checked" in check(engine, "-t", "gfx900", status=1, form="text")
    assert "no such baseline" in refusal("check", engine, "--baseline", "gone.json", "--no-spills")


@pytest.mark.parametrize(
    ("field", "cause"),
    [("frontend", "front-end compiler"), ("backend", "driver"), ("costs", "cost table")],
)
def test_other_compilers_are_refused(recorded, field, cause):
    make_heavy(recorded)
    edit(recorded.parent / "shaderlens-baseline.json", f'"{field}":"', f'"{field}":"old ')
    process = run("check", "shaders", "--no-cache", cwd=recorded.parent)
    assert (process.returncode, process.stdout) == (2, "")
    assert f"another {cause} (old " in process.stderr


def test_a_baseline_works_from_any_folder_and_checkout(recorded, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone") / "game"
    shutil.copytree(recorded.parent, clone)
    assert str(recorded.parent) not in (clone / "shaderlens-baseline.json").read_text()
    arguments = (".", "--no-cache", "--baseline", "../shaderlens-baseline.json")
    assert "Passed: 2 shaders" in text_of(*arguments, command="check", cwd=clone / "shaders")


def test_a_baseline_that_git_on_windows_checked_out(recorded):
    baseline = recorded.parent / "shaderlens-baseline.json"
    baseline.write_bytes(baseline.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert check(recorded)["checked"] == 2


def test_an_update_loses_nothing(recorded, write):
    baseline = recorded.parent / "shaderlens-baseline.json"
    before = baseline.read_bytes()
    check(recorded, "--update")
    edit(recorded / "taps.frag", "result = colour", "result = color")
    check(recorded, "--update", status=1)
    assert baseline.read_bytes() == before
    other = write("package.json", '{"name": "game"}')
    assert "no baseline" in refusal("check", recorded, "--update", "--baseline", other, status=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"schema":2,"items":[{"shape":"new"}]}', "later shaderlens"),
        ("<<<<<<< HEAD\n{}", "not the whole JSON"),
        ("{}", "items"),
    ],
)
def test_a_baseline_that_cannot_be_read(engine, write, text, cause):
    assert cause in refusal("check", engine, "--baseline", write("baseline.json", text))


def test_budgets_from_flags(engine):
    make_heavy(engine)
    assert check(engine, "--max-registers", 256, "--no-spills")["checked"] == 2
    over = findings(
        check(engine, "--max-registers", 32, "--min-occupancy", 16, "--max-cost", 50, status=1),
        "over_budget",
    )
    assert over.keys() == {"registers", "occupancy", "cost"}
    assert over["registers"]["lines"][0]["line"] == line_with(engine / "taps.frag", "taps[24]")
    check(engine, "--max-registers", over["registers"]["after"])


def test_spills(engine):
    shutil.copy(SHADERS / "spill.comp", engine)
    assert (
        findings(check(engine, "--no-spills", status=1), "over_budget")["spills"]["file"]
        == "shaders/spill.comp"
    )


BUDGETS = """# Écrans
[[budgets]]
registers = 1

[[budgets]]
match = 'Post\\*'
target = "rdna3"
registers = 256

[[budgets]]
stage = "pixel"
registers = 256
no_spills = true

[[budgets]]
match = "water"
cost = 1
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
def test_later_budgets_make_exceptions(engine, write, encoding):
    budgets = write("budgets.toml", BUDGETS.replace("\n", "\r\n").encode(encoding))
    (idle,) = check(engine, "--budgets", budgets, status=1)["findings"]
    assert (idle["kind"], idle["shader"]) == ("idle_budget", "water")
    over = findings(check(engine, "--budgets", budgets, "-t", "gfx900", status=1), "over_budget")
    assert over["registers"]["file"] == "shaders/post/fill.comp"


def test_budgets_in_a_manifest(engine, write):
    manifest = write(
        "all.toml",
        (
            "[[shaders]]\n"
            'name = "lit"\n'
            'file = "shaders/taps.frag"\n'
            "[[budgets]]\n"
            'match = "lit"\n'
            "cost = 1"
        ),
    )
    process = run("check", manifest, "--no-cache", cwd=engine)
    assert process.returncode == 1
    assert "the budget is at most 1" in process.stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[budgets]]\nregsters = 3", "budgets.toml:2"),
        ("[[budgets]]\ncost = -1", "negative"),
        ("[[budgets]]\nmatch = 'a'", "limits nothing"),
        ("", "no budgets"),
    ],
)
def test_bad_budgets(engine, write, text, cause):
    assert cause in refusal("check", engine, "--budgets", write("budgets.toml", text))


def test_markdown_keeps_source_as_text(recorded):
    edit(
        recorded / "taps.frag", "result = colour;", "result = tan(colour); // `x` <img src=x> @team"
    )
    text = check(recorded, *STRICT, status=1, form="markdown")
    assert "| cost | 0 | 1 |" in text
    assert "`` result = tan(colour); // `x` <img src=x> @team ``" in text


def test_sarif(engine):
    path = shutil.move(engine / "taps.frag", engine / "my taps é.frag")
    check(engine, "--update")
    edit(path, "result = colour", "result = tan(colour)")
    log = check(engine, *STRICT, status=1, form="sarif")
    (only,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert {each["ruleId"] for each in only["results"]} == {
        rule["id"] for rule in only["tool"]["driver"]["rules"]
    }
    (cost,) = (each for each in only["results"] if each["ruleId"] == "hurt/cost")
    assert cost["level"] == "error"
    assert cost["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "shaders/my%20taps%20%C3%A9.frag"},
        "region": {"startLine": line_with(path, "tan(")},
    }


def test_the_shards_of_a_farm_can_be_checked(recorded):
    make_heavy(recorded)
    for index in (1, 2):
        arguments = (
            "--shard",
            f"{index}/2",
            "--lines",
            "--no-cache",
            "--format",
            "json",
            "-o",
            f"{index}.json",
        )
        text_of("shaders", *arguments, command="batch", cwd=recorded.parent)
    process = run("check", "1.json", "2.json", "--format", "json", cwd=recorded.parent)
    assert json.loads(process.stdout) == check(recorded, status=1)
