"""Copies the sources of a commit out of a clone. They are linted, and never built."""

import csv
import io
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]
# Source files, and the files that mark a project or tell how a header is generated.
WANTED = re.compile(
    r"(\.(cu|cuh|cuinl|hu|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|ipp|tpp|in|cmake|py|ipynb)"
    r"|CMakeLists\.txt|Makefile|pyproject\.toml|LICENSE)$"
)


def read_table(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@dataclass(frozen=True)
class Checkouts:
    clones: Path
    work: Path

    def git(self, repo: str, *arguments: str, given: bytes = b"") -> bytes:
        clone = self.clones / repo.replace("/", "+") / "repo"
        return subprocess.check_output(["git", "-C", clone, *arguments], input=given)

    def files(self, repo: str, commit: str, folders: Sequence[str] = ()) -> dict[str, str]:
        """The blob of each wanted file, by path."""
        listing = os.fsdecode(self.git(repo, "ls-tree", "-rz", commit, *folders))
        entries = re.findall(r"(?:^|\0)100\d+ blob (\w+)\t([^\0]+)", listing)
        return {p: blob for blob, p in entries if WANTED.search(p) and ".." not in Path(p).parts}

    def get(self, repo: str, commit: str, name: str = "", folders: Sequence[str] = ()) -> Path:
        root = self.work / (name or Path(repo).name)
        if (root / ".git").exists():
            return root
        files = self.files(repo, commit, folders)
        asked = "\n".join(files.values()).encode()
        answers = io.BytesIO(self.git(repo, "cat-file", "--batch", given=asked))
        for path in files:
            _, kind, *size = answers.readline().split()
            if kind != b"missing":  # A partial clone lacks its largest files.
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_bytes(answers.read(int(size[0])))
                answers.readline()
        subprocess.run(["git", "init", "-q", root], check=True)
        return root
