"""Textures go in and come out as engines have them."""

import struct

import pytest

from profiling import numbers_in, pixels_of, profiled, refusal
from textures import bc1_block, dds_of, exr_of, floats, ktx2_of

RED, GREEN, BLUE, WHITE = [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]


def texels(colour, count=1):
    return bytes(255 * each for each in colour) * count


@pytest.fixture
def reader(write):
    """The arguments that store each of these expressions of `source`, which is that file."""

    def arguments(name, content, *fetches, kind="sampler2D"):
        stores = "".join(f"seen[{at}] = vec4({each});" for at, each in enumerate(fetches))
        shader = write(
            "read.comp",
            f"""
            #version 450
            layout(local_size_x = 1) in;
            layout(binding = 0) uniform {kind} source;
            layout(binding = 1) buffer Seen {{ vec4 seen[{len(fetches)}]; }};
            void main() {{ {stores} }}
            """,
        )
        return [shader, "--dispatch", 1, "--input", f"source={write(name, content)}"]

    return arguments


@pytest.fixture
def read(reader, tmp_path):
    def values(*arguments, **options):
        profiled(*reader(*arguments, **options), "--save", f"Seen={tmp_path / 'seen.bin'}")
        numbers = numbers_in(tmp_path / "seen.bin")
        return [numbers[at : at + 4] for at in range(0, len(numbers), 4)]

    return values


FIRST, SECOND = (f"texelFetch(source, ivec2({x}, 0), 0)" for x in range(2))


def test_exr_keeps_values_that_are_large_negative_or_precise(read):
    file = exr_of({"R": [1000.5, 0], "G": [-2, 0], "B": [1 + 2**-20, 7]})
    assert read("a.exr", file, FIRST, SECOND) == [[1000.5, -2, 1 + 2**-20, 1], [0, 0, 7, 1]]


def test_a_lone_channel_of_an_exr_is_grey(read):
    assert read("depth.EXR", exr_of({"Z": [0.25]}), FIRST) == [[0.25, 0.25, 0.25, 1]]


def test_an_exr_of_several_passes_gives_the_main_one(read):
    passes = {
        f"View.{name}.{channel}": [value]
        for channel in "RGB"
        for name, value in [("AO", 1), ("Combined", 2)]
    }
    assert read("a.exr", exr_of(passes), FIRST) == [[2, 2, 2, 1]]


def test_a_jpeg_is_read_whole_or_not_at_all(write, read, reader, tmp_path):
    profiled(write("paint.comp", PAINTER), "--resolution", "64x64", "--image", tmp_path / "a.jpg")
    file = (tmp_path / "a.jpg").read_bytes()
    assert read("b.jpg", file + b"trailing", FIRST)[0][0] > 0.5
    assert "cut short" in refusal(*reader("c.jpg", file[:-40], FIRST), status=1)


def test_radiance_hdr_keeps_its_exponent(read):
    file = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n" + bytes([128, 64, 32, 133])
    assert read("sky.hdr", file, FIRST)[0] == pytest.approx([16, 8, 4, 1], rel=0.02)


LEVELS = [texels(RED, 16), texels(GREEN, 4), texels(BLUE)]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("a.dds", dds_of("rgba8", (4, 4), LEVELS, levels=3)),
        ("a.ktx2", ktx2_of("rgba8", (4, 4), LEVELS)),
        ("deflated.ktx2", ktx2_of("rgba8", (4, 4), LEVELS, is_deflated=True)),
        ("blocks.dds", dds_of("bc1", (4, 4), map(bc1_block, [0xF800, 0x7E0, 0x1F]), levels=3)),
        ("old.dds", dds_of("DXT1", (4, 4), map(bc1_block, [0xF800, 0x7E0, 0x1F]), levels=3)),
        ("no layers.dds", dds_of("rgba8", (4, 4), LEVELS, levels=3, layers=0)),
        ("misnamed.png", dds_of("rgba8", (4, 4), LEVELS, levels=3)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_s_own_mip_levels_are_used(read, name, file):
    fetches = [f"textureLod(source, vec2(0.5), {level}.0)" for level in range(3)]
    assert read(name, file, *fetches) == [RED, GREEN, BLUE]


FACES = [texels(each) for each in (RED, GREEN, BLUE, WHITE, RED, GREEN)]


@pytest.mark.parametrize(
    "file",
    [
        dds_of("rgba8", (1, 1), FACES, is_cube=True),
        ktx2_of("rgba8", (1, 1), [b"".join(FACES)], faces=6),
    ],
    ids=["dds", "ktx2"],
)
def test_a_cube_has_its_faces_in_order(read, file):
    rays = ["1, 0, 0", "-1, 0, 0", "0, 1, 0", "0, -1, 0"]
    fetches = [f"textureLod(source, vec3({each}), 0.0)" for each in rays]
    assert read("cube", file, *fetches, kind="samplerCube") == [RED, GREEN, BLUE, WHITE]


@pytest.mark.parametrize(
    ("kind", "file"),
    [
        ("sampler2DArray", dds_of("rgba8", (1, 1), FACES[:3], layers=3)),
        ("sampler2DArray", ktx2_of("rgba8", (1, 1), [b"".join(FACES[:3])], layers=3)),
        ("sampler3D", dds_of("rgba8", (1, 1), FACES[:3], depth=3)),
        ("sampler3D", ktx2_of("rgba8", (1, 1), [b"".join(FACES[:3])], depth=3)),
    ],
    ids=["dds array", "ktx2 array", "dds volume", "ktx2 volume"],
)
def test_arrays_and_volumes_have_their_slices(read, kind, file):
    fetches = [f"texelFetch(source, ivec3(0, 0, {slice}), 0)" for slice in range(3)]
    seen = read("slices", file, *fetches, "textureSize(source, 0), 0", kind=kind)
    assert seen == [RED, GREEN, BLUE, [1, 1, 3, 0]]


def test_a_file_s_format_decides_how_it_is_sampled(read):
    grey = bytes([128, 128, 128, 255])
    assert read("a.dds", dds_of("rgba8_srgb", (1, 1), [grey]), FIRST)[0][0] == pytest.approx(
        0.216, abs=0.002
    )
    assert read("a.ktx2", ktx2_of("rgb8", (1, 1), [b"\xff\0\0"]), FIRST) == [RED]
    whole = dds_of("r32ui", (1, 1), [struct.pack("<I", 70000)])
    assert read("a.dds", whole, FIRST, kind="usampler2D")[0][0] == 70000


def test_etc2_is_decoded_for_a_device_that_lacks_it(read):
    # Both halves have a base colour of pure red, and every texel adds 2 to it.
    seen = read("a.ktx2", ktx2_of("etc2", (4, 4), [b"\xff" + bytes(7)]), FIRST)
    assert seen[0] == pytest.approx([1, 2 / 255, 2 / 255, 1])


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "it is empty"),
        (b"just some text", "none of PNG, JPEG, HDR, EXR, DDS and KTX2"),
        (dds_of("rgba8", (4, 4), LEVELS[:1], levels=3), "cut short"),
        (dds_of("rgba32f", (16000, 16000), []), "GiB"),
        (dds_of("rgba8", (1, 1), FACES, is_cube=True), "the shader takes one flat picture"),
        (dds_of("r32ui", (1, 1), [bytes(4)]), "takes its texels as floats"),
        (ktx2_of("basis", (4, 4), [bytes(16)]), "ktx transcode"),
        (exr_of({"diffuse.R": [1], "specular.R": [2]}), "the layers diffuse, specular"),
        (exr_of({"R": [1, 2, 3]})[:-5], "cannot read the picture"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_will_not_do_is_refused_by_name(reader, file, cause):
    message = refusal(*reader("given", file, FIRST), status=1)
    assert cause in message
    assert "`source`" in message


PAINTER = """
    #version 450
    layout(local_size_x = 2) in;
    layout(binding = 0, rgba32f) uniform writeonly image2D target;
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      imageStore(target, at, at.x == 0 ? vec4(64, 0.5, 0, 0.25) : vec4(0, 1, 2, 1));
    }
"""


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.exr", b"\x76\x2f\x31\x01"),
        ("a.hdr", b"#?RADIANCE"),
        ("a.DDS", b"DDS "),
        ("a.ktx2", b"\xabKTX 20"),
    ],
)
def test_an_image_is_saved_in_the_format_that_its_name_asks_for(write, read, tmp_path, name, start):
    profiled(write("paint.comp", PAINTER), "--resolution", "2x1", "--image", tmp_path / name)
    file = (tmp_path / name).read_bytes()
    assert file.startswith(start)
    alpha = 1 if name == "a.hdr" else 0.25
    assert read("again", file, FIRST, SECOND) == [[64, 0.5, 0, alpha], [0, 1, 2, 1]]
    if name in ("a.DDS", "a.ktx2"):
        assert file.endswith(floats(64, 0.5, 0, 0.25, 0, 1, 2, 1))


def test_an_image_is_saved_by_its_name_and_an_unknown_format_is_refused(write, tmp_path):
    shader = write("paint.comp", PAINTER)
    profiled(shader, "--resolution", "2x1", "--save", f"target={tmp_path / 'a.png'}")
    assert pixels_of(tmp_path / "a.png") == [[(255, 128, 0), (0, 255, 255)]]
    assert ".exr" in refusal(shader, "--image", tmp_path / "a.tiff", status=2).lower()
    assert not (tmp_path / "a.tiff").exists()
