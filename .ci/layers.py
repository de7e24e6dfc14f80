"""Holds the C++ sources to their layers: no include points up, and no folders form a cycle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

# A layer may include itself and those before it.
LAYERS = ["base", "model", "compile", "analysis", "output", "engine", "features", "programs"]

# The folder of src/ that each public header belongs to.
PUBLIC_HEADERS = {
    "base": ["defaulted", "diagnostic", "files"],
    "model": [
        *["analysis", "card", "cost", "estimate", "listing", "measurement", "names", "output_diff"],
        *["request", "result", "sample", "settings", "state", "targets", "tuning", "workload"],
    ],
    "analysis/diff": ["diff"],
    "output": ["glossary", "report"],
    "engine": ["analyze", "tools"],
    "features/batch": ["batch"],
    "features/calibrate": ["calibrate"],
    "features/capture": ["capture"],
    "features/check": ["check"],
    "features/editor": ["editor"],
    "features/explorer": ["workspace"],
    "features/frame": ["frame"],
    "features/git": ["git"],
    "features/install": ["dxc_offer"],
    "features/outputs": ["outputs"],
    "features/profile": ["profile"],
    "features/project": ["project"],
    "features/tune": ["tune"],
    "features": ["shaderlens"],
}
FOLDER_OF_HEADER = {name: folder for folder, names in PUBLIC_HEADERS.items() for name in names}

# These are built on the public API alone.
API_USERS = (
    "programs/cli",
    "programs/lsp",
    "programs/malioc",
    "programs/manual",
    "programs/rga",
    "programs/server",
)


def folder_of(name: PurePosixPath) -> str:
    """`name` is as an #include spells it."""
    if name.parts[0] == "shaderlens":
        return FOLDER_OF_HEADER.get(name.stem, "")
    return str(name.parent)


def layer_of(folder: str) -> int | None:
    layer = folder.partition("/")[0]
    return LAYERS.index(layer) if layer in LAYERS else None


def fault_in(folder: str, included: PurePosixPath) -> str | None:
    other = folder_of(included)
    own_layer, other_layer = layer_of(folder), layer_of(other)
    if ".." in included.parts:
        return "an include names its file from src/"
    if own_layer is None or other_layer is None:
        return None
    if other_layer > own_layer:
        return f"{LAYERS[own_layer]} comes before {LAYERS[other_layer]}"
    if folder.startswith("analysis") and other.startswith("compile") and other != "compile/spirv":
        return "of compile, the analyses use only the SPIR-V reader"
    if folder in API_USERS and included.parts[0] not in ("shaderlens", "programs"):
        return "this program uses only the public API"
    return None


def find_faults(root: Path) -> Iterator[str]:
    uses: dict[str, set[str]] = {}
    for top in (root / "src", root / "include"):
        for path in sorted(top.rglob("*.[ch]pp")):
            folder = folder_of(PurePosixPath(path.relative_to(top)))
            shown = path.relative_to(root)
            if layer_of(folder) is None:
                yield f"{shown}: it is in no layer of .ci/layers.py"
            for name in re.findall(r'^\s*#\s*include\s*["<](.+)[">]', path.read_text(), re.M):
                included = PurePosixPath(name)
                if fault := fault_in(folder, included):
                    yield f"{shown}: it includes {name}, but {fault}"
                elif folder_of(included) != folder:
                    uses.setdefault(folder, set()).add(folder_of(included))
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        yield "these folders include each other: " + " > ".join(reversed(error.args[1]))


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]))) or None)
