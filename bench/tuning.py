#!/usr/bin/env python3
"""Tunes 30 public shaders, checks each patch from outside, and prints docs/tune.md's figures.

The shaders are rows of bench/sets/passes.json, as their authors keep them: every second of
MiniEngine and of the Vulkan examples, and every seventh of RetroArch. bench/public_passes.py says
what to check out. The files are copied, so the checkouts stay as they are.

Each patch is applied with `git apply`. `diff --outputs` then compares the two sides on inputs that
the search did not see: two other seeds, and `--picture` in every texture that takes it. On a GPU,
`profile --against` times them.

$SHADERLENS can name another build to measure, and $CARDS other cards.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
PROGRAM = os.environ.get("SHADERLENS", str(BENCH.parent / "run"))
# A GPU that times the patches must be the last of them.
CARDS = os.environ.get("CARDS", "quest3,steamdeck,h100").split(",")
STEPS = {"miniengine": 2, "samples": 2, "retroarch": 7}

Row = dict[str, Any]


def chosen_rows() -> list[Row]:
    rows = json.loads((BENCH / "sets" / "passes.json").read_text())
    return [
        row
        for family, step in STEPS.items()
        for row in [each for each in rows if each["name"].startswith(family)][::step]
    ]


def answer_of(folder: Path, *words: str) -> Row:
    command = [PROGRAM, *words, "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return json.loads(done.stdout) if done.returncode == 0 else {"failure": done.stderr.strip()}


class Trial:
    """One shader, with a patched copy beside it so that both find the same includes."""

    def __init__(self, row: Row, checkouts: Path) -> None:
        self.source = checkouts / row["source"]
        self.folder = self.source.parent
        self.copy = self.source.with_name("tuned-" + self.source.name)
        self.options = row["options"] + (
            ["--render-target", row["format"]] if "format" in row else []
        )
        # Slang declares a format for a texture of integers, which the row must not contradict.
        self.options = [each.replace("=r8ui", "=r32ui") for each in self.options]

    def search(self, budget: str) -> Row:
        shutil.copy(self.source, self.copy)
        start = time.monotonic()
        tuning = answer_of(
            self.folder,
            "tune",
            self.copy.name,
            "-t",
            ",".join(CARDS),
            "--budget",
            budget,
            *self.options,
        )
        return {
            "seconds": round(time.monotonic() - start, 1),
            **{key: tuning.get(key) for key in ("failure", "complete", "best", "inputs")},
            "candidates": [
                {key: each[key] for key in ("kind", "change", "objection", "times", "measured")}
                for each in tuning.get("candidates", [])
            ],
        }

    def apply(self, best: Row) -> list[str]:
        """Gives the options that the new side needs."""
        shutil.copy(self.source, self.copy)
        subprocess.run(
            ["git", "apply", "--whitespace=nowarn", "-"],
            input=best["patch"].encode(),
            cwd=self.folder,
            env=os.environ | {"GIT_DIR": os.devnull},
            check=True,
        )
        dispatch = ["--dispatch", ",".join(map(str, best["dispatch"]))] if best["dispatch"] else []
        return dispatch

    def unseen_errors(self, found: Row, picture: Path) -> list[Row]:
        own = self.apply(found["best"])
        textures = [each["name"] for each in found["inputs"] if "of noise" in each["value"]]
        words = [
            "diff",
            "--outputs",
            self.source.name,
            self.copy.name,
            "-t",
            CARDS[0],
            *self.options,
        ]
        words += ["--new", shlex.join(own)] if own else []

        def error_with(*inputs: str) -> Row | None:
            outputs = answer_of(self.folder, *words, *inputs).get("outputs")
            return (
                max(outputs, key=lambda each: each["error"] + each["new_non_finite"])
                if outputs
                else None
            )

        taken = [
            word
            for name in textures
            if error_with("--input", f"{name}={picture}")
            for word in ("--input", f"{name}={picture}")
        ]
        sets = [["--seed", "101"], ["--seed", "202"], ["--seed", "303", *taken]]
        return [
            error_with(*inputs) or {"error": 1, "flip": 1, "new_non_finite": 0} for inputs in sets
        ]

    def measured_ratio(self, best: Row) -> Row:
        if self.apply(best):
            return {"ratio": None, "failure": "a profile gives both sides one dispatch"}
        words = ["profile", self.copy.name, "--against", self.source.name, "-t", "none"]
        report = answer_of(self.folder, *words, "--unchecked", "--repeats", "15", *self.options)
        comparison = report.get("profile", {}).get("comparison") or report
        return {key: comparison.get(key) for key in ("ratio", "verdict", "failure")}


def gains_of(found: Row) -> list[float]:
    times = found["best"]["times"] if found["best"] else {}
    return [1 - times[card]["new"] / times[card]["old"] if times else 0 for card in CARDS]


def wave_gain_of(found: Row) -> float:
    """A wave size is a setting of the pipeline, so it is in no patch."""
    return max(
        (
            float(1 - card["new"] / card["old"])
            for each in found["candidates"]
            if each["kind"] == "wave_size" and not each["objection"]
            for card in each["times"].values()
        ),
        default=0,
    )


def print_row(name: str, found: Row) -> None:
    cells = [f"{gain:5.0%}" for gain in gains_of(found)] + [f"{found['seconds']:4.0f} s"]
    if wave_gain := wave_gain_of(found):
        cells.append(f"by wave size {wave_gain:.0%}")
    if best := found["best"]:
        cells.append(f"error {best['error']:.4f}")
        if unseen := found.get("unseen"):
            cells.append(f"unseen {max(each['error'] for each in unseen):.4f}")
        if measured := found.get("measured"):
            cells.append(f"measured {measured['ratio'] or measured['failure']}")
        cells.append(best["change"][:70])
    print(f"{name:48}", *cells, found["failure"] or "", flush=True)


def print_summary(results: dict[str, Row]) -> None:
    every = list(results.values())
    patched = [each for each in every if each["best"]]
    seconds = [each["seconds"] for each in every]
    failures = sum(bool(each["failure"]) for each in every)
    print(f"{len(patched)} patches for {len(every)} shaders; {failures} failed")
    print(f"15% or more on a card: {sum(max(gains_of(each)) >= 0.15 for each in every)}")
    for index, card in enumerate(CARDS):
        print(f"  on {card}: {sum(gains_of(each)[index] >= 0.15 for each in every)}")
    with_waves = sum(max(*gains_of(each), wave_gain_of(each)) >= 0.15 for each in every)
    print(f"  with wave sizes too: {with_waves}")
    print(f"seconds: median {statistics.median(seconds):.0f}, most {max(seconds):.0f}")
    if unseen := [each for found in patched for each in found.get("unseen", [])]:
        holding = sum(each["error"] <= 0.01 and not each["new_non_finite"] for each in unseen)
        most = max(each["error"] for each in unseen)
        print(f"unseen inputs: {holding} of {len(unseen)} within 0.01; the most is {most:.4f}")
    if timed := [each for each in patched if each.get("measured", {}).get("ratio")]:
        slower = sum(each["measured"]["verdict"] == "slower" for each in timed)
        print(f"measured: {len(timed)}; slower: {slower}")
        claims = [each["measured"]["verdict"] for each in timed if gains_of(each)[-1] > 0.1]
        print(f"claims above 10% on {CARDS[-1]}: {claims.count('faster')} of {len(claims)} show")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkouts", type=Path)
    parser.add_argument(
        "results", type=Path, help="JSON; a shader that it has is not searched again"
    )
    parser.add_argument("--only", default="", help="a part of the shaders' names")
    parser.add_argument(
        "--picture", type=Path, help="check the errors, with this as the real input"
    )
    parser.add_argument("--budget", default="100", help="seconds for each search")
    parser.add_argument("--time", action="store_true", help="time the patches on the GPU")
    arguments = parser.parse_args()
    results = json.loads(arguments.results.read_text()) if arguments.results.exists() else {}
    for row in (each for each in chosen_rows() if arguments.only in each["name"]):
        trial = Trial(row, arguments.checkouts)
        found = results[row["name"]] = results.get(row["name"]) or trial.search(arguments.budget)
        if found["best"] and arguments.picture:
            found["unseen"] = trial.unseen_errors(found, arguments.picture.resolve())
        if found["best"] and arguments.time:
            found["measured"] = trial.measured_ratio(found["best"])
        trial.copy.unlink(missing_ok=True)
        print_row(row["name"], found)
        arguments.results.write_text(json.dumps(results, indent=1))
    print_summary(results)


if __name__ == "__main__":
    main()
