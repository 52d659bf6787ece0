"""Small kernels that are made at random, and what their threads do when Python runs them."""

import itertools
import json
import subprocess

# Each is valid in both languages once "/" is read as integer division.
GRIDS = [
    "(n + w - 1) / w",
    "(n + w - 1) / w",
    "(n + w - 2) / w",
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


def source(number, case, free=False):
    """A kernel and its launcher, on one line. With `free`, the size is a parameter."""
    if case["strided"]:
        loop = "for (int i = blockIdx.x * blockDim.x + threadIdx.x; {guard}; "
        loop += "i += gridDim.x * blockDim.x) a[{index}] = 1;"
    else:
        loop = "for (int k = 0; k < {items}; ++k) {{ "
        loop += "int i = (blockIdx.x * {items} + k) * blockDim.x + threadIdx.x; "
        loop += "if ({guard}) a[{index}] = 1; }}"
    head = "(int n) {{ int " if free else "() {{ int n = {n}, "
    host = head + "w = {block} * {items}; float *a; cudaMalloc(&a, n * sizeof(float));"
    return (
        f"__global__ void k{number}(float *a, int n) {{ {loop.format(**case)} }} "
        f"void run{number}{host.format(**case)} "
        f"k{number}<<<{case['grid']}, {case['block']}>>>(a, n); }}\n"
    )


def faults(case, n):
    """Whether a thread leaves the buffer, and whether an element is missed."""
    width = case["block"] * case["items"]
    threads = calculate(case["grid"], n=n, w=width) * width
    if threads == 0:
        return False, False  # The launch is rejected, which is another fault.
    guard, index = (eval(f"lambda i, n: {case[part]}") for part in ("guard", "index"))
    positions = range(threads)
    if case["strided"]:
        positions = itertools.takewhile(lambda i: guard(i, n), itertools.count())
    touched, buffer = {index(i, n) for i in positions if guard(i, n)}, set(range(n))
    return bool(touched - buffer), bool({index(i, n) for i in buffer} & buffer - touched)


def lint(path, check, count):
    """The lines, from 0, with a finding of the check, and those where all of it holds.

    The sizes that the tests try are within those that a proof may assume.
    """
    command = ["launchlint", "--format=json", f"--checks=-*,{check}", str(path)]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    rows = report["launches"]
    assert [row["status"] for row in rows] == ["analysed"] * count
    proved = {
        row["line"] - 1
        for row in rows
        if {each["outcome"] for each in row["outcomes"]} - {"assumed"} <= {"proved"}
        and row["outcomes"]
    }
    return {finding["line"] - 1 for finding in report["findings"]}, proved
