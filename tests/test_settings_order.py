"""The command line comes before an entry, and that before its manifest or project."""

import pytest

from batches import batch
from explorer import explore
from product import analyze, shader_of

LOOP = """
    #version 450
    layout(binding = 0) buffer B { int n; float v[]; };
    void main() { for (int i = 0; i < n; ++i) v[i] = sin(v[i]) * GAIN; }
"""
SETTINGS = """
trips = ["100"]
relaxed_as_half = true
state = { subpass_inputs = "memory", foveation = true, robust_access = true }
"""
DEFAULTS = [
    *("--trips", 8, "--subpass-inputs", "tile"),
    *("--foveation=false", "--robust-access=false", "--relaxed-as-half=false"),
]


@pytest.fixture
def project(write):
    write("project/base/loop.comp", LOOP)
    stage = '{ stage = "compute", files = ["loop.comp"], defines = ["GAIN=1.0"] }'
    text = f'[[revisions]]\nname = "base"\nstages = [{stage}]{SETTINGS}'
    return write("project/shaderlens.toml", text).parent


def test_an_option_at_its_default_comes_before_the_project(project):
    def settled(*options):
        report = analyze(project, *options)
        (loop,) = report["results"][0]["shaders"][0]["loops"]
        switches = ("subpass_inputs", "foveation", "robust_access")
        return loop["trips"], sum(bool(report["state"].get(each)) for each in switches)

    assert settled() == (100, 3)
    assert settled(*DEFAULTS) == (8, 0)
    with explore(project, *DEFAULTS) as explorer:
        revision = explorer.call("session")["with_options"]
    assert (revision["trips"], revision["relaxed_as_half"]) == (["8"], False)
    assert revision["state"] == {"robust_access": False}


def test_a_define_comes_before_that_of_a_stage(project):
    alone = shader_of(project / "base/loop.comp", "-D", "GAIN=3.0")
    assert shader_of(project, *DEFAULTS, "-D", "GAIN=3.0")["code_hash"] == alone["code_hash"]


def test_each_level_of_a_batch_can_go_back_to_a_default(project, write):
    entry = '[[shaders]]\nfile = "project/base/loop.comp"\ndefines = ["GAIN=1.0"]\n'
    defaults = 'trips = ["8"]\nstate.robust_access = false\n'
    of_project = '[[shaders]]\nfile = "project"\n'
    manifest = write("all.toml", f"{SETTINGS}{entry}{entry}{defaults}{of_project}{defaults}")

    def trips(*options):
        return [item["shaders"][0]["loops"] for item in batch(manifest, *options)]

    many, usual = ["depth 1, 100 trips, assumed"], ["depth 1, 8 trips, assumed"]
    assert trips() == [many, usual, usual]
    assert trips("--trips", 8) == [usual] * 3
