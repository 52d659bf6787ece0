"""The build backend: scikit-build-core's, except that a release is not compiled again.

pip and pre-commit both install a git revision through it.
"""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from attached import ROOT, download, git
from scikit_build_core import build  # type: ignore[import-not-found,unused-ignore]


def __getattr__(hook: str) -> Any:
    return getattr(build, hook)


def built_wheel(folder: Path) -> Path | None:
    if named := os.environ.get("LAUNCHLINT_WHEEL"):
        if not (os.path.isabs(named) and os.path.isfile(named) and named.endswith(".whl")):
            sys.exit(f"launchlint: LAUNCHLINT_WHEEL is not the absolute path of a wheel: {named}")
        return Path(shutil.copy(named, folder))
    if not (ROOT / ".git").exists() or git("status", "--porcelain", "--untracked-files=no"):
        return None
    origin = git("config", "remote.origin.url")
    return download(origin, git("rev-parse", "HEAD"), folder) if origin else None


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    # Whoever gives settings, as `./dev package` does, wants a build of their own.
    if not config_settings:
        if wheel := built_wheel(Path(wheel_directory)):
            return wheel.name
        print(
            "launchlint: this revision has no released wheel, so it is compiled, which needs "
            "LLVM 22. Use a release's tag instead, or set LAUNCHLINT_WHEEL to a wheel's path.",
            flush=True,
        )
    return str(build.build_wheel(wheel_directory, config_settings, metadata_directory))
