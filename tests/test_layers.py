"""The lint that holds the sources to their layers."""

import subprocess
import sys

import pytest

from product import ROOT


def lint(folder):
    words = [sys.executable, ROOT / ".ci/layers.py", folder]
    process = subprocess.run(words, capture_output=True, text=True, check=False)
    assert (process.returncode == 0) == (process.stderr == "")
    return process.stderr


def test_the_sources_keep_to_their_layers():
    assert lint(ROOT) == ""


@pytest.mark.parametrize(
    ("path", "included", "words"),
    [
        ("src/model/a.cpp", "engine/build.hpp", "model comes before engine"),
        ("src/output/a.cpp", "shaderlens/batch.hpp", "output comes before features"),
        ("include/shaderlens/files.hpp", "shaderlens/result.hpp", "base comes before model"),
        ("src/base/a.cpp", "../engine/build.hpp", "names its file from src/"),
        ("src/analysis/a.cpp", "compile/drivers/driver.hpp", "only the SPIR-V reader"),
        ("src/programs/cli/a.cpp", "base/files.hpp", "only the public API"),
        ("src/extras/a.cpp", "base/files.hpp", "in no layer"),
    ],
)
def test_an_include_that_points_up_is_refused(write, tmp_path, path, included, words):
    write(path, f'#include "{included}"\n')
    assert words in lint(tmp_path)


def test_a_cycle_within_a_layer_is_refused(write, tmp_path):
    write("src/features/capture/a.cpp", '#include "features/project/layout.hpp"\n')
    assert lint(tmp_path) == ""
    write("src/features/project/a.cpp", '#include "shaderlens/capture.hpp"\n')
    assert "include each other" in lint(tmp_path)
