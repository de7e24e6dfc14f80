"""The explorer's server: who may call it, and what it may read and write."""

import json
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from explorer import explore, files_in, new
from product import (
    DXC,
    EXAMPLES,
    HLSL_COMPILERS,
    messages,
    run,
    shader_of,
    skip_if_dxc_was_not_recorded,
)

SECRET = "classified_word"
MAIN = "float main(float x : X) : SV_Target { return x; }\n"
GETS = ["session", "changes", "template?name=shadertoy", "stage?stage=vertex&language=glsl"]
GETS += ["files", "drafts", "tree", "key"]
POSTS = ["analyze", "diff", "save", "reload", "open", "read", "write", "watch", "rows"]
POSTS += ["commits", "drafts", "verdicts", "profile"]


@pytest.fixture
def folder(tmp_path):
    return new("graphics-hlsl", tmp_path / "project")


@pytest.fixture
def secret(write):
    """Any compiler that reads it repeats its word."""
    return write("project-private/secret.h", f"#error {SECRET}\n")


@pytest.fixture
def explorer(folder, request):
    asks_for_dxc = (
        "compiler" in request.fixturenames and request.getfixturevalue("compiler") == "dxc"
    )
    with explore(folder, SHADERLENS_DXC=DXC if asks_for_dxc else "none") as running:
        yield running
    skip_if_dxc_was_not_recorded()


def revision_of(text, name="own.hlsl", **settings):
    stages = [{"stage": "fragment", "files": [name]}]
    return {"name": "base", "files": [{"name": name, "text": text}], "stages": stages, **settings}


def project_of(revision):
    return {"current": "base", "revisions": [revision]}


def statuses(explorer, **headers):
    gets = {explorer.request(f"/api/{name}", **headers)[0] for name in GETS}
    return gets | {explorer.request(f"/api/{name}", {}, **headers)[0] for name in POSTS}


def test_it_listens_on_loopback_alone_with_a_token_of_its_own(explorer, folder):
    tables = Path("/proc/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()]
    own = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{explorer.port:04X}")]
    assert own == [f"0100007F:{explorer.port:04X}"]
    assert re.fullmatch("[0-9a-f]{32}", explorer.token)
    with explore(folder) as other:
        assert statuses(explorer, **{"X-Shaderlens-Token": other.token}) == {403}


def test_every_route_needs_the_whole_token(explorer):
    assert 403 not in statuses(explorer)
    for token in (None, "", explorer.token[:-1], explorer.token + "0"):
        assert statuses(explorer, **{"X-Shaderlens-Token": token}) == {403}
        assert explorer.request(f"/?token={token}")[0] == 403
    assert explorer.request(f"/?token={explorer.token}")[0] == 200


def test_another_host_or_origin_is_refused_even_with_the_token(explorer):
    port = explorer.port
    for host in ("localhost", "127.0.0.1"):
        assert 403 not in statuses(explorer, Host=f"{host}:{port}", Origin=f"http://{host}:{port}")
    for host in (f"other.test:{port}", f"127.0.0.1.other.test:{port}", "127.0.0.1", ""):
        assert statuses(explorer, Host=host) == {403}
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert statuses(explorer, Origin=origin) == {403}


def test_no_file_is_served_by_its_path(explorer, secret):
    for path in ("/shaderlens.toml", "/../project-private/secret.h", str(secret)):
        assert explorer.request(path) == (404, "")


@pytest.mark.parametrize("compiler", HLSL_COMPILERS)
def test_no_include_reaches_outside(explorer, folder, secret, compiler):
    (folder / "base" / "link.h").symlink_to(secret)
    (folder / "base" / "door").symlink_to(secret.parent)
    (folder / "inside.h").write_text(secret.read_text())

    def result_of(text):
        return explorer.analyze(revision_of(f"{text}\n{MAIN}", compiler=compiler))

    assert SECRET in messages(result_of('#include "../inside.h"'))
    for text in (
        '#include "../../project-private/secret.h"',
        '#include "..\\..\\project-private\\SECRET.H"',
        f'#include "{secret}"',
        f"#include <{secret}>",
        '#include "link.h"',
        '#include "door/secret.h"',
        '#include "door/../project-private/secret.h"',
        f'#define NAME "{secret}"\n#include NAME',
        f'#inc\\\nlude "{secret}"',
        f'/* */ # /* */ include "{secret}"',
        f'#line 1 "{secret}"\nwrong',
    ):
        result = result_of(text)
        assert result["results"] == [], text
        assert SECRET not in json.dumps(result), text
    assert SECRET not in json.dumps(result_of(f'#line 1 "{secret}"'))


def test_no_slang_import_reaches_outside(explorer, write):
    module = write("project-private/hidden.slang", f"#error {SECRET}\n")
    for text in (f'import "{module}";', f'__include "{module}";', f'__import "{module}";'):
        result = explorer.analyze(revision_of(f"{text}\n{MAIN}", "own.slang"))
        assert result["results"] == [], text
        assert SECRET not in json.dumps(result), text


@pytest.mark.parametrize("compiler", HLSL_COMPILERS)
def test_no_flag_reads_or_writes_outside(explorer, secret, tmp_path, compiler):
    before = files_in(tmp_path)
    output = str(secret.with_name("written"))
    for flags in (
        ["-I", str(secret.parent)],
        [f"-I{secret.parent}"],
        ["-include", str(secret)],
        [f"-FI{secret}"],
        [str(secret)],
        [f"@{secret}"],
        [f'-P#include "{secret}"'],
        [f'-DA=1\n#include "{secret}"'],
        [f'-UA\n#include "{secret}"'],
        ["-fvk-b-shift", "-include", str(secret)],
        ["-Fo", output],
        ["-o", output],
        ["-dump-repro", output],
        [f"-Wp,-MD,{output}"],
    ):
        text = f'#include "secret.h"\n{MAIN}' if flags[0].startswith("-I") else MAIN
        for holder in (lambda revision: revision, lambda revision: revision["stages"][0]):
            revision = revision_of(text, compiler=compiler)
            holder(revision)["flags"] = flags
            assert SECRET not in json.dumps(explorer.analyze(revision)), flags
    assert files_in(tmp_path) == before


def test_only_the_launch_can_open_an_include_folder(folder, secret):
    revision = revision_of(f'#include "secret.h"\n{MAIN}', include_folders=["../project-private"])
    with explore(folder) as explorer:
        assert "start the explorer with -I" in messages(explorer.analyze(revision))
        assert "start the explorer with -I" in messages(explorer.save(project_of(revision), 400))
    with explore(folder, "-I", secret.parent) as explorer:
        assert SECRET in messages(explorer.analyze(revision))
        explorer.save(project_of(revision))
    with explore(folder) as explorer:
        assert SECRET in messages(explorer.analyze(revision))


def test_no_save_writes_outside(explorer, folder, secret, tmp_path):
    (folder / "base" / "link.h").symlink_to(secret)
    (folder / ".git").mkdir()
    (folder / "base" / "git").symlink_to(folder / ".git")
    (folder / "base" / "door").symlink_to(secret.parent)
    (folder / "door").symlink_to(secret.parent)
    before = files_in(tmp_path)
    names = ["../../out.h", str(secret), "a/../../../out.h", "..\\out.h", "a\n+../out.h", ".git/x"]
    for name in [*names, "link.h", "git/config", "door/new.h", "door/secret.h", "result.json"]:
        explorer.save(project_of(revision_of(MAIN, name)), 400, overwrite=True)
    for name in ("..", "../out", str(tmp_path / "out"), "door", "door/out", "base"):
        explorer.save(project_of(revision_of(MAIN)), 400, folder=name)
    linked = {"current": "door", "revisions": [{**revision_of(MAIN), "name": "door"}]}
    explorer.save(linked, 400, overwrite=True)
    assert files_in(tmp_path) == before


def test_an_unfinished_save_in_a_checkout_cannot_reach_outside(folder, secret, write, tmp_path):
    write("project/.shaderlens-saved/0", "planted")
    (folder / "door").symlink_to(secret.parent)
    (folder / "git").symlink_to(write("project/.git/config", "").parent)
    outside = ["../project-private/secret.h", str(secret), "door/secret.h", "git/config"]
    for line in (sign + path for sign in "+-" for path in outside):
        write("project/.shaderlens-saved/list", line)
        before = files_in(tmp_path)
        assert run("analyze", folder).returncode == 1
        assert files_in(tmp_path) == before


def test_a_bad_request_is_refused_and_the_server_goes_on(explorer):
    bodies = [b"", b"{", b"[]", b"\xff\x00", b'{"a":' * 5000, {"revision": 1, "project": []}]
    for name in ("save", "diff"):
        for body in bodies:
            assert explorer.call(name, body, 400)["diagnostics"][0]["message"]
    assert "revisions" not in explorer.call("template?name=none", status=400)
    assert "must be a list" in messages(explorer.analyze(revision_of(MAIN, defines=[1])))
    assert explorer.analyze(revision_of(MAIN))["results"]


def test_compiles_at_the_same_time_give_the_code_of_the_command_line():
    sky = EXAMPLES / "sky.hlsl"
    with explore(sky) as explorer, ThreadPoolExecutor(4) as pool:
        (revision,) = explorer.project()["revisions"]
        targets = ["gfx1100", "gfx900"] * 2
        results = list(pool.map(explorer.analyze, ({**revision, "targets": [t]} for t in targets)))
    hashes = [each["results"][0]["shaders"][0]["code_hash"] for each in results]
    assert hashes == [shader_of(sky, "-t", target)["code_hash"] for target in targets[:2]] * 2


def test_the_spirv_is_shown_without_a_copy_of_the_source():
    with explore(EXAMPLES / "raymarch.frag") as explorer:
        (shader,) = explorer.analyze(explorer.project()["revisions"][0])["results"][0]["shaders"]
    text = shader["intermediates"][0]["text"]
    assert "OpEntryPoint Fragment" in text
    assert "void main" not in text


def test_a_broken_file_opens_so_that_it_can_be_mended(write):
    with explore(write("broken.hlsl", "float main(")) as explorer:
        (revision,) = explorer.project()["revisions"]
        assert explorer.analyze(revision)["results"] == []
        revision["files"][0]["text"] = MAIN
        assert explorer.analyze(revision)["results"]


def test_it_says_why_it_cannot_start_and_ends_cleanly(explorer, folder):
    taken = run("explore", folder, "--port", explorer.port)
    assert (taken.returncode, "in use" in taken.stderr) == (3, True)
    missing = run("explore", folder / "missing.hlsl")
    assert (missing.returncode, "missing.hlsl" in missing.stderr) == (1, True)
    explorer.process.send_signal(signal.SIGINT)
    assert explorer.process.wait() == 0
