"""Time whole processes, and print tables."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts at its parent's size, so a small process starts and measures it.
LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Command(NamedTuple):
    """A program of this environment with its arguments. ``prepare`` is called before each run, and is not timed."""

    words: list
    prepare: Callable | None = None
    cwd: Path | None = None


def run_once(command):
    """The cost of one run. The memory is the largest resident size of any one process."""
    if command.prepare:
        command.prepare()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    program, *arguments = map(str, command.words)
    launch = [sys.executable, "-S", "-c", LAUNCHER, str(Path(sys.executable).with_name(program)), *arguments]
    done = subprocess.run(launch, cwd=command.cwd, env=environment, capture_output=True, text=True, errors="replace")
    code, wall, cpu, resident = map(float, done.stdout.split())
    if "Traceback" in done.stderr or (program == "gxsmith" and code not in (0, 1)):
        raise SystemExit(f"{program} {' '.join(arguments)} could not run:\n{done.stderr}")
    return Cost(wall, cpu, resident / (1e6 if sys.platform == "darwin" else 1e3))


def median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def measure_together(commands, runs=7):
    """The median cost of each `Command`. They take turns, so a machine whose speed drifts slows all of them alike.

    With more than one run, a first round fills the caches and is not counted.
    """
    rounds = [[run_once(command) for command in commands] for _ in range(runs + (runs > 1))]
    return [median(costs) for costs in zip(*rounds[-runs:], strict=True)]


def measure(words, runs=7, prepare=None, cwd=None):
    """The median cost of one command."""
    return measure_together([Command(words, prepare, cwd)], runs)[0]


def seconds(value):
    return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.1f} s"


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
