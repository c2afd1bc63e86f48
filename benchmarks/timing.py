"""Time whole processes, and print tables."""

import os
import statistics
import subprocess
import sys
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


def measure(command, runs=7, prepare=None, cwd=None):
    """The median cost of a command from this environment, after one run that fills the caches.

    The memory is the largest resident size of any one process.
    """
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [str(Path(sys.executable).with_name(command[0])), *map(str, command[1:])]
    costs = []
    for _ in range(runs + (runs > 1)):
        if prepare:
            prepare()
        launch = [sys.executable, "-S", "-c", LAUNCHER, *command]
        done = subprocess.run(launch, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace")
        code, wall, cpu, resident = map(float, done.stdout.split())
        if "Traceback" in done.stderr or (Path(command[0]).name == "gxsmith" and code not in (0, 1)):
            raise SystemExit(f"{' '.join(command)} could not run:\n{done.stderr}")
        costs.append(Cost(wall, cpu, resident / (1e6 if sys.platform == "darwin" else 1e3)))
    return Cost(*map(statistics.median, zip(*costs[-runs:], strict=True)))


def seconds(value):
    return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.1f} s"


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
