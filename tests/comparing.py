"""Runs `diff --outputs` and `tune` on lavapipe, under the validation layers."""

import json

from product import run
from profiling import ON_LAVAPIPE


def fragment(body, head=""):
    """The body starts at line 6, if the head has no more than one line."""
    return f"""#version 450
layout(location = 0) out vec4 colour;
{head}
void main() {{
  vec2 at = gl_FragCoord.xy / 64.0;
{body}
}}
"""


def on_lavapipe(*arguments, status=0, **options):
    process = run(*arguments, **(ON_LAVAPIPE | options))
    assert process.returncode == status, process.stdout + process.stderr
    return process


def compared(old, new, *arguments, **options):
    size = [] if "--resolution" in arguments else ["--resolution", "64x64"]
    words = ["diff", "--outputs", old, new, "--format", "json", *size, *arguments]
    return json.loads(on_lavapipe(*words, **options).stdout)


def tuned(*arguments, **options):
    """A budget that no machine reaches, so that the result does not depend on the clock."""
    words = ["tune", *arguments, "--format", "json", "--budget", 3000]
    return json.loads(on_lavapipe(*words, **options).stdout)
