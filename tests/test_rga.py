"""`shaderlens rga`: Radeon GPU Analyzer's options, file names and layouts, with our figures."""

import csv
import re
import shutil
import subprocess

import pytest

from containers import COMPILED
from product import AMD, EXAMPLES, ROOT, SHADERS, glslang, run, shader_of, shaders_of

VERTEX = EXAMPLES / "pbr" / "pbr.vert"
FRAGMENT = EXAMPLES / "pbr" / "pbr.frag"
SKY = EXAMPLES / "sky.hlsl"
BLUR = EXAMPLES / "blur.hlsl"
FLOW = SHADERS / "flow.frag"

VULKAN = ("-s", "vk-offline", "-c", "gfx1100")
DX11 = ("-s", "dx11", "-c", "gfx1100", "-f", "main", "-p", "ps_5_0", SKY)
DX12 = ("-s", "dx12", "-c", "gfx1100", "--cs", BLUR, "--cs-entry", "main", "--cs-model", "cs_6_0")
OUTPUTS = ["--isa", "--il", "-a", "-b", "--livereg", "--livereg-sgpr", "--cfg"]
COLUMNS = (
    "DEVICE,SCRATCH_MEM,THREADS_PER_WORKGROUP,WAVEFRONT_SIZE,AVAILABLE_LDS_BYTES,USED_LDS_BYTES,"
    "AVAILABLE_SGPRs,USED_SGPRs,SGPR_SPILLS,AVAILABLE_VGPRs,USED_VGPRs,VGPR_SPILLS,"
    "CL_WORKGROUP_X_DIMENSION,CL_WORKGROUP_Y_DIMENSION,CL_WORKGROUP_Z_DIMENSION,ISA_SIZE"
)

PIPELINE = """
    #define LAYOUT "RootConstants(num32BitConstants = 4, b0)"
    cbuffer Tint : register(b0) { float4 tint; };
    struct Corner { float4 place : SV_Position; float2 uv : TEXCOORD0; };
    Corner place(float2 uv : TEXCOORD3, float3 position : POSITION) {
        Corner corner = { float4(position, 1), uv };
        return corner;
    }
    float4 shade(Corner corner) : SV_Target { return tint * corner.uv.xyxy; }
    """
STAGES = ("--all-model", "6_0", "--vs-entry", "place", "--ps-entry", "shade")
GPSO = """
    # schemaVersion
    1.0

    # InputLayoutNumElements (of the InputLayout below)
    3

    # InputLayout
    { "POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, PER_VERTEX, 0 },
    { "COLOR", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, 12, PER_VERTEX, 0 },
    { "TEXCOORD", 3, DXGI_FORMAT_R16G16_FLOAT, 0, D3D12_APPEND_ALIGNED_ELEMENT, PER_VERTEX, 0 }

    #PrimitiveTopologyType
    D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE

    # NumRenderTargets (of RTVFormats)
    1

    # # RTVFormats { the first, the second }
    { DXGI_FORMAT_R32G32B32A32_FLOAT }
    """.replace("PER_VERTEX", "D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA")


class Script:
    """Runs the command in a folder of its own, and reads what it leaves there."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def __call__(self, *arguments, status=0):
        process = run("rga", *arguments, cwd=self.folder)
        assert process.returncode == status, process.stderr
        return process

    def files(self):
        return {each.name for each in self.folder.iterdir()}

    def read(self, name):
        return (self.folder / name).read_text()

    def rows(self, name):
        return list(csv.DictReader(self.read(name).splitlines()))

    def code(self, name):
        """The instructions of an ISA file, as `analyze` spells them."""
        found = re.findall(r"^\s+(.*?) +// [0-9A-F]{12}:", self.read(name), re.MULTILINE)
        return [each.replace("label_", "") for each in found]


@pytest.fixture
def rga(tmp_path):
    return Script(tmp_path / "out")


def code_of(shader):
    return [each["text"] for each in shader["instructions"]]


def registers_used(shader, letter):
    names = [name for each in shader["instructions"] for name in each["reads"] + each["writes"]]
    return 1 + max(int(name[1:]) for name in names if re.fullmatch(letter + r"\d+", name))


@pytest.mark.parametrize(
    ("mode", "pattern", "analysis_pattern", "statistics"),
    [
        ((*VULKAN, "--frag", FLOW), "gfx1100_{}_frag", "gfx1100_{}_frag", "gfx1100_a_frag.x"),
        (DX11, "gfx1100_main_{}", "gfx1100_main_{}", "all_main_a.x"),
        (DX12, "gfx1100_{}_comp", "gfx1100_{}_compute", "gfx1100_a_comp.x"),
    ],
)
def test_files_are_named_as_rga_names_them(rga, mode, pattern, analysis_pattern, statistics):
    options = [word for each in OUTPUTS for word in (each, each.lstrip("-") + ".x")]
    assert rga(*mode, *options, "--parse-isa").stdout == "Building for gfx1100... succeeded.\n"
    assert rga.files() == {
        statistics,
        "gfx1100_b.x",
        pattern.format("isa") + ".csv",
        *(pattern.format(each) + ".x" for each in ["isa", "il"]),
        *(analysis_pattern.format(each) + ".x" for each in ["livereg", "livereg-sgpr", "cfg"]),
    }
    assert rga.read(pattern.format("il") + ".x").startswith("shader: MESA_SHADER_")


@pytest.mark.parametrize(
    ("mode", "names"),
    [
        (
            (*VULKAN, "--frag", FLOW),
            "@_isa_frag.amdisa @_il_frag.amdil @_stats_frag.csv @.bin @_frag.livereg"
            " @_frag.livereg_sgpr @_frag.dot",
        ),
        (
            DX11,
            "@_main.amdisa @_main.amdil all_main_stats.csv @.bin @_main_livereg.txt"
            " @_main_livereg_sgpr.txt @_main_cfg.dot",
        ),
        (
            DX12,
            "@_comp_comp.isa @_comp_comp.amdil @_comp_comp.stats @.bin @_compute.livereg"
            " @_compute.livereg_sgpr @_compute.dot",
        ),
    ],
)
def test_a_folder_gets_the_default_names(rga, mode, names):
    rga(*mode, *(word for each in OUTPUTS for word in (each, rga.folder)))
    assert rga.files() == set(names.replace("@", "gfx1100").split())


def test_options_that_change_names_and_separators(rga):
    rga(*DX11, "--il", "mine.il", "--no-rename-il", "-a", "table", "--csv-separator", "\\t")
    vulkan = ("-s", "vulkan", "-c", "gfx1100", "--frag-glsl", FLOW, "--isa", "code")
    rga(*vulkan, "-b", "object", "--no-prefix-device-bin", "--no-suffix-bin")
    assert rga.files() == {"mine.il", "all_main_table.csv", "object", "gfx1100_code_frag.isa"}
    assert rga.read("all_main_table.csv").startswith(COLUMNS.replace(",", "\t") + "\ngfx1100\t0\t")


def test_each_stage_has_the_code_that_analyze_gives(rga):
    rga(*VULKAN, "--vert", VERTEX, "--frag", FRAGMENT, "--isa", "isa.txt")
    vertex, fragment = shaders_of(VERTEX, FRAGMENT)
    assert rga.code("gfx1100_isa_vert.txt") == code_of(vertex)
    assert rga.code("gfx1100_isa_frag.txt") == code_of(fragment)
    assert re.match(
        r"; Compiled for gfx1100 by .*ACO.*\n_amdgpu_ps_main:\n", rga.read("gfx1100_isa_frag.txt")
    )


@pytest.mark.parametrize("target", ["gfx803", "gfx1100"])
def test_merged_stages_each_get_the_whole_program(rga, target):
    geometry = ROOT / "data" / "templates" / "glsl" / "geometry.geom"
    vertex = geometry.with_name("vertex.vert")
    rga("-s", "vk-offline", "-c", target, "--vert", vertex, "--geom", geometry, "--isa", "i.s")
    expected = shader_of(vertex, geometry, "-t", target)
    assert rga.code(f"{target}_i_geom.s") == code_of(expected)
    is_merged = rga.code(f"{target}_i_vert.s") == code_of(expected)
    assert is_merged == (target == "gfx1100")


def test_spirv_as_binary_or_text_and_without_a_stage(rga, write, tmp_path):
    glslang("-V", FLOW, "-o", tmp_path / "flow.bin")
    rga("--source-kind=VK-SPV-OFFLINE", "--asic=gfx1100", "--isa=a.s", tmp_path / "flow.bin")
    assert rga.code("gfx1100_a_frag.s") == code_of(shader_of(tmp_path / "flow.bin"))
    text = write(
        "empty.txt",
        """
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 2 3 5
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %main = OpFunction %void None %signature
        %start = OpLabel
        OpReturn
        OpFunctionEnd
        """,
    )
    rga("-s", "vk-spv-txt-offline", "-c", "gfx900", "--comp", text, "-a", "a", "--livereg", "l")
    (row,) = rga.rows("gfx900_a_comp.csv")
    assert [row[f"CL_WORKGROUP_{axis}_DIMENSION"] for axis in "XYZ"] == ["2", "3", "5"]
    assert (row["THREADS_PER_WORKGROUP"], row["AVAILABLE_SGPRs"]) == ("30", "102")
    assert rga.read("gfx900_l_comp.livereg").endswith("No VGPRs used\n")


def test_statistics_of_a_shader_that_spills(rga):
    rga(*VULKAN, "--comp", SHADERS / "spill.comp", "-a", "a.csv")
    shader = shader_of(SHADERS / "spill.comp")
    driver = shader["driver_statistics"]
    assert rga.read("gfx1100_a_comp.csv").startswith(COLUMNS + "\n")
    (row,) = rga.rows("gfx1100_a_comp.csv")
    expected = {
        "SCRATCH_MEM": driver["Scratch size"] // shader["wave_size"],
        "WAVEFRONT_SIZE": shader["wave_size"],
        "USED_SGPRs": registers_used(shader, "s"),
        "USED_VGPRs": registers_used(shader, "v"),
        "SGPR_SPILLS": driver["Spilled SGPRs"],
        "VGPR_SPILLS": driver["Spilled VGPRs"],
        "AVAILABLE_SGPRs": 106,
        "AVAILABLE_VGPRs": 256,
        "ISA_SIZE": sum(each["size"] for each in shader["instructions"]),
    }
    assert {name: int(row[name]) for name in expected} == expected
    assert min(expected["SCRATCH_MEM"], expected["VGPR_SPILLS"]) > 0


def test_dx11_has_one_table_for_every_target(rga):
    rga("-s", "hlsl", "--function", "main", "--profile", "ps_5_0", "--analysis", "a.csv", SKY)
    rows = {row["DEVICE"]: row for row in rga.rows("all_main_a.csv")}
    assert set(rows) >= set(AMD)
    for target, shader in zip(AMD, shaders_of(SKY, "-t", ",".join(AMD)), strict=True):
        assert int(rows[target]["USED_VGPRs"]) == registers_used(shader, "v")
        assert rows[target]["THREADS_PER_WORKGROUP"] == "N/A"


def test_dx12_lists_its_statistics_for_the_newest_target(rga):
    rga("-s", "dx12", "--cs", BLUR, "--cs-entry", "main", "-DRADIUS=9", "-a", "a", "--isa", "i")
    assert rga.files() == {"gfx1201_a_comp.stats", "gfx1201_i_comp.isa"}
    shader = shader_of(BLUR, "-t", "gfx1201", "-D", "RADIUS=9")
    title, *lines = rga.read("gfx1201_a_comp.stats").splitlines()
    figures = {name: value for _, name, _, value in map(str.split, lines)}
    assert title == "Statistics:"
    assert figures == {
        "shaderStageMask": "1",
        "resourceUsage.numUsedVgprs": str(registers_used(shader, "v")),
        "resourceUsage.numUsedSgprs": str(registers_used(shader, "s")),
        "resourceUsage.ldsSizePerLocalWorkGroup": "65536",
        "resourceUsage.ldsUsageSizeInBytes": str(shader["driver_statistics"]["LDS size"]),
        "resourceUsage.scratchMemUsageInBytes": "0",
        "numPhysicalVgprs": str(768 * 64 // shader["wave_size"]),
        "numPhysicalSgprs": "N/A",
        "numAvailableVgprs": "256",
        "numAvailableSgprs": "106",
        "computeWorkGroupSizeX": "128",
        "computeWorkGroupSizeY": "1",
        "computeWorkGroupSizeZ": "1",
    }
    assert rga.code("gfx1201_i_comp.isa") == code_of(shader)
    assert f"vgpr_count({registers_used(shader, 'v')})" in rga.read("gfx1201_i_comp.isa")


@pytest.mark.parametrize(("option", "file"), [("--livereg", 0), ("--livereg-sgpr", 1)])
def test_live_registers(rga, option, file):
    rga(*VULKAN, "--frag", FLOW, option, "live.txt")
    text = rga.read("gfx1100_live_frag.txt")
    shader = shader_of(FLOW)
    registers = shader["register_files"][file]
    rows = re.findall(r"^ *(\d+) \| +(\d+) \| ([:^vx ]+) \| (?:label_\w+: )?(.*)$", text, re.M)
    assert [int(row[0]) for row in rows] == list(range(1, len(shader["instructions"]) + 1))
    for (_, count, marks, code), instruction in zip(rows, shader["instructions"], strict=True):
        assert code.replace("label_", "") == instruction["text"]
        assert int(count) == instruction["live"][registers["name"]] <= len(marks.replace(" ", ""))
        for number, mark in enumerate(marks):
            name = f"{registers['name'][0]}{number}"
            assert (mark in "vx") == (name in instruction["reads"])
            assert (mark in "^x") == (name in instruction["writes"])
    kind = registers["name"].upper()
    total = re.search(rf"Maximum # {kind} used +(\d+), {kind}s allocated (?:by HW)?: +(\d+)", text)
    assert total
    assert total.groups() == (str(registers["peak_live"]), str(registers["allocated"]))


def test_parsed_isa_and_source_lines(rga):
    rga(*VULKAN, "--frag", FLOW, "--isa", "i.txt", "--parse-isa", "--line-numbers")
    shader = shader_of(FLOW)
    header, *rows = csv.reader(rga.read("gfx1100_i_frag.csv").splitlines())
    assert ",".join(header) == (
        "Address, Source Line Number, Opcode, Operands, Functional Unit, Cycles, Binary Encoding"
    )
    labels = {row[0] for row in rows if len(row) == 1}
    rows = [row for row in rows if len(row) > 1]
    assert labels == {row[3] + ":" for row in rows if row[4] == "Branch"} != set()
    for row, instruction in zip(rows, shader["instructions"], strict=True):
        lines = [shader["locations"][index]["line"] for index in instruction["locations"]]
        assert (int(row[0], 16), int(row[1])) == (instruction["offset"], [*lines, 0][0])
        assert f"{row[2]} {row[3]}".strip().replace("label_", "") == instruction["text"]
        assert (row[4] == "Vector ALU") == row[2].startswith("v_")
        assert row[4] != "Unknown"
        assert len(row[6].split()) * 4 == instruction["size"]
    commented = re.findall(r"^; .*flow.frag:(\d+)$", rga.read("gfx1100_i_frag.txt"), re.MULTILINE)
    assert set(commented) == {row[1] for row in rows} - {"0"}

    rga(*DX11, "--isa", "i.txt", "--parse-isa")
    assert re.match(r'0x000000,\w+,".*",[A-Z]', rga.read("gfx1100_main_i.csv"))


def test_graphs_have_the_edges_of_the_wave(rga):
    rga(*VULKAN, "--frag", FLOW, "--cfg", "blocks.dot")
    rga(*VULKAN, "--frag", FLOW, "--cfg-i", "instructions.dot")
    blocks = shader_of(FLOW)["blocks"]
    edges = [
        (block, blocks[each["block"]]["first"])
        for block in blocks
        for each in block["successors"]
        if each["scope"] != "lane"
    ]

    def arrows(name):
        found = re.findall(r'"(\d+)":s -> "(\d+)"', rga.read(f"gfx1100_{name}_frag.dot"))
        return {(int(start), int(end)) for start, end in found}

    assert arrows("blocks") == {(block["first"], to) for block, to in edges} != set()
    ranges = [range(each["first"], each["first"] + each["count"] - 1) for each in blocks]
    assert arrows("instructions") == {
        *((block["first"] + block["count"] - 1, to) for block, to in edges),
        *((index, index + 1) for each in ranges for index in each),
    }


@pytest.mark.skipif(not shutil.which("llvm-objdump"), reason="llvm-objdump is not installed")
@pytest.mark.parametrize("target", ["gfx803", "gfx1030"])
def test_llvm_disassembles_the_binary(rga, target):
    stages = ("--vert", VERTEX, "--frag", FRAGMENT)
    rga("-s", "vk-offline", "-c", target, *stages, "-b", "b", "--isa", "i")
    command = ["llvm-objdump", "--disassemble-symbols=_amdgpu_ps_main", f"{target}_b.bin"]
    listing = subprocess.check_output(command, cwd=rga.folder, text=True)
    pattern = r"^\t(\w+).*// \w{12}: ((?:\w{8} )*\w{8})"
    ours = re.findall(pattern, rga.read(f"{target}_i_frag.amdisa"), re.MULTILINE)
    assert re.findall(pattern, listing, re.MULTILINE)[: len(ours)] == ours != []


def test_devices_by_any_name_and_never_silently_replaced(rga):
    devices = ("-c", "GFX1030,rdna2", "-c", "AMD Radeon RX 7900 XT", "--asic", "gfx1102")
    process = rga("-s", "vk-offline", *devices, "--frag", FLOW, "-a", "a")
    assert rga.files() == {f"{name}_a_frag.csv" for name in ["gfx1030", "gfx1100", "gfx1102"]}
    assert rga.rows("gfx1102_a_frag.csv")[0]["DEVICE"] == "gfx1102"
    (note,) = process.stderr.splitlines()
    assert "gfx1102 are those of gfx1100" in note
    assert "more VGPRs" in note


def test_a_card_goes_by_its_own_chip(rga):
    rga("-s", "vk-offline", "-c", "RX 7800 XT,Steam Deck", "--frag", FLOW, "-a", "a")
    assert rga.files() == {"gfx1101_a_frag.csv", "gfx1033_a_frag.csv"}


def test_every_listed_device_compiles(rga):
    listed = re.findall(r"^(\w+) \(", rga("-s", "dx12", "-l").stdout, re.MULTILINE)
    assert set(listed) > set(AMD)
    rga("-s", "vk-offline", "-c", ",".join(listed), "--frag", FLOW, "-b", ".")
    assert rga.files() == {f"{name}.bin" for name in listed}


def test_a_target_that_lacks_a_stage_fails_only_if_it_was_named(rga):
    mesh = ("-s", "vk-offline", "--mesh", ROOT / "data/templates/glsl/mesh.mesh", "-a", "a")
    process = rga(*mesh, "-c", "gfx900", "-c", "gfx1100", status=1)
    assert process.stdout == "Building for gfx900... failed.\nBuilding for gfx1100... succeeded.\n"
    assert rga.files() == {"gfx1100_a_mesh.csv"}
    assert "failed" not in rga(*mesh).stdout
    assert "gfx1030_a_mesh.csv" in rga.files()


def test_macros_includes_and_compiler_flags(rga, write):
    write("headers/scale.h", "#define SCALED(x) mul(turn, x) * FACTOR\n")
    source = write(
        "turn.hlsl",
        """
        #include "scale.h"
        cbuffer Turn : register(b0) { float4x4 turn; };
        float4 main(float4 colour : COLOR) : SV_Target { return SCALED(colour); }
        """,
    )
    headers = source.with_name("headers")
    shared = ("-c", "gfx1100", "--define", "FACTOR=3", "--IncludePath", headers)
    dx11 = ("-s", "dx11", *shared, "-p", "ps_5_0", source)
    dx12 = ("-s", "dx12", *shared, "--ps", source)
    rga(*dx11, "--isa", "plain.s")
    rga(*dx11, "--isa", "bits.s", "--DXFlags", "8")
    rga(*dx12, "--isa", "words.s", "--dxc-opt", "-Zi -Zpr")
    rga(*dx12, "--isa", "file.s", "--dxc-opt-file", write("flags.txt", "-Zpr\n"))
    rows = code_of(shader_of(source, "-I", headers, "-D", "FACTOR=3", "-Zpr"))
    assert rga.code("gfx1100_plain.s") != rows
    for name in ["bits", "words_pixel", "file_pixel"]:
        assert rga.code(f"gfx1100_{name}.s") == rows


def test_root_signature_from_a_macro_in_any_file(rga, write):
    source = write("pipeline.hlsl", PIPELINE)
    apart = write("layout.hlsli", '#define OTHER "RootConstants(num32BitConstants = 4, b0)"\n')
    dx12 = ("-s", "dx12", "-c", "gfx1100", "--all-hlsl", source, *STAGES)
    rga(*dx12, "--isa", "none.s")
    rga(*dx12, "--isa", "own.s", "--rs-macro", "LAYOUT")
    rga(*dx12, "--isa", "apart.s", "--rs-macro", "OTHER", "--rs-hlsl", apart)
    assert "s_buffer_load" in rga.read("gfx1100_none_pixel.s")
    assert "s_buffer_load" not in rga.read("gfx1100_own_pixel.s")
    assert rga.code("gfx1100_apart_pixel.s") == rga.code("gfx1100_own_pixel.s")


def test_gpso_gives_the_formats_by_semantic(rga, write):
    dx12 = ("-s", "dx12", "-c", "gfx1100", "--all-hlsl", write("pipeline.hlsl", PIPELINE), *STAGES)
    rga(*dx12, "--gpso", write("state.gpso", GPSO), "--isa", "i.s")
    write("project/pipeline.hlsl", PIPELINE)
    project = write(
        "project/shaderlens.toml",
        """
        format = 1
        [[revisions]]
        name = "base"
        folder = "."
        state.attributes = [
          { location = 0, format = "R16G16_SFLOAT", offset = 16 },
          { location = 1, format = "R32G32B32_SFLOAT", offset = 0 },
        ]
        state.render_targets = [{ format = "R32G32B32A32_SFLOAT" }]
        stages = [
          { stage = "vertex", files = ["pipeline.hlsl"], entry = "place" },
          { stage = "fragment", files = ["pipeline.hlsl"], entry = "shade" },
        ]
        """,
    )
    rga(*dx12, "--isa", "inferred.s")
    for stage, shader in zip(["vert", "pixel"], shaders_of(project.parent), strict=True):
        assert rga.code(f"gfx1100_i_{stage}.s") == code_of(shader)
        assert rga.code(f"gfx1100_inferred_{stage}.s") != code_of(shader)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.0", "2.0", "schemaVersion 1.0"),
        ("0, 12,", "0,", "needs 7 values"),
        ("0, 12,", "0, twelve,", "`twelve` is not a whole number"),
        ("0, 12,", "4000000000, 12,", "no input slot 4000000000"),
        ("TYPE_TRIANGLE", "TYPE_FAN", "no PrimitiveTopologyType"),
        ('"TEXCOORD", 3', '"TEXCOORD", 0', "it is missing"),
    ],
)
def test_a_bad_gpso_is_an_error(rga, write, old, new, message):
    dx12 = ("-s", "dx12", "--all-hlsl", write("pipeline.hlsl", PIPELINE), *STAGES, "--isa", "i")
    state = write("state.gpso", GPSO.replace(old, new))
    assert message in rga(*dx12, "--gpso", state, status=1).stderr


def test_bytecode_gives_the_code_that_analyze_gives(rga):
    dxbc, dxil, layout = (COMPILED / name for name in ("lamps.dxbc", "pixel.dxil", "layout.bin"))
    rga("-s", "dx11", "-c", "gfx1100", "--dxbc", dxbc, "-f", "Lit", "--isa", "old.s")
    assert rga.code("gfx1100_Lit_old.s") == code_of(shader_of(dxbc))
    dx12 = ("-s", "dx12", "-c", "gfx1100")
    rga(*dx12, "--vs-blob", COMPILED / "vertex.dxil", "--ps-blob", dxil, "--isa", "new.s")
    assert rga.code("gfx1100_new_pixel.s") == code_of(shader_of(COMPILED / "vertex.dxil", dxil))
    rga(*dx12, "--ps-blob", COMPILED / "lamps_stripped.dxil", "--rs-bin", layout, "--isa", "own.s")
    assert rga.code("gfx1100_own_pixel.s") == code_of(shader_of(COMPILED / "lamps.dxil"))
    assert (
        "found no compute entry point"
        in rga(*dx12, "--cs-blob", dxil, "--isa", "x", status=1).stderr
    )


def test_every_flag_of_d3dcompile_is_taken(rga):
    every_bit = (1 << 24) - 1 - (3 << 16) - (1 << 4)
    for number in (1, "0x800", every_bit):
        rga(*DX11, "--DXFlags", number, "--isa", "bits.s")
        assert rga.code("gfx1100_main_bits.s")


def documented_options(kind):
    """The long options in that row of the manual's table."""
    lines = (ROOT / "docs" / "rga.md").read_text().splitlines()
    (row,) = (line for line in lines if line.startswith(f"| {kind}"))
    return re.findall(r"--[\w-]+", row)


def test_options_that_change_nothing_get_a_note(rga):
    noted = [*documented_options("Accepted"), "--vs-entry"]
    with_value = r"UAV|amdxc|icd|adapter|loader|dxc|DX|-bin|version|-dir|entry"
    words = [f"{each}=1" if re.search(with_value, each) else each for each in noted]
    process = rga(*DX11, "--isa", "i.s", *words)
    assert set(re.findall(r"note: (\S+) changes nothing: ", process.stderr)) == set(noted)
    assert rga.code("gfx1100_main_i.s") == code_of(shader_of(SKY))


def test_options_that_cannot_be_honoured_are_refused_by_name(rga):
    for option in [*documented_options("Refused"), "--kernel", "--co", "--hlsl"]:
        assert f"{option} is not supported: " in rga(*DX12, option, "x", status=2).stderr
    assert not rga.files()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--frag", FLOW), "-s is missing"),
        (("-s", "opengl", "--frag", FLOW), "-s opengl is not supported"),
        (("-s", "dxr", "-l"), "-s dxr is not supported"),
        (("-s", "vulkan", "--frag", FLOW), "needs -c"),
        ((*DX11, "-c", "gfx942"), "-c gfx942 is not supported"),
        ((*DX11, "-c", "RX 570"), "-c RX 570 is not supported"),
        ((*DX11, "-c", "dg2"), "-c dg2 is not supported"),
        ((*DX11, SKY), "takes one file"),
        ((*DX11, "--DXFlags", "65536"), "D3DCompile lacks: 0x10000"),
        ((*DX11, "--cfg", "a", "--cfg-i", "b"), "either --cfg or --cfg-i"),
        ((*DX11, "-a", "absent/a.csv"), "needs this folder to exist"),
        ((*DX11, "--il", "i.s"), "--il would overwrite what --isa writes"),
        ((*DX11, "--fast"), "--fast"),
        ((*DX11, "--input", SKY), "takes one file"),
        (("-s", "dx11", SKY), "needs -p"),
        (("-s", "dx12", "--ps-entry", "main"), "--ps-entry needs --ps or --all-hlsl"),
        ((*VULKAN, "--frag", FLOW, VERTEX), "either one file alone"),
    ],
)
def test_wrong_usage(rga, arguments, message):
    assert message in rga(*arguments, "--isa", "i.s", status=2).stderr
    assert not rga.files()


def test_asking_for_nothing_is_wrong_but_help_and_version_are_not(rga):
    assert "nothing is asked for" in rga(*DX11, status=2).stderr
    assert "--asic needs a value" in rga(*DX11, "-c", status=2).stderr
    assert "--livereg-sgpr" in rga("-h", "-s", "dx12").stdout
    assert rga("--version").stdout == run("--version").stdout


def test_a_compile_error_fails_and_writes_nothing(rga, write):
    source = write("bad.frag", "#version 450\nvoid main() { missing(); }\n")
    process = rga(*VULKAN, "--frag", source, "--isa", "i.s", status=1)
    assert "bad.frag:2" in process.stderr
    assert process.stdout == "Building for gfx1100... failed.\n"
    assert not rga.files()


def test_no_output_replaces_an_input(rga):
    source = shutil.copy(FLOW, rga.folder / "gfx1100_flow_frag.glsl")
    process = rga(*VULKAN, "--frag", source, "--isa", "i.s", "--cfg", "flow.glsl", status=2)
    assert "--cfg would overwrite this input" in process.stderr
    assert rga.files() == {source.name}
    assert source.read_text() == FLOW.read_text()
