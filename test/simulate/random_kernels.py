"""Prints seeded kernels that use shared memory, barriers and warps, rightly or not."""

import random

COUNT = 150


def index(draw):
    scale, shift = draw.choice([1, 1, 1, 2]), draw.choice([0, 0, 1, 32])
    return draw.choice(
        ["t", "t", "t ^ 1", "t ^ 32", "63 - t", "t / 2", "t % 32", "0", f"t * {scale} + {shift}"]
    )


def statement(draw, depth):
    test = draw.choice(
        ["t < 32", "t % 2 == 0", "t == 0", "t < n", "n > 40", "blockIdx.x == 0", "t >= 16"]
    )
    simple = [
        f"s[{index(draw)}] = v + t;",
        f"v += s[{index(draw)}];",
        f"atomicAdd(&s[{index(draw)}], 1);",
        f"own[({index(draw)}) % {draw.choice([4, 4, 5])}] = v;",
        "__syncthreads();",
        "__syncthreads();",
        "__syncwarp();",
        f"v += __shfl_down_sync({draw.choice(['~0u', '~0u', '0xffffu'])}, v, 8);",
    ]
    if depth == 0 or draw.random() < 0.6:
        return draw.choice(simple)
    body = " ".join(statement(draw, depth - 1) for _ in range(draw.randint(1, 3)))
    return draw.choice(
        [
            f"if ({test}) {{ {body} }}",
            f"if ({test}) return;",
            f"for (int i = 0; i < 3; ++i) {{ {body} }}",
            f"for (int i = t; i < n; i += 64) {{ {body} }}",
        ]
    )


def main():
    draw = random.Random(2)
    for number in range(COUNT):
        lines = [
            f"__shared__ int s[{draw.choice([64, 64, 128, 160])}];",
            "const int t = threadIdx.x;",
            "int v = t, own[4] = {};",
        ]
        if draw.random() < 0.7:
            lines += ["s[t] = 0;", "__syncthreads();"]
        lines += [statement(draw, 2) for _ in range(draw.randint(1, 5))]
        lines.append("out[blockIdx.x * 64 + t] = v + own[0];")
        # One statement to a line, since outcomes are matched to faults by line.
        body = "\n".join(lines).replace("; ", ";\n").replace("{ ", "{\n")
        print(f"__global__ void k{number}(int *out, int n) {{\n{body}\n}}")
        print(
            f"void run{number}(int *out) {{ "
            f"k{number}<<<2, 64>>>(out, {draw.choice([20, 64, 100])}); }}"
        )


main()
