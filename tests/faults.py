"""Breaks the product at its calls on a folder, as faults.cpp says."""

import functools
import subprocess

from product import ROOT, TOOLS


@functools.cache
def build_library(folder):
    library = folder / "faults.so"
    compiler = (TOOLS / "glslang").readlink().with_name("x86_64-conda-linux-gnu-g++")
    source = ROOT / "tests" / "faults.cpp"
    subprocess.run([compiler, "-std=c++20", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


def fault_environment(library, fault, step, folder):
    names = {"LD_PRELOAD": library, "FAULT": fault, "FAULT_STEP": step, "FAULT_FOLDER": folder}
    return {name: str(value) for name, value in names.items()}
