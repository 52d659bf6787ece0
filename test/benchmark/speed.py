"""Times launchlint beside clang-tidy and an earlier release, and as launches multiply."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

JOBS = os.cpu_count() or 1
EDITED_FILES = 9
PYTORCH_FILE = "mmcv/ops/csrc/pytorch/cuda/roi_align_cuda.cu"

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


def edit(file: Path, linter: Path) -> Cost:
    saved = file.read_bytes()
    try:
        for _ in range(2):  # The first edit may still have to precompile its headers.
            file.write_bytes(file.read_bytes() + f"\n// {time.time_ns()}\n".encode())
            cost = measure([linter, file])
    finally:
        file.write_bytes(saved)
    return cost


def compare(samples: Path, linter: Path) -> None:
    sources = sorted(samples.rglob("*.cu"))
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
        ours.append(edit(file, linter))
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


def torch_flags(torch: Path) -> list[str]:
    folders = (torch, torch / "torch/csrc/api/include", sysconfig.get_path("include"))
    return [f"-isystem{folder}" for folder in folders]


def edit_extension(mmcv: Path, linter: Path, torch: Path) -> None:
    file, common = mmcv / PYTORCH_FILE, mmcv / "mmcv/ops/csrc/common"
    flags = [*cuda_flags(), *torch_flags(torch), f"-I{common}", f"-I{common}/cuda"]
    tidy = measure(["clang-tidy-22", "-checks=-*,bugprone-*", file, "--", *flags])
    print_row("one edited PyTorch file", median([edit(file, linter) for _ in range(3)]), tidy)


def beside_release(root: Path, linter: Path, release: Path, flags: Sequence[str]) -> None:
    ours = measure([linter, "--no-cache", root])
    theirs = measure([release, "--no-cache", root, "--", *flags])
    print_row(f"{root.name} from an empty cache, beside the release", ours, theirs)


def report(
    checkout: Callable[[str], Path], linter: Path, torch: Path | None, release: Path | None
) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        os.environ["LAUNCHLINT_CACHE"] = str(scratch / "cache")
        compare(checkout("cuda-samples"), linter)
        if torch:
            edit_extension(checkout("mmcv"), linter, torch)
        if release:
            beside_release(checkout("FasterTransformer"), linter, release, [])
        if release and torch:
            beside_release(checkout("apex"), linter, release, torch_flags(torch))
        scaling(scratch, linter)
