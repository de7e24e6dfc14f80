"""`tune` finds edits, and proposes only those that are faster and right."""

import json
import os
import re
import signal
import subprocess

import pytest

from comparing import compared, fragment, on_lavapipe, tuned
from product import EXAMPLES, PROGRAM, SHADERS, messages
from profiling import ON_LAVAPIPE, with_counter_layer
from textures import exr_of

GRADE = SHADERS / "tune"
SMALL = ["--resolution", "256x144"]


def apply(patch, folder):
    subprocess.run(["git", "apply", "-"], input=patch.encode(), cwd=folder, check=True)


def of_kind(tuning, kind):
    return [each for each in tuning["candidates"] if each["kind"] == kind]


def gain_of(candidate, card):
    return 1 - candidate["times"][card]["new"] / candidate["times"][card]["old"]


@pytest.fixture
def tune_and_confirm(write, tmp_path):
    """Tunes a copy, applies the patch, and holds the claims to `diff --outputs` on other inputs."""

    def run_tune(name, text, card, *arguments):
        size = [*SMALL, "--render-target", "R8G8B8A8_UNORM"]
        old, new = write(f"old/{name}", text), write(name, text)
        tuning = tuned(name, "-t", card, *size, *arguments, cwd=tmp_path)
        assert new.read_bytes() == old.read_bytes()
        assert tuning["patch"], tuning
        apply(tuning["patch"], tmp_path)
        diff = compared(old, new, "-t", card, *size, "--seed", 77)
        time = diff["shaders"][-1]["time"]
        assert time["verdict"] == "faster"
        assert time["new"] == pytest.approx(tuning["best"]["times"][card]["new"], rel=0.01)
        assert all(each["error"] <= tuning["max_error"] for each in diff["outputs"])
        return tuning, new.read_bytes().decode(errors="replace")

    return run_tune


@pytest.mark.parametrize(
    ("name", "spellings"),
    [("grade.frag", ("mediump", "f16vec3")), ("grade.hlsl", ("min16float", "float16_t"))],
)
def test_colours_become_sixteen_bits_and_coordinates_stay(tune_and_confirm, name, spellings):
    text = (GRADE / name).read_text()
    tuning, edited = tune_and_confirm(name, text, "quest3", "--max-error", 0.02)
    assert tuning["schema"] == 1
    assert gain_of(tuning["best"], "quest3") > 0.1
    assert 0 < tuning["best"]["error"] < 0.01
    assert any(each in edited for each in spellings)
    kept = [line for line in text.splitlines() if "//" in line and "must stay" in line]
    assert kept
    assert set(kept) <= set(edited.splitlines())
    assert "made-up inputs" in messages(tuning)


def test_sixteen_bits_hold_for_a_smooth_surface_and_a_distant_light(write, tmp_path):
    text = (
        (GRADE / "grade.frag")
        .read_text()
        .replace("float strength;", "float strength; float roughness; vec3 lampPos;")
    )
    lit = """
        vec3 toLamp = lampPos - vec3(place, -1.0);
        float facing = normalize(toLamp).z;
        float alpha = roughness * roughness;
        float below = facing * facing * (alpha * alpha - 1.0) + 1.0;
        float shine = alpha * alpha / (below * below);
        colour = vec4(graded + 0.25 * shine / (1.0 + shine), 1.0);"""
    text = text.replace("colour = vec4(graded, 1.0);", lit)
    old, new = write("old.frag", text), write("new.frag", text)
    size = ["-t", "quest3", *SMALL, "--render-target", "R8G8B8A8_UNORM"]
    assert tuned(new, *size, "--apply")["best"]["kind"] == "precision"
    for values in (
        ["roughness=0.05", "lampPos=0.5,0.5,0"],
        ["roughness=0.5", "lampPos=100,200,900"],
    ):
        diff = compared(old, new, *size, *(word for each in values for word in ("--set", each)))
        assert diff["outputs"][0]["error"] < 0.01
        assert diff["outputs"][0]["new_non_finite"] == 0


def graded_with(*replacements):
    text = (GRADE / "grade.frag").read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return text


def narrowed_texts(write, tmp_path, text, *arguments):
    """The shader under each change of precision that is found safe."""
    write("a.frag", text)
    words = ["a.frag", "-t", "quest3", *SMALL, "--max-error", 0.03, *arguments]
    texts = []
    for each in of_kind(tuned(*words, cwd=tmp_path), "precision"):
        if not each["objection"]:
            apply(each["patch"], tmp_path)
            texts.append((tmp_path / "a.frag").read_text())
            write("a.frag", text)
    return texts


def test_a_divisor_that_may_near_zero_stays_wide_with_its_quotient(write, tmp_path):
    lines = [
        "float facing = texture(scene, place).a;",
        "float below = 1.0 - 0.9 * facing * facing;",
        "float shine = 0.01 / (below * below);",
    ]
    ending = "\n".join(["", *lines, "colour = vec4(graded, shine);"])
    text = graded_with(("colour = vec4(graded, 1.0);", ending))
    texts = narrowed_texts(write, tmp_path, text, "--texture", "scene=rgba8")
    assert texts
    assert all(set(lines) <= set(each.splitlines()) for each in texts)


def test_a_texture_of_no_given_format_may_hold_highlights(write, tmp_path):
    curve = """vec3 light = texture(scene, place).rgb;
        vec3 square = light * light;
        vec3 graded = min(square - 0.5 * square, 1.0);"""
    text = graded_with(("vec3 graded = texture(scene, place).rgb;", curve))
    old, sun = write("old.frag", text), write("sun.exr", exr_of({"Y": [0.5, 380]}))
    texts = narrowed_texts(write, tmp_path, text)
    assert texts
    for each in texts:
        diff = compared(old, write("new.frag", each), "--input", f"scene={sun}")
        assert diff["outputs"][0]["new_non_finite"] == 0
        assert diff["outputs"][0]["error"] < 0.03


@pytest.mark.parametrize(
    "fog", ['#include "fog.glsl"', "graded = mix(graded, tint, strength);"], ids=["header", "own"]
)
def test_what_another_permutation_uses_stays_wide(write, tmp_path, fog):
    write("fog.glsl", "graded = mix(graded, tint, strength);\n")
    text = graded_with(
        ("#version 450", "#version 450\n#extension GL_GOOGLE_include_directive : require"),
        ("\tcolour = vec4", f"#ifdef FOG\n{fog}\n#endif\n\tcolour = vec4"),
    )
    texts = narrowed_texts(write, tmp_path, text, "--texture", "scene=rgba8")
    assert texts
    for each in texts:
        assert "\tvec3 graded = " in each
        on_lavapipe("analyze", write("b.frag", each), "-D", "FOG", "-t", "quest3")


def test_a_knob_is_not_trusted_where_the_output_shows_nothing(write):
    text = blur("#define TAPS 64").replace("sum / float(TAPS)", "max(sum - 100.0, 0.0)")
    words = ["-t", "steamdeck", *SMALL, "--texture", "source=rgba8", "--vary", "TAPS=2"]
    tuning = tuned(write("a.frag", text), *words)
    assert "unknown" in of_kind(tuning, "knob")[0]["objection"]
    assert "TAPS 2" not in tuning["patch"]


def test_the_example_s_patch_holds_far_from_the_origin_and_unrolls_no_open_loop(write):
    text = (EXAMPLES / "spots.hlsl").read_text()
    tuning = tuned(write("spots.hlsl", text), "-t", "quest3")
    patches = "".join(each["patch"] for each in tuning["candidates"])
    assert "min16float3 halfway" in patches
    assert not re.search(r"float(16_t)?3 ?\(spot.position|(min16float|16_t)3 at", patches)
    assert "[unroll]" not in patches


@pytest.mark.parametrize("taps", ["#define TAPS 40", "static const int TAPS = 40;"])
def test_a_loop_of_constant_trips_may_be_unrolled(write, taps):
    text = f"""{taps}
        float4 main(float4 at : SV_Position) : SV_Target {{
          float sum = 0;
          [loop] for (int tap = 0; tap < TAPS; ++tap) sum += frac(at.x * sqrt(tap + 1.0));
          return sum / TAPS;
        }}
    """
    patch = tuned(write("a.hlsl", text), "-t", "steamdeck", *SMALL)["patch"]
    assert "[unroll] for (int tap" in patch


def test_a_whole_power_becomes_multiplications(tune_and_confirm):
    terms = " + ".join(
        f"pow(abs(at.x * 0.{step} - at.y * 0.1), {9 + step % 2}.0)" for step in range(101, 125)
    )
    _, edited = tune_and_confirm(
        "a.frag", fragment(f"colour = vec4({terms});"), "h100", "--max-error", 1e-4
    )
    assert "float x8 = x4 * x4; return x * x8; }" in edited
    assert "pow(" not in edited


def test_a_call_that_the_usual_extension_makes_ambiguous_is_no_obstacle(write):
    text = (GRADE / "grade.frag").read_text().replace("0.125 * strength", "strength / sqrt(64)")
    tuning = tuned(write("a.frag", text), "-t", "quest3", *SMALL)
    assert any("float16_t" in each["change"] for each in of_kind(tuning, "precision"))


def test_no_error_allowed_means_no_lossy_change():
    tuning = tuned(GRADE / "grade.frag", "-t", "quest3", *SMALL, "--max-error", 0)
    assert not of_kind(tuning, "precision")
    assert all(each["error"] == 0 for each in tuning["candidates"])


ANGLES = fragment(
    """  float sum = 0.0;
  sum += acos(fract(at.x) * 0.9) + acos(fract(at.y) * 0.8) + acos(fract(at.x + at.y) - 0.5);
  sum += atan(at.y - 1.0, at.x - 2.0) + atan(at.x + 1.0, at.y + 0.5) + atan(at.x, at.y + 3.0);
  for (int ring = 1; ring < 9; ++ring) {
    sum += 0.1 * atan(at.x - float(ring), at.y + 0.1 * float(ring));
  }
  colour = vec4(0.04 * sum + 0.3, fract(at), 1);"""
)


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: b"\xef\xbb\xbf" + text.rstrip().encode(),
        lambda text: text.replace("float sum = 0.0;", "float sum = 0.0; // caf\xe9").encode(
            "latin-1"
        ),
    ],
    ids=["plain", "crlf", "bom without a last newline", "latin-1"],
)
def test_the_patch_file_and_apply_keep_the_file_s_form(write, tmp_path, encode):
    original = encode(ANGLES)
    shader = write("my shaders/a.frag", original)
    words = ["tune", "my shaders/a.frag", "-t", "steamdeck", *SMALL, "--budget", 3000]
    text = on_lavapipe(*words, "--patch", "a.diff", "--apply", cwd=tmp_path).stdout
    assert text.startswith("The time falls by")
    assert "atan2 to within" in text
    applied = shader.read_bytes()
    shader.write_bytes(original)
    subprocess.run(["git", "apply", "a.diff"], cwd=tmp_path, check=True)
    assert shader.read_bytes() == applied != original
    assert applied[:8] == original[:8]
    assert applied[-2:] == original[-2:]
    assert applied.count(b"\r") in (0, applied.count(b"\n"))
    assert (b"caf\xe9" in applied) == (b"caf\xe9" in original)


COPY = """
    #version 450
    layout(local_size_x = 2, local_size_y = 2) in;
    layout(binding = 0) uniform sampler2D source;
    layout(binding = 1, rgba8) uniform writeonly image2D target;
    void main() {{
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      imageStore(target, at, texelFetch(source, at{}, 0));
    }}
"""


def test_a_workgroup_grows_with_the_change_to_the_dispatch(write):
    tuning = tuned(
        write("a.comp", COPY.format("")), "-t", "steamdeck", *SMALL, "--dispatch", "128,72"
    )
    best = tuning["best"]
    assert (best["kind"], best["error"]) == ("workgroup", 0)
    assert "local_size_x" in tuning["patch"]
    assert (
        "dispatch {}x{}x{} workgroups where it dispatched 128x72x1".format(*best["dispatch"])
        in best["host"][0]
    )
    assert best["host"][0] in tuning["patch"]


def test_a_workgroup_that_the_result_depends_on_stays(write):
    shader = write("a.comp", COPY.format(" + ivec2(gl_LocalInvocationID.xy)"))
    assert not of_kind(tuned(shader, "-t", "steamdeck", *SMALL), "workgroup")


def test_a_wave_size_is_an_answer_without_a_patch():
    words = ["tune", EXAMPLES / "raymarch.frag", "-t", "steamdeck", *SMALL, "--max-error", 0]
    text = on_lavapipe(*words, "--budget", 3000).stdout
    assert text.startswith("No patch, but another wave size saves")
    assert "requiredSubgroupSize" in text


def test_four_fetches_become_a_gather(tune_and_confirm):
    fetches = " + ".join(
        f"texelFetchOffset(depth, texel, 0, ivec2({x}, {y})).r" for x in range(4) for y in range(4)
    )
    text = fragment(
        f"  ivec2 texel = ivec2(gl_FragCoord.xy) / 2;\n  colour = vec4(({fetches}) / 16.0);",
        "layout(binding = 0) uniform sampler2D depth;",
    )
    _, edited = tune_and_confirm("a.frag", text, "h100", "--max-error", 1e-6)
    assert edited.count("textureGather(") == 4


def blur(declaration):
    return fragment(
        """  vec4 sum = vec4(0);
  for (int tap = 0; tap < TAPS; ++tap) {
    sum += texture(source, at + vec2((float(tap) + 0.5) / float(TAPS) * 0.05, 0));
  }
  colour = sum / float(TAPS);""",
        f"layout(binding = 0) uniform sampler2D source;\n{declaration}",
    )


@pytest.mark.parametrize(
    ("declaration", "arguments", "evidence"),
    [
        ("#define TAPS 64", [], "+#define TAPS 32"),
        ("const int TAPS = 64;", [], "+const int TAPS = 32;"),
        ("layout(constant_id = 0) const int TAPS = 64;", [], "const int TAPS = 32;"),
        ("#ifndef TAPS\n#define TAPS 8\n#endif", ["-D", "TAPS=64"], "-D TAPS=32"),
    ],
    ids=["macro", "constant", "specialised", "option"],
)
def test_a_knob_gives_a_curve_of_time_against_error(write, declaration, arguments, evidence):
    shader = write("a.frag", blur(declaration))
    tuning = tuned(shader, "-t", "steamdeck", *SMALL, *arguments, "--vary", "TAPS=1,32,128")
    curve = {each["value"]: each for each in of_kind(tuning, "knob")}
    assert gain_of(curve["1"], "steamdeck") > gain_of(curve["32"], "steamdeck") > 0.3
    assert curve["1"]["error"] > 0.01 > curve["32"]["error"]
    assert "error" in curve["1"]["objection"]
    assert "slower" in curve["128"]["objection"]
    assert [value for value, each in curve.items() if each["chosen"]] == ["32"]
    assert evidence in tuning["patch"] + " ".join(tuning["best"]["host"])


def test_only_a_gpu_times_the_findings(write, tmp_path):
    words = [
        write("a.frag", blur("#define TAPS 64")),
        "-t",
        "steamdeck",
        *SMALL,
        "--vary",
        "TAPS=32",
    ]
    plain = tuned(*words)
    assert (plain["timed_on"], of_kind(plain, "knob")[0]["measured"]) == ("", None)
    posing = tuned(*words, **with_counter_layer(tmp_path), COUNTER_LAYER_GPU="1")
    (knob,) = of_kind(posing, "knob")
    assert "llvmpipe" in posing["timed_on"]
    assert knob["measured"]["lowest"] <= knob["measured"]["ratio"] <= knob["measured"]["highest"]


def test_a_branch_that_never_ran_is_not_edited(write):
    text = ANGLES.replace("float sum = 0.0;", "float sum = 0.0;\nif (at.x > 1000.0) {").replace(
        "  colour = vec4", "}\n  colour = vec4"
    )
    tuning = tuned(write("a.frag", text), "-t", "steamdeck", *SMALL)
    assert not of_kind(tuning, "form")


def test_a_header_is_edited_only_if_asked(write, tmp_path):
    body = ANGLES[ANGLES.index("  float sum") : ANGLES.index("  colour = vec4")]
    write("angles.glsl", f"float angles(vec2 at) {{\n{body}  return sum;\n}}\n")
    head = '#extension GL_GOOGLE_include_directive : require\n#include "angles.glsl"'
    write("a.frag", fragment("colour = vec4(0.04 * angles(at) + 0.3);", head))
    tuning = tuned("a.frag", "-t", "steamdeck", *SMALL, cwd=tmp_path)
    assert "angles.glsl" not in tuning["patch"]
    assert "--headers" in messages(tuning)
    assert (
        "+++ b/angles.glsl"
        in tuned("a.frag", "-t", "steamdeck", *SMALL, "--headers", cwd=tmp_path)["patch"]
    )


def test_nothing_found_is_an_answer_and_empties_an_old_patch(write):
    shader, patch = write("a.frag", fragment("colour = vec4(at, 0, 1);")), write("a.diff", "old")
    text = on_lavapipe("tune", shader, "-t", "steamdeck", *SMALL, "--patch", patch).stdout
    assert text.startswith("Nothing found")
    assert patch.read_text() == ""


def test_a_spent_budget_gives_what_there_is():
    words = ["tune", GRADE / "grade.frag", "-t", "quest3", "--budget", 0.001, "--format", "json"]
    tuning = json.loads(on_lavapipe(*words).stdout)
    assert (tuning["complete"], tuning["patch"]) == (False, "")


def test_ctrl_c_gives_the_best_so_far_after_a_progress_bar(write):
    shader = write("a.frag", blur("#define TAPS 64"))
    reading, terminal = os.openpty()
    words = [
        PROGRAM,
        "tune",
        shader,
        "-t",
        "steamdeck",
        *SMALL,
        "--vary",
        "TAPS=32",
        "--format",
        "json",
        "--budget",
        "3000",
    ]
    # A terminal signals the whole group.
    with subprocess.Popen(
        words,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | ON_LAVAPIPE,
        start_new_session=True,
    ) as process:
        os.close(terminal)
        shown = b""
        while b"cheaper forms" not in shown:
            shown += os.read(reading, 4096)
        os.killpg(process.pid, signal.SIGINT)
        tuning = json.loads(process.communicate()[0])
    os.close(reading)
    assert b"[###" in shown
    assert (process.returncode, tuning["complete"]) == (0, False)
    assert "+#define TAPS 32" in tuning["patch"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary", "TAPS"], "NAME=A,B"),
        (["--vary", "TAP=1,2"], "no macro, constant or specialisation constant `TAP`"),
        (["--max-error", "-1"], "from 0 to 1"),
        (["--budget", "0"], "above 0"),
        (["--format", "html"], "text or json"),
        (["--patch", "a.frag"], "a.frag"),
    ],
)
def test_mistakes_are_named(write, tmp_path, arguments, cause):
    text = blur("#define TAPS 4")
    shader = write("a.frag", text)
    assert cause in on_lavapipe("tune", "a.frag", *arguments, status=2, cwd=tmp_path).stderr
    assert shader.read_text() == text
