"""The offer to install DXC. A script of the test's own stands in for the download."""

import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from product import EXAMPLES, PROGRAM, ROOT, skip_if_dxc_was_not_recorded

SKY = EXAMPLES / "sky.hlsl"
QUESTION = "Download it from github.com now?"
INSTALLS = f'mkdir -p "$SHADERLENS_CACHE" && ln -s "{ROOT}/tests/dxc" "$SHADERLENS_CACHE/dxc"'


class Machine:
    """One without DXC, whose set-up script notes that it was called, and then does `effect`."""

    def __init__(self, folder, effect=INSTALLS):
        self.calls, tools = folder / "calls", folder / "tools"
        tools.mkdir()
        for tool in Path(os.environ["SHADERLENS_TOOLS"]).iterdir():
            if tool.name not in ("dxc", "provision"):
                (tools / tool.name).symlink_to(tool)
        (tools / "provision").write_text(f'#!/bin/sh\necho "$@" >>"{self.calls}"\n{effect}\n')
        (tools / "provision").chmod(0o755)
        path = [each for each in os.get_exec_path() if not shutil.which("dxc", path=each)]
        self.environment = {
            **{k: v for k, v in os.environ.items() if k not in ("SHADERLENS_DXC", "VULKAN_SDK")},
            "PATH": os.pathsep.join(path),
            "SHADERLENS_TOOLS": str(tools),
            "SHADERLENS_CACHE": str(folder / "cache"),
        }

    def run(self, *words, typed="", terminal=("stdin", "stderr"), **environment):
        """Gives what the terminal showed, and the JSON."""
        ours, theirs = pty.openpty()
        os.write(ours, typed.encode())
        streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.run(
            [PROGRAM, *map(str, words), "--format", "json"],
            stdout=subprocess.PIPE,
            env=self.environment | environment,
            check=False,
            **streams | dict.fromkeys(terminal, theirs),
        )
        os.write(theirs, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 65536)
        os.close(ours)
        os.close(theirs)
        skip_if_dxc_was_not_recorded()
        assert process.returncode == 0, shown
        return shown.decode(), json.loads(process.stdout)


def frontend_of(report):
    return report["results"][0]["compilers"]["frontend"]


def test_yes_installs_it_for_the_same_analysis(tmp_path):
    machine = Machine(tmp_path)
    shown, report = machine.run("analyze", SKY, typed="y\n")
    assert QUESTION in shown
    assert frontend_of(report).startswith("DXC")
    assert machine.calls.read_text() == "dxc\n"


@pytest.mark.parametrize("typed", ["n\n", "\n", "\x04"], ids=["no", "enter", "end"])
def test_no_is_remembered(tmp_path, typed):
    machine = Machine(tmp_path)
    shown, report = machine.run("analyze", SKY, typed=typed)
    assert QUESTION in shown
    assert not frontend_of(report).startswith("DXC")
    assert QUESTION not in machine.run("analyze", SKY, typed="y\n")[0]
    assert not machine.calls.exists()


def test_a_failed_download_does_not_fail_the_analysis(tmp_path):
    shown, report = Machine(tmp_path, "exit 3").run("analyze", SKY, typed="yes\n")
    assert "setting up dxc failed, so going on without it" in shown
    assert not frontend_of(report).startswith("DXC")


def test_it_waits_for_hlsl_at_a_terminal(write, tmp_path):
    machine = Machine(tmp_path)
    glsl = write("shaders/a.frag", "#version 450\nvoid main() {}\n")
    for words, options in [
        ([SKY], {"terminal": ["stdin"]}),
        ([SKY], {"terminal": ["stderr"]}),
        ([SKY], {"SHADERLENS_DXC": "none"}),
        ([SKY, "--compiler", "slang"], {}),
        ([glsl], {}),
    ]:
        assert QUESTION not in machine.run("analyze", *words, typed="y\n", **options)[0]
    assert QUESTION not in machine.run("batch", glsl.parent, typed="y\n")[0]
    assert not machine.calls.exists()
    write("shaders/b.hlsl", SKY.read_bytes())
    assert machine.run("batch", glsl.parent, typed="n\n")[0].count(QUESTION) == 1


def test_there_is_no_offer_where_dxc_is(tmp_path):
    machine = Machine(tmp_path)
    subprocess.run(INSTALLS, shell=True, env=machine.environment, check=True)
    shown, report = machine.run("analyze", SKY, typed="y\n")
    assert QUESTION not in shown
    assert frontend_of(report).startswith("DXC")
