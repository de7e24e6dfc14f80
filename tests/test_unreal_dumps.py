"""Shader debug dumps in the forms that Unreal Engine writes. The shader is our own."""

import json

import pytest

from product import analyze, assumed, error_of, messages, run, shader_of

SHADER = """\
#line 1 "/Engine/Private/Paint.ush"
cbuffer View { float4x4 Twist; float4 Tint; };
float4 Other(float4 Colour : TEXCOORD0) : SV_Target0 { return cos(Colour); }
#line 40 "/Engine/Private/Paint.ush"
void MainPS(float4 Colour : TEXCOORD0, out float4 OutColor : SV_Target0)
{
  OutColor = sin(mul(Colour, Twist)) * Tint;
#if BRIGHT
  OutColor = exp2(OutColor);
#endif
}
void MainVS(float4 Place : ATTRIBUTE0, out float4 At : SV_POSITION) { At = Place * Tint; }
"""
DXC_SCRIPT = r"""@ECHO OFF
SET DXC="D:\Epic Games\Engine\Binaries\dxc.exe"
IF NOT EXIST %DXC% (
	ECHO There isn't a dxc.exe under "D:\Epic Games"
	GOTO :END
)
%DXC% -HV 2018 -Zpr -O3 -disable-lifetime-markers -T ps_6_6 -E MainPS -Fo Tint.dxil Tint.usf
:END
PAUSE
"""
FXC_SCRIPT = r"""@ECHO OFF
IF "%FXC%" == "" SET "FXC=C:\Program Files (x86)\Kits\fxc.exe"
IF NOT EXIST "%FXC%" (
	SET "FXC=%OLD_SDK%\bin\fxc.exe"
)
"%FXC%" Tint.usf /E MainPS /Zpr /Gec /O3 /T ps_5_0 /Ni /FcTint.d3dasm
 pause
"""
WORKER = "-directcompile -format=PCD3D_SM6 -entry={} -ps C:/My Game/0/Tint.usf -nocrashreports"
OLD_ENDING = f"#if 0 /*DIRECT COMPILE*/\n{WORKER.format('MainPS')}\n#endif /*DIRECT COMPILE*/\n//\n"
NEW_ENDING = "/* DIRECT COMPILE\n" + WORKER.format('"MainPS"') + "\nDIRECT COMPILE */\n"


@pytest.fixture
def hash_of(write):
    """Of the same shader as a plain file, with the flags given by hand."""
    plain = write("plain/tint.hlsl", SHADER)
    return lambda *flags: shader_of(plain, *flags)["code_hash"]


def dump(write, script=DXC_SCRIPT, folder="0"):
    write(f"{folder}/CompileDXC.bat", script)
    return write(f"{folder}/Tint.usf", SHADER)


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("CompileDXC.bat", DXC_SCRIPT.encode()),
        ("CompileDXC.bat", DXC_SCRIPT.replace("\n", "\r\n").encode("utf-16")),
        ("CompileDXC.bat", DXC_SCRIPT.replace(" -T", " ^\r\n  -T").encode("utf-8-sig")),
        ("CompileFXC.bat", FXC_SCRIPT.encode()),
        ("CompileD3D.bat", FXC_SCRIPT.encode()),
    ],
    ids=["dxc", "utf-16", "continued", "fxc", "older"],
)
def test_a_dump_is_compiled_as_its_batch_file_says(write, hash_of, name, script):
    shader, batch_file = write("0/Tint.usf", SHADER), write(f"0/{name}", script)
    wanted = hash_of("-E", "MainPS", "-Zpr")
    assert wanted != hash_of("-E", "MainPS")
    for path in (shader, batch_file):
        report = analyze(path)
        assert report["results"][0]["shaders"][0]["code_hash"] == wanted
        assert f"compiled as {name} says" in assumed(report)
        assert "for Direct3D, but the SPIR-V route was taken" in messages(report)
    assert {path.name for path in shader.parent.iterdir()} == {"Tint.usf", name}


@pytest.mark.parametrize("ending", [OLD_ENDING, NEW_ENDING], ids=["old", "new"])
def test_a_dump_alone_is_compiled_as_its_last_lines_say(write, hash_of, ending):
    report = analyze(write("Tint.usf", (SHADER + ending).replace("\n", "\r\n")))
    shader = report["results"][0]["shaders"][0]
    assert shader["code_hash"] == hash_of("-E", "MainPS", "-Zpr")
    assert ("/Engine/Private/Paint.ush", 42) in {
        (at["file"], at["line"]) for at in shader["locations"]
    }


def test_a_stripped_dump_has_the_lines_of_its_own_file(write):
    path = dump(write)
    path.write_text(SHADER.replace('40 "/Engine/Private/Paint.ush"', '1 "__UE_FILENAME_SENTINEL"'))
    assert {(at["file"], at["line"]) for at in shader_of(path)["locations"]} == {(str(path), 7)}


def test_the_structures_that_stand_for_uniform_buffers(write):
    uniforms = """
        cbuffer Pass { float4 Pass_Tint; float4 Pass_Fog_Colours[2]; }
        Texture2D Pass_Fog_Map;
    """
    view = """
        static const struct {
          float4 Tint;
          struct { float4 Colours[2]; Texture2D Map; } Fog;
        } Pass = {Pass_Tint, {Pass_Fog_Colours, Pass_Fog_Map,},};
    """
    body = """
        float4 main(float4 At : SV_Position) : SV_Target {
          return Pass.Fog.Map[uint2(At.xy)] * Pass.Tint.x + Pass.Fog.Colours[1];
        }
    """
    plain = uniforms + body.replace("Pass.Fog.", "Pass_Fog_").replace("Pass.", "Pass_")
    wanted = shader_of(write("plain.hlsl", plain))["code_hash"]
    assert shader_of(write("Fog.usf", uniforms + view + body))["code_hash"] == wanted


def test_a_dump_for_vulkan_takes_the_spirv_route(write):
    assert "Direct3D" not in messages(analyze(dump(write, DXC_SCRIPT.replace("-O3", "-spirv"))))
    alone = write("Tint.usf", SHADER + NEW_ENDING.replace("PCD3D_SM6", "SF_VULKAN_SM5"))
    assert "Direct3D" not in messages(analyze(alone))


def test_the_command_line_wins(write, hash_of):
    path = dump(write, DXC_SCRIPT.replace("-O3", "-D BRIGHT=1"))
    assert shader_of(path)["code_hash"] == hash_of("-E", "MainPS", "-Zpr", "-DBRIGHT")
    assert shader_of(path, "-Zpc", "-DBRIGHT=0")["code_hash"] == hash_of("-E", "MainPS")
    assert shader_of(path, "-E", "Other")["code_hash"] == hash_of("-E", "Other")
    assert shader_of(path, "-E", "MainVS", "--stage", "vertex")["stages"] == ["vertex"]
    assert "Direct3D" not in messages(analyze(path, "--route", "spirv"))


def test_an_edited_copy_is_compiled_like_its_dump(write):
    path = dump(write)
    process = run(
        "diff", path, write("0/Edited.usf", SHADER + "// The same.\n"), "--format", "json"
    )
    assert process.returncode == 0, process.stderr
    assert '"verdict":"same"' in process.stdout.replace(" ", "")


def test_a_batch_takes_each_dump_once_and_sees_its_batch_file_change(write, tmp_path):
    dump(write, folder="dumps/a/0")
    write("dumps/a/0/Tint_DirectCompile.usf", SHADER + NEW_ENDING)
    write("dumps/b/0/CompileDXC.bat", DXC_SCRIPT.replace("Tint.usf", "Tint"))
    write("dumps/b/0/Tint", SHADER)
    write("dumps/c/0/Tint.usf", SHADER + OLD_ENDING)

    def items():
        words = ["dumps", "--format", "json", "--cache-dir", "cache"]
        process = run("batch", *words, cwd=tmp_path)
        assert process.returncode == 0, process.stderr
        return [(each["file"], each["entry"]) for each in json.loads(process.stdout)["items"]]

    files = ["dumps/a/0/Tint.usf", "dumps/b/0/CompileDXC.bat", "dumps/c/0/Tint.usf"]
    assert items() == [(file, "MainPS") for file in files]
    write("dumps/a/0/CompileDXC.bat", DXC_SCRIPT.replace("MainPS", "Other"))
    assert items()[0] == (files[0], "Other")


def test_a_batch_file_makes_no_compiler_touch_other_files(write, tmp_path):
    write("outside/Secret.ush", "#error it was read\n")
    response = write("outside/more.rsp", "-DBRIGHT=1")
    extra = f"-I {tmp_path}/outside -dump-intermediates -HV @{response} @{response} -o made.spv"
    path = dump(write, DXC_SCRIPT.replace("-O3", extra) + "echo hello > made.txt\n")
    before = set(tmp_path.rglob("*"))
    note = messages(analyze(path, cwd=tmp_path))
    assert f"name other files: {extra.removesuffix(' -o made.spv')}" in note
    assert set(tmp_path.rglob("*")) == before
    path.write_text('#include "Secret.ush"\n' + SHADER)
    assert "it was read" not in error_of(path)["message"]


def test_the_batch_file_is_protected_as_an_input(write):
    path = dump(write)
    assert run("analyze", path, "-o", path.with_name("CompileDXC.bat")).returncode == 2
    assert path.with_name("CompileDXC.bat").read_text() == DXC_SCRIPT


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Tint.usf", r"..\Gone.usf", "it compiles `Gone.usf`, which is not beside it"),
        (" Tint.usf", "", "names no shader"),
        ("Tint.usf", "Tint.usf -HV", "-HV needs a value"),
        ("%DXC% -HV", "other.exe -HV", "one call of dxc or fxc"),
        (":END\nPAUSE", "dxc Tint.usf", "this has 2"),
    ],
)
def test_a_batch_file_that_cannot_be_followed_says_why(write, old, new, cause):
    script = dump(write, DXC_SCRIPT.replace(old, new)).with_name("CompileDXC.bat")
    error = error_of(script)
    assert cause in error["message"]
    assert error["file"] == str(script)
