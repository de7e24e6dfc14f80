"""The set-up scripts, on caches of their own."""

import os
import shutil
import subprocess

from product import ROOT

SCRIPTS = ["setup/steps.sh", "setup/toolchain.sh", "drivers/mesa_source.sh"]


def start(cache, script, **environment):
    prelude = "set -euo pipefail\n" + "".join(f"source '{ROOT / name}'\n" for name in SCRIPTS)
    return subprocess.Popen(
        ["bash", "-c", prelude + script],
        env={**os.environ, "SHADERLENS_CACHE": str(cache), **environment},
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    errors = process.communicate()[1]
    return process.returncode, errors


def test_runs_at_once_do_a_step_once(tmp_path):
    script = """
        fill() { mkdir -p "$cache/part"; echo ran >> "$cache/part/runs"; sleep 0.5; }
        once "$cache/part" fill
        test -e "$cache/part/.complete"
    """
    processes = [start(tmp_path, script) for _ in range(3)]
    assert [finish(process)[0] for process in processes] == [0, 0, 0]
    assert (tmp_path / "part" / "runs").read_text() == "ran\n"


def test_an_interrupted_or_failed_step_runs_again(tmp_path):
    def attempt(ending):
        fill = f'mkdir -p "$cache/part"; echo ran >> "$cache/part/runs"; {ending}; true'
        return finish(start(tmp_path, f'fill() {{ {fill}; }}; once "$cache/part" fill'))[0]

    assert attempt("kill -KILL $BASHPID") != 0
    assert attempt("false") != 0
    assert attempt("true") == attempt("true") == 0
    assert (tmp_path / "part" / "runs").read_text() == "ran\n" * 3


def test_a_failing_command_shows_its_output(tmp_path):
    status, errors = finish(start(tmp_path, 'logged "$cache/log" sh -c "echo the cause; exit 1"'))
    assert status == 3
    assert "the cause" in errors


def test_an_archive_that_is_not_the_pinned_mesa_is_refused(write, tmp_path):
    archive = str(write("mesa.tar.xz", "not Mesa"))
    status, errors = finish(
        start(tmp_path, 'unpack_mesa "$cache/source"', SHADERLENS_MESA_ARCHIVE=archive)
    )
    assert status == 3
    assert "is not Mesa 26.1.6" in errors
    assert not (tmp_path / "source").exists()


def test_an_archive_that_is_not_the_pinned_dxc_is_refused(write, tmp_path):
    script = f"source '{ROOT}/setup/dxc.sh'; need_dxc"
    status, errors = finish(start(tmp_path, script, SHADERLENS_DXC_ARCHIVE=str(write("a.gz", "x"))))
    assert status == 3
    assert "its SHA-256 should be" in errors
    assert not (tmp_path / "dxc" / "dxc").exists()


def test_micromamba_is_checked_against_its_published_checksum(write, tmp_path):
    release = write("release/micromamba-linux-64", "#!/bin/sh\n").parent
    script = f"micromamba_release='file://{release}'; once \"$cache/micromamba\" get_micromamba"
    write("release/micromamba-linux-64.sha256", "0" * 64)
    status, errors = finish(start(tmp_path / "cache", script))
    assert status == 3
    assert "checksum" in errors

    digest = subprocess.check_output(["sha256sum", release / "micromamba-linux-64"])
    write("release/micromamba-linux-64.sha256", digest[:64])
    assert finish(start(tmp_path / "cache", script))[0] == 0
    assert os.access(tmp_path / "cache" / "micromamba" / "micromamba", os.X_OK)


def test_run_is_silent_once_everything_is_built(tmp_path):
    process = subprocess.run(
        [ROOT / "run", "--version"], capture_output=True, text=True, check=True, cwd=tmp_path
    )
    assert process.stdout.startswith("shaderlens ")
    assert process.stderr == ""


def test_a_library_for_the_product_leaves_the_drivers_as_they_are(tmp_path):
    for name in (
        "setup",
        "drivers",
        "ui",
        "naga",
        "pictures",
        "translator",
        "vscode",
        "src/compile/direct3d",
    ):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("node_modules"))
    for name in ("environment.yml", "pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)

    def folders_moved_by(name):
        def paths():
            return set(
                subprocess.check_output([tmp_path / "setup/provision", "paths"]).splitlines()
            )

        before = paths()
        with (tmp_path / name).open("a") as file:
            file.write("  - zstd=1.5.7\n")
        return {line.split()[2].split(b"=")[0].decode() for line in paths() - before}

    assert folders_moved_by("environment.yml") == {"toolchain", "translator"}
    assert folders_moved_by("drivers/environment.yml") == {"drivers", "mesa_tools", "mesa_work"}
