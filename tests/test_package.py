"""The archive, `cmake --install` and the C++ library, used from outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import zipfile

import pytest

from containers import COMPILED
from explorer import Explorer
from outside import (
    bare_machine,
    call,
    can_hide,
    make_repository,
    own_environment,
    set_up_path,
    system_path,
)
from product import EXAMPLES, ONE_PER_VENDOR, ROOT, analyze, cost_by_line, shader_of

pytestmark = pytest.mark.xdist_group("package")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The unpacked archive. The checkout that made it is gone."""
    work = tmp_path_factory.mktemp("package")
    checkout = make_repository(work / "checkout")
    quickly = {**own_environment(), "PIGZ": "-0"}
    archive = call(checkout / "make-package", work / "out", env=quickly).stdout.strip()
    shutil.rmtree(checkout)
    (work / "any where").mkdir()
    call("tar", "--extract", "--file", archive, "--directory", work / "any where")
    (folder,) = (work / "any where").iterdir()
    yield folder
    shutil.rmtree(work)


@pytest.fixture
def installed(prefix, tmp_path):
    def run(*words, path="/nonexistent", **options):
        program = prefix / "bin" / "shaderlens"
        return call(*bare_machine(tmp_path, path), program, *words, cwd=tmp_path, **options)

    shutil.copytree(prefix / "share/doc/shaderlens/examples", tmp_path, dirs_exist_ok=True)
    return run


@pytest.mark.skipif(not can_hide(), reason="no mount namespaces, so the cache stays in sight")
def test_the_bare_machine_has_neither_checkout_nor_cache(tmp_path):
    for folder in (ROOT, set_up_path("toolchain")):
        assert call(*bare_machine(tmp_path), "/bin/ls", "-A", folder, cwd="/").stdout == ""


def test_the_extension_is_in_the_package_and_beside_it(prefix):
    (beside,) = (prefix.parent.parent / "out").glob("shaderlens-*.vsix")
    assert beside.read_bytes() == (prefix / "share/shaderlens/shaderlens.vsix").read_bytes()
    with zipfile.ZipFile(beside) as archive:
        assert "extension/dist/extension.cjs" in archive.namelist()
        assert b"vscode-languageclient" in archive.read("extension/dist/licences.txt")


@pytest.mark.parametrize("shader", ["sky.hlsl", "raymarch.frag"])
def test_it_makes_the_same_code_for_every_vendor_at_once(installed, shader):
    words = [shader, "-t", ",".join(ONE_PER_VENDOR)]
    process = installed("analyze", "--format", "json", *words)
    assert json.loads(process.stdout)["results"] == analyze(*words, cwd=EXAMPLES)["results"]
    assert "building" not in process.stderr


@pytest.mark.parametrize("name", ["lamps.dxil", "lamps.dxbc", "pixel_3.cso"])
def test_it_translates_bytecode(installed, name, tmp_path):
    shutil.copy(COMPILED / name, tmp_path)
    process = installed("analyze", "--format", "json", name)
    assert json.loads(process.stdout)["results"] == analyze(name, cwd=tmp_path)["results"]
    assert "building" not in process.stderr


def test_it_compiles_wgsl(installed, prefix, tmp_path):
    (tmp_path / "red.wgsl").write_text("@fragment fn main() -> @location(0) f32 { return 1; }")
    process = installed("analyze", "--format", "json", "red.wgsl")
    assert json.loads(process.stdout)["results"] == analyze("red.wgsl", cwd=tmp_path)["results"]
    assert "building" not in process.stderr
    assert (prefix / "share/doc/shaderlens/licences/naga/naga/LICENSE.MIT").exists()


def test_it_explores(prefix, tmp_path):
    shutil.copy(EXAMPLES / "sky.hlsl", tmp_path)
    words = [*bare_machine(tmp_path), prefix / "bin/shaderlens", "explore", "sky.hlsl"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, cwd=tmp_path, text=True, **streams) as process:
        try:
            explorer = Explorer(process)
            status, page = explorer.request(f"/?token={explorer.token}")
            report = explorer.analyze(explorer.project()["revisions"][0])
        finally:
            process.kill()
    assert status == 200
    assert "<title>shaderlens</title>" in page
    assert report["results"][0]["shaders"][0]["instructions"]


def test_it_profiles_without_a_gpu(installed):
    words = ["raymarch.frag", "--device", "lavapipe", "--resolution", "32x32", "--format", "json"]
    shader = json.loads(installed("profile", *words).stdout)["results"][0]["shaders"][0]
    assert any(line["invocations"] == 32 * 32 for line in shader["live"]["lines"])


def test_it_can_still_install_dxc(installed, prefix, write, tmp_path):
    assert "radv" in installed("install", "radv", path=system_path()).stdout
    archive = f"SHADERLENS_DXC_ARCHIVE={write('wrong.tar.gz', 'x')}"
    words = [*bare_machine(tmp_path, system_path()), archive, prefix / "bin/shaderlens"]
    assert "its SHA-256 should be" in call(*words, "install", "dxc", status=3, cwd="/").stderr

    write(".cache/shaderlens/dxc/dxc", "#!/bin/sh\necho libdxcompiler.so: 1.9\n").chmod(0o755)
    assert str(tmp_path / ".cache/shaderlens/dxc/dxc") in installed("doctor").stdout


def test_it_loads_nothing_from_outside_but_glibc(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert all(path.resolve().is_relative_to(prefix) for path in prefix.rglob("*"))
    binaries = [path for path in files if ".so" in path.name or os.access(path, os.X_OK)]
    loaded = set()
    for binary in binaries:
        listed = call("ldd", binary, status=None, env={"PATH": system_path()}).stdout
        assert "not found" not in listed, binary
        loaded |= set(re.findall(r"=> (.*) \(", listed))
    outside = {os.path.basename(path) for path in loaded if not path.startswith(str(prefix))}
    assert {name.split(".")[0] for name in outside} <= {
        f"lib{name}" for name in ("c", "dl", "m", "pthread", "resolv", "rt", "util")
    }
    assert len(loaded) > 20


def test_it_has_licences_completions_and_a_manual(prefix):
    licences = prefix / "share/doc/shaderlens/licences"
    for part, words in {
        "mesa": "Permission is hereby granted",
        "libllvm21": "LLVM Exceptions",
        "slang": "Apache-2.0",
        "dxil-spirv": "Permission is hereby granted",
        "dxbc-spirv": "Permission is hereby granted",
        "glslang": "Redistribution and use",
        "libiconv": "GENERAL PUBLIC LICENSE",
        "libstdcxx": "RUNTIME LIBRARY EXCEPTION",
        "cli11": "Redistribution and use",
        "pages": "@codemirror/view",
    }.items():
        texts = [path for path in (licences / part).rglob("*") if path.is_file()]
        assert any(words in path.read_text(errors="replace") for path in texts), part
    for path in (
        "man/man1/shaderlens.1",
        "bash-completion/completions/shaderlens",
        "zsh/site-functions/_shaderlens",
        "fish/vendor_completions.d/shaderlens.fish",
    ):
        assert "analyze" in (prefix / "share" / path).read_text()


@pytest.mark.parametrize("compiler", ["pinned", "the system's"])
def test_an_outside_project_links_the_library_and_checks_a_budget(prefix, tmp_path, compiler):
    shutil.copytree(prefix / "share/doc/shaderlens/examples", tmp_path / "examples")
    if compiler == "pinned":
        tools = set_up_path("toolchain") / "bin"
        start = ["env", f"PATH={tools}:{system_path()}", "CXX=x86_64-conda-linux-gnu-g++"]
    elif all(shutil.which(name, path=system_path()) for name in ("cmake", "c++", "make")):
        start = bare_machine(tmp_path, system_path())
    else:
        pytest.skip("the system lacks CMake, Make or a C++ compiler")

    def run(*words, **options):
        return call(*start, *words, cwd=tmp_path, **options)

    generator = ["-G", "Ninja"] if compiler == "pinned" else []
    run("cmake", "-S", "examples/api/cpp", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", *generator)
    run("cmake", "--build", "b")
    printed = run("b/hot-lines", "examples/sky.hlsl", "rdna3").stdout
    shader = shader_of(EXAMPLES / "sky.hlsl")
    line, cost = max(cost_by_line(shader).items(), key=lambda each: each[1])
    assert f"{len(shader['instructions'])} instructions" in printed
    assert f"line {line}: {cost:g} cycles" in printed
    assert f"peak: {shader['register_files'][0]['peak_live']} at" in printed
    assert "absent.hlsl" in run("b/hot-lines", "absent.hlsl", "rdna3", status=1).stderr

    run("cmake", "b", "-DREGISTERS=2")
    broken = run("cmake", "--build", "b", status=None)
    assert broken.returncode != 0
    assert "sky.hlsl" in broken.stdout


def test_a_build_keeps_a_baseline_of_its_shaders(prefix, write, tmp_path):
    write(
        "CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.20)
        project(game LANGUAGES NONE)
        find_package(shaderlens REQUIRED)
        shaderlens_add_check(budget SOURCES "my shaders" BASELINE baseline.json DEFINES "K=2.0"
                             INCLUDE_DIRECTORIES common)
        """,
    )
    write(
        "my shaders/a.frag",
        """
        #version 450
        #include "shade.glsl"
        layout(location = 0) in vec4 given;
        layout(location = 0) out vec4 colour;
        void main() { colour = shade(given * K); }
        """,
    )
    write("common/shade.glsl", "vec4 shade(vec4 x) { return x; }\n")
    path = f"{set_up_path('toolchain')}/bin:{system_path()}"

    def cmake(*words, **options):
        return call("cmake", *words, cwd=tmp_path, env={"PATH": path, "HOME": tmp_path}, **options)

    cmake("-B", "b", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    cmake("--build", "b", "--target", "budget-update")
    cmake("--build", "b")
    write("common/shade.glsl", "vec4 shade(vec4 x) { return sin(cos(sin(cos(sin(cos(x)))))); }\n")
    assert "shade.glsl:1" in cmake("--build", "b", status=1).stdout

    write("CMakeLists.txt", (tmp_path / "CMakeLists.txt").read_text().replace("SOURCES", "FILES"))
    assert "unknown arguments: FILES" in cmake("b", status=1).stderr


def test_plain_cmake_configures_builds_and_installs(tmp_path):
    checkout = make_repository(tmp_path / "checkout")
    # These options only let it use the objects that the checkout has compiled already.
    same = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    variables = {
        **own_environment(),
        "PATH": f"{set_up_path('toolchain')}/bin:{system_path()}",
        "CCACHE_DIR": str(set_up_path("cache") / "ccache"),
        "CCACHE_BASEDIR": str(checkout),
        "CCACHE_NOHASHDIR": "1",
        "CCACHE_SLOPPINESS": "pch_defines,time_macros,include_file_mtime,include_file_ctime",
        "LANG": "C.UTF-8",
        "DESTDIR": str(tmp_path / "staged"),
    }
    for words in (
        ["-B", "build", "-G", "Ninja", *same],
        ["--build", "build"],
        ["--install", "build", "--prefix", "/opt/lens"],
    ):
        call("cmake", *words, cwd=checkout, env=variables)
    shutil.rmtree(checkout)
    program = tmp_path / "staged/opt/lens/bin/shaderlens"
    shutil.copy(EXAMPLES / "sky.hlsl", tmp_path)
    words = ["analyze", "sky.hlsl", "--show", "isa"]
    assert "v_" in call(*bare_machine(tmp_path), program, *words, cwd=tmp_path).stdout
    shutil.rmtree(tmp_path / "staged")
