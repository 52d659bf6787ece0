"""Checks that no other test can pass by accident.

A function named `ok...` expects silence, and silence is also what a launch that was not read
gives. So each must lead to a launch that was analysed. One whose launch is meant to be read only
in part is named `partly...` instead.
"""

import json
import re
import subprocess
from pathlib import Path

TESTS = Path(__file__).parent
QUIET_FUNCTION = re.compile(r"^(?!\s*//).*?\b((?:ok|partly)[A-Z]\w*)\s*\(", re.MULTILINE)
# `not` accepts any failure, also status 2, which means that the linter did not do its job.
ANY_FAILURE = re.compile(r"(RUN|DEFINE):.*\bnot (env \S+ )?(launchlint|%\{(?!tidy))")


def statuses(path):
    """For each kernel and caller in the file, the statuses of its launches."""
    run = subprocess.run(["launchlint", "--format=json", path], capture_output=True, check=False)
    found = {}
    for row in json.loads(run.stdout)["launches"]:
        names = [row["kernel"]]
        names += [caller["message"] for each in row["contexts"] for caller in each["callers"]]
        for name in names:
            found.setdefault(re.sub(r"<.*|^\w+::", "", name), set()).add(row["status"])
    return found


faults, checked = [], 0
for path in sorted(TESTS.rglob("*")):
    if path.suffix not in (".cu", ".test") or "Inputs" in path.parts:
        continue
    text = path.read_text(errors="replace")
    if ANY_FAILURE.search(text):
        faults.append(f"{path}: write '%exits 1' in place of 'not'")
    if names := set(QUIET_FUNCTION.findall(text)):
        found = statuses(path)
        checked += len(names)
        faults += [
            f"{path}: {name} leads to {found.get(name, 'no launch')}"
            for name in sorted(names)
            if found.get(name) != {"analysed" if name.startswith("ok") else "partial"}
        ]
assert not faults, "\n".join(faults)
assert checked > 0
