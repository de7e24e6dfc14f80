"""Starts the explorer's server, and calls it as its page does."""

import json
import os
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

from product import PROGRAM, run


class Explorer:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        assert self.address, process.stderr.read()
        parts = urlsplit(self.address)
        self.host, self.port = parts.hostname, parts.port
        (self.token,) = parse_qs(parts.query)["token"]

    def request(self, path, body=None, **headers):
        """The status and the text of the answer. A header that is None is left out."""
        headers = {"X-Shaderlens-Token": self.token, "Content-Type": "application/json", **headers}
        connection = HTTPConnection(self.host, self.port, timeout=300)
        try:
            connection.request(
                "GET" if body is None else "POST",
                path,
                body if isinstance(body, bytes | None) else json.dumps(body),
                {name: value for name, value in headers.items() if value is not None},
            )
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def call(self, name, body=None, status=200):
        answered, text = self.request(f"/api/{name}", body)
        assert answered == status, text
        return json.loads(text)

    def project(self):
        return self.call("session")["project"]

    def analyze(self, revision):
        return self.call("analyze", {"revision": revision})

    def save(self, project, status=200, **options):
        """As the page does, it goes on from the version that the save made."""
        answer = self.call("save", {"project": project, **options}, status)
        if status == 200:
            project["version"] = answer["version"]
            for revision, folder in zip(project["revisions"], answer["folders"], strict=True):
                revision["folder"] = folder
        return answer


@contextmanager
def explore(*arguments, cwd=None, **environment):
    with subprocess.Popen(
        [PROGRAM, "explore", "--no-browser", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=cwd,
        env={**os.environ, "SHADERLENS_DXC": "none", **environment},
    ) as process:
        try:
            yield Explorer(process)
        finally:
            process.kill()


def new(template, folder):
    process = run("new", template, folder)
    assert process.returncode == 0, process.stderr
    return folder


def files_in(folder):
    """The bytes of every file below the folder, hidden ones too."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}
