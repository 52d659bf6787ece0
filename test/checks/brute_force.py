"""Runs every thread of generated kernels in Python, and compares with the linter."""

import random
import sys
from pathlib import Path

from generated import faults, generate, lint, source

SMALL_SIZES = range(1, 200)
# What a thread writes, and what it then reads, in a block of `b` threads.
WRITES = ["t", "t", "b - 1 - t", "t / 2 * 2 + 1 - t % 2"]
READS = ["t", "t", "b - 1 - t", "(t + 1) % b", "t / 2", "0"]
TESTS = ["1 > 0", "1 > 0", "t < n", "t >= n", "t % 2 == 0", "t < b / 2", "t >= b / 2"]


def check_extents(path, count, free):
    rng = random.Random(2026)
    cases = [generate(rng) for _ in range(count)]
    path.write_text("".join(source(number, case, free) for number, case in enumerate(cases)))
    overruns, in_bounds = lint(path, "cuda-missing-bounds-check", count)
    shortfalls, covering = lint(path, "cuda-grid-coverage", count)
    wrong = []
    for number, case in enumerate(cases):
        found = [faults(case, n) for n in (SMALL_SIZES if free else [case["n"]])]
        leaves, misses = map(any, zip(*found, strict=True))
        # An overrun that needs a tiny size is left to --strict.
        usual = any(left for left, _ in found[7:]) if free else leaves
        if (number in overruns) != usual or (number in in_bounds) == leaves:
            wrong.append(("bounds", case))
        if (number in covering and misses) or (number in shortfalls and not misses):
            wrong.append(("coverage", case))
        # Without a guard on n, nothing says that the kernel is meant for every size or index.
        if free:
            judged = case["guard"] in ("i < n", "n > i", "i <= n")
        else:
            judged = "n" in case["guard"] or case["index"] == "i"
        if judged and misses and number not in shortfalls:
            wrong.append(("missed", case))
    assert not wrong, "\n".join(map(str, wrong))
    assert min(map(len, (overruns, in_bounds, shortfalls, covering))) > count // 10


def races(case, n):
    def cells(index, test):
        values = [{"t": t, "b": case["block"], "n": n} for t in range(case["block"])]
        formula = compile(index.replace("/", "//"), "index", "eval")
        passes = compile(test.replace("/", "//"), "test", "eval")
        return [(each["t"], eval(formula, each)) for each in values if eval(passes, each)]

    writers = {cell: thread for thread, cell in cells(case["write"], case["writes"])}
    return not case["barrier"] and any(
        writers.get(cell, thread) != thread for thread, cell in cells(case["read"], case["reads"])
    )


def check_races(path, count):
    rng = random.Random(2027)
    cases = [
        {
            "block": rng.choice([32, 64]),
            "write": rng.choice(WRITES),
            "writes": rng.choice(TESTS),
            "barrier": rng.choice(["", "", "", "__syncthreads();"]),
            "read": rng.choice(READS),
            "reads": rng.choice(TESTS),
        }
        for _ in range(count)
    ]
    line = (
        "__global__ void k{0}(float *a, int n) {{ __shared__ float s[64]; "
        "int t = threadIdx.x, b = blockDim.x; if ({writes}) s[{write}] = 1; {barrier} "
        "if ({reads}) a[t] = s[{read}]; }} "
        "void run{0}(float *a, int n) {{ k{0}<<<1, {block}>>>(a, n); }}\n"
    )
    path.write_text("".join(line.format(number, **case) for number, case in enumerate(cases)))
    reported, proved = lint(path, "cuda-missing-barrier", count)
    wrong = []
    for number, case in enumerate(cases):
        racy = [n for n in range(1, 70) if races(case, n)]
        # A race that needs a tiny size is left to --strict.
        usual = any(n >= 8 for n in racy)
        if (number in proved) == bool(racy) or (number in reported) != usual:
            wrong.append(case)
    assert not wrong, "\n".join(map(str, wrong))
    assert min(len(reported), len(proved)) > count // 10


check_extents(Path(sys.argv[1]), 400, free=False)
check_extents(Path(sys.argv[1]), 200, free=True)
check_races(Path(sys.argv[1]), 200)
