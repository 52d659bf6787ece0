#!/usr/bin/env python3
"""Times launchlint beside clang-tidy on cuda-samples, and as launches multiply."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

JOBS = os.cpu_count() or 1
EDITED_FILES = 9

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*commands: Command) -> Cost:
    def run(command: Command) -> None:
        subprocess.run(command, capture_output=True, check=False)

    wall, cpu = time.perf_counter(), cpu_of_children()
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(run, commands))
    return Cost(time.perf_counter() - wall, cpu_of_children() - cpu)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs))


def cuda_flags() -> list[str]:
    """What clang-tidy needs to parse CUDA."""
    toolkit = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parent.parent
    flags = ["-xcuda", "--cuda-host-only", "-std=c++17", "-fgpu-rdc", "-nocudalib"]
    return [*flags, f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl"]


def tidy_command(file: Path, samples: Path) -> Command:
    flags = [
        *cuda_flags(),
        f"-I{samples}/Common",
        f"-I{file.parent}",
        f"-I{file.parent.parent}/inc",
    ]
    return ["clang-tidy-22", "-checks=-*,bugprone-*", file, "--", *flags]


def print_row(case: str, ours: Cost, tidy: Cost) -> None:
    print(
        f"| {case} | {ours.wall:.2f} s | {tidy.wall:.2f} s "
        f"| {tidy.wall / ours.wall:.1f} | {tidy.cpu / ours.cpu:.1f} |",
        flush=True,
    )


def compare(samples: Path, linter: Path, every: int) -> None:
    sources = sorted(samples.rglob("*.cu"))[::every]
    lint: Command = [linter, f"-j{JOBS}", "--format=json", *sources]
    cold = measure(lint)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    unchanged = median([measure(lint) for _ in range(5)])
    # clang-tidy gets only the files that launchlint parsed.
    listed = json.loads(subprocess.run(lint, capture_output=True, check=False).stdout)["files"]
    files = [Path(entry["file"]).resolve() for entry in listed]
    tidy = measure(*(tidy_command(file, samples) for file in files))

    print(f"{len(files)} files, {JOBS} jobs; the largest child process so far took {peak} MB")
    print("| case | launchlint | clang-tidy | times faster | in CPU time |\n|---|---|---|---|---|")
    print_row("empty cache", cold, tidy)
    print_row("nothing changed", unchanged, tidy)

    ours, theirs = [], []
    for file in files[:: max(1, len(files) // EDITED_FILES)]:
        for _ in range(2):  # The first edit may still have to precompile its headers.
            file.write_bytes(file.read_bytes() + b"\n")
            cost = measure([linter, file])
        ours.append(cost)
        theirs.append(measure(tidy_command(file, samples)))
    print_row(f"one edited file (median of {len(ours)})", median(ours), median(theirs))


def scaling(folder: Path, linter: Path) -> None:
    costs = []
    for count in (1, 100, 1000):
        file = folder / f"launches{count}.cu"
        file.write_text(
            "".join(
                f"__global__ void k{i}(float *a, int n) {{\n"
                "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                "  if (i < n) a[i] *= 2;\n}\n"
                f"int f{i}(float *a, int n) {{\n"
                f"  k{i}<<<(n + 255) / 256, 256>>>(a, n);\n"
                "  return cudaGetLastError();\n}\n"
                for i in range(count)
            )
        )
        costs.append(measure([linter, file]).cpu)  # The first only precompiles.
    print(f"1000 launches take {costs[2] / costs[1]:.1f} times the CPU time of 100")


def report(checkouts: Path, linter: Path, every: int = 1) -> None:
    """Prints the speed figures; `checkouts` holds cuda-samples."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        samples = scratch / "cuda-samples"
        shutil.copytree(checkouts / "cuda-samples", samples, ignore=shutil.ignore_patterns("data"))
        os.environ["LAUNCHLINT_CACHE"] = str(scratch / "cache")
        try:
            compare(samples, linter.resolve(), every)
            scaling(scratch, linter.resolve())
        finally:
            del os.environ["LAUNCHLINT_CACHE"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, help="a folder that holds cuda-samples")
    parser.add_argument("--linter", type=Path, default=Path("build/bin/launchlint"))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use each Nth file")
    arguments = parser.parse_args()
    report(arguments.checkouts, arguments.linter, arguments.every)
