"""Control flow, dependencies and liveness of real machine code."""

import pytest

from product import (
    ALL_TARGETS,
    EXAMPLES,
    ONE_PER_VENDOR,
    SHADERS,
    by_target,
    line_with,
    lines_of,
    matching,
    shader_of,
    text_of,
)

BRANCH = """
    #version 450
    #extension GL_EXT_control_flow_attributes : require
    layout(binding = 0) uniform sampler2D image;
    layout(push_constant) uniform Push { float uniformValue; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {
        float x = exp2(uv.x);
        [[branch]] if (CONDITION > 0.5) {
            x = textureLod(image, uv * uv, 0.0).x;
        }
        colour = vec4(log2(x));
    }
"""


def sources(shader, instruction, kind):
    links = instruction["depends_on"]
    return [shader["instructions"][each["instruction"]] for each in links if each["kind"] == kind]


def block_of(shader, instruction):
    index = shader["instructions"].index(instruction)
    return next(b for b in shader["blocks"] if b["first"] <= index < b["first"] + b["count"])


@pytest.mark.parametrize("target", ONE_PER_VENDOR)
@pytest.mark.parametrize(("condition", "divergent"), [("uv.y", True), ("uniformValue", False)])
def test_only_a_varying_condition_diverges(write, condition, divergent, target):
    shader = shader_of(write("branch.frag", BRANCH), f"-DCONDITION={condition}", "-t", target)
    assert any(len(block["successors"]) > 1 for block in shader["blocks"])
    assert any(block["divergent"] for block in shader["blocks"]) == divergent


@pytest.mark.parametrize("target", ["gfx900", "gfx1100"])
def test_a_masked_write_does_not_end_the_other_lanes_value(write, target):
    shader = shader_of(write("branch.frag", BRANCH), "-DCONDITION=uv.y", "-t", target)
    (first,) = matching(shader, "v_exp_f32")
    (last,) = matching(shader, "v_log_f32")
    writers = sources(shader, last, "data")
    assert lines_of(shader, [each for each in writers if each["role"] == "source"]) == {8, 10}
    assert set(first["writes"]) <= set(block_of(shader, first)["live_out"])


def test_loops_nest():
    for shader in by_target(SHADERS / "flow.frag", targets=ALL_TARGETS).values():
        outer, inner = shader["loops"]
        assert (outer["depth"], outer["parent"], inner["depth"], inner["parent"]) == (1, None, 2, 0)
        assert set(inner["blocks"]) < set(outer["blocks"])
        depths = {
            line: {block_of(shader, each)["loop_depth"] for each in own}
            for line in (line_with(SHADERS / "flow.frag", text) for text in ("texel.a", "sqrt"))
            if (own := [e for e in shader["instructions"] if lines_of(shader, [e]) == {line}])
        }
        assert [max(found) for found in depths.values()] == [2, 0]
        back_edges = [e["block"] for b in shader["blocks"] for e in b["successors"] if e["back"]]
        assert set(back_edges) == {outer["header"], inner["header"]}


def test_a_value_is_carried_around_a_loop(write):
    path = write(
        "loop.frag",
        """
        #version 450
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 colour;
        layout(push_constant) uniform Push { int count; };
        void main() {
            float x = exp2(uv.x);
            for (int i = 0; i < count; ++i) {
                x = log2(x);
            }
            colour = vec4(x);
        }
        """,
    )
    shader = shader_of(path)
    (step,) = matching(shader, "v_log_f32")
    assert lines_of(shader, sources(shader, step, "data")) == {6, 8}
    assert step in sources(shader, step, "data")


@pytest.mark.parametrize("target", ["gfx900", "gfx1100", "gfx1201"])
def test_each_wait_names_the_loads_it_waits_for(write, target):
    path = write(
        "loads.frag",
        """
        #version 450
        layout(binding = 0) uniform sampler2D image;
        layout(location = 0) in vec4 uv;
        layout(location = 0) out vec4 colour;
        void main() {
            float a = texture(image, uv.xy).x;
            float b = texture(image, uv.zw).x;
            colour = vec4(sin(a), cos(b), 0.0, 1.0);
        }
        """,
    )
    shader = shader_of(path, "-t", target)
    first, second = matching(shader, "image_sample")
    (for_first,) = matching(shader, "vmcnt(1)", "s_wait_samplecnt 0x1")
    (for_second,) = matching(shader, "vmcnt(0)", "s_wait_samplecnt 0x0")
    assert sources(shader, for_first, "wait") == [first]
    assert sources(shader, for_second, "wait") == [second]


def test_shared_memory_is_ordered_through_its_barrier():
    shader = shader_of(EXAMPLES / "blur.hlsl")
    (barrier,) = matching(shader, "s_barrier")
    assert any("ds_store" in each["text"] for each in sources(shader, barrier, "order"))
    for load in matching(shader, "ds_load"):
        assert barrier in sources(shader, load, "order")


@pytest.mark.parametrize("target", ONE_PER_VENDOR)
def test_dependencies_go_both_ways(target):
    instructions = list(enumerate(shader_of(SHADERS / "flow.frag", "-t", target)["instructions"]))
    backward = {
        (d["instruction"], at, d["kind"]) for at, i in instructions for d in i["depends_on"]
    }
    forward = {(at, d["instruction"], d["kind"]) for at, i in instructions for d in i["dependents"]}
    assert backward == forward
    assert {kind for _, _, kind in forward} == {"data", "order", "wait"}


def test_a_long_chain_of_branches_shares_its_dependencies(write):
    branches = "".join(f"if (a > {each}.5) a = sin(a) * v[{each}];\n" for each in range(80))
    path = write(
        "chain.comp",
        "#version 450\nlayout(binding = 0) buffer B { float v[]; };\n"
        f"void main() {{ float a = v[gl_GlobalInvocationID.x];\n{branches}v[0] = a; }}",
    )
    shader = shader_of(path)
    instructions = shader["instructions"]
    assert max(len(each["depends_on"]) for each in instructions) < 60

    def members(index):
        own = shader["dependency_sets"][index]
        return set(own["instructions"]).union(*map(members, own["sets"]))

    store = matching(shader, "buffer_store")[-1]
    writes = {each["instruction"] for each in store["depends_on"] if each["kind"] == "data"}
    writes = writes.union(*map(members, store["depends_on_sets"]))
    assert lines_of(shader, [instructions[at] for at in writes]) >= set(range(4, 84))
    assert "needs all of set" in text_of(path, "--show", "dependencies")


@pytest.mark.parametrize("target", ONE_PER_VENDOR)
def test_born_and_freed_lead_from_live_in_to_live_out(target):
    shader = shader_of(SHADERS / "flow.frag", "-t", target)
    for block in shader["blocks"]:
        live = set(block["live_in"])
        for each in shader["instructions"][block["first"] : block["first"] + block["count"]]:
            live = (live - set(each["freed"])) | set(each["born"])
        assert live == set(block["live_out"]), block["name"]
        assert sorted(block["used"] + block["unused"]) == sorted(block["live_in"])


def test_values_at_the_peak_name_their_lines(write):
    path = write(
        "peak.frag",
        """
        #version 450
        layout(binding = 0) uniform sampler2D image;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out uvec4 result;
        void main() {
            vec4 held = texture(image, uv);
            vec4 later = texture(image, held.xy * held.zw);
            vec4 both = held * later;
            result = floatBitsToUint(both);
        }
        """,
    )
    shader = shader_of(path)
    vector = shader["register_files"][0]

    def lines(value, key):
        return tuple(shader["locations"][index]["line"] for index in value[key])

    spans = sorted((lines(v, "made_at"), lines(v, "last_used_at")) for v in vector["peak_values"])
    assert spans == [((6,), (8,))] * 4 + [((7,), (8,))] * 4
    assert vector["demand_before_scheduling"] == shader["driver_statistics"]["Pre-Sched VGPRs"]
    assert vector["allocated"] == shader["driver_statistics"]["VGPRs"]


def test_the_peak_of_a_spilling_shader_fills_the_file():
    vector = shader_of(SHADERS / "spill.comp")["register_files"][0]
    assert vector["allocated"] == 256
    assert 248 <= vector["peak_live"] <= 256
    assert vector["demand_before_scheduling"] > 288
