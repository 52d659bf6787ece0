"""Installs the .vsix in code-server and uses it in Chromium. Run it with `./dev extension test`."""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

EXAMPLE = Path(__file__).resolve().parents[2] / "docs/examples/scale.cu"
FAULT_LINE, LAUNCH_LINE = 6, 13
CUPY = """import cupy
kernel = cupy.RawKernel('extern "C" __global__ void wide() {}', "wide")
kernel((1,), (2048,), ())
"""
USER_SETTINGS = {
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "extensions.ignoreRecommendations": True,
    "chat.disableAIFeatures": True,
}
# Stands in for Microsoft's Python extension, with the environment that a setting names.
PYTHON_EXTENSION = """
const { workspace } = require("vscode");
exports.activate = () => ({ environments: {
  getActiveEnvironmentPath: () => ({ path: workspace.getConfiguration().get("selected") }),
  resolveEnvironment: async (sysPrefix) => sysPrefix ? { executable: { sysPrefix } } : undefined,
  onDidChangeActiveEnvironmentPath: (listener) => workspace.onDidChangeConfiguration(
    (change) => change.affectsConfiguration("selected") && listener()),
}});
"""


@dataclass
class Editor:
    page: Page
    home: Path
    program: Path

    @property
    def project(self) -> Path:
        return self.home / "my project"

    def install(self, prefix: Path) -> None:
        """Puts the program in prefix/bin, behind a script that notes each start."""
        script = prefix / "bin/launchlint"
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(
            f"#!/bin/sh\necho \"{prefix.name} $1\" >>'{self.home}/starts'\n"
            f"exec '{self.program}' \"$@\"\n"
        )
        script.chmod(0o755)

    def starts(self) -> list[str]:
        log = self.home / "starts"
        return log.read_text().splitlines() if log.exists() else []

    def expect_server_from(self, prefix: str) -> None:
        for _ in range(300):
            if self.starts()[-1:] == [f"{prefix} lsp"]:
                return expect(self.find(".squiggly-error")).to_be_visible()
            self.page.wait_for_timeout(200)
        raise AssertionError(f"no server from {prefix}: {self.starts()}")

    def configure(self, settings: dict[str, object]) -> None:
        (self.project / ".vscode").mkdir(exist_ok=True)
        (self.project / ".vscode/settings.json").write_text(json.dumps(settings))

    def find(self, selector: str, text: str = "") -> Locator:
        return self.page.locator(selector, has_text=text).locator("visible=true").first

    def pick(self, typed: str, row: str) -> None:
        self.find(".quick-input-box input").fill(typed)
        expect(self.find(".quick-input-list .monaco-list-row.focused", row)).to_be_visible()
        self.page.keyboard.press("Enter")

    def command(self, title: str) -> None:
        self.page.keyboard.press("F1")
        self.pick(f">{title}", title)

    def open(self, name: str, line: int) -> None:
        self.find(".part.statusbar").focus()
        self.page.keyboard.press("F1")
        self.pick(f"{self.project / name}:{line}:3", name)
        expect(self.find(".statusbar-item", f"Ln {line},")).to_be_visible()

    def expect_message(self, text: str) -> None:
        expect(self.find(".notification-list-item", text)).to_be_visible()

    def expect_preview(self, text: str) -> None:
        frame = self.page.frame_locator("iframe.webview >> visible=true").frame_locator("iframe")
        expect(frame.locator("body")).to_contain_text(text)
        self.find(".tab", "Preview").click(button="middle")


def runs_nothing_until_trusted(editor: Editor) -> None:
    editor.install(editor.project / ".venv")
    editor.install(editor.project / "tools")
    editor.configure({"launchlint.path": "tools/bin/launchlint"})
    expect(editor.find(".statusbar-item", "Restricted Mode")).to_be_visible()
    editor.open("scale.cu", FAULT_LINE)
    editor.page.keyboard.press("F1")
    editor.find(".quick-input-box input").fill(">launchlint")
    editor.page.wait_for_timeout(5000)
    expect(editor.find(".quick-input-list", "Inspect This Launch")).to_have_count(0)
    editor.page.keyboard.press("Escape")
    assert editor.starts() == []

    editor.command("Manage Workspace Trust")
    editor.page.get_by_role("button", name=re.compile(r"^Trust(,|$)")).click()
    expect(editor.find(".statusbar-item", "Restricted Mode")).to_have_count(0)
    editor.page.keyboard.press("Escape")
    editor.open("scale.cu", FAULT_LINE)
    editor.expect_server_from("tools")


def says_what_is_wrong_with_a_setting(editor: Editor) -> None:
    editor.configure({"launchlint.path": "no/such file"})
    editor.expect_message('"no/such file", which is not a program')
    editor.configure({"launchlint.arguments": ["--stritc; true"]})
    editor.expect_message("--stritc; true")
    editor.command("Clear All Notifications")


def finds_the_python_environment(editor: Editor) -> None:
    editor.configure({})
    editor.expect_server_from(".venv")
    editor.install(editor.home / "selected")
    editor.configure({"selected": str(editor.home / "selected")})
    editor.expect_server_from("selected")


def says_how_to_install_then_finds_the_path(editor: Editor) -> None:
    shutil.rmtree(editor.project / ".venv")
    editor.configure({})
    editor.expect_message("pip install")
    editor.page.get_by_role("button", name="How to Install").click()
    editor.expect_preview("Installing the program")
    editor.install(editor.home / "on-path")
    editor.open("scale.cu", FAULT_LINE)
    editor.command("launchlint: Restart")
    editor.expect_server_from("on-path")


def explains_a_check(editor: Editor) -> None:
    editor.open("scale.cu", FAULT_LINE)
    editor.command("Explain This Check")
    editor.expect_preview("cuda-missing-bounds-check")
    editor.open("scale.cu", 1)
    editor.command("Explain This Check")
    expect(editor.page.get_by_placeholder("The check to explain")).to_be_visible()
    editor.pick("cuda-grid-limit", "cuda-grid-limit")
    editor.expect_preview("cuda-grid-limit")


def hovers_over_a_launch(editor: Editor) -> None:
    editor.open("scale.cu", LAUNCH_LINE)
    expect(editor.find(".view-line", "3907 blocks")).to_be_visible()
    editor.command("Show or Focus Hover")
    expect(editor.find(".monaco-hover", "block: (256, 1, 1)")).to_be_visible()
    editor.page.keyboard.press("Escape")


def shows_related_places(editor: Editor) -> None:
    editor.command("Focus on Problems View")
    expect(editor.find(".markers-panel", "is written past the end of 'a'")).to_be_visible()
    editor.find(".markers-panel .monaco-list-row", "'a' gets its size here").click()
    expect(editor.find(".statusbar-item", "Ln 12,")).to_be_visible()


def inspects_a_launch(editor: Editor) -> None:
    editor.open("scale.cu", 1)
    editor.command("Inspect This Launch")
    editor.expect_message("no launch and no launched kernel at")
    editor.command("Clear All Notifications")
    editor.open("scale.cu", LAUNCH_LINE)
    editor.command("Inspect This Launch")
    expect(editor.find(".tab", f"Launch at scale.cu:{LAUNCH_LINE}")).to_be_visible()
    expect(editor.find(".view-line", "grid: (3907, 1, 1)")).to_be_visible()


def applies_a_quick_fix(editor: Editor) -> None:
    editor.open("scale.cu", FAULT_LINE)
    editor.command("Quick Fix")
    expect(editor.find(".action-widget", "if (i >= n) return;")).to_be_visible()
    editor.page.keyboard.press("Enter")
    expect(editor.find(".view-line", "if (i >= n) return;")).to_be_visible()
    expect(editor.find(".markers-panel", "No problems have been detected")).to_be_visible()
    assert (editor.project / "scale.cu").read_text() == EXAMPLE.read_text()


def saves_before_it_inspects(editor: Editor) -> None:
    editor.open("scale.cu", LAUNCH_LINE + 1)
    editor.command("Inspect This Launch")
    expect(editor.find(".view-line", "0 violated")).to_be_visible()


def lints_python_when_asked(editor: Editor) -> None:
    (editor.project / "wide.py").write_text(CUPY)
    editor.configure({"launchlint.languages": ["python"]})
    editor.open("wide.py", 1)
    expect(editor.find(".markers-panel", "cuda-block-limit")).to_be_visible()


def python_extension(folder: Path) -> Path:
    package = {
        "name": "python",
        "publisher": "ms-python",
        "version": "1.0.0",
        "engines": {"vscode": "^1.91.0"},
        "main": "main.js",
        "activationEvents": [],
        "contributes": {"configuration": {"properties": {"selected": {"type": "string"}}}},
    }
    with zipfile.ZipFile(folder / "python.vsix", "w") as vsix:
        vsix.writestr("extension/package.json", json.dumps(package))
        vsix.writestr("extension/main.js", PYTHON_EXTENSION)
    return folder / "python.vsix"


@contextmanager
def code_server(home: Path, vsix: Path) -> Iterator[str]:
    """Yields the address of a server that has only these extensions, and no launchlint."""
    program = Path(shutil.which("code-server") or "code-server")
    env = {"HOME": str(home), "PATH": f"{program.parent}:/usr/bin:/bin"}
    env["EXTENSIONS_GALLERY"] = "{}"
    # VS Code takes its extensions' PATH from a login shell.
    (home / ".profile").write_text("PATH=$HOME/on-path/bin:/usr/bin:/bin\n")
    settings = home / ".local/share/code-server/User/settings.json"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps(USER_SETTINGS))
    installs = [f"--install-extension={each}" for each in (vsix, python_extension(home))]
    subprocess.run([program, *installs], env=env, check=True, stdout=subprocess.DEVNULL)
    options = ["--auth=none", "--bind-addr=127.0.0.1:0"]
    options += ["--disable-telemetry", "--disable-update-check"]
    with subprocess.Popen(
        [program, *options], env=env, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            lines = server.stdout or []
            yield next(m[0] for line in lines if (m := re.search(r"http://127[\d.:]+", line)))
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def existing(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"{name} is not a file")
    return Path(name).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vsix", type=existing)
    parser.add_argument("program", type=existing)
    parser.add_argument("--screenshot", help="where to save the window; also after a failure")
    given = parser.parse_args()
    expect.set_options(timeout=30_000)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        code_server(Path(home), given.vsix) as address,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 720})
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda route: route.abort())
        editor = Editor(page, Path(home), given.program)
        editor.project.mkdir()
        shutil.copy(EXAMPLE, editor.project)
        page.goto(f"{address}/?folder={editor.project}")
        for step in STEPS:
            try:
                step(editor)
            except Exception:
                for log in editor.home.rglob("remoteexthost.log"):
                    print(log.read_text())
                if given.screenshot:
                    page.screenshot(path=given.screenshot)
                raise
            print(f"PASS: {step.__name__.replace('_', ' ')}", flush=True)
            if given.screenshot and step is inspects_a_launch:
                editor.command("Toggle Primary Side Bar Visibility")
                page.wait_for_timeout(1000)
                page.screenshot(path=given.screenshot)


# Each starts in the state that the one before it leaves.
STEPS = [
    runs_nothing_until_trusted,
    says_what_is_wrong_with_a_setting,
    finds_the_python_environment,
    says_how_to_install_then_finds_the_path,
    explains_a_check,
    hovers_over_a_launch,
    shows_related_places,
    inspects_a_launch,
    applies_a_quick_fix,
    saves_before_it_inspects,
    lints_python_when_asked,
]

if __name__ == "__main__":
    main()
