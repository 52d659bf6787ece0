#!/usr/bin/env python3
"""Prints the figures of docs/measurements.md and docs/speed.md."""

import argparse
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import history
import speed
import survey
from checkouts import Checkouts, Row, read_table
from linting import Json, Linter

HERE = Path(__file__).parent
PARTS = ["programs", "history", "libraries", "speed"]


def lint_programs(
    collection: Row, count: int, seed: int, checkouts: Checkouts, linter: Linter
) -> dict[str, Json]:
    """Draws from the collection's folders src/NAME-cuda; the others are ports."""
    repo, commit = collection["repo"], collection["commit"]
    sources = [Path(path) for path in checkouts.files(repo, commit) if path.endswith(".cu")]
    named = {path.parts[:2] for path in sources if len(path.parts) > 2}
    folders = survey.shuffled({parts for parts in named if parts[1].endswith("-cuda")}, seed)
    # They include headers from each other's folders.
    root = checkouts.get(repo, commit)
    chosen = [root.joinpath(*folder) for folder in folders[:count]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = pool.map(lambda folder: linter.lint(folder, "-j1", "."), chosen)
        return {folder.name: report for folder, report in zip(chosen, reports, strict=True)}


def measure(args: argparse.Namespace, checkouts: Checkouts) -> None:
    linter = Linter(args.linter.resolve())
    tables = HERE / f"batch{args.batch}" if args.batch else HERE
    repositories = read_table(tables / "repositories.tsv")
    collections = [row for row in repositories if row["use"] == "programs"]
    for collection in collections if "programs" in args.only else []:
        reports = lint_programs(collection, args.programs, args.seed, checkouts, linter)
        survey.print_reach(reports, lists_each=False)
        survey.print_runs(reports)
        survey.print_labels(reports, args.seed, tables / "labels.csv")
    if "history" in args.only:
        names = {row["repo"] for row in collections}
        history.report(read_table(tables / "fixes.tsv"), names, checkouts, linter)
    if "libraries" in args.only:
        libraries = [row for row in repositories if row["use"] == "library"]
        roots = [checkouts.get(row["repo"], row["commit"]) for row in libraries]
        before = speed.cpu_of_children()
        reports = {root.name: linter.lint(root, ".") for root in roots}
        print(f"CPU time: {speed.cpu_of_children() - before:.0f} s")
        survey.print_reach(reports, lists_each=True)
        survey.print_runs(reports)
        survey.print_labels(reports, args.seed, tables / "labels.csv")
    if "speed" in args.only and not args.batch:
        rows = {Path(row["repo"]).name: row for row in repositories}
        speed.report(
            lambda name: checkouts.get(rows[name]["repo"], rows[name]["commit"]),
            linter.program,
            args.torch,
            args.release,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds a clone at OWNER+NAME/repo for each")
    parser.add_argument("--batch", type=int, help="take the tables of this batch of first tries")
    parser.add_argument("--linter", type=Path, default=Path("build/bin/launchlint"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--programs", type=int, default=150, help="how many programs to draw")
    parser.add_argument("--seed", type=int, default=1, help="chooses the programs and samples")
    parser.add_argument("--work", type=Path, help="keep the checkouts and reports in this folder")
    parser.add_argument("--torch", type=Path, help="PyTorch's include folder, for the other tools")
    parser.add_argument("--release", type=Path, help="an earlier launchlint to time beside this")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(args, Checkouts(args.clones, (args.work or Path(scratch)).resolve()))


if __name__ == "__main__":
    main()
