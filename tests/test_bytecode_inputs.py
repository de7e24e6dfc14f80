"""The values that bytecode is estimated and profiled with, which it reads as bare words."""

import struct

import pytest

from containers import BYTECODE, COMPILED, container_of, parts_of
from product import analyze, line_with, matching, shader_of
from profiling import counts_by_line, inputs_of, numbers_in, profiled

DECK = ("-t", "steamdeck")
IN_TABLES = (
    "--root-signature",
    "DescriptorTable(SRV(t0, numDescriptors=4), CBV(b0, numDescriptors=2)), StaticSampler(s0)",
)
ROOTED = "RootConstants(b0, num32BitConstants=2), DescriptorTable(UAV(u0, numDescriptors=3))"
COOL = COMPILED / "cool.dxil"


def time_of(*arguments):
    return shader_of(*arguments, *DECK)["estimate"]["microseconds"]


def source_time(name, *arguments):
    return time_of(BYTECODE / name, *arguments)


@pytest.mark.parametrize(
    ("name", "options", "lamps", "bounces"),
    [
        ("lamps.dxil", (), "lampCount", "Draw.bounces"),
        ("lamps.dxil", IN_TABLES, "Room.lampCount", "bounces"),
        ("lamps.dxbc", (), "lampCount", "bounces"),
        ("lamps_5_1.dxbc", (), "lampCount", "bounces"),
        ("lamps_stripped.dxil", (), "b0.c4.x", "b1.c0.y"),
        ("lamps_stripped.dxil", ("--root-signature", COMPILED / "layout.bin"), "c4.x", "b1.c0.y"),
    ],
)
def test_uniforms_set_the_time_as_they_do_for_the_source(name, options, lamps, bounces):
    for few, many in ((2, 2), (60, 2), (2, 200)):
        own = time_of(COMPILED / name, *options, f"--set={lamps}={few}", f"--set={bounces}={many}")
        source = source_time("lamps.hlsl", f"--set=lampCount={few}", f"--set=bounces={many}")
        assert own == pytest.approx(source, rel=0.3)


@pytest.mark.parametrize("name", ["lamps.dxil", "lamps_stripped.dxil", "lamps.dxbc"])
def test_a_count_that_is_not_given_is_made_up_as_an_integer(name):
    assert time_of(COMPILED / name) == pytest.approx(source_time("lamps.hlsl"), rel=0.3)


def test_a_structured_buffer_holds_floats_where_it_declares_them():
    def special(*arguments):
        shader = shader_of(*arguments, "--dispatch", "4096,1,1", *DECK)
        return shader["estimate"]["by_limiter"].get("special", 0)

    assert special(COOL) == pytest.approx(special(BYTECODE / "sparks.hlsl", "-E", "Cool"), 0.1)
    assert special(COOL, "--set", "sparks.heat=0") < special(COOL) / 10


@pytest.mark.parametrize("name", ["marks.dxil", "marks.dxbc"])
def test_a_storage_image_has_the_channels_that_are_used(name):
    formats = ("tags=r32ui", "motion=rg16f", "colour=rgba16f")
    given = [f"--texture={each}" for each in formats]
    own = time_of(COMPILED / name, "--set=quality=0")
    assert own == time_of(COMPILED / name, "--set=quality=0", *given)


@pytest.mark.parametrize(
    ("name", "options", "setting"),
    [
        ("marks.dxil", (), "quality=2"),
        ("marks.dxil", ("--root-signature", ROOTED), "quality=2"),
        ("marks.dxbc", (), "quality=2"),
        ("marks_stripped.dxil", (), "c0.y=2"),
    ],
)
def test_a_made_up_setting_is_named_as_it_can_be_given(name, options, setting):
    estimate = shader_of(COMPILED / name, *options, *DECK)["estimate"]
    others = {each["name"]: each["microseconds"] for each in estimate["alternatives"]}
    given = time_of(COMPILED / name, *options, "--set", setting)
    assert others[setting] == pytest.approx(given, rel=0.02)


@pytest.mark.parametrize("name", ["lamps.dxil", "lamps.dxbc"])
def test_a_pin_removes_code_on_each_layout(name):
    pins = ("--pin", "bounces=0", "--pin", "lampCount=0")
    for result in analyze(COMPILED / name, *pins, "-t", "steamdeck,sm89")["results"]:
        (shader,) = result["shaders"]
        assert not matching(shader, "sin")
        assert not shader["loops"]
        assert shader["cost"]["unpinned"]["instructions"] > len(shader["instructions"])


def test_textures_go_by_their_own_names_though_they_share_a_heap():
    def inputs(name, *options):
        return inputs_of(profiled(COMPILED / name, "--resolution", "16x16", *options))

    named = inputs("lamps.dxil", "--texture", "dirt=32x32")
    assert "32x32" in named["dirt"]["value"]
    assert "16x16" in named["albedo"]["value"]
    assert named["Room.toRoom"]["value"] == "identity"
    assert {"t1", "t3", "b0.c4.x"} <= inputs("lamps_stripped.dxil").keys()
    assert {"paint", "constants.haze"} <= inputs("pixel_3.cso").keys()
    assert inputs("vertex_3.cso")["constants.toClip"]["value"] == "identity"


@pytest.mark.parametrize(
    "signature",
    ["none", "RootConstants(b0, num32BitConstants=3), SRV(t0, space=100), SRV(t1), UAV(u0)"],
)
def test_a_profile_runs_on_the_users_buffers(write, signature):
    sparks = write(
        "sparks.bin", b"".join(struct.pack("<4fI", 0, 0, 0, n % 4 == 0, 0) for n in range(64))
    )
    report = profiled(
        *(COOL, "--root-signature", signature, "--dispatch", "1,1,1", *DECK),
        *("--input", f"sparks={sparks}", "--set", "total=40"),
    )
    counts = counts_by_line(report["profile"]["stages"][0])
    assert counts[line_with(BYTECODE / "sparks.hlsl", "// hot")] == 10 * 40
    assert report["results"][0]["shaders"][0]["estimate"]["basis"] == "sampled"


def test_a_profile_fills_counters():
    assert "embers_counter" in inputs_of(profiled(COMPILED / "gather.dxil", "--dispatch", "1,1,1"))


@pytest.mark.parametrize(
    ("dropped", "settings"),
    [
        ("", ["few=5", "many=6", "copied=7", "limit=0.5"]),
        ("RDEF", ["b0.c0.x=5", "b0.c0.y=6", "b0.c0.z=7u", "b0.c0.w=0.5"]),
    ],
)
def test_a_given_integer_is_stored_as_one(write, tmp_path, dropped, settings):
    parts = parts_of((COMPILED / "words.dxbc").read_bytes())
    kept = {tag: part for tag, part in parts.items() if tag != dropped.encode()}
    given = [word for each in settings for word in ("--set", each)]
    saved = f"{'u0' if dropped else 'results'}={tmp_path / 'results.bin'}"
    profiled(write("words.dxbc", container_of(kept)), "--dispatch", 2, *given, "--save", saved)
    assert numbers_in(tmp_path / "results.bin", "I")[:4] == [15, 7, 18, 7]
