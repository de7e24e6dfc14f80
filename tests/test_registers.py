"""HLSL's registers and spaces, with any numbers on any target, and through a root signature."""

import struct

import pytest

from product import (
    HLSL_COMPILERS,
    analyze,
    assumed,
    by_target,
    error_of,
    matching,
    messages,
    run,
    shader_of,
)
from profiling import numbers_in, profiled

each_compiler = pytest.mark.parametrize("compiler", HLSL_COMPILERS)
TARGETS = ["gfx1100", "dg2", "a650", "sm89"]


def sampling(*places):
    """A pixel shader that adds up a texture at each of the places."""
    textures = [
        f"Texture2D map{at}{place and f' : register({place})'};" for at, place in enumerate(places)
    ]
    terms = " + ".join(f"map{at}.SampleLevel(smooth, uv, 0.5)" for at in range(len(places)))
    return "\n".join(textures) + (
        "\nSamplerState smooth : register(s9);\n"
        f"float4 main(float2 uv : TEXCOORD) : SV_Target {{ return {terms}; }}\n"
    )


def hashes(*arguments):
    return [each["code_hash"] for each in by_target(*arguments, targets=TARGETS).values()]


@each_compiler
def test_large_numbers_give_the_code_of_small_ones(write, compiler):
    small = write("small.hlsl", sampling("t0", "t0, space1", "t1, space1", "t0, space2"))
    places = ["t0", "t7, space100", "t3000000, space100", "t0, space2000000000"]
    large = write("large.hlsl", sampling(*places))
    assert hashes(large, "--compiler", compiler) == hashes(small, "--compiler", compiler)


@each_compiler
def test_resources_without_a_register_stay_apart_beside_a_large_space(write, compiler):
    path = write("mixed.hlsl", sampling("", "", "", "t0, space100"))
    assert len(matching(shader_of(path, "--compiler", compiler), "image_sample")) == 4


def test_more_spaces_than_any_target_has_sets(write):
    path = write("many.hlsl", sampling(*(f"t0, space{3 * at}" for at in range(40))))
    report = analyze(path, "-t", ",".join(TARGETS))
    amd, _, adreno, _ = (each["shaders"][0] for each in report["results"])
    assert len(matching(amd, "image_sample")) == len(matching(adreno, "saml")) == 40
    assert "a650 has only 4 descriptor sets, so the last spaces or tables share" in messages(report)


def test_the_stages_of_a_pipeline_agree(write):
    text = """
        cbuffer Object : register(b0, space{0}) {{ float4 shift; }};
        cbuffer Paint : register(b0, space{1}) {{ float4 tint; }};
        cbuffer Frame : register(b0, space{2}) {{ float4 scale; }};
        float4 place(float4 at : POSITION) : SV_Position {{ return at * scale + shift; }}
        float4 shade() : SV_Target {{ return tint * scale; }}
    """

    def both_hashes(*spaces):
        path = write("both.hlsl", text.format(*spaces))
        (result,) = analyze(path, "-E", "place", "-E", "shade", "-t", "quest2")["results"]
        return [shader["code_hash"] for shader in result["shaders"]]

    assert both_hashes(4, 50, 600) == both_hashes(0, 1, 2)


def test_a_given_layout_has_the_spaces_as_its_sets(write):
    write("far.hlsl", sampling("t70000, space100"))
    manifest = """
        [[shaders]]
        file = "far.hlsl"
        state.descriptors = [
          { set = 0, binding = 9, type = "sampler" },
          { set = SET, binding = 70000, type = "texture" },
        ]
    """
    fitting = run("batch", write("fits.toml", manifest.replace("SET", "100")), "-t", "quest2")
    assert fitting.returncode == 0, fitting.stdout
    other = run("batch", write("other.toml", manifest.replace("SET", "1")), "-t", "quest2")
    assert "set 100 binding 70000: it is missing" in other.stdout


@pytest.mark.parametrize("compiler", ["slang", "dxc"])
def test_vulkan_bindings_and_shifts_say_where_resources_go(write, compiler):
    def places(text, *flags):
        slots = analyze(write("own.hlsl", text), "--compiler", compiler, *flags)["state"]
        return [(slot["name"], slot["set"], slot["binding"]) for slot in slots["descriptors"]]

    text = sampling("t0", "t1, space100")
    bound = places("[[vk::binding(5, 2)]] " + text)
    assert bound == [("smooth", 0, 9), ("map0", 2, 5), ("map1", 100, 1)]
    shifted = places(text, "-fvk-t-shift", "20", "all", "-fvk-s-shift", "40", "all")
    assert shifted == [("map0", 0, 20), ("smooth", 0, 49), ("map1", 100, 21)]


def test_the_sets_of_other_languages_are_held_to_the_target(write):
    path = write(
        "far.frag",
        """
        #version 450
        layout(set = 4, binding = 0) uniform sampler2D map;
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(map, gl_FragCoord.xy); }
        """,
    )
    assert "needs 5 descriptor sets" in error_of(path, "-t", "quest2")["message"]


def mapping_of(path, compiler, signature, *flags):
    return assumed(analyze(path, "--compiler", compiler, "--root-signature", signature, *flags))


@each_compiler
def test_resources_without_a_register_get_them_in_the_order_of_declaration(write, compiler):
    path = write(
        "order.hlsl",
        """
        float4 loose;
        cbuffer Paint { float4 tint; };
        Texture2D unused;
        Texture2D first;
        Texture2D pair[2];
        Texture2D fixed : register(t1);
        Texture2D last;
        SamplerState smooth;
        float4 main(float2 uv : TEXCOORD) : SV_Target {
          return last.Sample(smooth, uv) * tint + pair[1].Sample(smooth, uv) * loose +
                 fixed.Sample(smooth, uv) + first.Sample(smooth, uv);
        }
        """,
    )
    signature = "CBV(b0), CBV(b1), DescriptorTable(SRV(t0, numDescriptors=5)), StaticSampler(s0)"
    mapping = mapping_of(path, compiler, signature)
    for wanted in ["t0 `first`", "t1 `fixed`", "t2 `pair`", "t4 `last`", "b1 `Paint`"]:
        assert wanted in mapping


@each_compiler
def test_resources_in_structures_and_namespaces(write, compiler):
    path = write(
        "nested.hlsl",
        """
        struct Surface { Texture2D colour; Texture2D normal; };
        Surface surface : register(t10);
        namespace Sun { Texture2D shadow : register(t3); }
        namespace Moon { Texture2D shadow : register(t1); }
        namespace Lamp { Texture2D shadow : register(t2, space100); }
        SamplerState smooth : register(s0);
        float4 main(float2 uv : TEXCOORD) : SV_Target {
          return Lamp::shadow.Sample(smooth, uv) + Moon::shadow.Sample(smooth, uv) +
                 surface.normal.Sample(smooth, uv);
        }
        """,
    )
    signature = (
        "DescriptorTable(SRV(t11)), DescriptorTable(SRV(t2, space=100)), "
        "DescriptorTable(SRV(t1)), StaticSampler(s0)"
    )
    mapping = mapping_of(path, compiler, signature).replace("Lamp::", "").replace("Moon::", "")
    assert "t11 `surface.normal` is 0.0, t2 space100 `shadow` is 1.0, t1 `shadow` is 2.0" in mapping


MIXED_STRUCTURE = """
    struct Layer { SamplerState how; Texture2D maps[2]; Texture2D mask; };
    Layer layer : register(t4) : register(s2);
    float4 main(float2 uv : TEXCOORD) : SV_Target {
      return layer.maps[1].Sample(layer.how, uv) * layer.mask.Sample(layer.how, uv);
    }
"""
MIXED_SIGNATURE = "DescriptorTable(SRV(t4, numDescriptors=3)), StaticSampler(s2)"


@pytest.mark.parametrize("compiler", ["slang", "dxc"])
def test_a_structure_with_several_kinds_of_resource(write, compiler):
    mapping = mapping_of(write("layer.hlsl", MIXED_STRUCTURE), compiler, MIXED_SIGNATURE)
    assert "t4 `layer.maps` is 0.0, t6 `layer.mask` is 0.2, s2 `layer.how` is 1.0" in mapping


def test_glslang_refuses_what_it_cannot_tell(write):
    path = write("layer.hlsl", MIXED_STRUCTURE)
    error = error_of(path, "--compiler", "glslang", "--root-signature", MIXED_SIGNATURE)
    assert "glslang does not keep the registers of `layer`" in error["message"]


@each_compiler
def test_a_counter_needs_no_register_and_a_buffer_named_so_does(write, compiler):
    path = write(
        "counters.hlsl",
        """
        AppendStructuredBuffer<uint> found : register(u1);
        RWStructuredBuffer<uint> hit_counter : register(u0);
        StructuredBuffer<uint> myDescriptorHeap : register(t0);
        [numthreads(64, 1, 1)]
        void main(uint at : SV_DispatchThreadID) {
          found.Append(at);
          hit_counter[at] = myDescriptorHeap[at];
        }
        """,
    )
    signature = "DescriptorTable(UAV(u0, numDescriptors=2), SRV(t0))"
    mapping = mapping_of(path, compiler, signature).replace(".elements", "")
    assert "u0 `hit_counter` is 0.0, u1 `found` is 0.1, t0 `myDescriptorHeap` is 0.2" in mapping


@each_compiler
def test_a_given_signature_goes_by_registers_and_not_by_bindings(write, compiler):
    path = write("bound.hlsl", "[[vk::binding(5, 2)]] " + sampling("t1", "t100000, space3"))
    signature = (
        "DescriptorTable(SRV(t1)), StaticSampler(s9), "
        "DescriptorTable(SRV(t0, space=3, numDescriptors=unbounded))"
    )
    mapping = mapping_of(path, compiler, signature, "-fvk-t-shift", "20", "all")
    assert "t1 `map0` is 0.0, t100000 space3 `map1` is 1.100000" in mapping


def test_more_tables_than_the_target_has_sets(write):
    path = write("tables.hlsl", sampling(*(f"t{at}" for at in range(6))))
    signature = ", ".join(f"DescriptorTable(SRV(t{at}))" for at in range(6)) + ", StaticSampler(s9)"
    report = analyze(path, "--root-signature", signature, "-t", "quest2,gfx1100")
    assert len(matching(report["results"][0]["shaders"][0], "saml")) == 6
    assert "a650 has only 4" in messages(report)
    assert "gfx1100 has only" not in messages(report)


def test_a_profile_binds_each_space_to_its_own_data(write, tmp_path):
    count = 40
    buffers = [
        f"StructuredBuffer<uint> in{at} : register(t{70000 * at}, space{100 + at});"
        for at in range(count)
    ]
    body = " ".join(f"result[{at}] = in{at}[0];" for at in range(count))
    text = "\n".join(buffers) + (
        "\nRWStructuredBuffer<uint> result : register(u0, space900);\n"
        f"[numthreads(1, 1, 1)] void main() {{ {body} }}\n"
    )
    inputs = [
        f"--input=in{at}={write(f'{at}.bin', struct.pack('I', at + 7))}" for at in range(count)
    ]
    saved = tmp_path / "result.bin"
    profiled(
        write("copy.hlsl", text),
        "--dispatch",
        1,
        "--elements",
        count,
        *inputs,
        "--save",
        f"result={saved}",
    )
    assert numbers_in(saved, "I") == [at + 7 for at in range(count)]
