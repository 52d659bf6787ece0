#!/usr/bin/env python3
"""Counts what other tools say about cases whose first line is `// expect[-not]: CHECK`."""

import argparse
import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from speed import cuda_flags

DIAGNOSTIC = re.compile(r"^(.*?)[:(]\d+[:)][\d:]* (?:warning|error|remark)[^:]*: (.*)$", re.M)


def commands(case: Path, linter: Path) -> dict[str, list[str | Path]]:
    return {
        "launchlint": [linter, case],
        "nvcc": ["nvcc", "-arch=sm_90", "-Xcompiler=-Wall,-Wextra", "-c", "-o", os.devnull, case],
        "clang-tidy": ["clang-tidy-22", "-checks=bugprone-*", case, "--", *cuda_flags()],
        "cppcheck": [
            "cppcheck",
            "--language=c++",
            "--enable=warning,performance,portability",
            "--template={file}:{line}: warning: [{id}]",
            case,
        ],
    }


def diagnostics(case: Path, linter: Path) -> dict[str, set[str]]:
    """For each tool, the names of the checks that fire in the case itself."""
    said = {}
    for tool, command in commands(case, linter).items():
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        messages = [m[2] for m in DIAGNOSTIC.finditer(run.stdout + run.stderr) if m[1] == str(case)]
        said[tool] = {re.sub(r".*\[(.*)\]$", r"\1", message) for message in messages}
    return said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--linter", type=Path, default=Path("build/bin/launchlint"))
    args = parser.parse_args()
    cases = sorted(case.resolve() for folder in args.folders for case in folder.glob("*.cu"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda case: diagnostics(case, args.linter), cases))

    for label, kind in (("// expect:", "faulty"), ("// expect-not:", "correct")):
        chosen = {
            c: r for c, r in zip(cases, results, strict=True) if c.read_text().startswith(label)
        }
        for tool in results[0]:
            spoken = sum(bool(said[tool]) for said in chosen.values())
            print(f"{tool}: speaks on {spoken} of {len(chosen)} {kind} cases")

            for name, count in Counter(n for r in chosen.values() for n in r[tool]).most_common():
                where = [case.stem for case, said in chosen.items() if name in said[tool]]
                print(f"  {count} {name}: {', '.join(where[:6])}")


if __name__ == "__main__":
    main()
