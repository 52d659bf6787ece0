"""Respells generated kernels. A bad one is never proved, and a good one never reported.

Python runs every thread, so which is which does not rest on the linter.
"""

import random
import sys
from pathlib import Path

from generated import faults, generate, lint

COUNT = 300
# For a guard `a < b`. `a <= b` is written as `a < b + 1`.
GUARDS = ["{a} < {b}", "{b} > {a}", "!({a} >= {b})", "{b} - ({a}) > 0", "{a} + 1 <= {b}"]
LIMITS = {"i < n": "n", "n > i": "n", "i <= n": "n + 1", "i < n + 3": "n + 3"}
STORES = [
    "a[{0}] = 1;",
    "*(a + ({0})) = 1;",
    "{{ float *p = a; p += {0}; *p = 1; }}",
    "{{ float &cell = a[{0}]; cell = 1; }}",
    "put(a, {0});",
]
HELPERS = (
    "__device__ void put(float *to, int at) { to[at] = 1; } "
    "__device__ int rank() { return threadIdx.x + blockDim.x * blockIdx.x; } "
)
RANKS = ["blockIdx.x * blockDim.x + threadIdx.x", "rank()"]


def strided(rng, guard, store, case):
    start, step = rng.choice(RANKS), "gridDim.x * blockDim.x"
    ways = [
        f"for (int i = {start}; {guard}; i += {step}) {store}",
        f"int i = {start}; while ({guard}) {{ {store} i += {step}; }}",
        f"for (int i = {start};; i += {step}) {{ if (!({guard})) break; {store} }}",
        f"int i = {start}; if ({guard}) do {{ {store} i += {step}; }} while ({guard});",
    ]
    if case["index"] == "i":
        ways.append(
            f"int i = {start}; for (float *p = a + i; {guard}; i += {step}, p += {step}) *p = 1;"
        )
    return rng.choice(ways)


def tiled(rng, guard, store, case):
    items = case["items"]
    index = f"int i = (blockIdx.x * {items} + k) * blockDim.x + threadIdx.x;"
    return rng.choice(
        [
            f"for (int k = 0; k < {items}; ++k) {{ {index} if ({guard}) {store} }}",
            f"for (int k = 0; k < {items}; ++k) {{ {index} if (!({guard})) continue; {store} }}",
            f"for (int k = 0; k < {items}; ++k) {{ {index} if (!({guard})) return; {store} }}",
            f"for (int k = {items}; k-- > 0;) {{ {index} if (!({guard})) {{}} else {store} }}",
            f"int k = 0; while (k != {items}) {{ {index} bool b = {guard}; if (b) {store} ++k; }}",
        ]
    )


def respelled(rng, number, case):
    limit = LIMITS.get(case["guard"])
    guard = rng.choice(GUARDS).format(a="i", b=limit) if limit else "true"
    store = rng.choice(STORES).format(case["index"])
    body = (strided if case["strided"] else tiled)(rng, guard, store, case)
    return (
        f"namespace own{number} {{ {HELPERS}"
        f"__global__ void k{number}(float *a, int n) {{ {body} }} "
        f"void run{number}() {{ int n = {case['n']}, w = {case['block']} * {case['items']}; "
        f"float *a; cudaMalloc(&a, n * sizeof(float)); "
        f"k{number}<<<{case['grid']}, {case['block']}>>>(a, n); }} }}\n"
    )


def main(path):
    rng = random.Random(2028)
    cases = [generate(rng) for _ in range(COUNT)]
    lines = [respelled(rng, number, case) for number, case in enumerate(cases)]
    path.write_text("".join(lines))
    wrong = []
    for kind, check in enumerate(["cuda-missing-bounds-check", "cuda-grid-coverage"]):
        reported, proved = lint(path, check, COUNT)
        assert min(len(reported), len(proved)) > COUNT // 10
        for number, case in enumerate(cases):
            is_bad = faults(case, case["n"])[kind]
            if number in (proved if is_bad else reported):
                wrong.append(f"{check} {'proves' if is_bad else 'reports'} {lines[number]}")
    assert not wrong, "".join(wrong)


main(Path(sys.argv[1]))
