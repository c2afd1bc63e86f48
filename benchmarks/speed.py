"""gxsmith beside its peers, as whole processes in one run. Exits with 1 if a goal is missed.

python benchmarks/speed.py CHECKOUT [--quick]

CHECKOUT is any checkout of IWC, and is only read. --quick leaves out Planemo's lint of all its workflows, which takes
a minute or two.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from inputs import by_size, copy_checkout, copy_submission, generate, job_for, ten_times, write_tools
from timing import measure, print_head, print_row, seconds

LINT = ["planemo", "workflow_lint", "--iwc", "--skip", "tool_ids"]
BARE_PARSE = """
import pathlib, sys, click, msgspec, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.ga"):
    msgspec.json.decode(path.read_bytes())
    for other in (*path.parent.glob(path.stem + "[-_]test*.yml"), *path.parent.glob(".dockstore.yml")):
        yaml.load(other.read_bytes(), yaml.CSafeLoader)
"""


def review_anew(path, work, runs):
    out = work / "reviews"
    return measure(["gxsmith", "review", path, "-o", out], runs, lambda: shutil.rmtree(out, ignore_errors=True))


def one_workflow(iwc, work):
    job = job_for(copy_submission(by_size(iwc)["median"], work / "median"))
    path, out = job.workflow, work / "out"
    review = review_anew(path, work, runs=21)
    lint = measure([*LINT, path.parent], runs=5)
    yield "review, median workflow", review, "Planemo's lint", lint, 25
    yield "review, median workflow", review, "gxwf-lint", measure(["gxwf-lint", path], runs=11), 4.5
    in_checkout = review_anew(by_size(iwc)["median"], work, runs=21)
    yield "review, median workflow in its checkout", in_checkout, "Planemo's lint", lint, 25
    plan = measure(["gxsmith", "plan", path, job.changeset, "-o", out], runs=21)
    yield "plan, median workflow", plan, "our review", review, 1
    convert = measure(["gxwf-to-format2", path, work / "converted.gxwf.yml"])
    update = measure(["gxsmith", "update", path, job.changeset], runs=21, prepare=job.restore)
    yield "update, median workflow", update, "gxwf-to-format2", convert, 2
    diff = measure(["gxsmith", "diff", by_size(iwc)["median"], path], runs=21)
    yield "diff, median workflow", diff, "gxwf-to-format2", convert, 2


def repository(iwc, work, is_quick):
    corpus = iwc / "workflows"
    review = review_anew(corpus, work, runs=11)
    yield (
        "review, whole corpus",
        review,
        "the bare parse",
        measure(["python", "-c", BARE_PARSE, corpus], runs=11),
        1 / 4,
    )
    if not is_quick:
        yield "review, whole corpus", review, "Planemo's lint", measure([*LINT, corpus], runs=1), 200
    tenfold = review_anew(ten_times(iwc, work / "tenfold"), work, runs=3)
    yield "review, ten times the corpus", tenfold, "the corpus once", review, 1 / 12


def large_workflow(work):
    for form in ("ga", "gxformat2"):
        costs = {}
        for length, counts in ((500, [1]), (5000, [1, 500])):
            path = generate(work / f"{form}-{length}", length, form)
            for job in [job_for(path, count) for count in counts]:
                costs[job.changeset.stem] = measure(["gxsmith", "update", path, job.changeset], 3, job.restore)
        small, one, many = costs.values()
        yield f"update, 500 edits, 5,000 steps ({form})", many, "one edit", one, 1 / 5
        yield f"update, one edit, 5,000 steps ({form})", one, "500 steps", small, 1 / 12


def upgrade(work):
    job = job_for(generate(work / "thirty", 31, tools=30))
    command = ["gxsmith", "upgrade", job.workflow, "--tool-dir", write_tools(work / "tools", 30)]

    def restore():
        job.restore()
        job.workflow.with_name("CHANGELOG.md").unlink(missing_ok=True)

    lint = measure([*LINT, job.workflow.parent], runs=3)
    yield "upgrade, 30 steps, warm cache", measure(command, prepare=restore), "Planemo's lint", lint, 1


def main():
    missed = 0
    print_head("Job", "Time", "Memory", "Beside", "Its time", "Result", "Goal")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        iwc = copy_checkout(Path(sys.argv[1]), work / "iwc")
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        groups = (
            one_workflow(iwc, work),
            repository(iwc, work, "--quick" in sys.argv),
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
