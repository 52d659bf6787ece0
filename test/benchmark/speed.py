"""Times launchlint beside clang-tidy and an earlier release."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import scaling

sys.path.append(str(Path(__file__).parent.parent / "lsp"))
from client import Client

JOBS = os.cpu_count() or 1
EDITED_FILES, TIDIED_FILES = 9, 5
LIBRARIES = ["LightGBM", "faiss", "apex", "FasterTransformer"]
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


def torch_flags(torch: Path) -> list[str]:
    folders = (torch, torch / "torch/csrc/api/include", sysconfig.get_path("include"))
    return [f"-isystem{folder}" for folder in folders]


def edit_extension(mmcv: Path, linter: Path, torch: Path) -> None:
    file, common = mmcv / PYTORCH_FILE, mmcv / "mmcv/ops/csrc/common"
    flags = [*cuda_flags(), *torch_flags(torch), f"-I{common}", f"-I{common}/cuda"]
    tidy = measure(["clang-tidy-22", "-checks=-*,bugprone-*", file, "--", *flags])
    print_row("one edited PyTorch file", median([edit(file, linter) for _ in range(3)]), tidy)


def first_diagnostics(file: Path, linter: Path) -> float:
    """From an empty cache, the seconds until an editor that opens the file gets an answer."""
    shutil.rmtree(os.environ["LAUNCHLINT_CACHE"], ignore_errors=True)
    start = time.perf_counter()
    editor = Client([str(linter), "lsp"])
    editor.open(file, file.read_text())
    editor.next_diagnostics(file)
    seconds = time.perf_counter() - start
    editor.stop()
    return seconds


def tidy_library(root: Path, files: Sequence[Path], torch: Path | None) -> float:
    """The CPU time for all, from a sample. The files that only hold callers are left out."""
    folders = sorted({path.parent for path in root.rglob("*.*h") if "include" in path.parts})
    flags = [*cuda_flags(), f"-I{root}", f"-I{root}/include", f"-I{root}/csrc", "-DUSE_CUDA"]
    flags += [f"-iquote{folder}" for folder in folders] + (torch_flags(torch) if torch else [])
    sample = files[:: max(1, len(files) // TIDIED_FILES)]
    commands = (["clang-tidy-22", "-checks=-*,bugprone-*", str(f), "--", *flags] for f in sample)
    return measure(*commands).cpu * len(files) / len(sample)


def after_edit(file: Path, root: Path, linter: Path) -> float:
    saved = file.read_bytes()
    try:
        file.write_bytes(saved + b"\n// edited\n")
        return measure([linter, root]).cpu
    finally:
        file.write_bytes(saved)


def library(root: Path, linter: Path, torch: Path | None, release: Path | None) -> None:
    shutil.rmtree(os.environ["LAUNCHLINT_CACHE"], ignore_errors=True)
    cold = measure([linter, root])
    listing = subprocess.run([linter, "--format=json", root], capture_output=True, check=False)
    found = json.loads(listing.stdout)
    files = [Path(each["file"]).resolve() for each in found["files"]]
    files = [file for file in files if file.suffix == ".cu"]
    ways = [way for row in found["launches"] for way in row["contexts"]]
    callers = sorted({Path(c["file"]).resolve() for way in ways for c in way["callers"]})
    callers = [file for file in callers if file.suffix in (".cc", ".cpp")]
    figures = [f"{cold.wall:.0f} s", f"{cold.cpu:.0f} s"]
    figures.append(f"{tidy_library(root, files, torch) / cold.cpu:.1f}")
    for group in (files, callers):
        edits = [after_edit(f, root, linter) for f in group[:: max(1, len(group) // 3)][:3]]
        figures.append(f"{statistics.median(edits) / cold.cpu:.1%}" if edits else "")
    if release:
        figures.append(f"{measure([release, '--no-cache', root]).cpu / cold.cpu:.1f}")
    print(f"| {root.name} |", " | ".join(figures), "|", flush=True)


def report(
    checkout: Callable[[str], Path], linter: Path, torch: Path | None, release: Path | None
) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        os.environ["LAUNCHLINT_CACHE"] = str(scratch / "cache")
        compare(checkout("cuda-samples"), linter)
        if torch:
            edit_extension(checkout("mmcv"), linter, torch)
        if torch and release:
            file = checkout("mmcv") / PYTORCH_FILE
            ours, theirs = (first_diagnostics(file, each) for each in (linter, release))
            print(f"first diagnostics: {ours:.1f} s, and {theirs:.1f} s with the release")
        print("| library | wall | CPU | clang-tidy's CPU | kernel edit | caller edit | release's |")
        for each in LIBRARIES:
            library(checkout(each), linter, torch, release)
        scaling.report(scratch, linter)
