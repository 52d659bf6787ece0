"""Recall: plants a random sample of bugs, one at a time, and counts the catches."""

import csv
import os
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from linting import Json, lint, share
from mutations import Edit, edits_of

HARMLESS = Path(__file__).with_name("harmless.csv")


@dataclass(frozen=True)
class Mutant:
    root: Path
    file: Path
    line: int
    column: int
    edit: Edit

    def key(self) -> tuple[str, ...]:
        return self.root.name, str(self.file), f"{self.line}:{self.column}", self.edit.kind


def choose(roots: list[Path], each: int, seed: int) -> list[Mutant]:
    pools = defaultdict(list)
    for root in roots:
        for file in sorted(root.rglob("*.cu")):
            source = file.read_bytes().decode("latin-1")
            for edit in edits_of(source):
                line = source.count("\n", 0, edit.start) + 1
                column = edit.start - source.rfind("\n", 0, edit.start)
                pools[edit.kind].append(Mutant(root, file.relative_to(root), line, column, edit))
    rng = random.Random(seed)
    return [m for pool in pools.values() for m in rng.sample(pool, min(each, len(pool)))]


def planted(original: bytes, edit: Edit) -> bytes:
    """Keeps the number of lines, so that other findings stay where they were."""
    lost_lines = original[edit.start : edit.end].count(b"\n") - edit.text.count("\n")
    text = edit.text.encode("latin-1") + b"\n" * lost_lines
    return original[: edit.start] + text + original[edit.end :]


def alarms(report: Json) -> set[tuple[str, str, int]]:
    findings = report["findings"]
    return {(f["check"], f["file"], f["line"]) for f in findings if f["severity"] != "remark"}


def missed_among(mutants: list[Mutant], linter: Path) -> Iterator[Mutant]:
    """A mutant is caught if it adds an error or a warning to its file's report."""
    with tempfile.TemporaryDirectory() as scratch:
        for root in {mutant.root for mutant in mutants}:
            shutil.copytree(root, Path(scratch, root.name), symlinks=True)
        before: dict[Path, set[tuple[str, str, int]]] = {}
        for mutant in mutants:
            copy = Path(scratch, mutant.root.name)
            file = copy / mutant.file
            original = file.read_bytes()
            if file not in before:
                before[file] = alarms(lint(linter, copy, str(mutant.file)))
            file.write_bytes(planted(original, mutant.edit))
            if alarms(lint(linter, copy, str(mutant.file))) <= before[file]:
                yield mutant
            file.write_bytes(original)


def missed_in_parallel(mutants: list[Mutant], linter: Path) -> list[Mutant]:
    jobs = os.cpu_count() or 1
    files = sorted({mutant.root / mutant.file for mutant in mutants})
    shares = [[m for m in mutants if m.root / m.file in files[job::jobs]] for job in range(jobs)]
    with ThreadPoolExecutor(jobs) as pool:
        found = pool.map(lambda part: list(missed_among(part, linter)), shares)
    return sorted((mutant for part in found for mutant in part), key=Mutant.key)


def report(roots: list[Path], linter: Path, each: int, seed: int) -> None:
    with HARMLESS.open(newline="") as file:
        labelled = {
            (row["repository"], row["file"], row["place"], row["mutation"])
            for row in csv.DictReader(file)
        }
    mutants = choose(roots, each, seed)
    missed = missed_in_parallel(mutants, linter)
    for mutant in missed:
        if mutant.key() not in labelled:
            print("missed: {}/{}:{}: {}".format(*mutant.key()))
    caught = [m for m in mutants if m not in missed]
    bugs = [m for m in mutants if m.key() not in labelled]
    for kind in (*sorted({m.edit.kind for m in mutants}), "all"):
        planted_here = [m for m in mutants if kind in (m.edit.kind, "all")]
        real = [m for m in planted_here if m in bugs]
        print(
            f"recall, {kind}: {share(sum(m in caught for m in real), len(real))}; with the "
            f"harmless ones {share(sum(m in caught for m in planted_here), len(planted_here))}"
        )
