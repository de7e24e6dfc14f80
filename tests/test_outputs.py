"""`diff --outputs` and `profile --against` compare what two shaders write."""

import math

import pytest

from comparing import compared, fragment, on_lavapipe
from product import EXAMPLES, messages
from profiling import png_of, profiled


@pytest.fixture
def compare(write):
    def both(old, new, *arguments, kind="frag"):
        return compared(write(f"old.{kind}", old), write(f"new.{kind}", new), *arguments)

    return both


def compute(body, members="float values[];"):
    return f"""#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : enable
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data {{ {members} }};
void main() {{
  uint id = gl_GlobalInvocationID.x;
{body}
}}
"""


RAMP = fragment("colour = vec4(at, 0.5, 1);")


def test_another_spelling_is_identical(compare):
    (output,) = compare(RAMP, fragment("colour.ba = vec2(0.5, 1);\ncolour.rg = at;"))["outputs"]
    assert output["name"] == "colour"
    assert output["identical"]
    assert (output["max_error"], output["flip"], output["psnr"]) == (0, 0, None)


def test_the_figures_are_those_of_their_definitions(compare):
    old, new = (fragment(f"colour = vec4({red}, 0.5, 0.5, 1);") for red in (0.5, 0.75))
    (output,) = compare(old, new)["outputs"]
    assert not output["identical"]
    assert (output["max_error"], output["mean_error"]) == (0.25, 0.0625)
    assert output["psnr"] == pytest.approx(10 * math.log10(4 / 0.25**2))
    assert output["new_non_finite"] == 0
    # NVIDIA's flip-evaluator 1.7 gives this for the two colours.
    assert output["flip"] == pytest.approx(0.5078, abs=0.002)


def test_every_target_image_and_buffer_is_compared(compare):
    head = (
        "layout(location = 1) out uvec4 id;"
        "layout(binding = 0, r32f) uniform writeonly image2D height;"
        "layout(binding = 1) buffer Sums { float total; };"
    )
    body = (
        "colour = vec4(at, 0, 1); id = uvec4({}); total = {}; gl_FragDepth = {};"
        "imageStore(height, ivec2(gl_FragCoord), at.xxxx);"
    )
    old, new = (fragment(body.format(*each), head) for each in [(7, 2, 0.5), (8, 2.5, 0.25)])
    outputs = {each["name"]: each for each in compare(old, new)["outputs"]}
    changed = {name: each["max_error"] for name, each in outputs.items() if not each["identical"]}
    assert changed == pytest.approx({"id": 1, "Sums": 0.5, "depth": 0.25}, abs=1e-4)
    assert outputs.keys() - changed.keys() == {"colour", "height"}
    assert outputs["Sums"]["flip"] is None
    assert outputs["id"]["flip"] is None


def test_a_buffer_s_integers_are_compared_as_integers(compare):
    members = "uint counts[];"
    old, new = (compute(f"counts[id] = id + {each}u;", members) for each in (0, 3))
    (output,) = compare(old, new, "--dispatch", 1, kind="comp")["outputs"]
    assert (output["max_error"], output["error"]) == (3, 1)


def test_a_change_in_alpha_alone_is_an_error(compare):
    (output,) = compare(RAMP, RAMP.replace("0.5, 1", "0.5, 0.5"))["outputs"]
    assert output["flip"] == 0
    assert output["error"] > 0.1


def test_a_small_part_that_is_wrong_is_not_called_invisible(write):
    spotted = fragment("colour = vec4(at, all(lessThan(at, vec2(0.25))) ? 0.0 : 0.5, 1);")
    files = write("old.frag", RAMP), write("new.frag", spotted)
    text = on_lavapipe("diff", "--outputs", *files, "--resolution", "512x512").stdout
    assert "in its worst part" in text
    assert "cannot be seen" not in text


@pytest.mark.parametrize("target", ["R16G16B16A16_SFLOAT", "R8G8B8A8_UNORM"])
def test_a_new_nan_is_counted_and_traced_to_its_line(compare, target):
    body = "float a = at.x * 2.0;\nfloat b = sqrt(a - {});\ncolour = vec4(b * 0.5, at, 1);"
    diff = compare(
        fragment(body.format(0.0)), fragment(body.format(0.5)), "--render-target", target
    )
    (output,) = diff["outputs"]
    assert output["new_non_finite"] == 16 * 64
    assert (output["line"], output["text"]) == (7, "float b = sqrt(a - 0.5);")


def test_a_nan_that_both_sides_make_is_not_new(compare):
    body = "colour = vec4(sqrt(at.x - 0.5), {}, 0, 1);"
    (output,) = compare(fragment(body.format(0.5)), fragment(body.format(0.25)))["outputs"]
    assert (output["new_non_finite"], output["max_error"]) == (0, 0.25)


@pytest.mark.parametrize(
    "narrow",
    [
        "mediump float big = 2048.0 + 2.0 * float(id);"
        "mediump float sum = big + 0.75; values[id] = sum;",
        "values[id] = float(float16_t(2048.0 + 2.0 * float(id)) + 0.75hf);",
    ],
    ids=["mediump", "float16_t"],
)
def test_sixteen_bits_are_really_sixteen_bits_in_glsl(compare, narrow):
    wide = compute("values[id] = 2048.0 + 2.0 * float(id) + 0.75;")
    (output,) = compare(wide, compute(narrow), "--dispatch", 1, "--elements", 64, kind="comp")[
        "outputs"
    ]
    assert (output["max_error"], output["mean_error"]) == (0.75, 0.75)


@pytest.mark.parametrize("kind", ["min16float", "float16_t"])
def test_sixteen_bits_are_really_sixteen_bits_in_hlsl(compare, kind):
    text = """
        RWStructuredBuffer<float> values;
        [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {{
          {0} big = {0}(2048.0 + 2.0 * id);
          {0} sum = big + {0}(0.75);
          values[id] = sum;
        }}
    """
    diff = compare(
        text.format("float"), text.format(kind), "--dispatch", 1, "--elements", 64, kind="hlsl"
    )
    assert diff["outputs"][0]["mean_error"] == 0.75


@pytest.mark.parametrize(
    ("declaration", "value"),
    [
        ("in {}vec2 place;", "place"),
        ("in {}vec2 places[2];", "vec2(places[1].x, places[0].y)"),
        ("in Block {{ float far; {}vec2 place; }};", "place"),
    ],
    ids=["vector", "array", "block"],
)
@pytest.mark.parametrize("target", ["R8G8B8A8_UNORM", "R16G16B16A16_SFLOAT"])
def test_a_stage_s_inputs_and_outputs_may_have_sixteen_bits(compare, declaration, value, target):
    def shader(kind):
        return f"""#version 450
            #extension GL_EXT_shader_16bit_storage : require
            layout(location = 0) {declaration.format(kind)}
            layout(location = 0) out {kind}vec4 colour;
            void main() {{ colour = {kind}vec4(vec4(fract(vec2({value})), 0.3, 1)); }}
        """

    diff = compare(shader(""), shader("f16"), "--render-target", target)
    assert 0 < diff["outputs"][0]["mean_error"] < 0.002
    assert "proves little" not in messages(diff)


def test_a_buffer_may_hold_halves_that_nothing_computes_with(compare):
    text = """#version 450
        #extension GL_EXT_shader_16bit_storage : require
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data {{ f16vec2 pairs[]; }};
        void main() {{ uint id = gl_GlobalInvocationID.x; pairs[id] = f16vec2(vec2(id, {})); }}
    """
    diff = compare(text.format(1), text.format(3), "--dispatch", 1, kind="comp")
    assert diff["outputs"][0]["max_error"] == 2
    assert diff["ranges"][0]["high"] == 63


def test_an_output_of_sixteen_bit_integers_is_whole(compare):
    text = """#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
        layout(location = 0) out {0}vec4 id;
        void main() {{ id = {0}vec4(gl_FragCoord.xy * 1000.0, 7, 8); }}
    """
    diff = compare(text.format("u"), text.format("u16"), "--render-target", "R16G16B16A16_UINT")
    assert diff["outputs"][0]["identical"]


def test_a_shader_in_halves_throughout_runs_for_a_profile():
    report = profiled(EXAMPLES / "sky_half.hlsl", "--resolution", "64x64")
    assert report["profile"]["stages"][-1]["blocks"]


def test_an_overflow_of_relaxed_precision_is_an_infinity_at_its_line(compare):
    body = """{0} float far = 4.0 * gl_FragCoord.x + 100.0;
        {0} float square = far * far;
        colour = vec4(square * 1e-5);"""
    (output,) = compare(fragment(body.format("")), fragment(body.format("mediump")))["outputs"]
    assert output["new_non_finite"] > 0
    assert output["line"] == 7


def test_each_line_has_its_range_of_values(compare, write):
    new = fragment("float wide = gl_FragCoord.x * -10.0;\ncolour = vec4(fract(wide * 0.001));")
    ranges = {each["line"]: each for each in compare(RAMP, new)["ranges"]}
    assert ranges[6]["low"] == -635
    assert ranges[6]["text"].startswith("float wide")
    files = write("old.frag", RAMP), write("new.frag", new)
    assert "-635" in on_lavapipe("diff", "--outputs", *files, "--resolution", "64x64").stdout


def test_both_sides_get_the_same_inputs_whatever_their_order_or_name(compare):
    body = "colour = texture({}, at) * gain + bias;"
    old = """layout(binding = 0) uniform sampler2D albedo;
        layout(binding = 1) uniform U { float gain; float bias; };"""
    new = """layout(binding = 3) uniform sampler2D paint;
        layout(binding = 0) uniform U { float bias; float gain; };"""
    diff = compare(fragment(body.format("albedo"), old), fragment(body.format("paint"), new))
    assert diff["outputs"][0]["identical"]
    assert "`paint` for `albedo`" in messages(diff)


def test_given_inputs_reach_both_sides(compare, write):
    head = "layout(binding = 0) uniform sampler2D albedo;"
    old, new = (fragment(f"colour = texture(albedo, at) * {each};", head) for each in (1.0, 0.5))
    picture = write("red.png", png_of([[(255, 0, 0)]]))
    (output,) = compare(old, new, "--input", f"albedo={picture}")["outputs"]
    assert (output["max_error"], output["mean_error"]) == (0.5, 0.25)


def test_an_edit_that_never_ran_is_warned_of(compare):
    body = "colour = vec4(at, 0, 1);\nif (at.x > 100.0) {{\ncolour *= at.y * {};\n}}"
    diff = compare(fragment(body.format(2.0)), fragment(body.format(3.0)))
    assert diff["outputs"][0]["identical"]
    assert "may not have run" in messages(diff)


def test_a_flat_output_is_said_to_prove_little(compare):
    assert "proves little" in messages(compare(*[fragment("colour = vec4(0);")] * 2))


def test_profile_compares_outputs_with_its_baseline(write):
    old, new = write("old.frag", RAMP), write("new.frag", RAMP.replace("0.5", "0.25"))
    report = profiled(new, "--against", old, "--resolution", "64x64", "--repeats", 8)
    (output,) = report["profile"]["comparison"]["outputs"]
    assert output["max_error"] == 0.25
    assert output["flip"] > 0.1


def test_mistakes_are_named(write):
    shader = write("a.frag", RAMP)
    saved = write("a.json", on_lavapipe("analyze", shader, "--format", "json").stdout)
    kernel = write("a.comp", compute("values[id] = 1.0;"))
    for words, cause in [
        (["--outputs", saved, shader], "a saved result cannot be run"),
        (["--outputs", shader, kernel], "a dispatch and a draw"),
        ([shader, shader, "--seed", 2], "are for --outputs"),
        (["--outputs", shader, shader, "--input", f"albedo={saved}"], "albedo"),
    ]:
        assert cause in on_lavapipe("diff", *words, status=2).stderr
