"""HLSL for Direct3D 9 gives the code of the same shader in today's words, with every compiler."""

import pytest

from product import HLSL_COMPILERS, analyze, assumed, error_of, lines_of, matching, shader_of

each_compiler = pytest.mark.parametrize("compiler", HLSL_COMPILERS)

PIXEL = """
    struct Result { float4 glow : COLOR1; float depth : DEPTH; float4 colour : COLOR; };
    Result main(float4 at : VPOS, float facing : VFACE) {
      Result result;
      result.glow = sin(at.x);
      result.depth = at.y * 0.5;
      result.colour = facing * at.yxyx;
      return result;
    }
"""
MODERN_PIXEL = (
    PIXEL.replace("COLOR", "SV_Target")
    .replace("DEPTH", "SV_Depth")
    .replace("VPOS", "SV_Position")
    .replace("float facing : VFACE", "bool is_front : SV_IsFrontFace")
    .replace("facing", "(is_front ? 1.0 : -1.0)")
)
VERTEX = """
    float4x4 turn;
    void main(inout float4 at : POSITION, inout float4 tint : COLOR0) { at = mul(at, turn); }
"""


def operations(shader: dict) -> list[str]:
    return sorted(each["text"].split()[0] for each in shader["instructions"])


@each_compiler
@pytest.mark.parametrize("profile", [["-T", "ps_3_0"], []], ids=["profile", "inferred"])
def test_the_semantics_of_a_pixel_shader(write, compiler, profile):
    report = analyze(write("old.hlsl", PIXEL), *profile, "--compiler", compiler)
    modern = shader_of(write("new.hlsl", MODERN_PIXEL), "--compiler", compiler)
    old = report["results"][0]["shaders"][0]
    assert operations(old) == operations(modern)
    assert [each["text"].split()[1] for each in matching(old, "exp ")] == ["mrtz", "mrt0", "mrt1"]
    assert "COLOR1 is SV_Target1" in assumed(report)


@each_compiler
@pytest.mark.parametrize("profile", [["-T", "vs_3_0"], []], ids=["profile", "inferred"])
def test_the_position_of_a_vertex_shader(write, compiler, profile):
    old = shader_of(write("old.hlsl", VERTEX), *profile, "--compiler", compiler)
    assert len(matching(old, "v_mul_f32", "v_fma")) == 16
    (export,) = matching(old, "exp pos0")
    assert len(set(export["text"].replace(",", "").split()[2:6])) == 4


@each_compiler
def test_the_size_of_a_point(write, compiler):
    text = VERTEX.replace("COLOR0)", "COLOR0, out float size : PSIZE)").replace("}", "size = 2; }")
    report = analyze(write("point.hlsl", text), "-T", "vs_2_0", "--compiler", compiler)
    assert "PSIZE is the size of a point" in assumed(report)


def test_later_hlsl_keeps_those_names_for_itself(write):
    path = write(
        "new.hlsl",
        """
        struct Corner { float4 at : SV_Position; float4 world : POSITION; float3 view : VPOS; };
        Corner corner(float4 at : POSITION) { Corner c = {at, sin(at), at.zyx}; return c; }
        float4 shade(Corner c) : SV_Target { return c.world + c.view.x; }
        """,
    )
    for entries in (["-E", "corner"], ["-E", "shade"], ["-E", "corner", "-E", "shade"]):
        assert "Direct3D 9" not in assumed(analyze(path, *entries))


def test_a_semantic_of_the_wrong_type_is_an_error(write):
    path = write("old.hlsl", "float3 main(float3 at : POSITION) : POSITION { return at; }")
    assert "POSITION must be a float4" in error_of(path, "-T", "vs_2_0")["message"]


EFFECT = """texture Picture < string file = "a.dds"; >;
sampler Plain : register(s0) = sampler_state { Texture = <Picture>; MinFilter = LINEAR; };
samplerCUBE Sky = sampler_state { Texture = (Picture); };
float4x4 Turn : WORLDVIEWPROJECTION : register(c0);
struct Corner { float4 at : POSITION0; float4 uv : TEXCOORD0; };
Corner Move(Corner corner) { corner.at = mul(corner.at, Turn); return corner; }
float4 fetch(sampler from, float2 uv) { return tex2D(from, uv); }
float4 Shade(Corner corner) : COLOR0 {
  return fetch(Plain, corner.uv.xy) *
         texCUBE(Sky, corner.uv.xyz);
}
technique Draw { pass { VertexShader = compile vs_2_0 Move();
                        PixelShader = compile ps_2_0 Shade(); } }
"""


@each_compiler
def test_an_effect_as_a_pipeline(write, compiler):
    report = analyze(write("sky.fx", EFFECT), "-E", "Move", "-E", "Shade", "--compiler", compiler)
    shader = report["results"][0]["shaders"][-1]
    assert lines_of(shader, matching(shader, "IMG_2D")) == {7}
    assert lines_of(shader, matching(shader, "IMG_CUBE")) in ({9}, {10})
    assert len(matching(shader, "image_sample")) == 2
    assert {"Plain", "Sky"} <= {slot["name"] for slot in report["state"]["descriptors"]}


@pytest.mark.parametrize(
    ("kind", "call", "method"),
    [
        ("1D", "tex1D(from, v.x)", "Sample(how, v.x)"),
        ("2D", "tex2D(from, v)", "Sample(how, v.xy)"),
        ("2D", "tex2D(from, v.xy, v.zw, v.wz)", "SampleGrad(how, v.xy, v.zw, v.wz)"),
        ("2D", "tex2Dbias(from, v)", "SampleBias(how, v.xy, v.w)"),
        ("2D", "tex2Dproj(from, v)", "Sample(how, v.xy / v.w)"),
        ("3D", "tex3Dgrad(from, v.xyz, v.yzw, v.zwx)", "SampleGrad(how, v.xyz, v.yzw, v.zwx)"),
        ("Cube", "texCUBElod(from, v)", "SampleLevel(how, v.xyz, v.w)"),
    ],
)
@pytest.mark.parametrize("compiler", ["slang", "glslang"])
def test_the_family_of_tex2d(write, kind, call, method, compiler):
    main = "float4 main(float4 v : TEXCOORD0) : SV_Target {{ return {}; }}"
    old = write("old.hlsl", f"sampler{kind.upper()} from;\n" + main.format(call))
    new = f"Texture{kind} from; SamplerState how;\n" + main.format(f"from.{method}")
    expected = shader_of(write("new.hlsl", new), "--compiler", compiler)
    assert shader_of(old, "--compiler", compiler)["code_hash"] == expected["code_hash"]
