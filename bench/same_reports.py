#!/usr/bin/env python3
"""Compares the reports of two builds of shaderlens, shader by shader.

Each file is analysed alone for one target of each vendor. Prints how many JSON reports are the
same, then each field that differs, with a file in which it does. Exits 1 if any does.
"""

import argparse
import gzip
import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# It changes with each build of a driver.
IGNORED = "Driver pipeline hash"


def report_of(program: Path, shader: Path, targets: str) -> bytes:
    words = [str(program), "analyze", shader.name, "-t", targets, "--format", "json"]
    return subprocess.run(words, cwd=shader.parent, capture_output=True, check=False).stdout


def kept_report_of(program: Path, shader: Path, targets: str, folder: Path) -> bytes:
    kept = folder / hashlib.sha256(f"{program} {shader} {targets}".encode()).hexdigest()
    if not kept.exists():
        kept.write_bytes(gzip.compress(report_of(program, shader, targets), 1))
    return gzip.decompress(kept.read_bytes())


def differences(old: object, new: object, path: str) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        path += f"({old['target']})" if "shaders" in old else ""
        for key in (old.keys() | new.keys()) - {IGNORED}:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for before, after in zip(old, new, strict=True):
            yield from differences(before, after, path + "[]")
    else:
        yield path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--old", type=Path, required=True, help="a program")
    parser.add_argument("--new", type=Path, required=True, help="another")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the old reports")
    parser.add_argument("--targets", default="all")
    parser.add_argument("shaders", type=Path, nargs="+")
    given = parser.parse_args()
    given.keep.mkdir(parents=True, exist_ok=True)

    def compare(shader: Path) -> set[str]:
        old = kept_report_of(given.old.resolve(), shader.resolve(), given.targets, given.keep)
        new = report_of(given.new.resolve(), shader.resolve(), given.targets)
        return set(differences(json.loads(old), json.loads(new), ""))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = list(pool.map(compare, given.shaders))
    by_field = defaultdict(list)
    for shader, fields in zip(given.shaders, found, strict=True):
        for field in fields:
            by_field[field].append(shader)
    print(f"{found.count(set())} of {len(found)} reports are the same")
    for field, shaders in sorted(by_field.items()):
        print(f"{len(shaders):5} {field}, as in {shaders[0]}")
    sys.exit(bool(by_field))


if __name__ == "__main__":
    main()
