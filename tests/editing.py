"""A small client of `shaderlens lsp`, for what a real editor cannot be made to send."""

import json
import os
import queue
import subprocess
import threading
from pathlib import Path

from product import PROGRAM

# No test waits this long unless it fails.
PATIENCE = 90
CAPABILITIES = {
    "workspace": {
        "inlayHint": {"refreshSupport": True},
        "codeLens": {"refreshSupport": True},
        "workspaceEdit": {"documentChanges": True},
    },
    "window": {"showDocument": {"support": True}, "workDoneProgress": True, "showMessage": {}},
    "experimental": {"shaderlens": True},
}
ERROR, WARNING, INFORMATION = 1, 2, 3


class RefusedError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def at_line(line):
    """Lines start at 1 in the tests, as they do in `analyze`."""
    return {"line": line - 1, "character": 0}


def line_of(item):
    return item["range"]["start"]["line"] + 1


def time_in(answer):
    """The time and the card, with which the answer of `analyze` starts."""
    return answer.partition(" for ")[0]


class Editor:
    def __init__(self, folder, *arguments, capabilities=None, **environment):
        self.process = subprocess.Popen(
            [PROGRAM, "lsp", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env={**os.environ, "SHADERLENS_DXC": "none", **environment},
        )
        self.incoming = queue.Queue()
        threading.Thread(target=self.read, daemon=True).start()
        self.last_id = 0
        self.replies = {}
        # The server's notifications and requests, in order.
        self.heard = []
        self.published = {}
        self.versions = {}
        # By method, what answers the server's request.
        self.answers = {"window/showDocument": lambda _: {"success": True}}
        offered = {**CAPABILITIES, **(capabilities or {})}
        self.server = self.ask("initialize", rootUri=Path(folder).as_uri(), capabilities=offered)
        self.notify("initialized")

    def read(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                stream.readline()
                self.incoming.put(json.loads(stream.read(int(header.split(b":")[1]))))

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, **parameters):
        self.send(method=method, params=parameters)

    def start(self, method, **parameters):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=parameters)
        return self.last_id

    def wait_until(self, condition):
        while not condition():
            message = self.incoming.get(timeout=PATIENCE)
            method, parameters = message.get("method"), message.get("params")
            if method is None:
                self.replies[message["id"]] = message
                continue
            self.heard.append((method, parameters))
            if "id" in message:
                answer = self.answers.get(method, lambda _: None)
                self.send(id=message["id"], result=answer(parameters))
            elif method == "textDocument/publishDiagnostics":
                self.published[parameters["uri"]] = parameters["diagnostics"]

    def reply_to(self, number):
        self.wait_until(lambda: number in self.replies)
        reply = self.replies.pop(number)
        if "error" in reply:
            raise RefusedError(reply["error"])
        return reply["result"]

    def ask(self, method, **parameters):
        return self.reply_to(self.start(method, **parameters))

    def said(self, method):
        return [parameters for name, parameters in self.heard if name == method]

    def await_update(self, path):
        """Waits for new figures that nothing here has asked for."""
        self.heard.clear()
        self.wait_until(lambda: {"uri": path.as_uri()} in self.said("shaderlens/didUpdate"))

    def end(self):
        self.ask("shutdown")
        self.notify("exit")
        self.process.stdin.close()
        return self.process.wait(PATIENCE)

    def open(self, path, text=None, language=""):
        uri = path if isinstance(path, str) else path.as_uri()
        self.versions[uri] = 1
        text = path.read_bytes().decode() if text is None else text
        document = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        return Document(self, uri, text)

    def command(self, name, *arguments):
        return self.ask(
            "workspace/executeCommand", command=f"shaderlens.{name}", arguments=arguments
        )


class Document:
    def __init__(self, editor, uri, text):
        self.editor = editor
        self.uri = uri
        self.text = text

    def start(self, method, **parameters):
        return self.editor.start(method, textDocument={"uri": self.uri}, **parameters)

    def ask(self, method, **parameters):
        return self.editor.reply_to(self.start(method, **parameters))

    def set_text(self, text):
        self.text = text
        self.editor.versions[self.uri] += 1
        document = {"uri": self.uri, "version": self.editor.versions[self.uri]}
        changes = [{"text": text}]
        self.editor.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def replace(self, old, new):
        assert old in self.text
        self.set_text(self.text.replace(old, new))

    def tell(self, what):
        self.editor.notify(f"textDocument/{what}", textDocument={"uri": self.uri})

    def start_hints(self):
        return self.start(
            "textDocument/inlayHint", range={"start": at_line(1), "end": at_line(9999)}
        )

    def hints(self):
        hints = self.editor.reply_to(self.start_hints())
        return {hint["position"]["line"] + 1: hint["label"] for hint in hints}

    def lenses(self):
        lenses = self.ask("textDocument/codeLens")
        return [(line_of(lens), lens["command"]["title"]) for lens in lenses]

    def costs(self):
        return self.ask("shaderlens/costs")

    def times(self):
        return [entry["microseconds"] for entry in self.costs()["entries"]]

    def diagnostics(self, severity=ERROR):
        self.lenses()
        # They may follow the lenses.
        self.costs()
        return [each for each in self.editor.published[self.uri] if each["severity"] == severity]

    def hover(self, line):
        self.costs()
        reply = self.ask("textDocument/hover", position=at_line(line))
        return reply and reply["contents"]["value"]

    def actions(self, line, **context):
        self.costs()
        place = {"start": at_line(line), "end": at_line(line)}
        return self.ask("textDocument/codeAction", range=place, context=context)
