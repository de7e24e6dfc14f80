"""A file is written whole or not at all, and never over one that the run read."""

import functools
import json
import os
import resource
import signal
import subprocess
import time

import pytest

from batches import refusal
from explorer import files_in
from faults import build_library, fault_environment
from product import PROGRAM, ROOT, run, text_of

SHADER = """
    #version 450
    #include "numbers.txt"
    layout(binding = 0) buffer B { float v; };
    void main() { v = GAIN; }
"""


@pytest.fixture
def faults(tmp_path_factory):
    return functools.partial(fault_environment, build_library(tmp_path_factory.getbasetemp()))


@pytest.fixture
def folder(write, tmp_path):
    write("numbers.txt", "#define GAIN 2.0\n")
    write("a.comp", SHADER)
    write("broken.comp", SHADER + "typo")
    write("all.toml", '[[shaders]]\nfile = "a.comp"')
    write("budgets.toml", "[[budgets]]\ncost = 1000")
    write("costs.json", "{}")
    write("flags.rsp", "-DSPARE")
    (tmp_path / "soft.txt").symlink_to("numbers.txt")
    (tmp_path / "hard.txt").hardlink_to(tmp_path / "numbers.txt")
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "analyze a.comp -o numbers.txt",
        "analyze a.comp -o soft.txt",
        "analyze a.comp -o hard.txt",
        "analyze broken.comp --format json -o numbers.txt",
        "analyze a.comp -t voodoo --format json -o a.comp",
        "analyze a.comp @flags.rsp -o flags.rsp",
        "analyze a.comp --costs costs.json -o costs.json",
        "diff a.comp a.comp -o numbers.txt",
        "costs a.comp -o numbers.txt",
        "batch all.toml --no-cache -o numbers.txt",
        "batch all.toml --no-cache -o all.toml",
        "check a.comp --no-cache --no-spills -o numbers.txt",
        "check a.comp --no-cache --budgets budgets.toml -o budgets.toml",
        "check a.comp --no-cache --update -o shaderlens-baseline.json",
    ],
)
def test_no_output_replaces_what_the_run_read(folder, line):
    before = files_in(folder)
    assert "would overwrite" in refusal(*line.split(), cwd=folder, status=2)
    assert files_in(folder) == before


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("base.json", '{"schema": 1, "items": []}', "baseline"),
        ("other.toml", '[[shaders]]\nfile = "a.comp"', "manifest"),
        ("limits.json", '{"budgets": [{"cost": 1}]}', "file of budgets"),
        ("project/shaderlens.toml", "format = 1", "file of a project"),
        ("other.frag", "", "shader or header"),
    ],
)
def test_no_output_replaces_a_document_that_the_run_did_not_read(folder, write, name, text, kind):
    path = write(name, text)
    before = path.read_bytes()
    said = refusal("batch", "a.comp", "--no-cache", "-o", name, cwd=folder, status=2)
    assert f"-o would overwrite this {kind}" in said
    assert path.read_bytes() == before


def test_a_report_replaces_an_earlier_one(folder):
    for _ in range(2):
        words = ("a.comp", "--no-cache", "--format", "json", "-o", "out.json")
        text_of(*words, command="batch", cwd=folder)
    text_of("a.comp", "--no-cache", "--no-spills", "-o", "out.json", command="check", cwd=folder)


def test_a_cached_result_protects_its_headers(folder):
    words = ("batch", "a.comp", "--cache-dir", "cache")
    assert run(*words, cwd=folder).returncode == 0
    assert "would overwrite" in refusal(*words, "-o", "numbers.txt", cwd=folder, status=2)


def test_a_header_that_only_the_compiler_finds_is_protected(write, tmp_path):
    header = write("numbers.txt", "#define GAIN 2.0\n")
    write(
        "a.hlsl",
        '#define NAME "numbers.txt"\n#include NAME\nfloat main() : SV_Target { return GAIN; }',
    )
    for command in ("analyze", "costs"):
        words = (command, "a.hlsl", "--compiler", "glslang", "-o", header)
        assert run(*words, cwd=tmp_path).returncode != 0
        assert header.read_text() == "#define GAIN 2.0\n"


@pytest.mark.parametrize("fault", ["none", "no_unnamed_files"])
def test_links_and_permissions_stay(folder, faults, fault):
    report = folder / "report.json"
    (folder / "link").symlink_to("report.json")
    names = {*files_in(folder), "link", "report.json"}
    words = ("a.comp", "--format", "json", "-o", "link")
    text_of(*words, cwd=folder, **faults(fault, 1, folder))
    report.write_text("old")
    report.chmod(0o640)
    text_of(*words, cwd=folder, **faults(fault, 1, folder))
    assert json.loads(report.read_text())["results"]
    assert (report.stat().st_mode & 0o777, (folder / "link").is_symlink()) == (0o640, True)
    assert files_in(folder).keys() == names


def test_a_descriptors_file_is_added_to(folder, write):
    log = write("build.log", "before\n")
    with log.open("a") as stream:
        words = [PROGRAM, "analyze", "a.comp", "-o", "/dev/stdout"]
        subprocess.run(words, stdout=stream, cwd=folder, check=True)
    assert log.read_text() == "before\n" + text_of("a.comp", cwd=folder)


@pytest.mark.parametrize("line", ["analyze a.comp", "check a.comp --no-cache --update"])
def test_a_full_disk_is_named_and_the_old_file_stays(folder, write, faults, line):
    old = write("out/old.json", '{"schema": 1, "items": []}' if "--update" in line else "{}")
    before = files_in(folder)
    option = "--baseline" if "--update" in line else "-o"
    said = refusal(
        *line.split(), option, old, cwd=folder, status=3, **faults("full", 1, old.parent)
    )
    assert "No space left on device" in said
    assert files_in(folder) == before


@pytest.mark.parametrize("line", ["targets", "--help", "batch a.comp --no-cache"])
def test_a_full_standard_output_is_named(folder, line):
    with open("/dev/full", "w") as full:
        process = subprocess.run(
            [PROGRAM, *line.split()], stdout=full, stderr=subprocess.PIPE, cwd=folder, check=False
        )
    assert process.returncode == 3
    assert b"standard output: No space left on device" in process.stderr


def test_a_full_temporary_folder_is_named(folder, faults):
    (folder / "tmp").mkdir()
    fault = faults("no_free_blocks", 1, folder / "tmp")
    said = refusal("analyze", "a.comp", cwd=folder, status=3, TMPDIR=str(folder / "tmp"), **fault)
    assert "(see TMPDIR): No space left on device" in said


def test_a_limit_on_file_sizes_is_named(write):
    old = write("old.txt", "old")
    process = subprocess.run(
        [PROGRAM, "import", ROOT / "tests/captures/version-1.slcap", "-o", old],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        check=False,
    )
    assert (process.returncode, b"File too large" in process.stderr) == (3, True)
    assert files_in(old.parent) == {"old.txt": b"old"}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE, signal.SIGKILL])
def test_an_interrupted_batch_leaves_nothing(folder, write, tmp_path_factory, ending):
    temporary = tmp_path_factory.mktemp("temporary")
    write("many.toml", f'[[shaders]]\nfile = "a.comp"\nmatrix.N = {list(range(5000))}')
    write("report.txt", "old")
    before = files_in(folder)
    with subprocess.Popen(
        [PROGRAM, "batch", "many.toml", "-j", "1", "--no-cache", "-o", "report.txt"],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(temporary.iterdir()):
            time.sleep(0.002)
        process.send_signal(ending)
    assert process.returncode == -ending
    assert files_in(folder) == before
    assert ending == signal.SIGKILL or not any(temporary.iterdir())


@pytest.mark.parametrize("program", ["no-such-program", "true", "false"])
def test_a_recording_stays_until_there_is_a_new_one(write, program):
    old = write("old.slcap", (ROOT / "tests/captures/version-1.slcap").read_bytes())
    before = files_in(old.parent)
    for output in (old, old.with_name("new.slcap")):
        said = refusal("record", "-o", output, "--", program)
        assert ("failed with status 1" in said) == (program == "false")
    assert files_in(old.parent) == before
