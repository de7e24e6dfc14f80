#!/usr/bin/env python3
"""Times `batch` on the GLSL pipelines of a checkout of SaschaWillems/Vulkan, against a script.

The script runs glslang on each file, then PROBE on each core with a share of the pipelines. PROBE
is any program that takes a driver's library as its argument, reads a line of SPIR-V paths for each
pipeline, and only has the driver compile it. Each time is the best of the rounds, which take turns.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "bin" / "shaderlens"
TOOLS = ROOT / "build" / "libexec" / "shaderlens"
CORES = 2

Pipeline = list[Path]


def find_pipelines(folder: Path) -> list[Pipeline]:
    pairs = [[path, path.with_suffix(".frag")] for path in sorted(folder.glob("*/*.vert"))]
    alone = [[path] for path in sorted(folder.glob("*/*.comp"))]
    return [pair for pair in pairs if pair[1].exists()] + alone


def write_manifest(path: Path, pipelines: list[Pipeline], repeats: int = 1) -> Path:
    entries = [
        {"stages": [{"file": str(file)} for file in files], "matrix": {"REPEAT": [*range(repeats)]}}
        for files in pipelines
    ]
    path.write_text(json.dumps({"shaders": entries}))
    return path


def run_batch(manifest: Path, *options: object) -> list[str]:
    """The status of each pipeline."""
    command = [PROGRAM, "batch", manifest, "--format", "json", *options]
    process = subprocess.run([*map(str, command)], capture_output=True, check=False)
    return [item["status"] for item in json.loads(process.stdout)["items"]]


def peak_megabytes(manifest: Path) -> float:
    """Of the command's own process, read while it waits to write its last items."""
    command = [PROGRAM, "batch", manifest, "--format", "json", "--no-cache"]
    peak = 0.0
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        for _ in process.stdout:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM"):
                    peak = int(line.split()[1]) / 1024
    return peak


def run_probe(probe: Path, lines: list[str]) -> int:
    """How many pipelines it compiled."""
    environment = {
        "LD_PRELOAD": "./fake_device.so",
        "AMDGPU_GPU_ID": "navi31",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    process = subprocess.run(
        [probe, "./driver.so"],
        input="\n".join(lines),
        cwd=TOOLS / "drivers" / "radv",
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    return process.stdout.count("\nms ") - process.stdout.count("\nfailed")


def compile_pipeline(work: Path, files: Pipeline) -> str:
    outputs = [work / f"{file.parent.name}-{file.name}.spv" for file in files]
    for file, output in zip(files, outputs, strict=True):
        command = [TOOLS / "glslang", "-V", "--target-env", "vulkan1.2", file, "-o", output]
        subprocess.run([*map(str, command)], capture_output=True, check=False)
    return " ".join(map(str, outputs))


def run_script(probe: Path, work: Path, pipelines: list[Pipeline]) -> None:
    with ThreadPoolExecutor(CORES) as pool:
        lines = list(pool.map(partial(compile_pipeline, work), pipelines))
        shares = [lines[core::CORES] for core in range(CORES)]
        assert sum(pool.map(partial(run_probe, probe), shares)) == len(pipelines)


def best_times(tasks: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    times = dict.fromkeys(tasks, float("inf"))
    for _ in range(rounds):
        for name, task in tasks.items():
            start = time.perf_counter()
            task()
            times[name] = min(times[name], time.perf_counter() - start)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("probe", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth pipeline")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    probe = arguments.probe.resolve()

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        found = find_pipelines(arguments.checkout.resolve() / "shaders" / "glsl")
        found = found[:: arguments.every]
        statuses = run_batch(write_manifest(work / "all.json", found), "--no-cache")
        pipelines = [
            files
            for files, status in zip(found, statuses, strict=True)
            if status == "ok" and run_probe(probe, [compile_pipeline(work, files)]) == 1
        ]
        manifest = write_manifest(work / "all.json", pipelines)

        def cold(jobs: int) -> None:
            run_batch(manifest, "-j", jobs, "--cache-dir", tempfile.mkdtemp(dir=work))

        cached = partial(run_batch, manifest, "--cache-dir", work / "cache")
        cached()
        tasks: dict[str, Callable[[], object]] = {
            "script": partial(run_script, probe, work, pipelines),
            "cold": partial(cold, CORES),
            "one": partial(cold, 1),
            "cached": cached,
        }
        times = best_times(tasks, arguments.rounds)
        short = peak_megabytes(manifest)
        long = peak_megabytes(write_manifest(work / "long.json", pipelines, repeats=10))

    print(f"{len(pipelines)} pipelines, {CORES} cores:", {k: round(v, 3) for k, v in times.items()})
    print(f"cold / script: {times['cold'] / times['script']:.2f}")
    print(f"one worker / two: {times['one'] / times['cold']:.2f}")
    print(f"cold / cached: {times['cold'] / times['cached']:.0f}")
    print(f"memory at ten times the length: {long / short:.2f} ({short:.0f} MB, {long:.0f} MB)")


if __name__ == "__main__":
    main()
