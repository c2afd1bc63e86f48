"""Measure ``fix`` on IWC's first submissions. It works on a copy.

python benchmarks/fix_accuracy.py IWC             # IWC holds reviews/
python benchmarks/fix_accuracy.py IWC --labels    # also list our label beside the author's
"""

import csv
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from gxsmith.diff import compare
from gxsmith.errors import GxsmithError
from gxsmith.fix import fix_submissions
from gxsmith.review import review_submissions
from gxsmith.review.rules.file_renaming import tidy_file_name
from gxsmith.submission.discovery import find_workflows
from gxsmith.workflow import load_workflow


def promises(reviews):
    """The findings that are marked as fixable, by their folder, check and message."""
    return {(Path(r.descriptor).parent, one.check, one.message) for r in reviews for one in r.findings if one.fix}


def required(reviews):
    """The number of required findings of each check."""
    findings = [finding for review in reviews for finding in review.findings_of("required")]
    return Counter(finding.check for finding in findings)


def changes(originals, copies):
    """Each difference between a workflow and its fixed copy, with the pull request's number and the file's name."""
    for original, copy in zip(originals, copies, strict=True):
        for path in find_workflows([original]):
            try:
                old = load_workflow(path)
            except GxsmithError:
                continue
            fixed = copy / path.relative_to(original)
            if not fixed.exists():
                fixed = fixed.with_name(tidy_file_name(fixed.name))
            for change in compare(old, load_workflow(fixed)).changes:
                yield original.parent.name.removeprefix("pr-"), path.name, change


def label_pairs(reviews, found):
    """The old label, ours and the author's, wherever the author took the underscores out of one."""
    ours = {(pr, file, change.old): change.new for pr, file, change in found if _is_outer_relabel(change)}
    with (reviews / "labels.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["item"] == "labels"]
    return [
        (row["old"], ours.get((row["pr"], row["file"], row["old"]), row["old"]), row["new"])
        for row in rows
        if row["note"] == "underscore-removed"
    ]


def _is_outer_relabel(change):
    return change.kind == "relabel" and change.views[0].parent is None and isinstance(change.old, str)


def measure(reviews, scratch, unsafe=True):
    """Fix a copy of every first submission, and compare."""
    originals = sorted(reviews.glob("pr-*/submitted"))
    copies = [Path(shutil.copytree(folder, scratch / folder.parent.name)) for folder in originals]
    before = review_submissions(copies)
    fixes = fix_submissions(copies, unsafe=unsafe)
    found = list(changes(originals, copies))
    after = review_submissions(copies)
    left = {(Path(review.descriptor).parent, one.check, one.message) for review in after for one in review.findings}
    return {
        "before": required(before),
        "after": required(after),
        "broken promises": sorted(promises(before) & left) if unsafe else [],
        "reported": Counter(finding.check for finding in fixes.remaining),
        "promised": sum(one.fix in ("safe", unsafe and "unsafe") for folder in fixes.folders for one in folder.before),
        "behaviour": [f"{pr} {file}: {change.sentence}" for pr, file, change in found if change.changes_behaviour],
        "second run": fix_submissions(copies, unsafe=unsafe).patch.paths,
        "labels": label_pairs(reviews, found),
    }


def report(title, result):
    before, after = result["before"], result["after"]
    cleared = before.total() - after.total()
    print(f"{title}: {before.total()} required before, {after.total()} after; {cleared / before.total():.1%} fewer")
    for check in sorted(before | after, key=lambda check: after[check] - before[check]):
        if before[check] != after[check]:
            print(f"  {check:22}{before[check]:5}{after[check]:5}")
    print(f"  marked as fixable by the review: {result['promised']}")
    print(f"  promised, and still there: {len(result['broken promises'])}", *result["broken promises"], sep="\n    ")
    print(f"  fix and a new review agree on what is left: {result['reported'] == after}")
    print(f"  changes in behaviour: {len(result['behaviour'])}", *result["behaviour"], sep="\n    ")
    print(f"  files changed by a second run: {len(result['second run'])}", *result["second run"], sep="\n    ")


def main():
    reviews = Path(sys.argv[1], "reviews")
    for title, unsafe in (("fix", False), ("fix --unsafe", True)):
        with tempfile.TemporaryDirectory() as scratch:
            result = measure(reviews, Path(scratch), unsafe)
        report(title, result)
    pairs = result["labels"]
    equal = sum(ours == theirs for _, ours, theirs in pairs)
    alike = sum(ours.casefold() == theirs.casefold() for _, ours, theirs in pairs)
    print(f"labels freed of underscores: {len(pairs)}; ours is equal: {equal}, apart from case: {alike}")
    for pair in pairs if "--labels" in sys.argv else ():
        print(*pair, sep="\t")


if __name__ == "__main__":
    main()
