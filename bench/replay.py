#!/usr/bin/env python3
"""Records a program, and prints docs/replay.md's figures for it as one line of JSON.

    bench/replay.py --name game --card h100 --frames 200 -- ./program ARGUMENTS

It says how many replays leave the application's bytes. On a GPU it also times the last dispatch of
each pipeline as an exported project. The program is recorded once more without inputs, to show what
keeping them does to the recorded times. With `--card`, on any device, it estimates the frame's
dispatches. Times are in nanoseconds.

$SHADERLENS can name another build to measure.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("SHADERLENS", str(Path(__file__).resolve().parent.parent / "run"))

Row = dict[str, Any]


def run(*words: object) -> str:
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, check=False)
    if done.returncode != 0 and not done.stdout:
        raise SystemExit(done.stderr)
    return done.stdout


def answer_of(*words: object) -> Row:
    answer: Row = json.loads(run(*words, "--format", "json"))
    return answer


def time_dispatch(recording: Path, event: Row, plain: Row, card: str | None) -> Row:
    project = recording.with_name(f"event-{event['index']}")
    run("import", recording, "--event", event["index"], "--export", project)
    row = {"event": event["index"], "recorded": event["time"], "without_inputs": plain["time"]}
    words = ["profile", project, "--revision", "captured", *(["-t", card] if card else [])]
    for name, options in [("replayed", []), ("unchecked", ["--unchecked"])]:
        profile = answer_of(*words, *options)["profile"]
        row[name] = profile["timing"]["median"]
    return row


def measure(recording: Path, plain: Path, card: str | None) -> Row:
    checks = answer_of("import", recording, "--verify")["checks"]
    same = sum(each["compared_bytes"] > 0 and each["differing_bytes"] == 0 for each in checks)
    capture = answer_of("import", recording)
    row = {"device": capture["device"], "replays": len(checks), "same": same}
    events, others = capture["events"], answer_of("import", plain)["events"]
    dispatches = [each for each in events if each["kind"] == "dispatch"]
    if not capture["is_cpu"]:
        last = {each["pipeline"]: each for each in dispatches}
        row["dispatches"] = [
            time_dispatch(recording, each, others[each["index"]], card) for each in last.values()
        ]
        row["recorded"] = sum(each["time"] for each in dispatches)
        row["without_inputs"] = sum(others[each["index"]]["time"] for each in dispatches)
        first, final = (others[dispatches[at]["index"]] for at in (0, -1))
        row["first_to_last"] = final["start"] + final["time"] - first["start"]
    if card:
        estimates = answer_of("import", recording, "-t", card)["events"]
        times = {each["event"]: 1000 * each["times"][0]["microseconds"] for each in estimates}
        row["estimates"] = {each["pipeline"]: times[each["index"]] for each in dispatches}
        row["estimated"] = sum(times[each["index"]] for each in dispatches)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--card")
    parser.add_argument("--name", required=True)
    parser.add_argument("--frames", default="10")
    parser.add_argument("--submissions")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    chosen = (
        ["--submissions", options.submissions]
        if options.submissions
        else ["--frames", options.frames]
    )
    with tempfile.TemporaryDirectory() as folder:
        recording, plain = Path(folder, "inputs.slcap"), Path(folder, "plain.slcap")
        run("record", "-o", plain, *chosen, "--", *options.command)
        run("record", "-o", recording, *chosen, "--inputs", "--instrument", "--", *options.command)
        print(json.dumps({"program": options.name} | measure(recording, plain, options.card)))


if __name__ == "__main__":
    main()
