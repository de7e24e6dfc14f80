"""Copies of the checkout to install from, and a machine that has neither checkout nor cache."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from product import ROOT


def own_environment():
    return {name: value for name, value in os.environ.items() if name != "SHADERLENS_TOOLS"}


def call(*words, status=0, **options):
    """With the tools that lie beside the program, not with those that the tests share."""
    options.setdefault("env", own_environment())
    process = subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, check=False, **options
    )
    assert status is None or process.returncode == status, process.stdout + process.stderr
    return process


@functools.cache
def set_up_path(name):
    script = f'eval "$("$0" paths)" && echo "${name}"'
    return Path(call("bash", "-c", script, ROOT / "setup" / "provision").stdout.strip())


def make_repository(folder):
    """With the checkout's files as they are now, committed or not."""
    names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    call("git", "init", cwd=folder)
    call("git", "add", ".", cwd=folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    call("git", *author, "commit", "--message", "Copy", cwd=folder)
    return folder


@functools.cache
def can_hide():
    return shutil.which("unshare") and call("unshare", "-rm", "true", status=None).returncode == 0


def bare_machine(home, path="/nonexistent"):
    """The start of a command that sees nothing of ours but the tests' own Python."""
    variables = ["env", "-i", f"HOME={home}", f"PATH={path}"]
    if not can_hide():
        return variables
    folders = [each for each in set_up_path("cache").iterdir() if each.is_dir()]
    folders = [ROOT, *(each for each in folders if each != set_up_path("checks"))]
    script = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1"; shift; done; shift; exec "$@"'
    return ["unshare", "-rm", "sh", "-ec", script, "sh", *folders, "--", *variables]


def system_path():
    """PATH without our environments."""
    folders = os.environ["PATH"].split(":")
    return ":".join(each for each in folders if not Path(each).is_relative_to(set_up_path("cache")))
