"""Run in a scratch copy of the gate's project."""

import subprocess
import time
import unittest
from pathlib import Path
from urllib.parse import unquote

from client import Client, Json

LEGACY, MAIN, HEADER = (Path(name).absolute() for name in ("legacy.cu", "scale.cu", "scale.cuh"))
BOUNDS = "cuda-missing-bounds-check"


def codes(diagnostics: list[Json]) -> list[str]:
    return [diagnostic["code"] for diagnostic in diagnostics]


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.client = Client(["launchlint", "lsp"])

    def tearDown(self) -> None:
        self.assertEqual(self.client.stop(), 0)

    def lint(self, path: Path, text: str) -> list[Json]:
        self.client.open(path, text)
        return self.client.diagnostics(path)

    def test_columns_count_utf16_in_a_file_never_saved(self) -> None:
        text = LEGACY.read_text().replace("b[i]", "/*é😀*/ b[i]").replace("\n", "\r\n")
        [found] = self.lint(LEGACY.with_name("né w.cu"), text)
        self.assertEqual(found["range"]["start"], {"line": 2, "character": 10})

    def test_fix_names_the_file_as_the_editor_does(self) -> None:
        link = Path("link").absolute()
        link.symlink_to(".")
        self.addCleanup(link.unlink)
        [found] = self.lint(link / LEGACY.name, LEGACY.read_text())
        uri = (link / LEGACY.name).as_uri()
        params = {"textDocument": {"uri": uri}, "range": found["range"]}
        [fix] = self.client.request("textDocument/codeAction", params)["result"]
        self.assertEqual(list(fix["edit"]["changes"]), [uri])

    def test_unsaved_nolint_counts(self) -> None:
        self.assertEqual(
            self.lint(LEGACY, LEGACY.read_text().replace("= 0;", "= 0; // NOLINT")), []
        )

    def test_header_alone_is_linted_through_its_includer(self) -> None:
        [found] = self.lint(HEADER, HEADER.read_text().replace("if (i < n)", ""))
        self.assertEqual(found["code"], BOUNDS)
        related = [note["location"]["uri"] for note in found["relatedInformation"]]
        self.assertIn(MAIN.as_uri(), related)

    def test_header_edit_shows_at_the_launch_until_it_is_closed(self) -> None:
        self.assertEqual(self.lint(MAIN, MAIN.read_text()), [])
        self.client.open(HEADER, HEADER.read_text().replace("if (i < n)", ""))
        [found] = self.client.next_diagnostics(MAIN)["diagnostics"]
        self.assertEqual((found["code"], found["range"]["start"]["line"]), (BOUNDS, 5))
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": HEADER.as_uri()}})
        self.assertEqual(self.client.next_diagnostics(HEADER)["diagnostics"], [])
        self.assertEqual(self.client.next_diagnostics(MAIN)["diagnostics"], [])

    def test_edit_of_a_linked_file_shows_at_the_launch(self) -> None:
        launch, size = Path("linked.cu").absolute(), Path("size.cpp").absolute()
        launch.write_text(
            "__global__ void idle() {}\nint threads();\n"
            "int run() { idle<<<1, threads()>>>(); return cudaGetLastError(); }\n"
        )
        size.write_text("int threads() { return 64; }\n")
        self.addCleanup(launch.unlink)
        self.addCleanup(size.unlink)
        self.assertEqual(self.lint(launch, launch.read_text()), [])
        place = {"textDocument": {"uri": launch.as_uri()}, "position": {"line": 2, "character": 12}}
        shown = self.client.request("textDocument/hover", place)["result"]["contents"]["value"]
        self.assertIn("from run (linked.cu:3)\n  grid: (1, 1, 1)\n  block: (64, 1, 1)", shown)
        self.client.open(size, "int threads() { return 6400; }\n")
        found = self.client.next_diagnostics(launch)["diagnostics"]
        self.assertEqual(codes(found), ["cuda-block-limit"])

    def test_burst_of_keystrokes_is_not_linted_one_by_one(self) -> None:
        text = LEGACY.read_text()
        hover = {"textDocument": {"uri": LEGACY.as_uri()}, "position": {"line": 0, "character": 0}}
        self.lint(LEGACY, "")
        for length in range(1, len(text) + 1):
            self.client.change(LEGACY, text[:length])
            self.client.notify("textDocument/hover", hover, id=f"hover {length}")
        runs = 1
        while (last := self.client.next_diagnostics(LEGACY))["version"] != self.client.counter:
            runs += 1
        self.assertEqual(codes(last["diagnostics"]), [BOUNDS])
        self.assertLess(runs, len(text) / 2)

    def test_half_typed_text_never_crashes_the_analysis(self) -> None:
        text = LEGACY.read_text()
        for length in range(text.index("<<<"), len(text), 5):
            self.assertNotIn("crashed", str(self.lint(LEGACY, text[:length])))
        self.assertIn("launch skipped", str(self.lint(MAIN, text.replace(">>>(b, n)", ""))))

    def test_half_typed_text_keeps_the_findings_until_it_is_saved(self) -> None:
        text = LEGACY.read_text()
        self.lint(LEGACY, text)
        self.client.change(LEGACY, text.replace("  b[i]", "  for (int k =\n  b[i]"))
        hint, kept = self.client.diagnostics(LEGACY)
        self.assertIn("does not parse", hint["message"])
        self.assertEqual((kept["code"], kept["range"]["start"]["line"]), (BOUNDS, 3))
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": LEGACY.as_uri()}})
        self.assertNotIn("does not parse", str(self.client.diagnostics(LEGACY)))

    def test_newer_edit_cancels_a_lint_that_would_not_end(self) -> None:
        self.lint(LEGACY, LEGACY.read_text())
        self.client.change(LEGACY, (Path(__file__).parent / "../driver/Inputs/hang.cu").read_text())
        time.sleep(0.5)
        self.client.change(LEGACY, LEGACY.read_text())
        published = self.client.next_diagnostics(LEGACY)
        self.assertEqual(published["version"], self.client.counter)
        self.assertEqual(codes(published["diagnostics"]), [BOUNDS])

    def test_finding_links_to_its_page_and_launch_shows_its_size(self) -> None:
        [found] = self.lint(LEGACY, LEGACY.read_text())
        self.assertIn(BOUNDS, Path(unquote(found["codeDescription"]["href"][7:])).read_text())
        lines = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
        params = {"textDocument": {"uri": LEGACY.as_uri()}, "range": lines}
        [hint] = self.client.request("textDocument/inlayHint", params)["result"]
        self.assertEqual(hint["label"], "(n + 127) / 128 blocks of 128 threads")
        self.assertEqual(hint["position"]["line"], 6)

    def test_buffer_without_a_file(self) -> None:
        document = {"uri": "untitled:Untitled-1", "languageId": "cuda", "version": 1}
        self.client.notify(
            "textDocument/didOpen", {"textDocument": {**document, "text": LEGACY.read_text()}}
        )
        published = self.client.receive()["params"]
        self.assertEqual(published["uri"], document["uri"])
        self.assertEqual(codes(published["diagnostics"]), [BOUNDS])

    def test_baseline_of_the_configuration_counts(self) -> None:
        subprocess.run(["launchlint", "--write-baseline=old.json", "."], check=True)
        Path(".launchlint.yaml").write_text("baseline: old.json\n")
        self.addCleanup(Path(".launchlint.yaml").unlink)
        self.assertEqual(self.lint(LEGACY, LEGACY.read_text()), [])
        self.client.change(LEGACY, LEGACY.read_text().replace("128>>>", "2048>>>"))
        self.assertIn("cuda-block-limit", codes(self.client.diagnostics(LEGACY)))

    def test_stages_of_the_protocol(self) -> None:
        client = Client(["launchlint", "lsp"], initialize=False)
        client.open(LEGACY, LEGACY.read_text())
        client.notify("shutdown", None, id="early")
        self.assertEqual(client.receive()["error"]["code"], -32002)
        client.request("initialize", {"capabilities": {}})
        self.assertEqual(client.request("initialize", {})["error"]["code"], -32600)
        client.request("shutdown", None)
        self.assertEqual(client.request("textDocument/hover", {})["error"]["code"], -32600)
        client.open(LEGACY, LEGACY.read_text())
        client.notify("exit", None)
        self.assertEqual((client.server.communicate()[0], client.server.returncode), (b"", 0))

        client = Client(["launchlint", "lsp"])
        client.notify("exit", None)
        client.server.communicate()
        self.assertEqual(client.server.returncode, 1)

    def test_only_what_the_editor_can_show_is_sent(self) -> None:
        plain = Client(["launchlint", "lsp"], initialize=False)
        able = {"hover": {"contentFormat": ["plaintext"]}, "publishDiagnostics": {}}
        plain.request("initialize", {"capabilities": {"textDocument": able}})
        plain.open(LEGACY, LEGACY.read_text())
        [found] = plain.next_diagnostics(LEGACY)["diagnostics"]
        self.assertFalse({"relatedInformation", "codeDescription"} & found.keys())
        line = LEGACY.read_text().split("<<<")[0].count("\n")
        at = {"textDocument": {"uri": LEGACY.as_uri()}, "position": {"line": line, "character": 4}}
        hover = plain.request("textDocument/hover", at)["result"]
        self.assertEqual(hover["contents"]["kind"], "plaintext")
        self.assertEqual(plain.stop(), 0)

    def test_bad_configuration_is_shown_until_it_is_mended(self) -> None:
        configuration = Path(".launchlint.yaml")
        configuration.write_text("chekcs: x\n")
        [problem] = self.lint(LEGACY, LEGACY.read_text())
        configuration.unlink()
        self.assertIn("chekcs", problem["message"])
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": LEGACY.as_uri()}})
        self.assertEqual(codes(self.client.diagnostics(LEGACY)), [BOUNDS])

    def test_malformed_messages_get_errors(self) -> None:
        unreadable = [(body, -32700) for body in (b'{"jsonrpc": ', b"\xff", b"[" * 200_000)]
        for body, code in [*unreadable, (b"[]", -32600)]:
            self.client.send_bytes(body)
            self.assertEqual(self.client.receive()["error"]["code"], code)
        self.assertEqual(self.client.request("no/such", {})["error"]["code"], -32601)
        self.assertEqual(self.client.request("textDocument/hover", {})["error"]["code"], -32602)
        self.client.change(MAIN, "never opened")
        self.assertEqual(codes(self.lint(LEGACY, LEGACY.read_text())), [BOUNDS])


if __name__ == "__main__":
    unittest.main()
