"""Assertions on the JSON report of `launchlint inspect`, which runs every launch."""

import json
import sys
from pathlib import Path


def load(path):
    return json.loads(Path(path).read_text())


def contradictions(report):
    return [
        f"{row['file']}:{outcome['line']}: {outcome['claim']}"
        for row in report["launches"]
        for outcome in row["outcomes"]
        if "contradicts its proof" in outcome.get("detail", "")
    ]


def all_finish(path, count=None):
    """With a count, there are that many launches and no run shows a fault."""
    report = load(path)
    rows = report["launches"]
    assert rows and (count is None or len(rows) == int(count)), len(rows)
    for row in rows:
        runs = row["runs"]
        assert runs["finished"] > 0 and runs["stopped"] == 0, (row["line"], runs)
        assert count is None or runs["clean"] == runs["finished"], (row["line"], runs)
    assert not contradictions(report), contradictions(report)


def proofs_hold(path, least_runs):
    report = load(path)
    finished = sum(row["runs"]["finished"] for row in report["launches"])
    assert finished >= int(least_runs), finished
    assert not contradictions(report), contradictions(report)


if __name__ == "__main__":
    {"all-finish": all_finish, "proofs-hold": proofs_hold}[sys.argv[1]](*sys.argv[2:])
