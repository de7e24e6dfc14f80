"""What is particular to NVIDIA."""

import json
import re

import pytest

import nvdisasm
from invariants import violations
from product import (
    EXAMPLES,
    NVIDIA,
    ROOT,
    SHADERS,
    analyze,
    cost_by_line,
    error_of,
    line_with,
    lines_of,
    matching,
    messages,
    shader_of,
    shaders_of,
    text_of,
)

needs_nvdisasm = pytest.mark.skipif(
    not nvdisasm.PROGRAM, reason="nvdisasm is not installed; conda-forge has it as cuda-nvdisasm"
)

PIPELINES = {
    "pbr": [EXAMPLES / "pbr" / "pbr.vert", EXAMPLES / "pbr" / "pbr.frag"],
    **{name: [EXAMPLES / name] for name in ("blur.hlsl", "raymarch.frag", "sky.hlsl")},
    **{name: [SHADERS / name] for name in ("flow.frag", "half.comp", "spill.comp", "wave.comp")},
    "rare.comp": [SHADERS / "rare.comp"],
}

MIXED = """
    #version 450
    #extension GL_EXT_control_flow_attributes : require
    layout(location = 0) in vec2 uv;
    layout(location = 0) out float x;
    void main() {
        x = uv.x;
        [[unroll]] for (int i = 0; i < 48; ++i) { x = x * x + uv.y; }
        [[unroll]] for (int i = 0; i < PAIRS; ++i) { x = inversesqrt(sin(x) + 2.0); }
    }
"""

GROUPS = """
    #version 450
    #extension GL_EXT_control_flow_attributes : require
    layout(local_size_x = GROUP) in;
    layout(binding = 0) buffer Data { float values[]; };
    #if BYTES
    shared float tile[BYTES / 4];
    #endif
    void main() {
        uint id = gl_GlobalInvocationID.x;
        float held[HELD];
        [[unroll]] for (int i = 0; i < HELD; ++i) { held[i] = values[id] + float(i); }
        for (float t = 0.0; t < values[0]; t += 1.0) {
            [[unroll]] for (int i = 0; i < HELD; ++i) { held[i] = held[i] * held[i] + t; }
        }
        float sum = 0.0;
        [[unroll]] for (int i = 0; i < HELD; ++i) { sum = sum * 0.5 + held[i]; }
    #if BYTES
        tile[uint(sum)] = sum;
        barrier();
        sum = tile[id];
    #endif
        values[id] = sum;
    }
"""

PIPES = """
    #version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { vec4 values[]; };
    layout(binding = 1) uniform sampler2D image;
    layout(binding = 2) buffer Wide { double wide[]; };
    void main() {
        vec4 v = values[gl_LocalInvocationID.x];  // lsu
        v.x = v.x * v.y + v.z;  // fma
        v.y = max(v.x, v.w);  // alu
        v.z = exp2(v.y);  // xu
        v.w = textureLod(image, v.xz, 0.0).x;  // texture
        double given = wide[gl_LocalInvocationID.x];
        double square = given * given;  // fp64
        wide[gl_LocalInvocationID.x] = square;
        values[gl_LocalInvocationID.x] = v;
    }
"""


def sources(shader, instruction, kind):
    links = instruction["depends_on"]
    return [shader["instructions"][each["instruction"]] for each in links if each["kind"] == kind]


def test_cards_are_aliases_and_every_result_says_whose_code_it_is():
    report = analyze(EXAMPLES / "sky.hlsl", "-t", "RTX 2070,rtx3080,rtx-4090,h200,rtx5090")
    assert [result["target"] for result in report["results"]] == NVIDIA
    assert all("NVK, NAK" in result["compilers"]["backend"] for result in report["results"])
    assert messages(report).count("NVIDIA's own driver makes different code") == 1


@pytest.mark.parametrize("target", NVIDIA)
def test_many_special_functions_are_xu_bound_and_a_few_are_not(write, target):
    path = write("mixed.frag", MIXED)
    many, few = (shader_of(path, f"-DPAIRS={pairs}", "-t", target) for pairs in (16, 3))
    assert many["cost"]["bound"] == "xu"
    # Turing's plain arithmetic is so slow that the trade would gain nothing.
    expected = [] if target == "sm75" else ["special-bound"]
    assert [each["id"] for each in many["advice"]] == expected
    assert len(matching(few, "mufu.sin", "mufu.rsq")) == 6
    assert few["cost"]["bound"] in ("fma", "warp_issue")
    assert few["advice"] == []


@pytest.mark.parametrize(
    ("target", "fma", "fp64"), [("sm75", 2, 64), ("sm89", 1, 64), ("sm90", 1, 2), ("sm120", 1, 64)]
)
def test_each_pipe_has_its_rate(write, target, fma, fp64):
    path = write("pipes.comp", PIPES)
    shader = shader_of(path, "-t", target)
    for unit in ("fma", "alu", "xu", "texture", "fp64", "lsu"):
        own = [each for each in shader["instructions"] if each["unit"] == unit]
        assert line_with(path, f"// {unit}") in lines_of(shader, own), unit
    # Each line is one instruction, which also takes an issue slot.
    for unit, cycles in {"fma": fma, "alu": 2, "xu": 8, "fp64": fp64}.items():
        assert cost_by_line(shader)[line_with(path, f"// {unit}")] == cycles + 1, unit
    assert shader["cost"]["by_unit"]["texture"] == 32
    issued = shader["cost"]["by_unit"]["warp_issue"]
    assert issued == shader["driver_statistics"]["Instruction count"]


@pytest.mark.parametrize(
    ("target", "group", "shared", "held", "waves", "limiter", "resource"),
    [
        ("sm75", 128, 0, 1, 32, "none", None),
        ("sm89", 128, 0, 1, 48, "none", None),
        ("sm90", 128, 0, 1, 64, "none", None),
        ("sm89", 128, 0, 80, 20, "registers", "GPRs"),
        ("sm75", 128, 24576, 1, 8, "shared_memory", "bytes of shared memory"),
        ("sm86", 128, 24576, 1, 16, "shared_memory", "bytes of shared memory"),
        ("sm90", 128, 24576, 1, 36, "shared_memory", "bytes of shared memory"),
        ("sm86", 32, 0, 1, 16, "workgroup", "thread-group slots"),
        ("sm89", 32, 0, 1, 24, "workgroup", "thread-group slots"),
        ("sm90", 32, 0, 1, 32, "workgroup", "thread-group slots"),
        ("sm120", 1024, 0, 1, 32, "workgroup", "waves in a workgroup"),
    ],
)
def test_each_limiter_of_occupancy(write, target, group, shared, held, waves, limiter, resource):
    defines = [f"-DGROUP={group}", f"-DBYTES={shared}", f"-DHELD={held}"]
    shader = shader_of(write("groups.comp", GROUPS), *defines, "-t", target)
    occupancy = shader["occupancy"]
    assert (occupancy["waves"], occupancy["limiter"]) == (waves, limiter)
    assert occupancy["unit"] == "warps per SM"
    scarce = [each["name"] for each in occupancy["resources"] if each["waves"] == waves]
    assert resource is None or scarce == [resource]
    assert violations(shader) == []


@pytest.mark.parametrize(
    ("name", "rule"), [("churn.frag", "conversion-churn"), ("unpacked.frag", "unpacked-half")]
)
def test_advice_on_16_bit_arithmetic(write, name, rule):
    # NVK has no 16-bit outputs.
    source = (SHADERS / "advice" / name).read_text().replace("out f16vec4", "out vec4")
    source = re.sub(
        r"result = (.*);", r"result = vec2(\1);", source.replace("out REAL", "out vec2")
    )
    for bad in (0, 1):
        shader = shader_of(write(name, source), f"-DBAD={bad}", "-t", "sm89")
        assert [each["id"] for each in shader["advice"]].count(rule) == bad


@pytest.mark.parametrize("name", PIPELINES)
def test_tracing_changes_no_code(name):
    arguments = [*PIPELINES[name], "-t", "sm120" if name == "spill.comp" else "sm75,sm89,sm120"]
    traced, plain = (shaders_of(*arguments, *option) for option in ([], ["--no-trace"]))
    assert [each["code_hash"] for each in traced] == [each["code_hash"] for each in plain]
    assert all(each["locations"] for each in traced)


def test_a_result_is_waited_for_on_its_scoreboard():
    shader = shader_of(SHADERS / "marked.frag", "-t", "sm86")
    (sample,) = matching(shader, "= tex")
    scoreboard = int(re.search(r"wr:(\d)", sample["text"]).group(1))
    reader = next(e for e in shader["instructions"] if sample in sources(shader, e, "data"))
    assert int(re.search(r"wt=(\d+)", reader["text"]).group(1), 2) >> scoreboard & 1
    assert sample in sources(shader, reader, "wait")


def test_uniform_and_predicate_registers_are_tracked():
    shader = shader_of(EXAMPLES / "blur.hlsl", "-t", "sm86")
    peaks = {file["name"]: file["peak_live"] for file in shader["register_files"]}
    assert min(peaks["gpr"], peaks["ugpr"], peaks["predicate"]) > 0
    guarded = [each for each in shader["instructions"] if each["text"].startswith("@")]
    assert guarded
    for each in guarded:
        guard = each["text"].split()[0].lstrip("@!")
        assert any(guard in writer["writes"] for writer in sources(shader, each, "data"))


def test_the_exit_reads_the_outputs_that_are_set(write):
    path = write(
        "outputs.frag",
        """
        #version 450
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 colour;
        layout(location = 1) out float second;
        void main() {
            colour = vec4(sin(uv), cos(uv));
            second = exp2(uv.x);
        }
        """,
    )
    shader = shader_of(path, "-t", "sm86")
    last = shader["instructions"][-1]
    assert (last["opcode"], last["role"]) == ("exit", "output")
    assert last["reads"][:5] == ["r0", "r1", "r2", "r3", "r4"]
    assert violations(shader) == []


def test_an_early_return_is_the_shortest_path(write):
    source = PIPES.replace("vec4 v =", "if (gl_LocalInvocationID.x > 9u) { return; } vec4 v =")
    shader = shader_of(write("early.comp", source), "-t", "sm86")
    assert shader["blocks"][0]["divergent"]
    assert shader["cost"]["shortest_path"] < shader["cost"]["longest_path"] / 4
    assert violations(shader) == []


@pytest.mark.parametrize("target", NVIDIA)
def test_a_divergent_loop_holds_neither_its_way_out_nor_what_follows(target):
    path = EXAMPLES / "raymarch.frag"
    shader = shader_of(path, "-t", target)

    def blocks_of(marker):
        return [
            block
            for block in shader["blocks"]
            for each in shader["instructions"][block["first"] : block["first"] + block["count"]]
            if line_with(path, marker) in lines_of(shader, [each])
        ]

    assert {block["runs"] for block in blocks_of("* shadow(")} == {1}
    assert {block["runs"] for block in blocks_of("along * ray")} == {96}
    assert {block["loop_depth"] for block in blocks_of("sqrt(shade)")} == {0}


def test_rare_instructions_keep_the_invariants_and_are_explained():
    terms = set()
    for shader in shaders_of(SHADERS / "rare.comp", "-t", ",".join(NVIDIA)):
        assert violations(shader) == []
        terms |= {each["opcode"] for each in shader["instructions"]}
        terms |= {f"{unit} unit" for unit in shader["cost"]["by_unit"]}
        terms |= set(shader["driver_statistics"])
    assert {"hmma", "suatom", "redux", "txd", "tensor unit", "Max warps/SM"} <= terms
    for term in sorted(terms):
        entries = json.loads(text_of("--format", "json", "--", term, command="explain"))["entries"]
        assert any(re.match("NVIDIA|Units", entry["topic"]) for entry in entries), term


def test_a_pasted_load_is_not_taken_for_intels():
    line = "r4..6 = ld.global.a64.strong.gpu.b64 [r2..4], pT // delay=2 wt=000001 wr:1"
    entries = json.loads(text_of("--format", "json", "--", line, command="explain"))["entries"]
    assert [entry["topic"][:6] for entry in entries] == ["NVIDIA"]


def test_a_missing_capability_is_named(write):
    source = """
        #version 460
        #extension GL_EXT_ray_query : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 0) out float hit;
        void main() {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 1.0);
            hit = float(rayQueryProceedEXT(query));
        }
    """
    error = error_of(write("query.frag", source), "-t", "sm90")
    assert error["message"] == "sm90: VK_KHR_ray_query is not supported"


@pytest.mark.parametrize(
    ("name", "feature"),
    [("mesh.mesh", "VK_EXT_mesh_shader"), ("raygen.rgen", "VK_KHR_ray_tracing_pipeline")],
)
def test_a_missing_stage_is_named(name, feature):
    error = error_of(ROOT / "data" / "templates" / "glsl" / name, "-t", "sm120")
    assert f"are not supported ({feature})" in error["message"]


@needs_nvdisasm
@pytest.mark.parametrize(
    ("name", "target"),
    # That one is long, so it gets only the oldest and the newest encoding.
    [
        (name, target)
        for name in PIPELINES
        for target in (["sm75", "sm120"] if name == "spill.comp" else NVIDIA)
    ],
)
def test_nvidias_disassembler_reads_the_same_instructions(name, target):
    for shader in shaders_of(*PIPELINES[name], "-t", target, "--show", "ir"):
        found = nvdisasm.disagreements(shader, target)
        # NVK does not support Hopper, and has the wrong encoding for one instruction there.
        assert [each for each in found if target != "sm90" or "= r2ur" not in each] == []


@needs_nvdisasm
def test_the_second_opinion_notices_a_wrong_register_or_opcode():
    shader = shader_of(EXAMPLES / "sky.hlsl", "-t", "sm86", "--show", "ir")
    first, second = matching(shader, "= fmul")[:2]
    first["text"] = re.sub(r"^r\d+", "r99", first["text"])
    second["opcode"] = "fadd"
    assert len(list(nvdisasm.disagreements(shader, "sm86"))) == 2
