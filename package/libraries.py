"""Copies the shared libraries that some programs need, and points the programs at the copies."""

import os
import re
import shutil
import subprocess
from pathlib import Path

GLIBC = re.compile(r"lib(c|m|dl|rt|pthread|util|resolv)\.so\.\d|ld-linux.*")


def is_binary(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def dynamic_entries(binary: Path, readelf: Path) -> list[tuple[str, str]]:
    """Such as ("NEEDED", "libz.so.1"). patchelf would read all of the file to tell."""
    text = subprocess.check_output([readelf, "--dynamic", binary], text=True, env={})
    return re.findall(r"\((NEEDED|RPATH|RUNPATH)\).*\[(.*)\]", text)


def find_library(name: str, environments: list[Path]) -> Path:
    for environment in environments:
        if (environment / "lib" / name).exists():
            return environment / "lib" / name
    raise LookupError(f"{name} is in none of the pinned environments")


def point_at(binary: Path, present: list[str], folders: list[Path], patchelf: Path) -> None:
    wanted = ":".join(f"$ORIGIN/{os.path.relpath(each, binary.parent)}" for each in folders)
    if present == [wanted]:
        return
    # RPATH wins over LD_LIBRARY_PATH, where a Vulkan SDK has another SPIRV-Tools. But it also holds
    # for all that a program loads, and the system's own GPU drivers must not get our LLVM.
    kind = [] if binary.name == "shaderlens-runner" else ["--force-rpath"]
    subprocess.run([patchelf, *kind, "--set-rpath", wanted, binary], check=True)


def bundle_libraries(
    files: list[Path], environments: list[Path], prefix: Path, patchelf: Path, readelf: Path
) -> list[Path]:
    """Gives the libraries that it took. Of two with one name, the earlier environment's counts."""
    private = prefix / "lib/shaderlens"
    shutil.rmtree(private, ignore_errors=True)
    private.mkdir(parents=True)
    own = {path.name: path.parent for path in files if ".so" in path.name}
    pending = [path for path in files if is_binary(path)]
    taken: dict[str, Path] = {}
    while pending:
        binary = pending.pop()
        entries = dynamic_entries(binary, readelf)
        needed = [name for kind, name in entries if kind == "NEEDED" and not GLIBC.fullmatch(name)]
        for name in set(needed) - own.keys() - taken.keys():
            taken[name] = find_library(name, environments)
            pending.append(Path(shutil.copy(taken[name], private / name)))
        folders = {own[name] for name in needed if name in own}
        # Slang opens the libraries beside it by name.
        if binary.parent.name == "slang":
            folders.add(binary.parent)
        if needed:
            present = [path for kind, path in entries if kind != "NEEDED"]
            point_at(binary, present, [private, *sorted(folders)], patchelf)
    return list(taken.values())
