"""Lets all runs of the program share warm workers, since loading a compiler or a driver takes
longer than most jobs.

The tests' folder of tools has pool/hand_over.cpp in the place of each worker. It hands its streams
to the pool in the tests' process, which has a real worker do each job.
"""

import contextlib
import os
import resource
import select
import shutil
import socket
import socketserver
import subprocess
import sys
import threading
from pathlib import Path

# The worker's descriptor for the byte that starts a job and the wait status that ends it.
LINE = 3
# The byte that ends a job early.
STOP = b"x"
# Enough for every target and compiler, in about 3 GB.
MOST_IDLE = 50
WORKERS = ("shaderlens-worker", "glslang")


def command_of(process):
    """The name, arguments, folder and environment that it was started with."""
    facts = Path(f"/proc/{process}")
    _, *arguments = (facts / "cmdline").read_bytes().split(b"\0")[:-1]
    # Slang gets the environment of each test, and has no use for it.
    variables = (
        [] if b"--slang" in arguments else (facts / "environ").read_bytes().split(b"\0")[:-1]
    )
    return (facts / "exe").readlink().name, arguments, (facts / "cwd").readlink(), variables


def move_contents(source, destination):
    os.ftruncate(destination, 0)
    os.pwrite(destination, os.pread(source, os.fstat(source).st_size, 0), 0)
    os.lseek(destination, 0, os.SEEK_SET)


class Worker:
    def __init__(self, tools, command, folder):
        name, arguments, working_folder, variables = command
        self.streams = [os.open(folder, os.O_TMPFILE | os.O_RDWR) for _ in range(LINE)]
        self.line, theirs = socket.socketpair()
        words = ["/usr/bin/env", *variables, tools / name, *arguments]
        with theirs:
            self.process = subprocess.Popen(
                ["/bin/bash", "-c", f'exec "$@" {LINE}<&{theirs.fileno()}', "bash", *words],
                **dict(zip(("stdin", "stdout", "stderr"), self.streams, strict=True)),
                pass_fds=[theirs.fileno()],
                cwd=working_folder,
                env={},
            )
        resource.prlimit(self.process.pid, resource.RLIMIT_AS, (8 << 30, 8 << 30))

    def do_job(self, streams):
        """False if the program gave up on it first."""
        move_contents(streams[0], self.streams[0])
        for stream in self.streams[1:]:
            os.ftruncate(stream, 0)
            os.lseek(stream, 0, os.SEEK_SET)
        self.line.send(b".")
        if self.line not in select.select([self.line, streams[LINE]], [], [])[0]:
            if os.read(streams[LINE], 1) != STOP:
                return False
            self.line.send(STOP)
        status = self.line.recv(4, socket.MSG_WAITALL)
        move_contents(self.streams[1], streams[1])
        move_contents(self.streams[2], streams[2])
        with contextlib.suppress(BrokenPipeError):
            os.write(streams[LINE], status)
        return bool(status)

    def end(self):
        self.line.close()
        self.process.wait()
        for stream in self.streams:
            os.close(stream)


class Pool(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, tools, folder):
        super().__init__(str(folder / "pool"), socketserver.BaseRequestHandler)
        self.folder = folder
        self.tools = tools
        self.lock = threading.Lock()
        # Each with its command, the longest idle first.
        self.idle = []

    def take(self, command):
        with self.lock:
            for index in reversed(range(len(self.idle))):
                if self.idle[index][0] == command:
                    return self.idle.pop(index)[1]
        return Worker(self.tools, command, self.folder)

    def put(self, command, worker):
        with self.lock:
            self.idle.append((command, worker))
            if len(self.idle) > MOST_IDLE:
                self.idle.pop(0)[1].end()

    def finish_request(self, request, client_address):
        message, streams, *_ = socket.recv_fds(request, 4, LINE + 1)
        with (
            contextlib.suppress(ConnectionResetError, FileNotFoundError, ProcessLookupError),
            contextlib.ExitStack() as cleanup,
        ):
            for stream in streams:
                cleanup.callback(os.close, stream)
            while streams and (request := os.read(streams[LINE], 1)):
                if request == STOP:
                    continue
                command = command_of(int.from_bytes(message, sys.byteorder))
                worker = self.take(command)
                if not worker.do_job(streams):
                    worker.end()
                    break
                self.put(command, worker)


def link_tools(tools, folder, hand_over):
    """Fills `folder` as a stand-in for `tools`."""
    for each in tools.iterdir():
        if each.name in WORKERS:
            shutil.copy(hand_over, folder / each.name)
        else:
            (folder / each.name).symlink_to(each)


@contextlib.contextmanager
def serving(pool):
    with pool:
        threading.Thread(target=pool.serve_forever, daemon=True).start()
        yield pool
        pool.shutdown()
        for _, worker in pool.idle:
            worker.end()


def sharing_workers(tools, folder, hand_over):
    link_tools(tools, folder, hand_over)
    return serving(Pool(tools, folder))
