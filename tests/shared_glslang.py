"""shared_glslang.py FOLDER GLSLANG ARGUMENT...: runs glslang, or repeats what it gave earlier in
this run of the tests for the same text and arguments. Most tests compile what another has.

It starts for each compile, so it imports little.
"""

import marshal
import posix
import sys
from _blake2 import blake2b


def contents_of(descriptor):
    return posix.pread(descriptor, posix.fstat(descriptor).st_size, 0)


def read(path):
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def write(path, content):
    with open(path, "wb") as file:
        file.write(content)


def main(folder, *command):
    text = contents_of(0) if "--stdin" in command and "--depfile" in command else None
    # What includes a file depends on more than its text.
    if text is None or b"include" in text:
        posix.execv(command[0], command)
    output, dependencies = (command[command.index(flag) + 1] for flag in ("-o", "--depfile"))
    options = [each for each in command[1:] if not each.startswith(("-I", output))]
    entry = f"{folder}/{blake2b(repr((options, text)).encode(), digest_size=16).hexdigest()}"
    if earlier := read(entry):
        printed, binary, rule = marshal.loads(earlier)
        posix.write(1, printed)
        write(output, binary)
        write(dependencies, rule.replace(b"OUTPUT", output.encode()))
        return
    status = posix.waitpid(posix.posix_spawn(command[0], command, posix.environ), 0)[1]
    if posix.WIFSIGNALED(status):
        posix.kill(posix.getpid(), posix.WTERMSIG(status))
    if status == 0 and (binary := read(output)) and not contents_of(2):
        rule = read(dependencies).replace(output.encode(), b"OUTPUT")
        write(f"{entry}.{posix.getpid()}", marshal.dumps((contents_of(1), binary, rule)))
        posix.rename(f"{entry}.{posix.getpid()}", entry)
    sys.exit(posix.WEXITSTATUS(status))


if __name__ == "__main__":
    main(*sys.argv[1:])
