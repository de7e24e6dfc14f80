#!/usr/bin/env python3
"""Runs `batch` on the shaders of three public projects, for gfx1100.

Each file gets the profile and flags that its project gives it. One that fails is tried with DXC or
glslang alone, and counts unless that fails too. This prints how many analyse, and then why each of
the others does not. HLSL goes through DXC, which must be on PATH or in $SHADERLENS_DXC, and then
through the bundled compiler. With --bundled it goes only through the compilers named, and every
file counts.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("SHADERLENS_PROGRAM") or ROOT / "build" / "bin" / "shaderlens")
GLSLANG = ROOT / "build" / "libexec" / "shaderlens" / "glslang"
DXC = os.environ.get("SHADERLENS_DXC", "dxc")

PROFILES = {
    **{"vert": "vs", "tesc": "hs", "tese": "ds", "geom": "gs", "frag": "ps", "comp": "cs"},
    **{"task": "as", "mesh": "ms"},
    **dict.fromkeys(["rgen", "rint", "rahit", "rchit", "rmiss", "rcall"], "lib"),
}
BINDLESS_SETS = [
    "SAMPLER",
    "STORAGE_BUFFER",
    "UNIFORM_TEXEL_BUFFER",
    "SAMPLED_IMAGE",
    "STORAGE_IMAGE",
    "STORAGE_TEXEL_BUFFER",
    "ACCELERATION_STRUCTURE",
]


@dataclass
class Corpus:
    name: str
    # The profile of each file; empty for GLSL.
    files: dict[Path, str]
    flags: list[str] = field(default_factory=list)


def by_name(folder: Path) -> dict[Path, str]:
    """Both engines name their files for the stage, as blurCS.hlsl; the rest are compute passes."""
    stages = {
        path: re.search(r"(VS|HS|DS|GS|PS|CS|AS|MS|LIB)(?=[_.\d])", path.name)
        for path in sorted(folder.rglob("*.hlsl"))
    }
    return {path: f"{stage[0].lower() if stage else 'cs'}_6_6" for path, stage in stages.items()}


def mini_engine(checkout: Path) -> list[Corpus]:
    return [Corpus("MiniEngine", by_name(checkout / "MiniEngine"), ["-fspv-target-env=vulkan1.2"])]


def wicked_engine(checkout: Path) -> list[Corpus]:
    folder = checkout / "WickedEngine" / "shaders"
    flags = ["-fspv-target-env=vulkan1.3", "-fvk-use-dx-layout", "-fvk-use-dx-position-w"]
    flags += ["-I", str(folder)]
    for index, kind in enumerate("btus"):
        flags += [f"-fvk-{kind}-shift", str(1000 * index), "0"]
    for number, name in enumerate(BINDLESS_SETS, 1):
        flags += ["-D", f"DESCRIPTOR_SET_BINDLESS_{name}={number}"]
    return [Corpus("Wicked Engine", by_name(folder), flags)]


def vulkan_examples(checkout: Path) -> list[Corpus]:
    def files(language: str) -> list[Path]:
        found = sorted((checkout / "shaders" / language).rglob("*"))
        return [path for path in found if path.suffix[1:] in PROFILES]

    hlsl = {path: f"{PROFILES[path.suffix[1:]]}_6_6" for path in files("hlsl")}
    return [
        Corpus("Vulkan examples, GLSL", dict.fromkeys(files("glsl"), "")),
        Corpus("Vulkan examples, HLSL", hlsl, ["-fspv-target-env=vulkan1.2"]),
    ]


def compiles(corpus: Corpus, path: Path) -> bool:
    """Both compilers validate what they make."""
    if profile := corpus.files[path]:
        command = [DXC, "-spirv", "-T", profile, *corpus.flags, "-Fo", os.devnull]
    else:
        command = [str(GLSLANG), "-V", "--target-env", "vulkan1.2", "--spirv-val", "-o", os.devnull]
    return subprocess.run([*command, str(path)], capture_output=True, check=False).returncode == 0


def failures(corpus: Corpus, paths: list[Path], dxc: str, *options: str) -> dict[str, str]:
    """Why a file does not analyse, by its path. All its entry points must."""
    entries = [{"file": str(path), "profile": corpus.files[path]} for path in paths]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as manifest:
        json.dump({"flags": corpus.flags, "shaders": entries}, manifest)
        manifest.flush()
        process = subprocess.run(
            [str(PROGRAM), "batch", manifest.name, "--format", "json", *options],
            stdout=subprocess.PIPE,
            check=False,
            env={**os.environ, "SHADERLENS_DXC": dxc},
        )
    items = json.loads(process.stdout)["items"]
    assert {item["file"] for item in items} == set(map(str, paths))
    return {
        item["file"]: f"{item['file']}: {item['message']}"
        for item in items
        if item["status"] != "ok"
    }


def measure(corpus: Corpus) -> list[str]:
    failed = failures(corpus, list(corpus.files), os.environ.get("SHADERLENS_DXC", ""))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = pool.map(lambda path: compiles(corpus, Path(path)), failed)
        invalid = {path for path, verdict in zip(failed, verdicts, strict=True) if not verdict}
    valid = [path for path in corpus.files if str(path) not in invalid]
    causes = [
        f"{'invalid' if path in invalid else 'FAILS'}: {text}" for path, text in failed.items()
    ]
    counts = [len(corpus.files) - len(failed)]
    if any(corpus.files.values()):
        bundled = failures(corpus, valid, "none")
        counts.append(len(valid) - len(bundled))
        causes += [f"bundled: {text}" for text in bundled.values()]
    shares = " | ".join(f"{count} ({100 * count / len(valid):.1f}%)" for count in counts)
    print(f"| {corpus.name} | {len(valid)} of {len(corpus.files)} | {shares} |", flush=True)
    return causes


def measure_bundled(corpus: Corpus, compilers: list[str], options: list[str]) -> list[str]:
    paths = list(corpus.files)
    failed = {
        name: failures(corpus, paths, "none", "--compiler", name, *options) for name in compilers
    }
    counts = " | ".join(str(len(paths) - len(each)) for each in failed.values())
    print(f"| {corpus.name} | {len(paths)} | {counts} |", flush=True)
    return [f"{name}: {text}" for name, each in failed.items() for text in each.values()]


def main() -> None:
    finders = {"mini": mini_engine, "wicked": wicked_engine, "examples": vulkan_examples}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mini", type=Path, help="microsoft/DirectX-Graphics-Samples")
    parser.add_argument("--wicked", type=Path, help="turanszkij/WickedEngine")
    parser.add_argument("--examples", type=Path, help="SaschaWillems/Vulkan")
    parser.add_argument("--bundled", action="append", choices=["slang", "glslang"])
    parser.add_argument("--jobs", help="as for `batch`, with --bundled")
    arguments = parser.parse_args()
    checkouts = {name: path for name in finders if (path := getattr(arguments, name))}
    corpora = [each for name, path in checkouts.items() for each in finders[name](path.resolve())]
    if compilers := arguments.bundled:
        print(f"| Shaders | Files | {' | '.join(compilers)} |\n|---|---|{'---|' * len(compilers)}")
        options = ["--jobs", arguments.jobs] if arguments.jobs else []
        hlsl = [corpus for corpus in corpora if any(corpus.files.values())]
        causes = [cause for each in hlsl for cause in measure_bundled(each, compilers, options)]
    else:
        print("| Shaders | Valid SPIR-V | Analysed | With the bundled compiler |")
        print("|---|---|---|---|")
        causes = [cause for corpus in corpora for cause in measure(corpus)]
    print("", *causes, sep="\n")


if __name__ == "__main__":
    main()
