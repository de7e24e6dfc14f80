"""Runs `record` on the test application, on lavapipe and under the validation layers."""

import json
import os
import shutil
import struct
import subprocess
from itertools import takewhile

import pytest

from product import BUILD, ROOT, SHADERS, TOOLS, run

SOURCES = SHADERS / "capture"
SAVED = ROOT / "tests" / "captures"
LAVAPIPE = TOOLS / "lavapipe"
PIXELS = 64 * 64

VALIDATED = {
    "VK_DRIVER_FILES": str(LAVAPIPE / "share/vulkan/icd.d/lvp_icd.x86_64.json"),
    "VK_ADD_LAYER_PATH": str(LAVAPIPE / "share/vulkan/explicit_layer.d"),
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_VALIDATE_SYNC": "1",
    # Eight lanes, whatever the processor.
    "LP_NATIVE_VECTOR_WIDTH": "256",
}

# What the classic scene does in one frame, on one queue.
CLASSIC_TREE = """\
 Simulate
  vkCmdDispatch 4 1 1
  Again
   vkCmdDispatch 2 1 1
 Graphics
  Scene
   Opaque
    Render pass
     Triangle
      vkCmdDraw 3 1 0 0
     Triangle
      vkCmdDraw 3 1 0 0
   Render pass
    vkCmdDraw 6 1 0 0
    Hidden
     vkCmdDraw 3 1 0 0
  Read back
   vkCmdCopyImageToBuffer"""

CLASSIC_STATE = {
    "descriptors": [],
    "push_constant_bytes": 16,
    "attributes": [{"location": 0, "format": "R32G32_SFLOAT", "buffer": 0, "offset": 8}],
    "vertex_buffers": [{"stride": 16}],
    "render_targets": [
        {
            "format": "R8G8B8A8_UNORM",
            "blend": "src_alpha one_minus_src_alpha add one zero max",
            "write_mask": "rgb",
        }
    ],
    "depth_format": "D32_SFLOAT",
    "depth_test": "less_or_equal",
    "samples": 1,
    "topology": "triangles",
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def compile_shaders(folder, *flags, sources=SOURCES):
    for name in ["simulate.comp", "cover.vert", "shade.frag", "cover.mesh"]:
        version = "vulkan1.3" if name == "cover.mesh" else "vulkan1.0"
        words = ["--quiet", "-V", "--target-env", version, "-DSTEP=4.0", *flags, name]
        output = ["-o", folder / f"{name}.spv"]
        subprocess.run([TOOLS / "glslang", *words, *output], cwd=sources, check=True)
    return folder


def compile_scene(scene, folder, *flags):
    """The shaders of `textured` or `chain`, with their sources in them."""
    folder.mkdir(exist_ok=True)
    for source in (SOURCES / scene).iterdir():
        if source.suffix != ".glsl":
            words = ["--quiet", "-V", "-g", "--target-env", "vulkan1.2", *flags, source.name]
            output = ["-o", folder / f"{source.name}.spv"]
            subprocess.run([TOOLS / "glslang", *words, *output], cwd=source.parent, check=True)
    return folder


def record_scene(scene, folder, *options, flags=()):
    """Its second frame. Gives the recording, and the checksums that it printed for that frame."""
    path = folder / f"{scene}.slcap"
    command = application(compile_scene(scene, folder, *flags), scene, 4)
    printed = record(path, command, "--submissions", 3, *options).stdout.splitlines()
    pairs = (each.split() for line in printed[1:2] for each in line.split(", "))
    return path, {name: int(number) for name, number in pairs}


def checksum(data):
    """As the application sums its buffers."""
    total = 0
    for (word,) in struct.iter_unpack("<I", data):
        total = (total * 31 + word) % 2**32
    return total


def actions_under(capture, marker):
    """The numbers of the draws and dispatches within the first marker of that name."""
    start = events_named(capture, marker)[0]
    within = takewhile(
        lambda each: each["depth"] > start["depth"], capture["events"][start["index"] + 1 :]
    )
    return [each["index"] for each in within if each["kind"] in ("draw", "dispatch")]


def capture_with_renderdoc(folder, command):
    if not shutil.which("renderdoccmd"):
        pytest.skip("renderdoccmd is not installed")
    environment = os.environ | {
        "VK_DRIVER_FILES": VALIDATED["VK_DRIVER_FILES"],
        "HOME": str(folder),
    }
    words = ["renderdoccmd", "capture", "-w", "-c", folder / "frame", *command]
    subprocess.run(words, env=environment, check=True, capture_output=True)
    (path,) = folder.glob("*.rdc")
    return path


def application(shaders, scene="classic", frames=2, *options):
    program = BUILD / "bin" / "test-application"
    return [program, LAVAPIPE / "lib/libvulkan.so.1", shaders, scene, str(frames), *options]


def with_queues_layer(folder):
    """Two queues and hardware counters, between the validation layers and lavapipe."""
    layer = {
        "name": "VK_LAYER_SHADERLENS_queues",
        "type": "GLOBAL",
        "library_path": str(BUILD / "libqueues-layer.so"),
        "api_version": "1.4.0",
        "implementation_version": "1",
        "description": "A test double",
    }
    (folder / "layer.json").write_text(json.dumps({"file_format_version": "1.2.0", "layer": layer}))
    return {
        "VK_ADD_LAYER_PATH": f"{VALIDATED['VK_ADD_LAYER_PATH']}:{folder}",
        "VK_INSTANCE_LAYERS": f"{VALIDATED['VK_INSTANCE_LAYERS']}:{layer['name']}",
    }


def record(path, command, *options, status=0, **environment):
    """The validation layers print to standard output, and must have nothing to say."""
    process = run("record", "-o", path, *options, "--", *command, **(VALIDATED | environment))
    assert process.returncode == status, process.stderr
    assert "Validation" not in process.stdout + process.stderr, process.stdout[:3000]
    return process


def imported(path, *options, **environment):
    process = run("import", path, "--format", "json", *options, **environment)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def outline(capture):
    """The events below the frame, one a line."""
    return "\n".join(
        " " * each["depth"] + " ".join([each["name"], *map(str, each["arguments"].values())])
        for each in capture["events"][1:]
    )


def events_named(capture, name):
    return [each for each in capture["events"] if each["name"] == name]


def value_of(capture, event, counter):
    names = [each["name"] for each in capture["counters"]]
    return event["values"].get(str(names.index(counter)))


def pipeline_with(capture, stage):
    (index,) = (
        each["index"]
        for each in capture["pipelines"]
        if any(own["stage"] == stage for own in each["stages"])
    )
    return index
