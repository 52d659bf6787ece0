"""Runs a composite action's steps as GitHub's runner does.

usage: run_action.py action.yml [INPUT=VALUE]... [github.NAME=VALUE]...
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml


def main() -> int:
    path = Path(sys.argv[1])
    action = yaml.safe_load(path.read_text())
    inputs = {name: spec.get("default", "") for name, spec in action["inputs"].items()}
    inputs |= {"github.action_repository": "", "github.action_ref": ""}
    inputs |= dict(argument.split("=", 1) for argument in sys.argv[2:])
    with tempfile.TemporaryDirectory() as temp:
        for step in action["runs"]["steps"]:
            env = os.environ | {"RUNNER_TEMP": temp, "GITHUB_ACTION_PATH": str(path.parent)}
            for name, value in step["env"].items():
                env[name] = re.sub(r"\${{ (?:inputs\.)?(\S+) }}", lambda m: inputs[m[1]], value)
            shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            if status := subprocess.call(shell, env=env):
                return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
