"""Generates small kernels, runs every thread in Python, and compares with the linter."""

import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

KERNELS = 400
# Each is valid in both languages once "/" is read as integer division.
GRIDS = [
    "(n + w - 1) / w",
    "(n - 1) / w + 1",
    "n / w + 1",
    "n / w",
    "(n + w / 2) / w",
    "(n + 2 * w - 1) / (2 * w)",
    "min((n + w - 1) / w, 2)",
]
GUARDS = ["i < n", "i < n", "n > i", "i <= n", "i < n + 3", "1 > 0"]
INDICES = ["i", "i", "i", "i + 1", "n - 1 - i"]


def calculate(text, **values):
    return eval(text.replace("/", "//"), {"min": min}, values)


def generate(rng):
    case = {
        "n": rng.randint(70, 400),
        "block": rng.choice([8, 16, 32]),
        "items": rng.choice([1, 1, 2]),
        "grid": rng.choice(GRIDS),
        "guard": rng.choice(GUARDS),
        "index": rng.choice(INDICES),
    }
    case["strided"] = case["items"] == 1 and "n" in case["guard"] and rng.random() < 0.3
    return case


def source(number, case):
    if case["strided"]:
        loop = "for (int i = blockIdx.x * blockDim.x + threadIdx.x; {guard}; "
        loop += "i += gridDim.x * blockDim.x) a[{index}] = 1;"
    else:
        loop = "for (int k = 0; k < {items}; ++k) {{ "
        loop += "int i = (blockIdx.x * {items} + k) * blockDim.x + threadIdx.x; "
        loop += "if ({guard}) a[{index}] = 1; }}"
    host = "int n = {n}, w = {block} * {items}; float *a; cudaMalloc(&a, n * sizeof(float));"
    return (
        f"__global__ void k{number}(float *a, int n) {{ {loop.format(**case)} }} "
        f"void run{number}() {{ {host.format(**case)} "
        f"k{number}<<<{case['grid']}, {case['block']}>>>(a, n); }}\n"
    )


def written(case):
    n, width = case["n"], case["block"] * case["items"]
    threads = calculate(case["grid"], n=n, w=width) * width
    positions = range(threads)
    if case["strided"]:
        positions = itertools.takewhile(
            lambda i: calculate(case["guard"], i=i, n=n), itertools.count()
        )
    return {
        calculate(case["index"], i=i, n=n) for i in positions if calculate(case["guard"], i=i, n=n)
    }


def flagged(path, check):
    command = ["launchlint", "--format=json", f"--checks=-*,{check}", str(path)]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    assert [row["status"] for row in report["launches"]] == ["analysed"] * KERNELS
    return {finding["line"] - 1 for finding in report["findings"]}


def main():
    rng = random.Random(2026)
    cases = [generate(rng) for _ in range(KERNELS)]
    path = Path(sys.argv[1])
    path.write_text("".join(itertools.starmap(source, enumerate(cases))))
    overruns = flagged(path, "cuda-missing-bounds-check")
    shortfalls = flagged(path, "cuda-grid-coverage")
    wrong = []
    for number, case in enumerate(cases):
        touched, buffer = written(case), set(range(case["n"]))
        meant = {calculate(case["index"], i=i, n=case["n"]) for i in buffer} & buffer
        if (number in overruns) != bool(touched - buffer):
            wrong.append(("bounds", case))
        # Without a guard nothing says how much a shifted or reversed index is to cover.
        judged = "n" in case["guard"] or case["index"] == "i" or number in shortfalls
        if judged and (number in shortfalls) != bool(meant - touched):
            wrong.append(("coverage", case))
    assert not wrong, "\n".join(map(str, wrong))
    assert min(len(overruns), len(shortfalls)) > KERNELS // 10


main()
