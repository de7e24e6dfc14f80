"""Completes an installation with the tools of the cache, so that it needs nothing but glibc."""

import argparse
import json
import shutil
import sys
from pathlib import Path

from libraries import bundle_libraries
from licences import write_licences

# Their headers, or a static library, are compiled into our programs.
COMPILED_IN = [
    "cli11",
    "cpp-httplib",
    "libvulkan-headers",
    "nlohmann_json",
    "spirv-headers",
    "tomlplusplus",
]


def copy_folder(source: Path, copy: Path) -> None:
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns("*.lock"))


def copy_lavapipe(source: Path, copy: Path) -> list[Path]:
    """Only the loader and the driver, which it gives."""
    shutil.rmtree(copy, ignore_errors=True)
    (copy / "lib").mkdir(parents=True)
    libraries = [source / "lib" / name for name in ("libvulkan.so.1", "libvulkan_lvp.so")]
    for library in libraries:
        shutil.copy(library, copy / "lib")
    path = Path("share/vulkan/icd.d/lvp_icd.x86_64.json")
    manifest = json.loads((source / path).read_text())
    manifest["ICD"]["library_path"] = "../../../lib/libvulkan_lvp.so"
    (copy / path).parent.mkdir(parents=True)
    (copy / path).write_text(json.dumps(manifest, indent=1))
    (copy / ".complete").touch()
    return libraries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    environment_names = ("toolchain", "mesa-tools", "lavapipe", "rust")
    copied_names = ("slang", "pages", "drivers", "translator", "naga", "pictures")
    for name in (*environment_names, *copied_names, "mesa", "dxil-spirv", "patchelf"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    given = parser.parse_args()
    prefix = given.prefix.resolve()
    tools = prefix / "libexec/shaderlens"

    for name in copied_names:
        copy_folder(getattr(given, name), tools / name)
    for name in ("naga", "pictures"):
        shutil.rmtree(tools / name / "licences")
    glslang = given.toolchain / "bin/glslang"
    shutil.copy(glslang, tools)
    taken = [glslang, *copy_lavapipe(given.lavapipe, tools / "lavapipe")]

    files = [prefix / "bin/shaderlens", *prefix.glob("lib/libshaderlens.so*"), *tools.rglob("*")]
    environments = [given.toolchain, given.mesa_tools, given.lavapipe]
    readelf = given.toolchain / "bin/x86_64-conda-linux-gnu-readelf"
    taken += bundle_libraries(files, environments, prefix, given.patchelf, readelf)

    (crate,) = given.mesa.glob("subprojects/packagecache/rustc-hash-*")
    write_licences(
        prefix / "share/doc/shaderlens/licences",
        files=taken,
        packages={
            given.toolchain: COMPILED_IN,
            given.mesa_tools: [],
            given.lavapipe: [],
            given.rust: ["rust"],
        },
        others={
            "mesa": [given.mesa / "docs/license.rst", given.mesa / "licenses"],
            "rustc-hash": sorted(crate.glob("LICENSE*")),
            "dxil-spirv": [given.dxil_spirv / "LICENSE.MIT"],
            "dxbc-spirv": [given.dxil_spirv / "subprojects/dxbc-spirv/LICENSE"],
            # Their licences stand at the top of these files.
            "dxil-spirv-parts": [
                given.dxil_spirv / "third_party/bc-decoder/llvm_decoder.h",
                given.dxil_spirv / "third_party/glslang-spirv/Logger.h",
            ],
            "naga": sorted(given.naga.glob("licences/*")),
            "pictures": sorted(given.pictures.glob("licences/*")),
            "slang": [given.slang / "LICENSE"],
            "pages": sorted(given.pages.glob("*.md")),
        },
    )


if __name__ == "__main__":
    try:
        main()
    except (OSError, LookupError) as error:
        sys.exit(f"shaderlens: cannot complete the installation: {error}")
