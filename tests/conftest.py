import os
import subprocess
import textwrap

import pytest

from shared_workers import sharing_workers

pytest.register_assert_rewrite(
    "batches", "comparing", "outside", "product", "profiling", "capturing"
)


@pytest.fixture(scope="session", autouse=True)
def shared_workers(tmp_path_factory):
    from product import BUILD, TOOLS

    folder = tmp_path_factory.mktemp("tools")
    hand_over = BUILD / "bin/hand-over"
    with sharing_workers(TOOLS, folder, hand_over), pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHADERLENS_TOOLS", str(folder))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def write(tmp_path):
    """Writes a file for the test. The text's first line, after its opening newline, is line 1."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        path.write_bytes(content)
        return path

    return write_file


@pytest.fixture(scope="module")
def display():
    reading, writing = os.pipe()
    words = ["Xvfb", "-displayfd", str(writing), "-nolisten", "tcp", "-screen", "0", "640x640x24"]
    with subprocess.Popen(words, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        with os.fdopen(reading) as line:
            yield ":" + line.readline().strip()
            server.terminate()


@pytest.fixture
def start_editor(tmp_path):
    """Starts language servers on the test's folder, each of which must end cleanly."""
    from editing import Editor

    editors = []

    def start(*arguments, folder=tmp_path, **options):
        editors.append(Editor(folder, *arguments, **options))
        return editors[-1]

    yield start
    assert [editor.end() for editor in editors] == [0] * len(editors)


@pytest.fixture
def tools_with(tmp_path):
    """The real tools, except for one that a shell script replaces."""

    from product import TOOLS

    def make(name, script):
        for tool in TOOLS.iterdir():
            if tool.name not in (name, f"libshaderlens-{name}.so", "provision"):
                (tmp_path / tool.name).symlink_to(tool)
        if script:
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        return {"SHADERLENS_TOOLS": str(tmp_path)}

    return make
