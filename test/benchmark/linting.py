"""Runs the linter for the benchmarks and reads its report."""

import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def lint(linter: Path, root: Path, *arguments: str) -> Json:
    command = [str(linter), "--format=json", *arguments]
    run = subprocess.run(command, cwd=root, capture_output=True, check=False)
    report: Json = json.loads(run.stdout)
    return report


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({100 * part / whole:.0f}%)" if whole else "0/0"
