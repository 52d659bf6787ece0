"""Seeded functions give the same values on the host, in the simulator and in the symbolic run.

Clang compiles them for the host. A kernel then asserts that each gives that value, and a second
kernel that it does not.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

COUNT = 120
TYPES = ["int", "unsigned", "long", "unsigned long", "short", "unsigned char", "bool"]
PRELUDE = """
struct Packed { unsigned low : 5; int high : 9; };
struct Both { long wide; short narrow[3]; };
"""


def expression(draw, names, depth):
    if depth == 0 or draw.random() < 0.1:
        if draw.random() < 0.7:
            return draw.choice(names)
        return str(draw.choice([0, 1, 3, 31, 255, 40000, 2**31 - 1])) + draw.choice(["", "u", "l"])
    a, b, c = (expression(draw, names, depth - 1) for _ in range(3))
    return draw.choice(
        [
            f"({a} {draw.choice(['+', '-', '*', '&', '|', '^'])} {b})",
            f"({a} {draw.choice('+-*')} {b})",
            f"({a} {draw.choice('/%')} (({b} & 63) + 1))",
            f"({a} {draw.choice(['<<', '>>'])} ({b} & 15))",
            f"({a} {draw.choice(['<', '<=', '==', '!=', '&&', '||'])} {b})",
            f"({a} ? {b} : {c})",
            f"({a} ?: {b})",
            f"({draw.choice('-~!')}{a})",
            f"(({draw.choice(TYPES)}){a})",
        ]
    )


def statement(draw, names, depth):
    target = draw.choice(names)
    a, b = (expression(draw, names, 2) for _ in range(2))
    if depth == 0:
        return f"{target} {draw.choice(['=', '+=', '-=', '*=', '^='])} {a};"
    one, other = (statement(draw, names, depth - 1) for _ in range(2))
    return draw.choice(
        [
            f"if ({a}) {{ {one} }} else {{ {other} }}",
            f"for (int i = 0; i < ({a} & 7); ++i) "
            f"{{ {one} if ({b}) continue; {other} if (i > 5) break; }}",
            f"switch ({a} & 3) {{ case 0: {one} case 1: {other} break; default: {target} = {b}; }}",
            f"{{ Packed p{{unsigned({a}), int({b})}}; p.high += p.low; {target} = p.high; }}",
            f"{{ Both s{{long({a})}}, t = s; t.narrow[({b} & 1)] = 9; "
            f"{target} = t.wide + t.narrow[1]; }}",
            f"{{ auto &r = {target}; [&] {{ r ^= {a}; }}(); }}",
            f"{target} = int(float(short({a})) / 8 * 1.5 - -double(char({b})));",
        ]
    )


def function(draw, number):
    names = [f"v{i}" for i in range(4)]
    lines = [f"{draw.choice(TYPES[:-1])} {name} = {draw.randint(-300, 70000)};" for name in names]
    lines += [statement(draw, names, draw.choice([0, 0, 1, 2])) for _ in range(draw.randint(1, 4))]
    body = "\n  ".join(lines)
    return f"DEVICE long f{number}() {{\n  {body}\n  return {expression(draw, names, 3)};\n}}\n"


def values_on_host(functions, folder):
    prints = "".join(f'printf("%ld\\n", f{i}());' for i in range(COUNT))
    source = folder / "host.cpp"
    source.write_text(f"#include <cstdio>\n#define DEVICE\n{functions}int main() {{ {prints} }}")
    subprocess.run(
        ["clang++", "-std=c++17", "-w", "-fwrapv", source, "-o", folder / "host"], check=True
    )
    return [int(line) for line in subprocess.check_output([folder / "host"]).split()]


def main():
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    draw = random.Random(1)
    functions = PRELUDE + "".join(function(draw, i) for i in range(COUNT))
    kernels = ""
    for i, value in enumerate(values_on_host(functions, folder)):
        for name, test in (("same", "=="), ("other", "!=")):
            kernels += (
                f"__global__ void {name}{i}() "
                f"{{ assert(f{i}() + threadIdx.x {test} {value % 2**64}ul); }}\n"
                f"void run_{name}{i}() {{ {name}{i}<<<1, 1>>>(); }}\n"
            )
    source = folder / "device.cu"
    source.write_text(f"#define DEVICE __device__\n{functions}{kernels}")
    rows = json.loads(subprocess.check_output(["launchlint", "inspect", "--format=json", source]))[
        "launches"
    ]
    assert len(rows) == 2 * COUNT
    proved = violated = 0
    for row in rows:
        results = {o["outcome"] for o in row["outcomes"] if o["check"] == "cuda-failed-assertion"}
        runs = row["runs"]
        if row["kernel"].startswith("same"):
            assert runs["finished"] == 1 and "violated" not in results, (
                row["kernel"],
                runs,
                results,
            )
            proved += results <= {"proved"}
        else:
            assert "an assertion fails" in runs["reason"], (row["kernel"], runs)
            assert "proved" not in results, (row["kernel"], results)
            violated += "violated" in results
    assert proved >= COUNT // 4, f"the symbolic run computed only {proved}"
    assert violated >= COUNT * 3 // 4, f"only {violated} were reported"


main()
