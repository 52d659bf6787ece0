"""Real bugs: lints the code before and after each commit that fixed one."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checkouts import Checkouts, Row
from linting import Json, Linter, share

# A fault of the first check may be reported under the second.
ALSO = {"cuda-missing-barrier": "cuda-data-race", "cuda-partial-warp": "cuda-warp-mask"}


def points_into(finding: Json, place: str, anywhere_in_file: bool) -> bool:
    path, _, lines = place.rpartition(":")
    first, last = map(int, lines.split("-"))
    return any(
        spot.get("file") == path and (anywhere_in_file or first <= spot["line"] <= last)
        for spot in [finding, *finding["notes"]]
    )


def judge(bug: Row, before: Sequence[Json], after: Sequence[Json]) -> str:
    checks = {name for given in bug["checks"].split(",") for name in (given, ALSO.get(given))}

    def matching(findings: Sequence[Json], anywhere_in_file: bool) -> list[Json]:
        return [
            finding
            for finding in findings
            if finding["check"] in checks
            and any(points_into(finding, p, anywhere_in_file) for p in bug["places"].split(";"))
        ]

    hits = matching(before, False)
    if not hits:
        return "missed"
    if len(matching(after, True)) >= len(matching(before, True)):
        return "stays"
    return "default" if any(hit["certainty"] != "extreme" for hit in hits) else "strict"


def report(
    bugs: Sequence[Row], collections: Collection[str], checkouts: Checkouts, linter: Linter
) -> None:
    """Of a repository in `collections`, only the faulty program's folder is read."""

    def findings(bug: Row, parent: str) -> list[Json]:
        folders = [str(Path(bug["file"]).parent)] if bug["repo"] in collections else []
        root = checkouts.get(bug["repo"], bug["fix"] + parent, bug["fix"][:8] + parent, folders)
        return list(linter.lint(root, "-j1", "--strict", bug["file"])["findings"])

    def outcome(bug: Row) -> str:
        before = findings(bug, "^")
        if judge(bug, before, []) == "missed":
            return "missed"
        return judge(bug, before, findings(bug, ""))

    totals: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for bug, result in zip(bugs, pool.map(outcome, bugs), strict=True):
            totals[result] += 1
            print(f"{result:8}{bug['repo']} {bug['fix'][:8]} {bug['checks']}", flush=True)
    print(
        f"real bugs: {share(totals['default'] + totals['strict'], len(bugs))} caught, "
        f"{totals['default']} by default; {totals['stays']} more are reported after the fix too"
    )
