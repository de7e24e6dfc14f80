"""Sources that stay where they are: in projects, and through the explorer's server."""

import hmac
import json

import pytest

from explorer import explore, files_in, new
from product import messages, run, shader_of

MAIN = '#include "../config.h"\nfloat main(float x : X) : SV_Target { return WAVE(x); }\n'
PROJECT = """
    [[revisions]]
    name = "base"
    source_folder = "%s"
    include_folders = ["../engine"]
    stages = [{ stage = "fragment", files = ["wave.hlsl"] }]
"""


@pytest.fixture
def shader(write):
    write("engine/config.h", "#define WAVE sin\n")
    return write("engine/passes/wave.hlsl", MAIN)


def write_through(explorer, path, text, base, status=200):
    file = {"path": str(path), "text": text, "base": base}
    return explorer.call("write", {"files": [file]}, status)


def test_a_project_compiles_its_sources_where_they_are(shader, write):
    project = write("project/shaderlens.toml", PROJECT % r"..\\engine\\passes").parent
    assert shader_of(project)["code_hash"] == shader_of(shader)["code_hash"]
    with explore(project) as explorer:
        opened = explorer.project()
        (revision,) = opened["revisions"]
        revision["files"][0]["text"] += "// edited\n"
        explorer.save(opened)
        assert shader.read_text() == MAIN + "// edited\n"
        shader.write_text(MAIN + "// theirs\n")
        explorer.save(opened, 409)
        explorer.save(
            {
                **opened,
                "revisions": [{**revision, "name": "other", "files": []}],
                "current": "other",
            }
        )
    assert shader.read_text() == MAIN + "// theirs\n"
    assert list(files_in(project)) == ["shaderlens.toml"]


def test_a_path_that_leaves_the_project_names_the_field_for_it(write):
    manifest = 'revisions = [{ name = "a", stages = [{ stage = "pixel", files = ["../a.hlsl"] }] }]'
    assert "`source_folder`" in run("analyze", write("project/shaderlens.toml", manifest)).stderr


@pytest.mark.parametrize(
    "stored",
    [
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("one\n", "one\r\n").encode(),
    ],
)
def test_a_write_keeps_the_form_of_the_file(shader, stored):
    text = "// one\n// café\n// three\n"
    header = shader.with_name("header.h")
    header.write_bytes(stored(text))
    with explore(shader) as explorer:
        (file,) = explorer.call("read", {"paths": [str(header)]})["files"]
        assert file["text"] == text
        write_through(explorer, header, text + "// more\n", text)
    assert header.read_bytes() == stored(text + "// more\n")


def test_a_write_never_replaces_what_it_has_not_seen(shader):
    with explore(shader) as explorer:
        for base in (None, "// older"):
            assert write_through(explorer, shader, "// mine", base)["files"][0]["text"] == MAIN
    assert shader.read_text() == MAIN


def test_only_the_folders_of_the_launch_are_read_or_written(shader, write, tmp_path):
    private = write("private/hidden.hlsl", "#error classified\n")
    passes = shader.parent
    (passes / "link.hlsl").symlink_to(private)
    (passes / "door").symlink_to(private.parent)
    write("engine/passes/.git/config", "classified")
    write(
        "engine/passes/theirs/shaderlens.toml",
        (PROJECT % "../../../private").replace("wave", "hidden"),
    )
    outside = [private, passes / "link.hlsl", passes / "door/hidden.hlsl", passes / ".git/config"]
    outside += [passes / "../../private/hidden.hlsl", passes / "door/new.h", passes / "../config.h"]
    before = files_in(tmp_path)
    with explore(passes) as explorer:
        answers = [explorer.call("read", {"paths": list(map(str, outside))})]
        for path in [*outside, passes / "theirs/shaderlens.toml"]:
            answers.append(write_through(explorer, path, "", "#error classified\n", 400))
            answers.append(explorer.call("open", {"path": str(path)}, 400))
        rows = [row["id"] for row in explorer.call("tree")["rows"]]
        answers += [explorer.call("rows", {"rows": [row]}) for row in rows]
        stages = [{"stage": "fragment", "files": [private.name]}]
        revision = {"name": "a", "source_folder": str(private.parent), "stages": stages}
        assert "-I" in messages(explorer.analyze(revision))
        explorer.save({"current": "a", "revisions": [revision]}, 400, folder="new")
    assert len(rows) == 3
    assert "classified" not in json.dumps(answers)
    assert files_in(tmp_path) == before


def test_an_unsaved_header_counts_also_behind_a_link(shader, tmp_path):
    (tmp_path / "engine/config.h").rename(tmp_path / "engine/real.h")
    (tmp_path / "engine/config.h").symlink_to("real.h")
    texts = [{"path": str(tmp_path / "engine/real.h"), "text": "#define WAVE cos\n"}]
    with explore(shader, "-I", tmp_path / "engine") as explorer:
        body = {"revision": explorer.project()["revisions"][0], "texts": texts}
        assert "v_cos" in json.dumps(explorer.call("analyze", body))


def test_the_next_launch_has_the_port_and_a_token_that_a_page_can_work_out(tmp_path):
    project = new("compute-hlsl", tmp_path / "project")
    with explore(project) as first:
        key = first.call("key")
    with explore(f"{project}/", "-D", "MORE") as second:
        status, nonce = second.request("/api/launch", **{"X-Shaderlens-Token": None})
        assert second.request("/api/key", **{"X-Shaderlens-Token": first.token})[0] == 403
    message = f"{json.loads(nonce)} {first.port}".encode()
    assert (status, second.port) == (200, first.port)
    assert second.token == hmac.new(key.encode(), message, "sha256").hexdigest()[:32]


def test_drafts_are_offered_only_within_the_folders(shader, tmp_path):
    draft = {"id": "../a", "path": str(shader), "content": "typed"}
    with explore(shader) as explorer:
        explorer.call("drafts", {"drafts": [draft]})
    with explore(new("compute-hlsl", tmp_path / "project")) as explorer:
        assert explorer.call("drafts") == {"drafts": []}
    with explore(tmp_path / "engine") as explorer:
        assert explorer.call("drafts") == {"drafts": [draft]}
        explorer.call("drafts", {"drafts": [{**draft, "content": ""}]})
        assert explorer.call("drafts") == {"drafts": []}


def test_the_tree_takes_its_results_from_the_cache_of_a_batch(shader, tmp_path):
    cache = {"SHADERLENS_CACHE": str(tmp_path / "cache"), "SHADERLENS_DXC": "none"}
    assert run("batch", "engine", cwd=tmp_path, **cache).returncode == 0
    before = files_in(tmp_path / "cache/results").keys()
    with explore("engine", cwd=tmp_path, **cache) as explorer:
        (row,) = explorer.call("tree")["rows"]
        (measured,) = explorer.call("rows", {"rows": [row["id"]]})["rows"]
    assert (row["files"], measured["items"][0]["status"]) == ([str(shader)], "ok")
    assert files_in(tmp_path / "cache/results").keys() == before


def test_a_tree_past_the_limit_or_without_shaders_is_refused(shader, write):
    axes = ", ".join(f"A{index} = [0, 1]" for index in range(16))
    manifest = write("all.toml", f'[[shaders]]\nfile = "{shader}"\nmatrix = {{ {axes} }}')
    assert "at most 50000" in run("explore", manifest).stderr
    assert "found no shader" in run("explore", write("empty/notes.txt", "").parent).stderr
