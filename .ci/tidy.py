"""Runs clang-tidy on what has changed since the last commit at which all was clean.

usage: tidy.py [--all]

That commit is named in .ci/tidy-base. A changed header is read through one source that includes it.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def output(*command: str) -> str | None:
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    return run.stdout if run.returncode == 0 else None


def includers() -> dict[Path, list[Path]]:
    """For each file, the sources that the last build read it for."""
    found: dict[Path, list[Path]] = {}
    for target in (output("ninja", "-C", "build", "-t", "deps") or "").split("\n\n"):
        read = [Path("build", line.strip()).resolve() for line in target.splitlines()[1:]]
        for file in read:
            found.setdefault(file, []).append(read[0])
    return found


def chosen(sources: set[Path]) -> set[Path]:
    base = Path(".ci/tidy-base").read_text().strip()
    listing = output("git", "diff", "--name-only", "-z", base)
    if "--all" in sys.argv or listing is None or ".clang-tidy" in listing:
        return sources
    changed = {Path(name).resolve() for name in listing.split("\0") if name}
    wanted, readers = changed & sources, includers()
    for header in sorted(changed - sources):
        through = sorted(sources.intersection(readers.get(header, [])))
        if through and wanted.isdisjoint(through):
            wanted.add(min(through, key=lambda source: source.stem != header.stem))
    return wanted


def main() -> int:
    commands = json.loads(Path("build/compile_commands.json").read_text())
    sources = {Path(each["file"]) for each in commands if each["file"].endswith(".cpp")}
    files = sorted(re.escape(str(file)) + "$" for file in chosen(sources))
    print(f"clang-tidy: {len(files)} of {len(sources)} files", flush=True)
    command = ["run-clang-tidy", "-quiet", "-hide-progress", "-p", "build", *files]
    return subprocess.call(command) if files else 0


if __name__ == "__main__":
    sys.exit(main())
