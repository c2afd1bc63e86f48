"""Time ``gxsmith test`` and ``--recheck`` against Planemo, on one Galaxy server that has the stock tools.

Usage: GALAXY_API_KEY=KEY python benchmarks/test_runs.py URL [--one-planemo]

The eight workflows have one to four steps, and one test each. Planemo runs them one after another, in a process for
each. With --one-planemo, it also gets all eight in one process. Every run must pass. Times are wall-clock.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml
from timing import print_head, print_row, seconds

STEPS = (
    ("sort1", {"column": "2", "style": "num", "order": "DESC", "header_lines": 0}),
    ("Filter1", {"cond": "c2>1", "header_lines": 0}),
    ("Show beginning1", {"lineNum": 5}),
    ("Cut1", {"columnList": "c2,c1", "delimiter": "T"}),
)
RECHECKS = 3


def write_workflow(folder, number):
    """Workflow 0 and 4 have one step, 1 and 5 have two, and so on."""
    rows = [(f"bird{number}{row}", row) for row in range(1, 10)]
    length = number % len(STEPS) + 1
    steps, source = {}, "Table"
    for tool, state in STEPS[:length]:
        steps[tool] = {"tool_id": tool, "in": {"input": source}, "state": state}
        source = f"{tool}/out_file1"
    workflow = {
        "class": "GalaxyWorkflow",
        "inputs": {"Table": "data"},
        "outputs": {"Result": {"outputSource": source}},
        "steps": steps,
    }
    result = sorted(rows, reverse=True)[: (9, 8, 5, 5)[length - 1]]
    if length == len(STEPS):
        result = [(count, name) for name, count in result]
    asserts = {"has_n_lines": {"n": len(result)}, "has_text": {"text": f"bird{number}9"}}
    job = {"Table": {"class": "File", "path": "birds.tsv", "filetype": "tabular"}}
    tests = [{"job": job, "outputs": {"Result": {"file": "expected.tsv", "asserts": asserts}}}]
    folder.mkdir(parents=True)
    for name, table in {"birds.tsv": rows, "expected.tsv": result}.items():
        (folder / name).write_text("".join(f"{first}\t{second}\n" for first, second in table))
    (folder / "birds.gxwf-tests.yml").write_text(yaml.safe_dump(tests))
    (folder / "birds.gxwf.yml").write_text(yaml.safe_dump(workflow, sort_keys=False))
    return folder / "birds.gxwf.yml"


def timed(folder, program, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"XDG_CACHE_HOME": str(folder / "cache"), "PLANEMO_GALAXY_USER_KEY": os.environ["GALAXY_API_KEY"]}
    command = [Path(sys.executable).with_name(program), *arguments]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{program} did not pass:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started


def main(folder, url, with_one_planemo):
    def planemo(*workflows):
        settings = ["--config", folder / "none.yml", "--directory", folder / "workspace"]
        engine = ["--engine", "external_galaxy", "--galaxy_url", url, "--no_shed_install"]
        return timed(folder, "planemo", *settings, "test", *engine, *workflows)

    def recheck(workflow):
        tests = workflow.with_name("birds.gxwf-tests.yml")
        tests.write_text(tests.read_text().replace("text: bird", "text: ird"))
        return statistics.median(timed(folder, "gxsmith", "test", workflow, "--recheck") for _ in range(RECHECKS))

    workflows = [write_workflow(folder / "workflows" / str(number), number) for number in range(8)]
    timed(folder, "gxsmith", "test", workflows[-1], "--galaxy-url", url)  # so that the server is warm for both
    timed(folder, "planemo", "test", "--help")
    together = timed(folder, "gxsmith", "test", "workflows", "--galaxy-url", url, "--timeout=300")
    print_head("Steps", "Planemo", "`--recheck`", "Ratio")
    times = []
    for number, workflow in enumerate(workflows):
        slow, quick = planemo(workflow), recheck(workflow)
        times.append((slow, quick))
        print_row(number % len(STEPS) + 1, seconds(slow), seconds(quick), f"{slow / quick:.1f}")
    print_row("median", "", "", f"{statistics.median(slow / quick for slow, quick in times):.1f}")
    print_head("Eight workflows", "Planemo", "`gxsmith test`", "Ratio")
    totals = {"A Planemo process for each": sum(slow for slow, _ in times)}
    if with_one_planemo:
        totals["One Planemo process for all"] = planemo(*workflows)
    for name, total in totals.items():
        print_row(name, seconds(total), seconds(together), f"{total / together:.1f}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not os.environ.get("GALAXY_API_KEY"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="gxsmith-") as scratch:
        main(Path(scratch), sys.argv[1], "--one-planemo" in sys.argv[2:])
