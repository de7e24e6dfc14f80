"""HLSL as it is written for Direct3D 12."""

import pytest

from product import analyze, assumed, error_of, lines_of, matching, messages, shader_of

COMPILERS = ["slang", "dxc"]
each_compiler = pytest.mark.parametrize("compiler", COMPILERS)

BODY = """
    cbuffer Frame : register(b0) { float4 tint; };
    cbuffer Draw : register(b1) { float2 shift; };
    Texture2D albedo : register(t0);
    Texture2D normals : register(t2);
    Texture2D shadows : register(t0, space1);
    SamplerState linear_wrap : register(s0);
    RWStructuredBuffer<float4> counts : register(u0);
    ATTRIBUTE
    float4 main(float2 uv : TEXCOORD) : SV_Target {
      counts[0] = shadows.Sample(linear_wrap, uv);
      return albedo.Sample(linear_wrap, uv + shift) * tint + normals.Sample(linear_wrap, uv);
    }
"""
SIGNATURE = (
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), "
    "RootConstants(num32BitConstants=2, b1), "
    "DescriptorTable(SRV(t0, numDescriptors=3), visibility=SHADER_VISIBILITY_PIXEL), "
    "DescriptorTable(SRV(t0, space=1), UAV(u0)), "
    "StaticSampler(s0, filter=FILTER_MIN_MAG_MIP_LINEAR)"
)


def signed(write, signature=SIGNATURE):
    attribute = (
        f'#define ROOT "{signature[:20]}" \\\n    "{signature[20:]}"\n    [RootSignature(ROOT)]'
    )
    return write("signed.hlsl", BODY.replace("ATTRIBUTE", attribute))


@each_compiler
def test_registers_of_four_kinds_overlap(write, compiler):
    report = analyze(write("plain.hlsl", BODY.replace("ATTRIBUTE", "")), "--compiler", compiler)
    slots = report["state"]["descriptors"]
    assert len({(slot["set"], slot["binding"]) for slot in slots}) == len(slots) >= 6
    assert [slot["name"] for slot in slots if slot["set"] == 1] == ["shadows"]
    assert len(matching(report["results"][0]["shaders"][0], "image_sample")) == 3


@each_compiler
def test_a_root_signature_becomes_the_layout(write, compiler):
    mapping = assumed(analyze(signed(write), "--compiler", compiler))
    assert "t0 `albedo` is 0.0" in mapping
    assert "t2 `normals` is 0.2" in mapping
    assert "t0 space1 `shadows` is 1.0" in mapping
    assert "u0 `counts` is 1.1" in mapping
    assert "b0 `Frame` is 2.0" in mapping
    assert "s0 `linear_wrap` is 2.1 (immutable)" in mapping
    assert "b1 `Draw` is push constants from byte 0" in mapping


@each_compiler
def test_root_constants_and_static_samplers_need_no_loads(write, compiler):
    path = signed(write)
    with_it = shader_of(path, "--compiler", compiler)
    without = shader_of(path, "--compiler", compiler, "--root-signature", "none")
    assert len(matching(with_it, "s_buffer_load")) == len(matching(without, "s_buffer_load")) - 1
    assert len(matching(with_it, "image_sample")) == 3


def test_a_given_root_signature_is_as_good_as_an_attribute(write):
    plain = write("plain.hlsl", BODY.replace("ATTRIBUTE", ""))
    given = shader_of(plain, "--root-signature", SIGNATURE)
    assert given["code_hash"] == shader_of(signed(write))["code_hash"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("CBV(b0), ", "", "`Frame` at b0"),
        ("numDescriptors=3", "numDescriptors=2", "`normals` at t2"),
        ("VISIBILITY_PIXEL", "VISIBILITY_VERTEX", "visibility hides"),
        ("CBV(b0)", "CVB(b0)", "no clause `cvb`"),
        ("CBV(b0)", "CBV(t0)", "t0"),
        ("Constants=2", "Constants=65", "over 64"),
        ("LINEAR)", "LINEAR", "root_signature"),
    ],
)
def test_a_root_signature_that_does_not_fit_names_why(write, old, new, cause):
    assert cause in error_of(signed(write, SIGNATURE.replace(old, new)))["message"]


@each_compiler
@pytest.mark.parametrize(
    "signature",
    ["none", "DescriptorTable(SRV(t0, space=3, numDescriptors=unbounded)), StaticSampler(s0)"],
)
def test_unbounded_arrays(write, compiler, signature):
    path = write(
        "bindless.hlsl",
        """
        Texture2D textures[] : register(t0, space3);
        SamplerState point_clamp : register(s0);
        float4 main(float2 uv : TEXCOORD, nointerpolation uint which : WHICH) : SV_Target {
          return textures[NonUniformResourceIndex(which)].Sample(point_clamp, uv);
        }
        """,
    )
    shader = shader_of(path, "--compiler", compiler, "--root-signature", signature)
    assert matching(shader, "v_readfirstlane")
    assert max(block["loop_depth"] for block in shader["blocks"]) == 1


@each_compiler
def test_descriptor_heaps(write, compiler):
    path = write(
        "heap.hlsl",
        """
        cbuffer Indices : register(b0) { uint picture; uint filter; uint output; };
        [numthreads(8, 8, 1)]
        void main(uint2 at : SV_DispatchThreadID) {
          Texture2D<float4> source = ResourceDescriptorHeap[picture];
          SamplerState how = SamplerDescriptorHeap[filter];
          RWTexture2D<float4> target = ResourceDescriptorHeap[output];
          target[at] = source.SampleLevel(how, float2(at) / 64, 0);
        }
        """,
    )
    report = analyze(path, "--compiler", compiler, "-t", "gfx1100,dg2,a740")
    shader = report["results"][0]["shaders"][0]
    assert matching(shader, "image_sample")
    assert matching(shader, "image_store")


@each_compiler
def test_16_bit_types_and_wave_operations(write, compiler):
    path = write(
        "wave.hlsl",
        """
        RWStructuredBuffer<float16_t2> values;
        [numthreads(64, 1, 1)]
        void main(uint at : SV_DispatchThreadID) {
          float16_t2 own = values[at] * values[at + 64];
          values[at] = own + (float16_t)WaveActiveCountBits(at % 3 == 0);
        }
        """,
    )
    shader = shader_of(path, "--compiler", compiler)
    assert matching(shader, "v_pk_")
    assert matching(shader, "s_bcnt1")


WAVE_SIZE = """
    RWStructuredBuffer<uint> values;
    [WaveSize(SIZE)]
    [numthreads(64, 1, 1)]
    void main(uint at : SV_DispatchThreadID) { values[at] = WavePrefixSum(values[at]); }
"""


@each_compiler
@pytest.mark.parametrize(("size", "target"), [(32, "gfx1100"), (64, "gfx1100"), (16, "dg2")])
def test_wave_size(write, compiler, size, target):
    path = write("size.hlsl", WAVE_SIZE)
    shader = shader_of(path, "-D", f"SIZE={size}", "-t", target, "--compiler", compiler)
    assert shader["wave_size"] == size


def test_a_wave_size_that_the_target_lacks(write):
    error = error_of(write("size.hlsl", WAVE_SIZE), "-D", "SIZE=32", "-t", "gfx900")
    assert error["cause"] == "unsupported"
    assert "[WaveSize(32)]" in error["message"]


@each_compiler
def test_old_profiles_are_retargeted(write, compiler):
    path = write("old.hlsl", BODY.replace("ATTRIBUTE", ""))
    report = analyze(path, "-T", "ps_5_0", "--compiler", compiler)
    assert "ps_5_0 has no SPIR-V form, so it was retargeted to ps_6_6" in messages(report)


@each_compiler
@pytest.mark.parametrize(
    "expression", ["colour > 0.5 ? colour : -colour", "select(colour > 0.5, colour, -colour)"]
)
def test_both_versions_of_the_language(write, compiler, expression):
    path = write(
        "choice.hlsl", f"float4 main(float4 colour : COLOR) : SV_Target {{ return {expression}; }}"
    )
    assert len(matching(shader_of(path, "--compiler", compiler), "v_cndmask")) == 4


def test_the_counter_of_a_buffer(write):
    path = write(
        "queue.hlsl",
        """
        RWStructuredBuffer<uint> queue : register(u0);
        [numthreads(64, 1, 1)]
        void main(uint at : SV_DispatchThreadID) { queue[queue.IncrementCounter()] = at; }
        """,
    )
    assert matching(shader_of(path, "--compiler", "dxc"), "atomic_add")


@each_compiler
def test_a_define_with_parameters(write, compiler):
    path = write("wave.hlsl", "float4 main(float4 c : COLOR) : SV_Target { return WAVE(c); }")
    shader = shader_of(path, "-D", "WAVE(x)=sin(x)", "--compiler", compiler)
    assert lines_of(shader, matching(shader, "v_sin")) == {1}


@each_compiler
def test_one_body_with_two_signatures(write, compiler):
    path = write(
        "either.hlsl",
        """
        RWTexture2D<float> target;
        #ifdef AS_PIXELS
        float main(float4 at : SV_Position) : SV_Target {
        #else
        [numthreads(8, 8, 1)] void main(uint2 at : SV_DispatchThreadID) {
        #endif
          target[at.xy] = 1;
        }
        """,
    )
    assert shader_of(path, "--compiler", compiler)["stages"] == ["compute"]


def test_templates_of_2021(write):
    path = write(
        "template.hlsl",
        """
        template <typename T> T twice(T value) { return value + value; }
        float4 main(float4 colour : COLOR) : SV_Target { return sin(twice(colour)); }
        """,
    )
    assert len(matching(shader_of(path, "--compiler", "dxc", "-HV", "2021"), "v_sin")) == 4
