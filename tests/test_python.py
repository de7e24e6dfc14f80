"""The Python package, installed by pip from a git URL and used from outside the checkout."""

import json
import re
import shutil
import sys
import textwrap

import pytest

from outside import bare_machine, call, make_repository
from product import EXAMPLES, ONE_PER_VENDOR, ROOT, analyze, shader_of, text_of

pytestmark = pytest.mark.xdist_group("python")


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    work = tmp_path_factory.mktemp("python")
    repository = make_repository(work / "repository")
    call(sys.executable, "-m", "venv", work / "venv")
    # This leaves only the bindings unoptimised, which halves their build.
    quickly = "--config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0"
    source = f"git+{repository.as_uri()}"
    call(work / "venv/bin/pip", "install", "--no-cache-dir", quickly, source, cwd=work)
    shutil.rmtree(repository)
    yield work / "venv"
    shutil.rmtree(work)


@pytest.fixture
def outside(environment, tmp_path):
    def run(program, *words, **options):
        start = bare_machine(tmp_path)
        return call(*start, environment / "bin" / program, *words, cwd=tmp_path, **options)

    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    return run


@pytest.fixture
def evaluate(outside):
    """Runs a script, and gives what it left in `answer`."""

    def run(script):
        start = "import json\nfrom shaderlens import *\nsky = Request([Input('sky.hlsl')])\n"
        process = outside(
            "python", "-c", f"{start}{textwrap.dedent(script)}\nprint(json.dumps(answer))"
        )
        assert process.stderr == ""
        return json.loads(process.stdout)

    return run


def test_the_command_line_comes_with_it(outside):
    printed = outside("shaderlens", "analyze", "sky.hlsl", "-t", "all").stdout
    assert printed == text_of("sky.hlsl", "-t", "all", cwd=EXAMPLES)
    outside("python", "-m", "shaderlens", "analyze", "absent.hlsl", status=1)


def test_the_example_runs_and_fits_the_stubs(outside, environment, tmp_path):
    printed = outside("python", "api/python/hot_lines.py", "sky.hlsl", *ONE_PER_VENDOR).stdout
    for target in ONE_PER_VENDOR:
        cost = shader_of(EXAMPLES / "sky.hlsl", "-t", target)["cost"]
        assert f"{target}: {cost['total']:g} cycles, {cost['bound']} bound" in printed

    mypy = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        environment / "bin/python",
    ]
    call(*mypy, "api/python/hot_lines.py", cwd=tmp_path)
    example = (tmp_path / "api/python/hot_lines.py").read_text()
    (tmp_path / "wrong.py").write_text(example.replace("cost.total", "cost.totl"))
    assert (
        '"Cost" has no attribute "totl"' in call(*mypy, "wrong.py", cwd=tmp_path, status=1).stdout
    )
    (stubs,) = environment.rglob("shaderlens/__init__.pyi")
    assert "shaderlens::" not in stubs.read_text()


def test_a_walk_of_a_shader_agrees_with_the_json(evaluate):
    walked = evaluate("""
        shader = analyze(Request([Input("raymarch.frag")])).results[0].shaders[0]
        listing, places = shader.listing, shader.correlation
        names = lambda accesses: sorted({listing.registers[each.reg].name for each in accesses})
        answer = {
            "instructions": [
                [each.text, each.role.name.lower(), names(each.writes), places.by_instruction[at],
                 [other.instruction for other in shader.dependencies.depends_on[at]]]
                for at, each in enumerate(listing.instructions)],
            "lines": [each.line for each in places.locations],
            "blocks": [
                [block.name, [listing.registers[each].name for each in live.live_in]]
                for block, live in zip(listing.blocks, shader.liveness.blocks)],
            "last": [each.text for each in listing.instructions[-2:]],
            "cost": shader.cost.total}
    """)
    shader = shader_of(EXAMPLES / "raymarch.frag")
    assert walked == {
        "instructions": [
            [
                each["text"],
                each["role"],
                sorted(set(each["writes"])),
                each["locations"],
                [other["instruction"] for other in each["depends_on"]],
            ]
            for each in shader["instructions"]
        ],
        "lines": [each["line"] for each in shader["locations"]],
        "blocks": [[each["name"], each["live_in"]] for each in shader["blocks"]],
        "last": [each["text"] for each in shader["instructions"][-2:]],
        "cost": pytest.approx(shader["cost"]["total"], abs=0.01),
    }


def test_every_field_and_enumerator_of_the_headers_is_bound(evaluate):
    bound = evaluate("""
        import enum, shaderlens
        answer = {
            name: [each.name for each in kind] if issubclass(kind, enum.Enum) else dir(kind)
            for name, kind in vars(shaderlens).items() if isinstance(kind, type)}
    """)
    text = "".join(path.read_text() for path in (ROOT / "include/shaderlens").iterdir())
    text = re.sub("//.*", "", text)
    for name, body in re.findall(r"^enum class (\w+) : uint8_t {(.*?)};", text, re.M | re.S):
        names = [each.upper() for each in re.findall(r"[A-Z]\w*", body)]
        assert name not in bound or [each.replace("_", "") for each in bound[name]] == names
    structs = dict(re.findall(r"^struct (\w+) {\n(.*?)^};", text, re.M | re.S))
    for name in structs.keys() & bound.keys():
        fields = re.findall(
            r"^  (?!enum| +return)[^(\n]*?(\w+)(?:{.*}| = .*)?;$", structs[name], re.M
        )
        opaque = re.findall(r"std::shared_ptr<const \w+> (\w+);", structs[name])
        assert set(fields) - set(opaque) <= set(bound[name]), name
    assert len(structs.keys() & bound.keys()) > 90


def test_failures_are_diagnostics_or_errors(evaluate):
    assert evaluate("""
        text = "#version 450\\nvoid main() { mistake; }"
        report = analyze(Request([Input("a.frag")], texts={"a.frag": text}))
        first = report.diagnostics[0]
        answer = [report.status.name, first.severity.name, first.file, first.line]
        try:
            open_project("nowhere")
        except Error as error:
            answer += [error.status.name, "nowhere" in str(error), len(error.diagnostics)]
        for mistake in (lambda: sky.inputs[1], lambda: sky.inputs.append(1),
                        lambda: sky.replace(target="a650"), lambda: Request(targets="a650")):
            try:
                mistake()
            except Exception as error:
                answer.append(type(error).__name__)
    """) == [
        *["INPUT_FAILED", "ERROR", "a.frag", 2, "INPUT_FAILED", True, 1],
        *["IndexError", "AttributeError", "TypeError", "TypeError"],
    ]


def test_parts_keep_their_report_alive(evaluate):
    text = evaluate("""
        import gc
        instructions = analyze(sky).results[0].shaders[0].listing.instructions
        gc.collect()
        others = [analyze(sky.replace(targets=["a740"])) for _ in range(2)]
        answer = instructions[0].text
    """)
    assert text == shader_of(EXAMPLES / "sky.hlsl")["instructions"][0]["text"]


def test_other_threads_run_while_it_compiles(evaluate):
    """The compile reads a pipe that only another thread of Python can fill."""
    status = evaluate("""
        import faulthandler, os, threading
        faulthandler.dump_traceback_later(300, exit=True)
        os.mkfifo("costs.json")
        def fill():
            with open("costs.json", "w") as pipe:
                pipe.write("not a cost table")
        threading.Thread(target=fill).start()
        answer = analyze(sky.replace(cost_file="costs.json")).diagnostics[0].file
    """)
    assert status == "costs.json"


def test_forked_processes_do_not_share_workers(evaluate):
    hashes = evaluate("""
        import multiprocessing
        def code_of(file):
            return analyze(Request([Input(file)])).results[0].shaders[0].code_hash
        files = ["sky.hlsl", "blur.hlsl"] * 4
        before = [code_of(file) for file in files[:2]]
        with multiprocessing.get_context("fork").Pool(3) as pool:
            answer = before + pool.map(code_of, files) + [code_of(file) for file in files[:2]]
    """)
    assert hashes == [shader_of(EXAMPLES / f)["code_hash"] for f in ("sky.hlsl", "blur.hlsl")] * 6


def test_projects_measurements_and_diffs(evaluate, tmp_path):
    answer = evaluate("""
        import pathlib
        project = save_project_as(new_project("compute-glsl"), pathlib.Path("project"))
        first = find_revision(project)
        wide = first.replace(name="wide", settings=first.settings.replace(wave_size=32))
        request = request_for(project, first).replace(device="lavapipe")
        report = profile(request, ProfileOptions(Workload(dispatch=(2, 1, 1)), repeats=3))
        first = first.replace(measurement=to_measurement(report.profile))
        save_project(project.replace(revisions=[first, wide]))
        again = open_project("project")
        diff = compare(*(analyze(request_for(again, each)) for each in again.revisions))
        answer = [[each.name for each in again.revisions][1:], diff.shaders[0].same_code,
                  report.profile.stages[0].counters[0].invocations,
                  bool(again.revisions[0].measurement)]
    """)
    assert answer == [["wide"], False, 2 * 64, True]
    assert shader_of(tmp_path / "project", "--revision", "wide")["wave_size"] == 32


def test_batches_checks_and_captures(evaluate, tmp_path):
    shutil.copy(ROOT / "tests/captures/version-1.slcap", tmp_path)
    answer = evaluate("""
        items = run_batch(BatchOptions(["sky.hlsl", "blur.hlsl"]))
        verdicts = [check(items, CheckOptions([Budget(limits={"registers": most})])).passes
                    for most in (2, 256)]
        capture = open_capture("version-1.slcap")
        project = export_pipeline(capture, 0).project
        report = analyze(request_for(project, find_revision(project)))
        answer = [verdicts, report.status.name, len(capture.events)]
        try:
            export_pipeline(capture, 1000)
        except Error:
            answer.append("refused")
    """)
    listed = json.loads(text_of(tmp_path / "version-1.slcap", "--format", "json", command="import"))
    assert answer == [[False, True], "DONE", len(listed["events"]), "refused"]


def test_times_follow_the_card_and_the_workload(evaluate):
    answer = evaluate("""
        def report_at(*resolution):
            return analyze(Request([Input("raymarch.frag")], targets=["Steam Deck"],
                                   workload=Workload(resolution=resolution)))
        large, small = report_at(1280, 800), report_at(640, 400)
        estimate = large.results[0].shaders[0].estimate
        answer = [estimate.gpu, estimate.microseconds, find_card("steam-deck").title,
                  compare(large, small).shaders[0].time.change.verdict.name,
                  workload_of(to_json(small)).resolution]
    """)
    shader = shader_of(EXAMPLES / "raymarch.frag", "-t", "steamdeck", "--resolution", "1280x800")
    time = pytest.approx(shader["estimate"]["microseconds"], abs=0.01)
    assert answer == ["steamdeck", time, "Steam Deck", "FASTER", [640, 400]]


def test_a_pasted_command_becomes_a_request(evaluate):
    printed = evaluate("""
        report = analyze(from_command("dxc -spirv -T cs_6_0 -D RADIUS=2 blur.hlsl"))
        answer = json.loads(to_json(report))
    """)
    assert printed == analyze("-T", "cs_6_0", "-D", "RADIUS=2", "blur.hlsl", cwd=EXAMPLES)
