"""Neovim, set up with the lines of docs/editors.md, shows what the language server gives."""

import json
import os
import re
import shutil
import subprocess

import pytest

from editing import time_in
from product import EXAMPLES, PROGRAM, ROOT, line_with, text_of
from test_tune import ANGLES

pytestmark = pytest.mark.skipif(not shutil.which("nvim"), reason="nvim is not on PATH")

MANIFEST = """
    targets = ["steamdeck"]
    workload.resolution = "256x144"
    [[shaders]]
    file = "."
    """
OPTIONS = ["-t", "steamdeck", "--resolution", "256x144"]


@pytest.fixture
def in_neovim(write, tmp_path):
    """Runs a scenario of neovim.lua on a file, and gives what it saw."""

    def run_scenario(scenario, path):
        (setup,) = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)
        write("shaders.toml", MANIFEST)
        script = ROOT / "tests/neovim.lua"
        process = subprocess.run(
            [
                "nvim",
                "--headless",
                "-n",
                "-u",
                write("init.lua", setup),
                "-l",
                script,
                scenario,
                path,
            ],
            cwd=tmp_path,
            env={
                **os.environ,
                **{f"XDG_{name}_HOME": str(tmp_path / ".own") for name in ("CONFIG", "DATA")},
                "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
                "SHADERLENS_DXC": "none",
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    return run_scenario


def test_typing_changes_the_hints_the_lens_and_the_errors(in_neovim, write):
    text = (EXAMPLES / "spots.hlsl").read_text().replace("float inside", "/* é🙂 */ float inside")
    path = write("spots.hlsl", text.replace("\n", "\r\n").encode())
    seen = in_neovim("typing", path)

    acos = line_with(path, "acos")
    answer = text_of(path, *OPTIONS)
    share, time = re.search(rf"(\d+%) +(\S+ [mu]s)  spots.hlsl:{acos} ", answer).groups()
    line = text.splitlines()[acos - 1]
    assert seen["hints"][str(acos)] == {"label": f"{share} {time}", "column": len(line.encode())}
    assert seen["lens"].startswith(time_in(answer))
    assert "Live registers" in seen["hover"]
    assert seen["error"] == {"line": acos, "word": "arccos"}
    edited = write("edited/spots.hlsl", text.replace("spotCount; ++i", "2; ++i"))
    assert seen["edited_lens"].startswith(time_in(text_of(edited, *OPTIONS)))
    assert "faster than saved" in seen["edited_lens"]
    assert "· as saved ·" in seen["saved_lens"]
    assert re.fullmatch(rf"http://127\.0\.0\.1:.*&line={acos}&.*", seen["address"])


def test_a_code_action_applies_a_patch_of_tune(in_neovim, write):
    text = ANGLES.replace("\n", "\r\n")
    path = write("a.frag", text.encode())
    assert "faster than saved" in in_neovim("tuning", path)["lens"]
    saved = path.read_bytes().decode()
    assert saved.count("\r\n") == saved.count("\n") > text.count("\n")
    assert "\r\r" not in saved


def test_an_unsaved_header_changes_the_lens_of_its_shader(in_neovim, write):
    loop = "float4 wave(float4 v) {\nfor (int i = 0; i < 10; ++i) v = sin(v) + v;\nreturn v; }"
    write(
        "a.hlsl",
        '#include "wave.hlsli"\nfloat4 main(float4 v : COLOR) : SV_Target {return wave(v);}',
    )
    seen = in_neovim("header", write("wave.hlsli", loop))
    assert list(seen["hints"]) == ["2"]
    assert "slower than saved" in seen["lens"]
