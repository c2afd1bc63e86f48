"""Each job that needs no server, through each interface, on small and large inputs.

    python benchmarks/interfaces.py CHECKOUT [--quick]

CHECKOUT is any checkout of IWC, and is only read. Times are in milliseconds by the clock. A command is a whole process,
and so is the floor: Python with click, msgspec and PyYAML parsing the same files. The library function and the MCP tool
are warm. For each job the four take turns, so a machine whose speed drifts slows all of them alike.

A second table gives what ten times the input costs each command: 5,000 steps against 500, and ten copies of the
checkout against one. --quick leaves it out.
"""

import asyncio
import multiprocessing
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from inputs import by_size, copy_checkout, copy_submission, generate, job_for, ten_times, write_tools
from timing import Command, measure_together, print_head, print_row, run_once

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
STEPS = 500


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


def generated(work, tools, steps):
    path, out = generate(work / f"steps-{steps}", steps), work / f"steps-{steps}-out"
    jobs = jobs_on_paths(path, out) + jobs_on_workflow(path, out) + jobs_with_tools(path, tools)
    return Input(f"{steps:,} steps", path, jobs, runs=1)


def submissions(iwc, work, tools):
    """The inputs of an everyday size."""
    for size, form in (("median", "ga"), ("median", "gxformat2"), ("largest", "ga")):
        path = copy_submission(by_size(iwc)[size], work / f"{size}-{form}", form)
        out = work / f"{size}-{form}-out"
        jobs = jobs_on_paths(path, out) + jobs_on_workflow(path, out)
        if (size, form) == ("median", "ga"):
            jobs += other_jobs(path, work)
        yield Input(f"{size}, {form}", path, jobs, runs=RUNS_ON_SMALL_INPUTS if size == "median" else 1)
    path = generate(work / "thirty", 31, tools=30)
    yield Input("30 tools", path, jobs_with_tools(path, tools))


@contextmanager
def mcp_client(work, tools):
    """A function that calls a tool. The client runs apart, since the library would not fork beside its threads."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=relay_calls, args=(theirs, work, tools), daemon=True)
    process.start()
    theirs.close()

    def call(tool):
        ours.send(tool)
        if error := ours.recv():
            raise SystemExit(f"{tool}: {error}")

    yield call
    ours.send(None)
    process.join()


def relay_calls(connection, work, tools):
    """Make each call that comes in, and answer with its error, if it has one."""
    from mcp import Client, StdioServerParameters

    arguments = ["-m", "gxsmith", "mcp", "--root", str(work), "--tool-dir", str(tools), "--offline"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def relay():
        async with Client(server, read_timeout_seconds=600) as client:
            while tool := connection.recv():
                result = await client.call_tool(*tool)
                connection.send(str(result.content) if result.is_error else None)

    asyncio.run(relay())


def seconds_of(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def command_of(job):
    return Command(["gxsmith", *job.command], job.prepare)


def time_interfaces(given, job, call_tool):
    """The median seconds of the floor, the command, the function and the tool. None stands for one that the job lacks.

    The small inputs come first, and their first round, which is not counted, does the imports.
    """
    rounds = []
    for _ in range(given.runs + (given.runs > 1)):
        floor = run_once(Command(["python", "-c", FLOOR, given.path])).wall
        command = run_once(command_of(job)).wall
        if job.function:
            job.prepare()
        function = job.function and seconds_of(job.function)
        rounds.append((floor, command, function, job.tool and seconds_of(call_tool, job.tool)))
    return [times[0] and statistics.median(times) for times in zip(*rounds[-given.runs :], strict=True)]


def milliseconds(seconds):
    return "" if seconds is None else f"{seconds * 1000:,.0f}"


def print_interfaces(inputs, call_tool):
    print_head("Input", "Job", "Floor", "Command", "Command / floor", "Library", "MCP")
    for given in inputs:
        for job in given.jobs:
            floor, command, *warm = time_interfaces(given, job, call_tool)
            cells = milliseconds(floor), milliseconds(command), f"{command / floor:.1f}", *map(milliseconds, warm)
            print_row(given.title, job.name, *cells)


def print_growth(pairs):
    """For each command, its cost on the larger input of a pair, and how many times that on the smaller one it is."""
    print_head("Input", "Job", "Command", "Growth", "CPU", "Growth", "MB", "Growth")
    for small, large in pairs:
        for jobs in zip(small.jobs, large.jobs, strict=True):
            once, tenfold = measure_together([command_of(job) for job in jobs], runs=1)
            wall, cpu, memory = (f"{more / less:.1f}" for less, more in zip(once, tenfold, strict=True))
            costs = milliseconds(tenfold.wall), wall, milliseconds(tenfold.cpu), cpu, f"{tenfold.megabytes:.0f}", memory
            print_row(large.title, jobs[0].name, *costs)


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        tools, iwc = write_tools(work / "tools", 30), copy_checkout(Path(sys.argv[1]), work / "iwc")
        long = generated(work, tools, STEPS)
        repository = Input("IWC", iwc, jobs_on_repository(iwc, work / "iwc-out"), runs=1)
        with mcp_client(work, tools) as call_tool:
            print_interfaces([*submissions(iwc, work, tools), long, repository], call_tool)
        if "--quick" not in sys.argv:
            copies = ten_times(iwc, work / "tenfold")
            tenfold = Input("IWC x 10", copies, jobs_on_repository(copies, work / "tenfold-out"), runs=1)
            print_growth([(long, generated(work, tools, 10 * STEPS)), (repository, tenfold)])


if __name__ == "__main__":
    main()
