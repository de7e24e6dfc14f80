"""Sizes that are computed from specialisation constants are held to the device's limits."""

import pytest

from product import ONE_PER_VENDOR, analyze, error_of, shader_of

TILE = """
    #version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = 64, local_size_x_id = 1) in;
    layout(constant_id = 0) const uint N = 8;
    layout(constant_id = 2) const int M = 8;
    layout(constant_id = 3) const bool WIDE = false;
    layout(binding = 0) buffer Data { float values[]; };
    STORAGE ELEMENT tile[LENGTH];
    void main() {
        uint i = gl_LocalInvocationIndex;
        tile[uint(values[i])] = ELEMENT(values[i + 64]);
        barrier();
        values[i] = float(tile[uint(values[i + 128])]);
    }
"""


def tile(write, length, *constants, element="float", storage="shared"):
    text = TILE.replace("LENGTH", length).replace("ELEMENT", element).replace("STORAGE", storage)
    return [write("tile.comp", text), *(f"--constant={each}" for each in constants)]


def test_every_vendor_refuses_a_computed_array_that_is_too_large(write):
    words = [*tile(write, "N * N", "N=256"), "-t", ",".join(ONE_PER_VENDOR)]
    errors = analyze(*words, status=1)["diagnostics"]
    assert [each["message"].split(":")[0] for each in errors] == ONE_PER_VENDOR
    for error in errors:
        assert error["cause"] == "unsupported"
        assert "needs 262144 bytes of shared memory" in error["message"]


@pytest.mark.parametrize(
    ("length", "constant", "elements"),
    [
        ("(N + 2) * (N - 1) / 2", "N=400", 402 * 399 // 2),
        ("1 << M", "M=15", 32768),
        ("WIDE ? 40000 : 4", "WIDE=true", 40000),
        ("M < 0 ? -M * 1000 : 4", "M=-30", 30000),
        ("uint(uint64_t(N) * 3ul % 70000ul)", "N=30000", 20000),
        ("gl_WorkGroupSize.x * gl_WorkGroupSize.y * 32", "1=1024", 32768),
        ("(uvec2(N, 3) * 2).yx.y", "N=9000", 18000),
    ],
)
def test_the_length_is_worked_out(write, length, constant, elements):
    message = error_of(*tile(write, length, constant))["message"]
    assert f"needs {4 * elements} bytes of shared memory" in message


def test_one_that_fits_is_analysed(write):
    resources = shader_of(*tile(write, "N * N", "N=64"))["occupancy"]["resources"]
    assert [each["used"] for each in resources if each["name"] == "bytes of LDS"] == [16384]


def test_truth_values_take_room(write):
    assert "needs 80000 bytes" in error_of(*tile(write, "20000", element="bool"))["message"]


def test_a_size_does_not_wrap_round(write):
    words = tile(write, "N][N][N", "N=2147483648")
    words[0].write_text(words[0].read_text().replace("])]", "])][i][i]"))
    assert "bytes of shared memory" in error_of(*words)["message"]


@pytest.mark.parametrize("storage", ["shared", ""])
@pytest.mark.parametrize(
    ("length", "constant", "words"),
    [
        ("N * N", "N=65536", "a length of 0"),
        ("M - 1", "M=-4", "a length of -5"),
        ("64 / N", "N=0", "divide by 0"),
    ],
)
def test_a_length_that_no_array_can_have_is_refused(write, storage, length, constant, words):
    assert words in error_of(*tile(write, length, constant, storage=storage))["message"]


def test_a_workgroup_of_no_threads_is_refused(write):
    assert "no threads" in error_of(*tile(write, "4", "1=0"))["message"]
