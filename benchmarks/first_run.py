"""`make demo` in a fresh clone, beside the same demo after pip has installed everything. Neither has a cache.

It needs the network, git and make, and measures what is committed.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BAR = 3
PLAIN_PIP = (
    "python3 -m venv .venv && .venv/bin/pip install --prefer-binary --constraint constraints.txt --editable '.[dev]'"
    " && .venv/bin/bayescamp demo demo"
)


def seconds_in_a_clone(command: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        clone, cache = Path(scratch, "clone"), str(Path(scratch, "cache"))
        subprocess.run(["git", "clone", "--quiet", Path(__file__).resolve().parents[1], clone], check=True)
        environment = os.environ | {"UV_CACHE_DIR": cache, "PIP_CACHE_DIR": cache}
        start = time.perf_counter()
        subprocess.run(command, shell=True, cwd=clone, env=environment, check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> int:
    ours, plain = seconds_in_a_clone("make demo"), seconds_in_a_clone(PLAIN_PIP)
    print("| `make demo` | With pip and the developers' tools | Ratio | Bar |\n|--:|--:|--:|--:|")
    print(f"| {ours:.0f} s | {plain:.0f} s | {plain / ours:.1f}× | {BAR}× |")
    return int(plain / ours < BAR)


if __name__ == "__main__":
    sys.exit(main())
