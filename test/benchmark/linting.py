"""Runs the linter for the benchmarks and reads its report."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Linter:
    program: Path

    def lint(self, root: Path, *arguments: str) -> Json:
        """The report is also left in `root`, for whoever wants to read the findings."""
        command = [str(self.program), "--format=json", *arguments]
        run = subprocess.run(command, cwd=root, capture_output=True, check=False)
        if not run.stdout:
            raise SystemExit(f"no report in {root}: {run.stderr.decode(errors='replace')}")
        (root / "launchlint.json").write_bytes(run.stdout)
        report: Json = json.loads(run.stdout)
        return report


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({100 * part / whole:.0f}%)" if whole else "0/0"
