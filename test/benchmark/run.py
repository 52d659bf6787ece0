#!/usr/bin/env python3
"""Measures the linter on a folder of checkouts: reach, precision, recall and speed."""

import argparse
import csv
import hashlib
import json
from collections import Counter
from pathlib import Path

import recall
import speed
from linting import Json, lint, share

PARTS = ["reach", "precision", "recall", "speed"]
SAMPLE = 50
LABELS = Path(__file__).with_name("labels.csv")

Key = tuple[str, str, str, str]


def keyed(reports: dict[str, Json]) -> dict[Key, Json]:
    return {
        (name, finding["file"], str(finding["line"]), finding["check"]): finding
        for name, report in reports.items()
        for finding in report["findings"]
    }


def group_of(finding: Json) -> str:
    if finding["severity"] == "remark":
        return "remarks"
    if finding["certainty"] == "extreme":
        return "--strict"
    return "unchecked-launch" if finding["check"] == "cuda-unchecked-launch" else "default"


def sample(keys: list[Key], seed: int) -> list[Key]:
    """Random, but by hash, so that a change to the linter keeps most of the labels useful."""

    def rank(key: Key) -> bytes:
        return hashlib.sha256(":".join((str(seed), *key)).encode()).digest()

    return sorted(keys, key=rank)[:SAMPLE]


def print_reach(reports: dict[str, Json]) -> None:
    total: Counter[str] = Counter()
    for name, report in reports.items():
        statuses = Counter(row["status"] for row in report["launches"])
        total += statuses
        print(f"reach, {name}: {share(statuses['analysed'], statuses.total())} {dict(statuses)}")
    print(f"reach: {share(total['analysed'], total.total())}")


def print_precision(reports: dict[str, Json], seed: int) -> None:
    with LABELS.open(newline="") as file:
        verdicts = {
            (row["repository"], row["file"], row["line"], row["check"]): row["verdict"]
            for row in csv.DictReader(file)
        }
    groups: dict[str, list[Key]] = {}
    for key, finding in keyed(reports).items():
        groups.setdefault(group_of(finding), []).append(key)
    for group, keys in sorted(groups.items()):
        chosen = keys if group == "default" else sample(keys, seed)
        for key in sorted(set(chosen) - verdicts.keys()):
            print("unlabelled: {}/{}:{}: {}".format(*key))
        counts = Counter(verdicts.get(key) for key in chosen)
        labelled = counts["true"] + counts["false"]
        print(f"precision, {group}: {share(counts['true'], labelled)} of {len(keys)} findings")


def print_changes(old: dict[str, Json], new: dict[str, Json]) -> None:
    before, after = keyed(old), keyed(new)
    for sign, these, others in (("-", before, after), ("+", after, before)):
        for key in sorted(these.keys() - others.keys()):
            print(f"{sign} {key[0]}/{key[1]}:{key[2]}: {these[key]['message']} [{key[3]}]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--linter", type=Path, default=Path("build/bin/launchlint"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--flag", action="append", default=[], help="an option for the linter")
    parser.add_argument("--mutants", type=int, default=60, help="at most this many of each kind")
    parser.add_argument("--seed", type=int, default=5, help="chooses the samples and mutants")
    parser.add_argument("--save", type=Path, help="keep the findings in this file")
    parser.add_argument("--against", type=Path, help="list what changed since these findings")
    args = parser.parse_args()
    linter = args.linter.resolve()
    roots = sorted(path for path in args.checkouts.resolve().iterdir() if path.is_dir())

    reports: dict[str, Json] = {}
    if {"reach", "precision"} & set(args.only) or args.save or args.against:
        reports = {root.name: lint(linter, root, "--strict", *args.flag, ".") for root in roots}
    if args.against:
        print_changes(json.loads(args.against.read_text()), reports)
    if args.save:
        args.save.write_text(json.dumps(reports))
    if "reach" in args.only:
        print_reach(reports)
    if "precision" in args.only:
        print_precision(reports, args.seed)
    if "recall" in args.only:
        recall.report(roots, linter, args.mutants, args.seed)
    if "speed" in args.only:
        speed.report(args.checkouts, linter)


if __name__ == "__main__":
    main()
