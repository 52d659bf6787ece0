"""The least of an editor: enough to send what a real one never would."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Client:
    def __init__(self, command: list[str], initialize: bool = True) -> None:
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.counter = 0
        if initialize:
            self.request("initialize", {"capabilities": {}})

    def send_bytes(self, body: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def notify(self, method: str, params: Json | None, **more: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send_bytes(json.dumps(message).encode())

    def receive(self, wanted: Callable[[Json], bool] = lambda _: True) -> Json:
        assert self.server.stdout
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            message: Json = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
            if wanted(message):
                return message
        raise EOFError("the server has gone")

    def request(self, method: str, params: Json | None) -> Json:
        self.counter += 1
        self.notify(method, params, id=self.counter)
        return self.receive(lambda message: message.get("id") == self.counter)

    def open(self, path: Path, text: str) -> None:
        self.counter += 1
        document = {"uri": path.as_uri(), "languageId": "cuda", "version": self.counter}
        self.notify("textDocument/didOpen", {"textDocument": {**document, "text": text}})

    def change(self, path: Path, text: str) -> None:
        self.counter += 1
        document = {"uri": path.as_uri(), "version": self.counter}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", params)

    def next_diagnostics(self, path: Path) -> Json:
        published: Json = self.receive(
            lambda message: message.get("params", {}).get("uri") == path.as_uri()
        )["params"]
        return published

    def diagnostics(self, path: Path) -> list[Json]:
        """Those for the text that was sent last, which must be this file's."""
        while (published := self.next_diagnostics(path)).get("version") != self.counter:
            pass
        return list(published["diagnostics"])

    def stop(self) -> int:
        self.request("shutdown", None)
        self.notify("exit", None)
        self.server.communicate()
        return self.server.returncode
