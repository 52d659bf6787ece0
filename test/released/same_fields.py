"""Fails if a field of the first JSON report is missing from the second, or has another type."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path


def fields(value: object, path: str = "") -> Iterator[tuple[str, str]]:
    yield path, type(value).__name__
    if isinstance(value, list):
        for item in value:
            yield from fields(item, path + "[]")
    # A witness's keys are the user's own names.
    elif isinstance(value, dict) and not path.endswith(".witness"):
        for key, item in value.items():
            yield from fields(item, f"{path}.{key}")


old, new = (set(fields(json.loads(Path(name).read_text()))) for name in sys.argv[1:])
assert old <= new, sorted(old - new)
