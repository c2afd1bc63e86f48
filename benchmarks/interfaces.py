"""Each job through each interface, on small and large inputs: command / library function / MCP tool.

    python benchmarks/interfaces.py IWC_FOLDER [--quick]

A command is a whole process. The function and the tool are warm, and write nothing.
--quick leaves out the workflows of 5,000 steps and the tenfold corpus, which take most of the time.
"""

import asyncio
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from inputs import by_size, copy_submission, generate, job_for, write_tools
from mcp import Client, StdioServerParameters
from timing import measure, print_head, print_row

import gxsmith


def jobs_for(path, changes, other, run, tools):
    """For each job: the command's arguments, the library call, and the tool's arguments if it has a tool."""
    one, edit = {"workflow": str(path)}, {"workflow": str(path), "changeset_file": str(changes)}
    return {
        "show": (["show", path], lambda: gxsmith.show_workflow(path), one),
        "summarize": (["summarize", path, "-o", run], lambda: gxsmith.summarize_workflow(path), one),
        "diff": (
            ["diff", path, other],
            lambda: gxsmith.diff_workflows(path, other),
            {"old": str(path), "new": str(other)},
        ),
        "update": (
            ["update", path, changes, "--dry-run"],
            lambda: gxsmith.update_workflow(path, changes, dry_run=True),
            edit,
        ),
        "apply": (["apply", path, changes, "-o", run], lambda: gxsmith.apply_changeset(path, changes), edit),
        "plan": (["plan", path, changes, "-o", run], lambda: gxsmith.plan_tests(path, changes), edit),
        "audit": (
            ["audit", "apply", run],
            lambda: gxsmith.audit_run("apply", run),
            {"job": "apply", "run_dir": str(run)},
        ),
    } | jobs_for_many(path, run, tools)


def jobs_for_many(path, run, tools):
    paths = {"paths": [str(path)]}
    return {
        "find": (["find", path, "--tool", "*"], lambda: gxsmith.find_steps([path], tool="*"), paths | {"tool": "*"}),
        "validate": (["validate", path], lambda: gxsmith.validate_workflows([path]), paths),
        "review": (["review", path, "-o", run / "reviews"], lambda: gxsmith.review_submissions([path]), paths),
        "fix": (
            ["fix", path, "--unsafe", "--dry-run"],
            lambda: gxsmith.fix_submissions([path], unsafe=True, dry_run=True),
            None,
        ),
        "upgrade": (
            ["upgrade", path, "--tool-dir", tools, "--dry-run"],
            lambda: gxsmith.upgrade_workflows([path], gxsmith.Toolbox(tool_dirs=[tools]), dry_run=True),
            None,
        ),
    }


def inputs(iwc, work, is_quick):
    tools = write_tools(work / "tools", 1)
    for form in ("ga", "gxformat2"):
        paths = {size: copy_submission(path, work / f"{size}-{form}", form) for size, path in by_size(iwc).items()}
        if not is_quick:
            paths["5,000 steps"] = generate(work / f"long-{form}", 5000, form)
        for size, path in paths.items():
            job, run = job_for(path), path.parent.with_name(f"{path.parent.name}-run")
            gxsmith.update_workflow(path, job.changeset)
            run.mkdir()
            other = Path(shutil.copy(path, run / f"other{''.join(path.suffixes)}"))
            job.restore()
            shutil.copy(job.changeset, run / "galaxy-workflow-changeset.yml")
            yield f"{size}, {form}", jobs_for(path, job.changeset, other, run, tools)
    for name, copies in [("corpus", 1)] if is_quick else [("corpus", 1), ("corpus x 10", 10)]:
        folder = work / f"corpus-{copies}"
        for number in range(copies):
            shutil.copytree(iwc / "corpus" / "workflows", folder / "workflows" / str(number), copy_function=os.link)
        yield name, jobs_for_many(folder, work / f"corpus-{copies}-run", tools)


async def warm(call, runs):
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        result = call()
        if asyncio.iscoroutine(result) and (result := await result).is_error:
            raise SystemExit(result.content)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


async def time_all(iwc, work):
    server = StdioServerParameters(command=sys.executable, args=["-m", "gxsmith", "mcp", "--root", str(work)])
    names = list(jobs_for(*[work] * 5))
    print_head("Input", *names)
    async with Client(server, read_timeout_seconds=600) as client:
        for title, jobs in inputs(iwc, work, "--quick" in sys.argv):
            runs, cells = 1 if "000" in title or "10" in title else 3, dict.fromkeys(names, "")
            for name, (arguments, function, tool) in jobs.items():
                times = [measure(["gxsmith", *arguments], runs).wall, await warm(function, runs)]
                times += [await warm(lambda: client.call_tool(name, tool), runs)] if tool else []  # noqa: B023
                cells[name] = " / ".join(f"{value * 1000:.0f}" for value in times)
            print_row(title, *cells.values())


if __name__ == "__main__":
    source = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(dir=source.parent) as temporary:
        os.environ["XDG_CACHE_HOME"] = str(Path(temporary, "cache"))
        asyncio.run(time_all(source, Path(temporary)))
