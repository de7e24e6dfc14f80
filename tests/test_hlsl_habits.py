"""Everyday HLSL compiles without DXC, and means what it means to DXC.

Most cases are two shaders: one with the habit, and one that spells out what it stands for. Their
machine code must be the same.
"""

import pytest

from product import analyze, chain, error_of, lines_of, matching, messages, run, shader_of

INPUTS = "Texture2D picture; SamplerState how; float4x4 turn; float4 table[8]; int count;\n"
REMEDY = "`shaderlens install dxc`"


def fragment(body: str, before: str = "") -> str:
    return f"{INPUTS}{before}\nfloat4 main(float4 v : TEXCOORD0) : SV_Target {{\n{body}\n}}\n"


# Each has a habit's body, its plain body, and what stands before the habit.
HABITS = {
    "truncation by assignment": (
        "float3 a = v; float b = v * v; return float4(sin(a), b);",
        "return float4(sin(v.xyz), v.x * v.x);",
        "",
    ),
    "truncation by an operator": (
        "float3 a = sin(v.wzy); a += v; return float4(a * v, 1);",
        "return float4((sin(v.wzy) + v.xyz) * v.xyz, 1);",
        "",
    ),
    "truncation by a function": (
        "return dot(v.wzy, v) + lerp(v.xy, v.wzyx, 0.25).y + half_of(v).y;",
        "return dot(v.wzy, v.xyz) + lerp(v.xy, v.wz, 0.25).y + v.y * 0.5;",
        "float2 half_of(float2 a) { return a * 0.5; }",
    ),
    "truncation of a coordinate": (
        "return picture.Sample(how, v);",
        "return picture.Sample(how, v.xy);",
        "",
    ),
    "truncation of a matrix": (
        "float2x2 corner = turn; return mul(v, corner).xyxy;",
        "return mul(v.xy, float2x2(turn[0].xy, turn[1].xy)).xyxy;",
        "",
    ),
    "an integer times a fraction": (
        "int n = count; n *= 0.75; return v * n;",
        "return v * float(int(float(count) * 0.75));",
        "",
    ),
    "the distance vector": (
        "return dst(v, table[1]);",
        "return float4(1, v.y * table[1].y, v.z, table[1].w);",
        "",
    ),
    "the size of an unsigned number": ("return abs(asuint(v.x));", "return asuint(v.x);", ""),
    "a static resource": (
        "return chosen.Sample(how, v.xy);",
        "return picture.Sample(how, v.xy);",
        "static const Texture2D chosen = picture;",
    ),
    "an output of another type": (
        "float x; whole(v.x, x); return x;",
        "return float(int(v.x));",
        "void whole(float a, out int b) { b = a; }",
    ),
    "a counter declared twice": (
        "for (int i = 0; i < 2; i++) v *= table[i]; for (uint i = 4; i < 6; i++) v += table[i];"
        "return v;",
        "return v * table[0] * table[1] + table[4] + table[5];",
        "",
    ),
    "a counter after its loop": (
        "for (int i = 0; i < 3; i++) v = sin(v); return v * table[i];",
        "return sin(sin(sin(v))) * table[3];",
        "",
    ),
    "a counter that hides a variable": (
        "int i = 7; for (int i = 0; i < 2; i++) v = sin(v); return v * table[i];",
        "return sin(sin(v)) * table[7];",
        "",
    ),
    "a function template": (
        "return twice(v) * twice(count) + power<2>(v.x);",
        "return (v + v) * (count + count) + v.x * v.x;",
        "template <typename T> T twice(T a) { return a + a; }\n"
        "template <int N> float power(float a) { return a * power<N - 1>(a); }\n"
        "template <> float power<1>(float a) { return a; }",
    ),
    "a structure template with an operator": (
        "Pair<float2> pair = {v.xy, v.zw}; return sin(pair[1]).xyxy;",
        "return sin(v.zw).xyxy;",
        "template <typename T> struct Pair { T a; T b;\n"
        "T operator[](int i) { return i ? b : a; } };",
    ),
    "a method that changes its object": (
        "Sum sum = (Sum)0; sum.add_twice(v); return sum.total;",
        "return 0 + sin(v) + sin(v);",
        "struct Sum { float4 total; void add_twice(float4 a) { add(a); add(a); }\n"
        "void add(float4 a) { total += sin(a); } };",
    ),
    "an enumeration": (
        "return table[Second] + table[(int)Mode::Later] * v;",
        "return table[2] + table[6] * v;",
        "enum { First = 1, Second }; enum class Mode : uint { Early = 5, Later };",
    ),
    "casts and lists by components": (
        "Parts parts = (Parts)v; float4 w = {parts.rest[1], v.xy, parts.first}; return sin(w);",
        "return sin(float4(v.z, v.xy, v.x));",
        "struct Parts { float first; float rest[2]; };",
    ),
    "a static variable starts as zero": (
        "total += v; return sin(total);",
        "return sin(0 + v);",
        "static float4 total;",
    ),
    "a constant that is computed": (
        "return v * scale;",
        "return v * (count * 4);",
        "int square(int a) { return a * a; }\n"
        "static const int four = square(2); static const int scale = count * four;",
    ),
    "macros": (
        "return JOIN(s, in)(FIRST(v, 1, 2)) * LIMIT;",
        "return sin(v) * 3;",
        "#define JOIN(a, b) a##b\n#define FIRST(a, ...) a\n"
        "#if defined(JOIN) && (1 << 2) > 3 && __HLSL_VERSION >= 2021\n#define LIMIT 3\n#endif",
    ),
    "effect syntax": (
        "return sin(v);",
        "return sin(v);",
        'string about = "glow"; texture source < string file = "a.dds"; >;\n'
        "BlendState Add { BlendEnable[0] = TRUE; };\n"
        "technique A < int order = 1; > { pass { PixelShader = compile ps_2_0 main(); } }\n"
        "technique10 B { pass P { SetPixelShader(CompileShader(ps_4_0, main())); } }\n"
        "technique11 C { pass P { SetBlendState(Add, float4(0, 0, 0, 0), 0xffffffff); } }",
    ),
}


@pytest.mark.parametrize("name", HABITS)
def test_a_habit_means_what_it_stands_for(write, name):
    habit, plain, before = HABITS[name]
    expected = shader_of(write("plain.hlsl", fragment(plain)))
    found = shader_of(write("habit.hlsl", fragment(habit, before)), "--compiler", "slang")
    assert found["code_hash"] == expected["code_hash"]


@pytest.mark.parametrize("flags", [["-T", "ps_5_0"], ["-HV", "2018"]])
def test_before_2021_a_counter_hides_a_variable_after_its_loop_too(write, flags):
    habit = write("habit.hlsl", fragment(HABITS["a counter that hides a variable"][0]))
    plain = write("plain.hlsl", fragment("return sin(sin(v)) * table[2];"))
    assert shader_of(habit, *flags)["code_hash"] == shader_of(plain)["code_hash"]


@pytest.mark.parametrize("flags", [["-T", "ps_5_0"], ["-HV", "2018"]])
@pytest.mark.parametrize("choice", ["count ? grow(v) : 1", "count && grow(v)", "!count || grow(v)"])
def test_before_2021_all_operands_are_computed(write, flags, choice):
    grow = "float grow(inout float4 x) { x = sin(x); return x.x; }"
    path = write("both.hlsl", fragment(f"float a = {choice}; return v + a;", grow))
    assert matching(shader_of(path, *flags, "--pin", "count=0"), "v_sin")
    assert not matching(shader_of(path, "--pin", "count=0"), "v_sin")


def test_a_pragma_orders_the_matrices_after_it(write):
    def code(before):
        text = f"{before}\nfloat4 main() : SV_Target {{ return early[0] + late[1] + s.own[2]; }}"
        return shader_of(write("order.hlsl", text))["code_hash"]

    members = "struct S {{ column_major float4x4 own; }}; cbuffer C {{ {} float4x4 late; S s; }};"
    pragma = "float4x4 early;\n#pragma pack_matrix(row_major)\n" + members.format("")
    assert code(pragma) == code("float4x4 early;" + members.format("row_major"))
    assert code(pragma) != code("float4x4 early;" + members.format(""))


STAGE_HABITS = {
    "two kinds of interpolation": """
        float4 main(noperspective centroid float x : X, linear sample float y : Y) : SV_Target {
          return sin(x * y);
        }""",
    "positions into a geometry shader": """
        struct Out { float4 at : SV_Position; };
        [maxvertexcount(1)]
        void main(triangle float4 at[3] : SV_Position, inout PointStream<Out> points) {
          Out one = { sin(at[0] + at[2]) };
          points.Append(one);
        }""",
    "one clip distance of a mesh": """
        struct Out { float4 at : SV_Position; float clip : SV_ClipDistance0; };
        [outputtopology("triangle")] [numthreads(3, 1, 1)]
        void main(uint id : SV_GroupIndex, out vertices Out corners[3], out indices uint3 face[1]) {
          SetMeshOutputCounts(3, 1);
          Out own;
          own.at = id;
          own.clip = sin(id);
          corners[id] = own;
          face[0] = uint3(0, 1, 2);
        }""",
    "several patch constants": """
        struct Point { float3 at : AT; };
        struct Patch {
          float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;
          float3 bends[3] : BEND; float2 middle : MIDDLE;
        };
        Patch whole(InputPatch<Point, 3> points) {
          Patch own = { 2, 2, 2, 2, points[0].at, points[1].at, 0, 0, 0, sin(points[0].at.xy) };
          return own;
        }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("whole")]
        Point main(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) {
          return points[id];
        }""",
}


@pytest.mark.parametrize("name", STAGE_HABITS)
def test_a_habit_of_one_stage(write, name):
    assert matching(
        shader_of(write("stage.hlsl", STAGE_HABITS[name]), "--compiler", "slang"), "v_sin"
    )


def test_a_line_for_direct3d_takes_direct3ds_branches(write):
    path = write("either.hlsl", fragment("#ifdef __spirv__\nreturn sin(v);\n#endif\nreturn v;"))
    assert not matching(shader_of("--", "dxc", "-T", "ps_6_0", path), "v_sin")
    assert matching(shader_of("--", "dxc", "-spirv", "-T", "ps_6_0", path), "v_sin")


@pytest.mark.parametrize("compiler", ["slang", "dxc"])
def test_an_input_that_is_read_for_each_vertex(write, compiler):
    text = """
        float4 main(float3 part : SV_Barycentrics, nointerpolation float4 tint : TINT) : SV_Target {
          return sin(GetAttributeAtVertex(tint, 1) * part.x);
        }
    """
    assert matching(shader_of(write("corners.hlsl", text), "--compiler", compiler), "v_sin")


def test_a_uniform_with_a_default_is_still_a_uniform(write):
    body = "float4 main(float4 v : TEXCOORD0) : SV_Target { return v * gain; }"
    habit = 'const float gain : GAIN : register(c0) < string label = "Gain"; > = 2;\n'
    expected = shader_of(write("plain.hlsl", f"float gain;\n{body}"))
    assert shader_of(write("habit.hlsl", habit + body))["code_hash"] == expected["code_hash"]


def test_a_truncation_is_a_warning_at_its_place(write):
    report = analyze(write("a.hlsl", fragment("float3 a = v;\nreturn a.xyzz;")))
    (warning,) = (each for each in report["diagnostics"] if each["severity"] == "warning")
    assert "truncation" in warning["message"]
    assert (warning["line"], warning["column"]) == (4, 12)


def test_an_error_after_rewritten_words_keeps_its_column(write):
    line = "min16float3 a = v * 2; for (int i = 0; i < 2; i++) a += v; return a.x + absent;"
    error = error_of(write("a.hlsl", fragment(line)))
    assert (error["line"], error["column"]) == (4, line.index("absent") + 1)


OVERLOADS = """float bend(float a) { return sin(a); }
min16float bend(min16float a) { return exp2(a * 0.5); }
half bend(half a) { return log2(a); }
float4 main(float a : A, min16float b : B, half c : C) : SV_Target {
  return float4(bend(a), bend(b), bend(c), 1);
}
"""


def test_overloads_that_differ_only_in_precision(write):
    shader = shader_of(write("a.hlsl", OVERLOADS))
    for operation, line in (("v_sin_f32", 1), ("v_exp_f32", 2), ("v_log_f32", 3)):
        (instruction,) = matching(shader, operation)
        assert chain(shader, instruction["locations"][0]) == (("bend", line), ("main", 5))


def test_minimum_precision_has_16_bits_on_adreno(write):
    shader = shader_of(write("a.hlsl", OVERLOADS), "-t", "quest3")
    assert [" hr" in each["text"] for each in matching(shader, "exp2")] == [True]
    assert [" hr" in each["text"] for each in matching(shader, "sin", "log2")] == [False, False]


def test_minimum_precision_has_32_bits_in_buffers_and_on_amd(write):
    text = """
        struct Light { REAL3 colour; REAL reach; uint packed; };
        StructuredBuffer<Light> lights;
        cbuffer Frame { REAL gain; REAL2 shift; };
        float4 main(REAL2 at : TEXCOORD0, nointerpolation uint which : WHICH) : SV_Target {
          Light light = lights[which];
          REAL fade = ddx(at.x + shift.y) * light.reach * gain;
          return float4(light.colour * fade, f16tof32(light.packed));
        }
    """
    relaxed = shader_of(write("a.hlsl", text.replace("REAL", "min16float")))
    plain = shader_of(write("b.hlsl", text.replace("REAL", "float")))
    assert relaxed["code_hash"] == plain["code_hash"]


def test_a_texture_of_16_bit_values(write):
    text = """
        Texture2D<float16_t4> picture;
        SamplerState how;
        float4 main(float2 at : TEXCOORD0) : SV_Target {
          return picture.GatherRed(how, at) * picture.GatherBlue(how, at);
        }
    """
    shader = shader_of(write("a.hlsl", text), "--compiler", "slang")
    assert len(matching(shader, "image_gather4")) == 2
    assert matching(shader, "mul_f16")


def test_an_input_that_is_taken_at_each_sample(write):
    text = "float4 main(sample float4 v : TEXCOORD0) : SV_Target { return sin(v); }"
    assert len(matching(shader_of(write("a.hlsl", text), "--compiler", "slang"), "v_sin")) == 4


def test_a_counter_of_a_buffer(write):
    path = write(
        "queue.hlsl",
        """
        RWStructuredBuffer<uint> queue : register(u0);
        [numthreads(64, 1, 1)]
        void main(uint at : SV_DispatchThreadID) { queue[queue.IncrementCounter()] = at; }
        """,
    )
    report = analyze(path)
    shader = report["results"][0]["shaders"][0]
    assert lines_of(shader, matching(shader, "atomic_add")) == {3}
    assert "counter.var.queue" in [slot["name"] for slot in report["state"]["descriptors"]]


def test_a_position_as_a_vertex_input_and_a_vector_of_clip_distances(write):
    path = write(
        "corner.hlsl",
        """
        struct Corner { float4 at : SV_Position; };
        struct Clipped { float4 at : SV_Position; float2 planes : SV_ClipDistance; };
        Corner same(Corner corner) { corner.at = sin(corner.at); return corner; }
        Clipped clipped(Corner c) { Clipped o; o.at = c.at; o.planes = o.at.zw; return o; }
        """,
    )
    assert len(matching(shader_of(path, "-E", "same", "-T", "vs_5_0"), "v_sin")) == 4
    assert matching(shader_of(path, "-E", "clipped", "-T", "vs_5_0"), "exp pos1")


DISTANCES = """
    struct Corner {
      float4 at : SV_Position;
      precise float2 late : SV_ClipDistance1;
      float2 early : SV_ClipDistance0;
      float culled : SV_CullDistance;
    };
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    Corner bent(Corner corner) {
      corner.late[1] = sin(corner.late.x);
      corner.early.y += cos(corner.early.x);
      corner.culled = sqrt(corner.culled);
      return corner;
    }
    Corner vs(float4 at : AT) { Corner own = { at, at.xy, at.zw, at.w }; return bent(own); }
    Factors whole() { return (Factors)2; }
    [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
    [outputcontrolpoints(3)] [patchconstantfunc("whole")]
    Corner hs(InputPatch<Corner, 3> all, uint i : SV_OutputControlPointID) { return bent(all[i]); }
    [domain("tri")]
    Corner ds(Factors factors, const OutputPatch<Corner, 3> all) { return bent(all[1]); }
    [maxvertexcount(1)]
    void gs(triangle Corner all[3], inout PointStream<Corner> out_) { out_.Append(bent(all[1])); }
    float4 ps(Corner c) : SV_Target { c = bent(c); return float4(c.late, c.early) * c.culled; }
"""


@pytest.mark.parametrize("stage", ["vs", "hs", "ds", "gs", "ps"])
def test_every_clip_and_cull_distance_counts(write, stage):
    path = write("planes.hlsl", DISTANCES)
    shader = shader_of(path, "-E", stage, "-T", f"{stage}_6_0", "--compiler", "slang")
    assert [len(matching(shader, name)) for name in ("v_sin", "v_cos", "v_sqrt")] == [1, 1, 1]


TEXELS = """
    RWTexture2D<float4> colours; RWTexture2D<uint> flags; RWBuffer<uint4> counts; float gain;
    void raise(inout float value) { value += gain; }
    void fill(out float value) { value = gain; }
    [numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) { BODY }
"""
ADDED = "float own = colours[id.xy].g; colours[id.xy].g = own + gain;"


@pytest.mark.parametrize(
    ("habit", "plain"),
    [
        ("colours[id.xy].g += gain;", ADDED),
        ("colours[id.xy][1] += gain;", ADDED),
        ("raise(colours[id.xy].g);", ADDED),
        ("fill(colours[id.xy].g);", "float4 c = colours[id.xy]; c.g = gain; colours[id.xy] = c;"),
        ("flags[id.xy].x |= 4;", "flags[id.xy] |= 4;"),
        ("counts[id.x].w++;", "counts[id.x].w = counts[id.x].w + 1;"),
        ("flags[id.xy] = counts[id.x][id.z];", "uint4 c = counts[id.x]; flags[id.xy] = c[id.z];"),
        ("InterlockedOr(flags[id.xy].x, 4);", "InterlockedOr(flags[id.xy], 4);"),
    ],
)
def test_one_component_of_a_texel(write, habit, plain):
    found, expected = (
        shader_of(write("texel.hlsl", TEXELS.replace("BODY", body)), "--compiler", "slang")
        for body in (habit, plain)
    )
    assert found["code_hash"] == expected["code_hash"]


WAVE = """
    RWStructuredBuffer<float> values;
    static const uint half_wave = 16;
    ATTRIBUTE
    [numthreads(64, 1, 1)]
    void main(uint at : SV_DispatchThreadID) { values[at] = WaveActiveSum(values[at]); }
"""
WAVE_SIZES = {
    "define": ("HINT", ["-D", "HINT=[WaveSize(32)]"]),
    "model": ("#if __SHADER_TARGET_MAJOR == 6 && __SHADER_TARGET_MINOR >= 6\n@\n#endif", []),
    "compiler": ("#ifdef __hlsl_dx_compiler\n@\n#endif", []),
    "stage": ("#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE\n@\n#endif", []),
    "constant": ("[WaveSize(half_wave << 1)]", []),
    "range": ("[WaveSize(half_wave, 64, (2 * half_wave))]", ["-T", "cs_6_8"]),
}


@pytest.mark.parametrize("compiler", ["slang", "dxc"])
@pytest.mark.parametrize("name", WAVE_SIZES)
def test_a_wave_size_however_it_is_given(write, name, compiler):
    attribute, flags = WAVE_SIZES[name]
    text = WAVE.replace("ATTRIBUTE", attribute.replace("@", "[WaveSize(32)]"))
    assert shader_of(write("wave.hlsl", text), *flags, "--compiler", compiler)["wave_size"] == 32


@pytest.mark.parametrize(
    ("size", "cause"), [("48", "powers of two"), ("64, 32", "the least"), ("absent", "`absent`")]
)
def test_a_wave_size_that_is_not_valid(write, size, cause):
    path = write("wave.hlsl", WAVE.replace("ATTRIBUTE", f"[WaveSize({size})]"))
    assert cause in error_of(path)["message"]


@pytest.mark.parametrize(
    "text",
    [
        fragment("return vk::RawBufferLoad<float4>(uint64_t(count));"),
        fragment(
            "Box<float, 1> box; return box.get();",
            "template <typename T, int N> struct Box { T get() { return 0; } };\n"
            "template <typename T> struct Box<T, 1> { T get() { return 1; } };",
        ),
    ],
    ids=["raw load", "partial specialisation"],
)
def test_what_only_dxc_takes_names_the_command(write, text):
    assert REMEDY in error_of(write("a.hlsl", text))["message"]


@pytest.mark.parametrize(
    "body",
    [
        "return colr;",
        "return v",
        "return sine(v);",
        "return dot(v);",
        "return v.xyzq;",
        "return picture.Sampel(how, v);",
        "float4 a = v.xy; return a;",
        "flaot a = 1; return a;",
        "float a; float a; return v;",
        "count = 1; return v;",
        "return picture;",
        "v = sin(v);",
        '#include "absent.h"',
        "#error not yet",
    ],
)
def test_a_mistake_is_not_blamed_on_the_compiler(write, body):
    process = run("analyze", write("a.hlsl", fragment(body)))
    assert process.returncode == 1
    assert "error" in process.stderr
    assert "dxc" not in process.stderr.lower()


def test_a_mistake_in_an_unused_function_of_a_header_is_an_error(write):
    write("part.h", "float unused(float a) { return absent; }\n")
    error = error_of(write("a.hlsl", fragment("return v;", '#include "part.h"')))
    assert error["file"].endswith("part.h")


def test_deep_nesting_is_no_crash(write):
    process = run("analyze", write("a.hlsl", fragment(f"return {'(' * 5000}v{')' * 5000};")))
    assert process.returncode >= 0
    assert process.stdout or "error" in process.stderr


def test_the_note_on_the_bundled_compiler_comes_once(write):
    corner = "float4 corner(float4 v : TEXCOORD0) : SV_Position { return v; }\n"
    path = write("a.hlsl", corner + "float4 main() : SV_Target { return 1; }\n")
    assert messages(analyze(path, "-E", "corner", "-E", "main")).count("not DXC") == 1
