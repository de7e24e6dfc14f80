"""The completions, in the shells themselves, and the man page."""

import json
import os
import pty
import re
import select
import shutil
import subprocess

import pytest

from product import PROGRAM, run

FILES = {"sky.hlsl", "skins"}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def generate(*arguments):
    """With no tools to be found, as when the program is being installed."""
    process = run(*arguments, SHADERLENS_TOOLS="/nonexistent")
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout


def commands():
    return re.findall(r"^  (\w+)  ", run("--help").stdout, re.MULTILINE)


def test_help_groups_the_commands_with_the_everyday_ones_first():
    groups = re.findall(r"^([A-Z' ]+):\n  (\w+)", run("--help").stdout, re.MULTILINE)
    assert groups[0] == ("WORK ON A SHADER", "analyze")
    assert groups[-1] == ("SET UP", "doctor")
    assert "SUBCOMMANDS" not in dict(groups)


def long_options(command):
    section = run(command, "--help").stdout.split("OPTIONS:")[1]
    return set(re.findall(r"^ +(?:-\w, +)?(--[\w-]+)", section.split("\n\n")[0], re.MULTILINE))


def offers_of_bash(script, line):
    """Splits the line as bash does, at spaces and around equals signs."""
    words = [word for word in re.split(r" |(=)", line) if word] + [""] * line.endswith(" ")
    driver = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        read -r _ _ function _ < <(complete -p shaderlens); $function; echo "${COMPREPLY[@]}" """
    return subprocess.check_output(
        ["bash", "-c", driver, script, *words], cwd=script.parent, text=True
    ).split()


def offers_of_fish(script, line):
    command = ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", script, line]
    output = subprocess.check_output(command, cwd=script.parent, text=True)
    return [each.split("\t")[0] for each in output.splitlines()]


ZSH_START = r"""
fpath=($PWD $fpath); autoload compinit; compinit -u -D; unsetopt auto_list
compadd() {
  local -a fitting
  [[ ${@[1,(i)(-|--)]} == *-[ODA]\ * ]] || builtin compadd -O fitting "$@"
  for each in $fitting; print -r -- $each >> offers
  builtin compadd "$@"
}
finish() { zle complete-word; exit }
zle -N finish; bindkey '^I' finish
"""


def offers_of_zsh(script, line):
    """zsh completes only on a terminal, so this types the line and a tab into one."""
    folder = script.parent
    (folder / ".zshrc").write_text(ZSH_START + "PROMPT=ready\n")
    (folder / "offers").write_text("")
    ours, theirs = pty.openpty()
    environment = {**os.environ, "ZDOTDIR": str(folder), "TERM": "vt100"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        ["zsh", "-d", "-i"], cwd=folder, env=environment, start_new_session=True, **streams
    ) as shell:
        try:
            screen = b""
            while b"ready" not in screen:
                assert select.select([ours], [], [], 60)[0], screen
                screen += os.read(ours, 4096)
            os.write(ours, line.encode() + b"\t")
            shell.wait(60)
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)
    return (folder / "offers").read_text().split()


SHELLS = {"bash": offers_of_bash, "fish": offers_of_fish, "zsh": offers_of_zsh}


@pytest.fixture(params=[pytest.param(shell, marks=needs(shell)) for shell in SHELLS])
def complete(request, write):
    """What the shell offers for `shaderlens WORDS`, without what comes before a comma or `=`."""
    script = write("_shaderlens", generate("completions", request.param).encode())
    write("sky.hlsl", "")
    write("skins/skin.frag", "")

    def offers(words):
        found = SHELLS[request.param](script, "shaderlens " + words)
        return {re.split("[,=]", each)[-1].rstrip("/") for each in found}

    return offers


def test_commands_and_their_options(complete):
    assert complete("") >= set(commands()) >= {"analyze", "rga", "completions", "manual"}
    assert complete("--v") == {"--version"}
    assert complete("ana") == {"analyze"}
    for command in ["analyze", "check", "rga"]:
        assert complete(f"{command} --") >= long_options(command) > {"--help"}
    assert complete("diff a b --wave") == {"--wave-size"}
    assert "--pso" not in complete("rga --ps")


def test_choices(complete):
    assert complete("analyze --format ") == {"text", "json", "csv", "html", "dot"}
    assert complete("diff --format ") == {"text", "json"}
    assert complete("analyze sky.hlsl --format=js") == {"json"}
    assert complete("analyze --stage ve") == {"vertex"}
    assert complete("rga -s dx") == {"dx11", "dx12"}
    assert complete("rga -c gfx120") == {"gfx1200", "gfx1201"}
    assert complete("completions ") == set(SHELLS)
    assert "dxc" in complete("install ")


def test_views(complete):
    assert complete("analyze --show isa,pe") == {"peak"}


def test_targets_and_aliases(complete):
    listed = json.loads(run("targets", "--format", "json").stdout)["targets"]
    names = {name for each in listed for name in [each["name"], *each["aliases"]]}
    assert complete("analyze -t ") == names | {"all", "device"}
    assert complete("batch --target dg2,steam") == {"steamdeck"}


def test_files_and_folders(complete):
    assert complete("analyze -t dg2 sk") == FILES
    assert complete("analyze a.vert -o sk") == FILES
    assert complete("rga --frag sk") == FILES
    assert complete("import sk") == FILES
    assert complete("analyze -I sk") == {"skins"}
    assert complete("analyze --wave-size sk") == set()
    assert complete("doctor sk") == set()


def test_new_takes_a_template_and_then_a_folder(complete):
    assert "shadertoy" in complete("new s")
    assert "shadertoy" not in complete("new shadertoy s")
    assert complete("new shadertoy ski") == {"skins"}


def test_an_unknown_shell_is_wrong_usage():
    process = run("completions", "tcsh")
    assert (process.returncode, process.stdout) == (2, "")
    assert "bash,fish,zsh" in process.stderr


@needs("groff")
def test_the_man_page_renders_cleanly_and_has_every_option():
    rendered = subprocess.run(
        ["groff", "-man", "-ww", "-Tutf8", "-P-cbou"],
        input=generate("manual"),
        capture_output=True,
        text=True,
        check=True,
    )
    assert rendered.stderr == ""
    _, *parts = re.split(r"^   (\w+)$", rendered.stdout, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert list(sections) == commands()
    for command, text in sections.items():
        assert f"{PROGRAM.name} {command}" in text
        assert set(re.findall(r"--[\w-]+", text)) >= long_options(command) - {"--help"}
    assert "steamdeck" in sections["analyze"]
    assert '--old "-D RADIUS=4"' in sections["diff"]
