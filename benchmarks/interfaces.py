"""Each job that needs no server, through each interface, on small and large inputs.

    python benchmarks/interfaces.py CHECKOUT [--quick]

CHECKOUT is any checkout of IWC, and is only read. Times are in milliseconds. A command is a whole process, and so is
the floor: Python with click, msgspec and PyYAML parsing the same files. The library function and the MCP tool are
warm. --quick leaves out the workflow of 5,000 steps and the tenfold repository, which take most of the time.
"""

import asyncio
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from inputs import by_size, copy_checkout, copy_submission, generate, job_for, ten_times, write_tools
from mcp import Client, StdioServerParameters
from timing import measure, print_head, print_row

import gxsmith
from gxsmith.submission.discovery import find_test_file

FLOOR = """
import pathlib, sys, click, msgspec, yaml
given = pathlib.Path(sys.argv[1])
for path in given.rglob("*.ga") if given.is_dir() else [given]:
    data = path.read_bytes()
    msgspec.json.decode(data) if path.suffix == ".ga" else yaml.load(data, yaml.CSafeLoader)
"""
FEEDBACK = Path(__file__).parents[1] / "examples" / "feedback"
NOTE = {"kind": "set-metadata", "field": "annotation", "value": "Timed."}
RUNS_ON_SMALL_INPUTS = 5


class Job(NamedTuple):
    """A job's command line, its library call, and its MCP tool with the arguments. ``prepare`` runs before each."""

    name: str
    command: list
    function: Callable | None = None
    tool: tuple[str, dict] | None = None
    prepare: Callable = lambda: None


class Input(NamedTuple):
    title: str
    path: Path
    jobs: list[Job]
    runs: int = RUNS_ON_SMALL_INPUTS


def jobs_on_paths(path, out):
    """The jobs that take a workflow or a whole repository."""
    paths = {"paths": [str(path)]}
    note = gxsmith.parse_changeset(f"edits: [{NOTE}]")
    return [
        Job(
            "review",
            ["review", path, "-o", out / "reviews"],
            lambda: gxsmith.review_submissions([path]),
            ("review", paths),
            lambda: shutil.rmtree(out / "reviews", ignore_errors=True),
        ),
        Job("validate", ["validate", path], lambda: gxsmith.validate_workflows([path]), ("validate", paths)),
        Job(
            "find",
            ["find", path, "--tool", "*"],
            lambda: gxsmith.find_steps([path], tool="*"),
            ("find", paths | {"tool": "*"}),
        ),
        Job("fix", ["fix", path, "--dry-run"], lambda: gxsmith.fix_submissions([path], dry_run=True), ("fix", paths)),
        Job(
            "fix --unsafe",
            ["fix", path, "--unsafe", "--dry-run"],
            lambda: gxsmith.fix_submissions([path], unsafe=True, dry_run=True),
            ("fix", paths | {"unsafe": True}),
        ),
        Job(
            "edit",
            ["edit", path, "set-metadata", "field=annotation", "value=Timed.", "--dry-run", "--offline"],
            lambda: gxsmith.update_workflows([path], note, dry_run=True),
            ("update_many", paths | {"changeset": {"edits": [NOTE]}}),
        ),
    ]


def jobs_on_repository(path, out):
    """Those, and a fix that writes. It replaces files whole, so a copy of hard links leaves the originals alone."""
    copy = out / "copy"

    def copy_anew():
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(path, copy, copy_function=os.link)

    return [*jobs_on_paths(path, out), Job("fix --unsafe, written", ["fix", copy, "--unsafe"], prepare=copy_anew)]


def jobs_on_workflow(path, out):
    """The jobs that take one workflow, with a change-set of two edits or with two other versions of it."""
    job, run = job_for(path), out / "run"
    changes = job.changeset
    ours, theirs, bare = (out / name / path.name for name in ("ours", "theirs", "bare"))
    for version in (ours, theirs, bare):
        version.parent.mkdir(parents=True)
        shutil.copy(path, version)
    gxsmith.update_workflow(ours, changes)
    gxsmith.update_workflow(theirs, gxsmith.parse_changeset(f"edits: [{NOTE}]"))
    gxsmith.summarize_workflow(path, run)
    gxsmith.apply_changeset(path, changes, run)
    shutil.copy(changes, run / "galaxy-workflow-changeset.yml")
    draft = run / "galaxy-workflow-draft.gxwf.yml"
    one = {"workflow": str(path)}
    edit = one | {"changeset_file": str(changes)}

    def remove_tests():
        if tests := find_test_file(bare):
            tests.unlink()

    return [
        Job("show", ["show", path], lambda: gxsmith.show_workflow(path), ("show", one)),
        Job(
            "diff",
            ["diff", path, ours],
            lambda: gxsmith.diff_workflows(path, ours),
            ("diff", {"old": str(path), "new": str(ours)}),
        ),
        Job(
            "update",
            ["update", path, changes, "--dry-run", "--offline"],
            lambda: gxsmith.update_workflow(path, changes, dry_run=True),
            ("update", edit),
        ),
        Job(
            "merge",
            ["merge", path, ours, theirs, "-o", out / path.name],
            lambda: gxsmith.merge_workflows(path, ours, theirs, dry_run=True),
            ("merge", {"base": str(path), "ours": str(ours), "theirs": str(theirs)}),
            lambda: (out / path.name).unlink(missing_ok=True),
        ),
        Job("test --init", ["test", bare, "--init"], lambda: gxsmith.init_tests(bare), prepare=remove_tests),
        Job("plan", ["plan", path, changes, "-o", out], lambda: gxsmith.plan_tests(path, changes), ("plan", edit)),
        Job("summarize", ["summarize", path, "-o", out], lambda: gxsmith.summarize_workflow(path), ("summarize", one)),
        Job(
            "apply",
            ["apply", path, changes, "-o", out],
            lambda: gxsmith.apply_changeset(path, changes),
            ("apply", edit),
        ),
        Job("draft next", ["draft", "next", draft], lambda: gxsmith.next_step(draft)),
        Job("draft extract", ["draft", "extract", draft, "-o", out], lambda: gxsmith.extract_workflow(draft)),
        Job(
            "audit apply",
            ["audit", "apply", run],
            lambda: gxsmith.audit_run("apply", run),
            ("audit", {"job": "apply", "run_dir": str(run)}),
        ),
    ]


def jobs_with_tools(path, tools):
    """The jobs that need definitions. They come from a folder, through a cache that the first run fills."""
    paths = {"paths": [str(path)]}
    return [
        Job(
            "tools fetch",
            ["tools", "fetch", path, "--tool-dir", tools],
            lambda: gxsmith.fetch_tools([path], gxsmith.Toolbox(tool_dirs=[tools])),
            ("fetch_tools", paths),
        ),
        Job(
            "upgrade",
            ["upgrade", path, "--tool-dir", tools, "--dry-run"],
            lambda: gxsmith.upgrade_workflows([path], gxsmith.Toolbox(tool_dirs=[tools]), dry_run=True),
            ("upgrade", paths),
        ),
    ]


def other_jobs(path, work):
    """The jobs that git and pre-commit start, and those whose time does not depend on a workflow."""
    feedback = shutil.copytree(FEEDBACK, work / "feedback")
    ledger = feedback / "foundry-feedback.ledger.yml"
    upstream = {"checkout": str(feedback / "foundry"), "issues": str(feedback / "issues.json")}
    options = [word for name, value in upstream.items() for word in (f"--{name}", value)]
    return [
        Job("hook validate", ["hook", "validate", path]),
        Job("gitdiff", ["gitdiff", "--", path.name, path, "0", "100644", path, "1", "100644"]),
        Job("explain", ["explain", "input-name"]),
        Job("schema", ["schema"], tool=("changeset_schema", {})),
        Job(
            "feedback report",
            ["feedback", "report", ledger, "--offline", *options, "-o", work / "report"],
            lambda: gxsmith.report_feedback(ledger, offline=True, **upstream),
            ("feedback_report", {"ledgers": [str(ledger)]} | upstream),
        ),
    ]


def inputs(checkout, work, tools, is_quick):
    iwc = copy_checkout(checkout, work / "iwc")
    for size, form in (("median", "ga"), ("median", "gxformat2"), ("largest", "ga")):
        path = copy_submission(by_size(iwc)[size], work / f"{size}-{form}", form)
        out = work / f"{size}-{form}-out"
        jobs = jobs_on_paths(path, out) + jobs_on_workflow(path, out)
        yield Input(
            f"{size}, {form}", path, jobs + (other_jobs(path, work) if (size, form) == ("median", "ga") else [])
        )
    path = generate(work / "thirty", 31, tools=30)
    yield Input("30 tools", path, jobs_with_tools(path, tools))
    for steps in [500] if is_quick else [500, 5000]:
        path, out = generate(work / f"steps-{steps}", steps), work / f"steps-{steps}-out"
        jobs = jobs_on_paths(path, out) + jobs_on_workflow(path, out) + jobs_with_tools(path, tools)
        yield Input(f"{steps:,} steps", path, jobs, runs=1)
    yield Input("IWC", iwc, jobs_on_repository(iwc, work / "iwc-out"), runs=1)
    if not is_quick:
        tenfold = ten_times(iwc, work / "tenfold")
        yield Input("IWC x 10", tenfold, jobs_on_repository(tenfold, work / "tenfold-out"), runs=1)


def time_function(job, runs):
    """The median time of a call. The small inputs come first, and their first call does the imports."""
    times = []
    for _ in range(runs + (runs > 1)):
        job.prepare()
        start = time.perf_counter()
        job.function()
        times.append(time.perf_counter() - start)
    return statistics.median(times[-runs:])


async def time_tools(all_inputs, work, tools):
    """The median time of each MCP tool, by the input's title and the job's name."""
    arguments = ["-m", "gxsmith", "mcp", "--root", str(work), "--tool-dir", str(tools), "--offline"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    medians = {}
    async with Client(server, read_timeout_seconds=600) as client:
        for given in all_inputs:
            for job in (job for job in given.jobs if job.tool):
                times = []
                for _ in range(given.runs + (given.runs > 1)):
                    start = time.perf_counter()
                    if (result := await client.call_tool(*job.tool)).is_error:
                        raise SystemExit(f"{job.name}, {given.title}: {result.content}")
                    times.append(time.perf_counter() - start)
                medians[given.title, job.name] = statistics.median(times[-given.runs :])
    return medians


def milliseconds(seconds):
    return "" if seconds is None else f"{seconds * 1000:,.0f}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        tools = write_tools(work / "tools", 30)
        all_inputs = list(inputs(Path(sys.argv[1]), work, tools, "--quick" in sys.argv))
        # The client has threads, beside which the library would not fork. So it ends before the library is timed.
        over_mcp = asyncio.run(time_tools(all_inputs, work, tools))
        print_head("Input", "Job", "Floor", "Command", "Command / floor", "Library", "MCP")
        for given in all_inputs:
            floor = measure(["python", "-c", FLOOR, given.path], max(given.runs, 3)).wall
            for job in given.jobs:
                command = measure(["gxsmith", *job.command], given.runs, job.prepare).wall
                warm = job.function and time_function(job, given.runs), over_mcp.get((given.title, job.name))
                cells = milliseconds(floor), milliseconds(command), f"{command / floor:.1f}", *map(milliseconds, warm)
                print_row(given.title, job.name, *cells)


if __name__ == "__main__":
    main()
