#!/usr/bin/env python3
"""Analyses every file in some folders of Direct3D bytecode, and prints a row for each folder.

With --mini or --wicked, DXC first compiles that engine into the one folder, with debug information,
unless it has done so before. --routes then also analyses the source through SPIR-V, and compares
the times, and --plain compiles it without debug information, and compares the machine code.
"""

import argparse
import math
import os
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from corpus import Tally, analyse, count_shader
from engines import DXC, Corpus, mini_engine, wicked_engine
from invariants import Json

CARD = "steamdeck"


def in_parallel(work: Callable[[Path], Any], paths: Iterable[Path]) -> list[Any]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, paths))


def shaders_in(path: Path, *options: str) -> tuple[list[Json], str]:
    """Those of every entry point, or the first error."""
    _, errors, results = analyse(path, ["--time-limit", "600", *options], [CARD])
    if errors and "several entry points fit" in errors[0]:
        parts = [shaders_in(path, "-E", name) for name in re.findall(r"(\w+) \(", errors[0])]
        return [each for own, _ in parts for each in own], max(error for _, error in parts)
    shaders = [each for result in results.values() for each in result["shaders"]]
    return shaders, "".join(errors[:1])


def compile_to(output: Path, corpus: Corpus, source: Path, *flags: str) -> None:
    own = ["-I", str(source.parent), "-rootsig-define", "WICKED_ENGINE_DEFAULT_ROOTSIGNATURE"]
    command = [DXC, "-T", corpus.files[source], *flags, str(source), "-Fo", str(output)]
    command += own if corpus.name == "Wicked Engine" else []
    subprocess.run(command, capture_output=True, check=False)


def containers_of(corpus: Corpus, folder: Path) -> dict[Path, Path]:
    """Shaders of one name get names of their own."""
    seen: Counter[str] = Counter()
    outputs = {}
    for path in sorted(corpus.files):
        outputs[path] = folder / f"{path.stem}{'.again' * seen[path.stem]}.dxil"
        seen[path.stem] += 1
    return outputs


def tally_of(path: Path) -> Tally:
    shaders, error = shaders_in(path)
    tally = Tally(Counter(files=1, analysed=not error), [f"{path}: {error}"] if error else [])
    for shader in shaders:
        is_listed = any(each["file"].endswith("(disassembled)") for each in shader["locations"])
        own = Tally()
        count_shader(shader, str(path), own)
        kind = "listing" if is_listed else "source"
        tally.counts.update({kind: own.counts["arithmetic"], f"in {kind}": own.counts["located"]})
        tally.problems += [each for each in own.problems if "INVARIANT" in each]
    return tally


def measure_folder(folder: Path) -> list[str]:
    total = Tally()
    for tally in in_parallel(tally_of, sorted(folder.iterdir())):
        total.counts.update(tally.counts)
        total.problems += tally.problems
    shares = " | ".join(total.share(f"in {kind}", kind) for kind in ("source", "listing"))
    print(f"| {folder.name} | {total.counts['analysed']} of {total.counts['files']} | {shares} |")
    return total.problems


def compare_routes(corpus: Corpus, containers: dict[Path, Path]) -> list[str]:
    def ratios(source: Path) -> tuple[float, float] | None:
        sides = [shaders_in(containers[source])]
        sides.append(shaders_in(source, "-T", corpus.files[source], *corpus.flags))
        if any(error or not shaders for shaders, error in sides):
            return None
        dxil, spirv = (shaders[0] for shaders, _ in sides)
        return (
            dxil["estimate"]["microseconds"] / spirv["estimate"]["microseconds"],
            len(dxil["instructions"]) / len(spirv["instructions"]),
        )

    found = dict(zip(containers, in_parallel(ratios, containers), strict=True))
    pairs = {source: pair for source, pair in found.items() if pair}
    times = [time for time, _ in pairs.values()]
    tenths = statistics.quantiles(times, n=10)
    near = [sum(abs(math.log(each)) < math.log(limit) for each in times) for limit in (1.1, 1.5)]
    print(
        f"\n{corpus.name}, DXIL over SPIR-V, {len(times)} shaders: median {tenths[4]:.2f}, "
        f"tenths {tenths[0]:.2f} to {tenths[8]:.2f}, all {min(times):.2f} to {max(times):.2f}; "
        f"{near[0]} within 1.1 and {near[1]} within 1.5; "
        f"instructions {statistics.median(size for _, size in pairs.values()):.2f}"
    )
    return [f"{key.name}: {time:.2f}" for key, (time, _) in pairs.items() if not 2 / 3 < time < 1.5]


def compare_plain(corpus: Corpus, containers: dict[Path, Path]) -> list[str]:
    def differs(source: Path) -> bool:
        with tempfile.NamedTemporaryFile(suffix=".dxil") as plain:
            compile_to(Path(plain.name), corpus, source)
            sides = [shaders_in(Path(plain.name), "--no-trace"), shaders_in(containers[source])]
        return len({tuple(each["code_hash"] for each in shaders) for shaders, _ in sides}) != 1

    verdicts = zip(containers, in_parallel(differs, containers), strict=True)
    changed = [f"{source.name}: -Zi changes it" for source, verdict in verdicts if verdict]
    print(f"\n{corpus.name}: -Zi changes the machine code of {len(changed)} of {len(containers)}")
    return changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--mini", type=Path, help="microsoft/DirectX-Graphics-Samples")
    parser.add_argument("--wicked", type=Path, help="turanszkij/WickedEngine")
    parser.add_argument("--routes", action="store_true")
    parser.add_argument("--plain", action="store_true")
    parser.add_argument("--every", type=int, default=1, help="compare only every so many shaders")
    arguments = parser.parse_args()
    problems = []
    for finder, checkout in ((mini_engine, arguments.mini), (wicked_engine, arguments.wicked)):
        for corpus in finder(checkout.resolve()) if checkout else []:
            outputs = containers_of(corpus, arguments.folders[0])
            chosen = list(outputs.items())[:: arguments.every]
            for source, output in chosen:
                if not output.exists():
                    compile_to(output, corpus, source, "-Zi", "-Qembed_debug")
            valid = {source: output for source, output in chosen if output.exists()}
            problems += compare_routes(corpus, valid) if arguments.routes else []
            problems += compare_plain(corpus, valid) if arguments.plain else []
    if not arguments.routes and not arguments.plain:
        print("| Folder | Analysed | On a source line | On a line of the disassembly |")
        print("|---|---|---|---|")
        problems += [each for folder in arguments.folders for each in measure_folder(folder)]
    print("", *problems, sep="\n")


if __name__ == "__main__":
    main()
