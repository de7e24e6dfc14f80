"""Each `#version` means what it means to the GL that it is for, whatever was compiled before."""

import pytest

from batches import batch
from product import analyze, error_of, shader_of


@pytest.mark.parametrize("version", ["100", "110", "120", "130", "300 es", "330 compatibility"])
def test_the_version_macro_is_the_files_own(write, version):
    text = f"""
        #version {version}
        #if (__VERSION__ != {version[:3]})
        #error another version
        #endif
        #if defined(__VERSION__)
        #endif
        void main() {{ gl_Position = vec4(1); }}
        """
    assert analyze(write("a.vert", text))["diagnostics"] == []


@pytest.mark.parametrize("version", ["45O", "45", "120es", "100 es", "120 banana"])
def test_a_misspelt_version_is_an_error(write, version):
    path = write("a.vert", f"#version {version}\nvoid main() {{ gl_Position = vec4(1); }}\n")
    assert any(word in error_of(path)["message"] for word in ("version", "profile"))


def test_the_compatibility_profile_hides_no_error(write):
    path = write("a.vert", "#version 330 compatibility\nvoid main() { gl_Position = typo; }\n")
    assert "typo" in error_of(path)["message"]


@pytest.mark.parametrize(
    ("start", "is_half"), [("120", False), ("100\nprecision highp float;", True)]
)
def test_the_colour_has_less_precision_only_in_es(write, start, is_half):
    body = "varying vec4 x; void main() { gl_FragColor = x; gl_FragColor *= gl_FragColor; }"
    shader = shader_of(write("a.frag", f"#version {start}\n{body}\n"), "-t", "a740")
    products = [each["text"] for each in shader["instructions"] if each["opcode"] == "mul.f"]
    assert {"hr" in each for each in products} == {is_half}


def test_a_bad_define_is_blamed_on_its_option(write):
    path = write("a.vert", "#version 450\nvoid main() {}\n")
    assert error_of(path, "-D", "1X=2")["message"].startswith("in a -D option: ")


def test_no_dialect_gets_the_built_ins_of_another(write, tmp_path):
    versions = {"a": "460", "b": "450", "c": "460", "d": "310 es"}
    for name, version in versions.items():
        body = "void main() { gl_Position = vec4(gl_DrawID); }"
        write(f"{name}.vert", f"#version {version}\n{body}\n")
    items = batch(tmp_path, "-j", 1, status=1)
    assert [each["status"] for each in items] == ["ok", "failed", "ok", "failed"]
