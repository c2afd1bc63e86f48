"""gxsmith beside its peers, as whole processes that take turns in one run.

python benchmarks/speed.py CHECKOUT [--quick]

CHECKOUT is any checkout of IWC, and is only read. --quick leaves out Planemo's lint of all its workflows, which takes
a minute or two. The exit code is 1 if a goal is missed.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from inputs import by_size, copy_as_exports, copy_checkout, copy_submission, generate, job_for, ten_times, write_tools
from timing import Command, measure, measure_together, median, print_head, print_row, seconds

LINT = ["planemo", "workflow_lint", "--iwc", "--skip", "tool_ids"]
BARE_PARSE = """
import pathlib, sys, click, msgspec, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.ga"):
    msgspec.json.decode(path.read_bytes())
    for other in (*path.parent.glob(path.stem + "[-_]test*.yml"), *path.parent.glob(".dockstore.yml")):
        yaml.load(other.read_bytes(), yaml.CSafeLoader)
"""


def review_anew(path, work):
    out = work / "reviews"
    return Command(["gxsmith", "review", path, "-o", out], lambda: shutil.rmtree(out, ignore_errors=True))


def one_workflow(iwc, work):
    published = by_size(iwc)["median"]
    job = job_for(copy_submission(published, work / "median"))
    path = job.workflow
    commands = [
        Command([*LINT, path.parent], job.restore),  # each round starts with the workflow as it is published
        review_anew(path, work),
        review_anew(published, work),
        Command(["gxwf-lint", path]),
        Command(["gxwf-to-format2", path, work / "converted.gxwf.yml"]),
        Command(["gxsmith", "plan", path, job.changeset, "-o", work / "out"]),
        Command(["gxsmith", "update", path, job.changeset]),
        Command(["gxsmith", "diff", published, path]),
    ]
    lint, review, in_checkout, gxwf_lint, convert, plan, update, diff = measure_together(commands, runs=11)
    yield "review, median workflow", review, "Planemo's lint", lint, 25
    yield "review, median workflow", review, "gxwf-lint", gxwf_lint, 4.5
    yield "review, median workflow in its checkout", in_checkout, "Planemo's lint", lint, 25
    yield "plan, median workflow", plan, "our review", review, 1
    yield "update, median workflow", update, "gxwf-to-format2", convert, 2
    yield "diff, median workflow", diff, "gxwf-to-format2", convert, 2


def repository(iwc, work, is_quick):
    """Planemo's lint is too slow to repeat, so half of our runs come before it and half after."""
    corpus = iwc / "workflows"
    commands = [review_anew(corpus, work), Command(["python", "-c", BARE_PARSE, corpus])]
    before = measure_together(commands, runs=5)
    lint = None if is_quick else measure([*LINT, corpus], runs=1)
    review, parse = map(median, zip(before, measure_together(commands, runs=5), strict=True))
    yield "review, whole corpus", review, "the bare parse", parse, 1 / 4
    if lint:
        yield "review, whole corpus", review, "Planemo's lint", lint, 200
    once, tenfold = measure_together([commands[0], review_anew(ten_times(iwc, work / "tenfold"), work)], runs=3)
    yield "review, ten times the corpus", tenfold, "the corpus once", once, 1 / 12


def crowded_folder(iwc, work):
    """Bare downloads in one folder, for which a review has to try its fixes. All of them are committed."""
    commands = []
    for count in (4, 40):
        folder = copy_as_exports(by_size(iwc)["median"], work / f"exports-{count}", count)
        plain = review_anew(folder, work)
        commands += [plain, plain._replace(words=[*plain.words, "--base", "HEAD"])]
    few, few_since, many, many_since = measure_together(commands, runs=3)
    yield "review, 40 exports in one folder", many, "4 exports", few, 1 / 12
    yield "review --base, 40 exports in one folder", many_since, "4 exports", few_since, 1 / 12


def large_workflow(work):
    for form in ("ga", "gxformat2"):
        commands = []
        for length, counts in ((500, [1]), (5000, [1, 500])):
            path = generate(work / f"{form}-{length}", length, form)
            jobs = [job_for(path, count) for count in counts]
            commands += [Command(["gxsmith", "update", path, job.changeset], job.restore) for job in jobs]
        small, one, many = measure_together(commands, runs=3)
        yield f"update, 500 edits, 5,000 steps ({form})", many, "one edit", one, 1 / 5
        yield f"update, one edit, 5,000 steps ({form})", one, "500 steps", small, 1 / 12


def upgrade(work):
    job = job_for(generate(work / "thirty", 31, tools=30))
    words = ["gxsmith", "upgrade", job.workflow, "--tool-dir", write_tools(work / "tools", 30)]

    def restore():
        job.restore()
        job.workflow.with_name("CHANGELOG.md").unlink(missing_ok=True)

    ours, lint = measure_together([Command(words, restore), Command([*LINT, job.workflow.parent], restore)], runs=3)
    yield "upgrade, 30 steps, warm cache", ours, "Planemo's lint", lint, 1


def main():
    missed = 0
    print_head("Job", "Time", "Memory", "Beside", "Its time", "Result", "Goal")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        iwc = copy_checkout(Path(sys.argv[1]), work / "iwc")
        os.environ.pop("XDG_CACHE_HOME", None)  # few users set it, and finding the cache is part of the job
        os.environ["HOME"] = str(work)
        groups = (
            one_workflow(iwc, work),
            repository(iwc, work, "--quick" in sys.argv),
            crowded_folder(iwc, work),
            large_workflow(work),
            upgrade(work),
        )
        for name, ours, peer, theirs, goal in (row for group in groups for row in group):
            ratio = theirs.wall / ours.wall
            result = f"{ratio:.1f}x faster" if goal >= 1 else f"{1 / ratio:.1f}x as long"
            wanted = (f"at least {goal:g}x" if goal >= 1 else f"at most {1 / goal:g}x") + " (missed)" * (ratio < goal)
            missed += ratio < goal
            print_row(name, seconds(ours.wall), f"{ours.megabytes:.0f} MB", peer, seconds(theirs.wall), result, wanted)
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
