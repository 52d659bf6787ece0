"""Changes one byte, chosen by the seed, of each file in a folder but the precompiled headers."""

import random
import sys
from pathlib import Path

random.seed(sys.argv[2])
entries = [p for p in sorted(Path(sys.argv[1]).glob("llvmcache-*")) if p.suffix != ".pch"]
assert entries
for path in entries:
    contents = bytearray(path.read_bytes())
    contents[random.randrange(len(contents))] ^= random.randrange(1, 256)
    path.write_bytes(contents)
