# ruff: noqa: F821  (lit provides `config` and `lit_config`)
"""Run with `ninja -C build check`, or `lit -sv build/test --filter=NAME`."""

import os
import shutil
import subprocess
from pathlib import Path

import lit.formats

config.name = "launchlint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "benchmark"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = f"{config.build_folder}/test"

config.environment["PATH"] = os.pathsep.join(
    [f"{config.build_folder}/bin", config.llvm_tools, os.environ["PATH"]]
)
config.environment["LAUNCHLINT_CACHE"] = f"{config.build_folder}/test/cache"
config.environment["HOME"] = os.environ.get("HOME", "/")
# Clang's prebuilt libraries do not unpoison the memory that its headers poison,
# and they replace the signal stack that ASan would unmap.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0:use_sigaltstack=0"
config.substitutions += [
    ("%python", config.python),
    ("%root", str(Path(__file__).parent.parent)),
    ("%build", config.build_folder),
    # `%exits 2 COMMAND` passes if the command ends with exactly that status.
    ("%exits", """sh -c '"$@"; test $? = "$0"'"""),
]

for tool in [
    "nvcc",
    "git",
    "cmake",
    "clang++",
    "clang-apply-replacements",
    "clang-tidy",
    "nvim",
    "chromium",
]:
    if shutil.which(tool, path=config.environment["PATH"]):
        config.available_features.add(tool)

toolkit = Path(shutil.which("nvcc") or "/").resolve().parent.parent
for folder in (toolkit / "include", toolkit / "extras/CUPTI/include"):
    if (folder / "cupti.h").exists():
        config.available_features.add("cupti")
        config.substitutions.append(
            ("%cuda_includes", f"-isystem {toolkit}/include -isystem {folder}")
        )

if Path("/dev/nvidiactl").exists() and "nvcc" in config.available_features:
    config.available_features.add("gpu")
    if (
        subprocess.run(
            ["python3", "-c", "import torch"], capture_output=True, check=False
        ).returncode
        == 0
    ):
        config.available_features.add("pytorch")

if lit_config.params.get("slow"):
    config.available_features.add("slow")

if config.sanitized:
    config.available_features.add("sanitizers")
