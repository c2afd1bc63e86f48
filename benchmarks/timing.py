"""Time whole processes, and print tables."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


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
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        with child.stderr as pipe:
            messages = pipe.read().decode(errors="replace")
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if Path(command[0]).name == "gxsmith" and (child.returncode not in (0, 1) or "Traceback" in messages):
            raise SystemExit(f"{' '.join(command)} could not run:\n{messages}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        costs.append(Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes))
    return Cost(*map(statistics.median, zip(*costs[-runs:], strict=True)))


def seconds(value):
    return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.1f} s"


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
