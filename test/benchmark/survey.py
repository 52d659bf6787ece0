"""How much of a repository is read and decided, and whether its findings are worth acting on."""

import hashlib
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from checkouts import read_table
from linting import Json, share

SAMPLE, HABIT_SAMPLE, MOST_OF_ONE_PROJECT = 50, 20, 15
HABITS = ("cuda-unchecked-launch", "cuda-default-stream")
MOST_REASONS = 10

Key = tuple[str, ...]


def shuffled(keys: Iterable[Key], seed: int) -> list[Key]:
    """By hash, so that a change to the linter keeps most of a sample, and of its labels."""
    return sorted(keys, key=lambda key: hashlib.sha256(repr((seed, key)).encode()).digest())


def draw(keys: Iterable[Key], size: int, seed: int) -> list[Key]:
    taken: Counter[str] = Counter()
    chosen = []
    for key in shuffled(keys, seed):
        taken[key[0]] += 1
        if taken[key[0]] <= MOST_OF_ONE_PROJECT:
            chosen.append(key)
    return chosen[:size]


def print_reach(reports: Mapping[str, Json], lists_each: bool) -> None:
    shares = []
    statuses: Counter[str] = Counter()
    outcomes: Counter[str] = Counter()
    for name, report in reports.items():
        own = Counter(row["status"] for row in report["launches"])
        statuses += own
        for row in report["launches"]:
            outcomes.update(row["obligations"])
        if own:
            shares.append(own["analysed"] / own.total())
        if lists_each:
            print(f"analysed in {name}: {share(own['analysed'], own.total())}")
        for file in report["files"]:
            if file.get("failure"):
                print(f"failed: {name}/{file['file']}: {file['failure']}")
    print(f"analysed: {share(statuses['analysed'], statuses.total())}", end="; ")
    print(f"the mean of {len(shares)} projects is {statistics.mean(shares or [0]):.1%}")
    for outcome, count in outcomes.most_common():
        print(f"obligations {outcome}: {share(count, outcomes.total())}")


def print_runs(reports: Mapping[str, Json]) -> None:
    """Of the analysed launches that have anything left to run for."""
    ends: Counter[str] = Counter()
    for report in reports.values():
        for row in report["launches"]:
            runs = row["runs"]
            if row["status"] == "analysed" and "proved" not in runs["reason"]:
                ends["finished" if runs["finished"] else runs["reason"].split(" (")[0]] += 1
    for end, count in ends.most_common(MOST_REASONS):
        print(f"runs, {end}: {share(count, ends.total())}")


def print_labels(reports: Mapping[str, Json], seed: int, table: Path) -> None:
    labels: dict[Key, str] = {
        (row["repository"], row["file"], row["line"], row["check"]): row["label"]
        for row in read_table(table)
    }
    keys: set[Key] = {
        (name, finding["file"], str(finding["line"]), finding["check"])
        for name, report in reports.items()
        for finding in report["findings"]
        if finding["severity"] != "remark"
    }
    habits = {key for key in keys if key[3] in HABITS}
    for title, pool, size in (
        ("errors and warnings", keys - habits, SAMPLE),
        ("unchecked launches and default streams", habits, HABIT_SAMPLE),
    ):
        chosen = draw(pool, size, seed)
        for key in sorted(set(chosen) - labels.keys()):
            print("unlabelled:", ",".join(key))
        counts = Counter(labels.get(key, "unlabelled") for key in chosen)
        print(f"{title}: {len(chosen)} drawn of {len(pool)}", dict(counts.most_common()))
