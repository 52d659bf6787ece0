"""Times edit-to-diagnostics in the language server, beside clang-tidy.

usage: benchmark.py [--launchlint PROGRAM] FILE... [-- flags for clang-tidy]
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

from client import Client


def time_edit(client: Client, path: Path, text: str) -> float:
    start = time.perf_counter()
    client.change(path, text)
    client.diagnostics(path)
    return time.perf_counter() - start


def time_tidy(program: str, path: Path, flags: list[str]) -> float:
    cuda = ["-x", "cuda", "--cuda-host-only", "-Wno-unknown-cuda-version"]
    command = [program, "--config={}", "--checks=-*,bugprone-*", str(path), "--", *cuda, *flags]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--launchlint", default="build/bin/launchlint")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--edits", type=int, default=11)
    dashes = [*sys.argv, "--"].index("--")
    args, flags = parser.parse_args(sys.argv[1:dashes]), sys.argv[dashes + 1 :]

    client = Client([args.launchlint, "lsp"])
    print(f"{'file':<28}{'edit ms':>9}{'clang-tidy ms':>15}{'ratio':>7}")
    for path in map(Path.resolve, args.files):
        text = path.read_text(errors="replace")
        client.open(path, text)
        client.diagnostics(path)
        edits, tidies = [], []
        for _ in range(args.edits):
            # No text comes twice, so the result cache cannot answer.
            edits.append(time_edit(client, path, f"{text}\nint edit{time.time_ns()};\n"))
            tidies.append(time_tidy(args.clang_tidy, path, flags))
        edit, tidy = statistics.median(edits), statistics.median(tidies)
        print(f"{path.name:<28}{edit * 1e3:>9.0f}{tidy * 1e3:>15.0f}{tidy / edit:>7.1f}")
    client.stop()


if __name__ == "__main__":
    main()
