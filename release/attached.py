"""Downloads the wheel that is attached to a release.

usage: attached.py REPOSITORY_URL REVISION FOLDER

It prints the wheel's path, or nothing if the revision has none.
"""

from __future__ import annotations

import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import urlopen
from zipfile import is_zipfile

ROOT = Path(__file__).resolve().parent.parent


def git(*arguments: str) -> str:
    """Its output, which is empty if git cannot answer."""
    # In a commit hook these point at the user's repository.
    foreign = ("GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    env = {name: value for name, value in os.environ.items() if name not in foreign}
    env["GIT_TERMINAL_PROMPT"] = "0"
    command = ["git", "-C", str(ROOT), *arguments]
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True).stdout.strip()


def web_address(repository: str) -> str:
    if repository.startswith("/"):
        return Path(repository).as_uri()
    if ssh := re.fullmatch(r"(?:ssh://)?[\w.-]+@([\w.-]+)(?::\d+(?=/))?[:/](.+)", repository):
        repository = f"https://{ssh[1]}/{ssh[2]}"
    url = urlsplit(repository)
    if url.scheme == "file":
        return repository
    # urlopen takes no password in an address, and messages must not show one.
    return f"{url.scheme}://{url.netloc.split('@')[-1]}{url.path.rstrip('/').removesuffix('.git')}"


def download(repository: str, revision: str, folder: Path) -> Path | None:
    """`revision` is a tag or a commit, and is what this checkout holds."""
    sources = (ROOT / "CMakeLists.txt").read_text()
    version = re.findall(r"project\(launchlint VERSION ([0-9.]+)", sources)[0]
    tag = f"v{version}"
    # pre-commit's clones have no tags, so the repository is asked.
    if revision != tag and revision not in (
        git("ls-remote", "--tags", "--", repository, tag, f"{tag}^{{}}").split()
    ):
        return None
    name = f"launchlint-{version}-py3-none-manylinux_2_28_{platform.machine()}.whl"
    url = f"{web_address(repository)}/releases/download/{tag}/{name}"
    if urlsplit(url).scheme not in ("https", "http", "file"):
        return None
    try:
        with urlopen(url, timeout=60) as response:
            (folder / name).write_bytes(response.read())
    except URLError as error:
        # A mirror has the tag without the release, and a private host refuses.
        refused = isinstance(error, HTTPError) and error.code in (401, 403, 404)
        if refused or isinstance(error.reason, FileNotFoundError):
            return None
        sys.exit(f"launchlint: could not download {url}: {error.reason}")
    # Some private hosts answer with their sign-in page.
    return folder / name if is_zipfile(folder / name) else None


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    print(download(sys.argv[1], sys.argv[2], Path(sys.argv[3])) or "")
