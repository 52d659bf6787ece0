"""Time and memory at ten times the usual number of files, callers, launches and statements."""

import subprocess
from collections.abc import Callable
from pathlib import Path

KERNEL = """__global__ void k{0}(float *a, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {{ {1} }}
}}
int f{0}(float *a, int n) {{
  k{0}<<<(n + 255) / 256, 256>>>(a, n);
  return cudaGetLastError();
}}
"""
CALLER = "int f0(float *, int);\nint call{0}(float *a, int n) {{ return f0(a, n + {0}); }}\n"

Files = dict[str, str]


def launcher(number: int, body: str = "a[i] *= 2;") -> str:
    return KERNEL.format(number, body)


PROJECTS: dict[str, tuple[int, Callable[[int], Files]]] = {
    "files": (30, lambda n: {f"{i}.cu": launcher(i) for i in range(n)}),
    "callers": (100, lambda n: {"a.cu": launcher(0) + "".join(map(CALLER.format, range(n)))}),
    "launches": (100, lambda n: {"a.cu": "".join(map(launcher, range(n)))}),
    "statements": (
        100,
        lambda n: {"a.cu": launcher(0, "".join(f"a[i + {k} * n] += 1;\n" for k in range(n)))},
    ),
}


def cost(folder: Path, files: Files, linter: Path) -> tuple[float, int]:
    """CPU seconds, and the kilobytes of the largest process."""
    (folder / ".git").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    command = ["time", "-qf", "%U %S %M", str(linter), "--quiet", "--no-cache", "."]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    user, system, kilobytes = run.stderr.split()[-3:]
    return float(user) + float(system), int(kilobytes)


def report(scratch: Path, linter: Path) -> None:
    for what, (usual, make) in PROJECTS.items():
        small, large = (cost(scratch / f"{what}{n}", make(n), linter) for n in (usual, 10 * usual))
        print(
            f"{10 * usual} {what} take {large[0] / small[0]:.1f} times the CPU time of {usual}, "
            f"and {large[1] / small[1]:.1f} times the memory"
        )
