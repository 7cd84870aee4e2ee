"""How the speed benchmarks measure, and the table that they print."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

PROOFER = (sys.executable, "-m", "proofer")


class Row(NamedTuple):
    measure: str
    ours: str
    peer: str = ""
    target: str = ""


class Usage(NamedTuple):
    seconds: float  # by the clock on the wall
    cpu_seconds: float
    megabytes: float  # the largest process at its peak


def fastest(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of a few runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


# A child's peak memory starts at its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Usage:
    """What a whole process costs, with its children. The units are Linux's."""
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, *command],
        env={**os.environ, **(environment or {})},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return Usage(*map(float, done.stdout.split()))


def show(rows: Iterable[Row]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print("| Measure | proofer | Peer | Target |\n|---|---|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
