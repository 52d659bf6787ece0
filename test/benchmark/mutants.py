"""Recall: plants bugs by pattern, without asking the linter where, and counts the catches."""

import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from linting import Json, lint, share

NAME = r"[A-Za-z_][\w.]*"
ARGUMENT = r"(?:[^,()<>;]|\((?:[^()]|\([^()]*\))*\))+"
INDEX = r"(?:int|unsigned|size_t|int64_t|uint)\s+(\w+)\s*=[^;]*blockIdx[^;]*threadIdx[^;]*;"


@dataclass(frozen=True)
class Mutant:
    kind: str
    root: Path
    file: Path
    start: int
    end: int
    text: str


Edit = tuple[str, int, int, str]


def guard_edits(source: str) -> Iterator[Edit]:
    """The first test of a thread's global index against a size."""
    for index in re.finditer(INDEX, source):
        after = source[index.end() : index.end() + 300].split("\n}")[0]
        test = re.search(rf"if\s*\(\s*({index[1]}\s*(<|>=)\s*{NAME})\s*(\)|&&|\|\|)", after)
        if test:
            below = test[2] == "<"
            start = index.end()
            yield "drop a guard", start + test.start(1), start + test.end(1), str(int(below))
            yield (
                "weaken a guard",
                start + test.start(2),
                start + test.end(2),
                "<=" if below else ">",
            )


def stride_edits(source: str) -> Iterator[Edit]:
    """y * width + x, where one test bounds both."""
    both = (
        rf"if\s*\(\s*(\w+)\s*(?:<|>=)\s*({NAME})\s*(?:&&|\|\|)\s*(\w+)\s*(?:<|>=)\s*({NAME})\s*\)"
    )
    for test in re.finditer(both, source):
        after = source[test.end() :].split("\n}")[0]
        for inner, width, outer, height in (test.group(1, 2, 3, 4), test.group(3, 4, 1, 2)):
            use = re.search(rf"\b{outer}\s*\*\s*({re.escape(width)})\s*\+\s*{inner}\b", after)
            if use and width != height:
                yield "swap a stride", test.end() + use.start(1), test.end() + use.end(1), height


def launch_edits(source: str) -> Iterator[Edit]:
    for rounded in re.finditer(rf"\(\s*({NAME})\s*\+\s*({NAME})\s*-\s*1\s*\)\s*/\s*\2\b", source):
        if "<<<" in source[rounded.start() : rounded.end() + 300].split("\n}")[0]:
            yield "floor the grid", *rounded.span(), f"{rounded[1]} / {rounded[2]}"
    for launch in re.finditer(rf"<<<({ARGUMENT}),({ARGUMENT})[^;]*?>>>[^;]*;", source):
        exchanged = f"{launch[2]},{launch[1]}"
        if launch[1].strip() != launch[2].strip():
            yield "exchange grid and block", launch.start(1), launch.end(2), exchanged
        yield "break a limit", *launch.span(2), " dim3(2, 2, 128)"
        check = re.match(
            r"\s*(\w+\(\s*cuda(?:Get|PeekAt)LastError\(\)\s*\);)", source[launch.end() :]
        )
        later = source[launch.end() + (check.end() if check else 0) :].split("\n}")[0]
        if check and "LastError" not in later:
            yield (
                "drop the error check",
                launch.end() + check.start(1),
                launch.end() + check.end(),
                "",
            )


def blank_comments(source: str) -> str:
    return re.sub(r"//[^\n]*|/\*.*?\*/", lambda c: re.sub(r"[^\n]", " ", c[0]), source, flags=re.S)


def choose(roots: list[Path], each: int) -> list[Mutant]:
    found: dict[str, list[Mutant]] = {}
    for root in roots:
        for file in sorted(root.rglob("*.cu")):
            source = blank_comments(file.read_bytes().decode("latin-1"))
            if "<<<" not in source:
                continue
            for edits in (guard_edits, stride_edits, launch_edits):
                for kind, start, end, text in edits(source):
                    mutant = Mutant(kind, root, file.relative_to(root), start, end, text)
                    found.setdefault(kind, []).append(mutant)
    rng = random.Random(1)
    return [m for pool in found.values() for m in rng.sample(pool, min(each, len(pool)))]


def alarms(report: Json) -> Counter[tuple[str, str, int]]:
    return Counter(
        (f["check"], f["file"], f["line"]) for f in report["findings"] if f["severity"] != "remark"
    )


def report(roots: list[Path], linter: Path, each: int) -> None:
    """A mutant is caught if it adds an error or a warning to its file's report."""
    mutants = choose(roots, each)
    caught: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        before: dict[Path, Counter[tuple[str, str, int]]] = {}
        for mutant in mutants:
            copy = Path(scratch, mutant.root.name)
            if not copy.exists():
                shutil.copytree(mutant.root, copy, symlinks=True)
            file = copy / mutant.file
            original = file.read_bytes()
            if file not in before:
                before[file] = alarms(lint(linter, copy, str(mutant.file)))
            lost_lines = b"\n" * (
                original[mutant.start : mutant.end].count(b"\n") - mutant.text.count("\n")
            )
            planted = mutant.text.encode("latin-1") + lost_lines
            file.write_bytes(original[: mutant.start] + planted + original[mutant.end :])
            if alarms(lint(linter, copy, str(mutant.file))) - before[file]:
                caught[mutant.kind] += 1
            else:
                line = original.count(b"\n", 0, mutant.start) + 1
                print(
                    f"  missed: {mutant.kind}: {mutant.root.name}/{mutant.file}:{line}", flush=True
                )
            file.write_bytes(original)
    for kind, planted_count in Counter(m.kind for m in mutants).items():
        print(f"recall, {kind}: {share(caught[kind], planted_count)}")
    print(f"recall: {share(caught.total(), len(mutants))}")
