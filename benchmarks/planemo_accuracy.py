"""Compare ``review`` with Planemo's IWC lint, and ``validate`` with Planemo's checking code. No server is reached.

python benchmarks/planemo_accuracy.py folders --seed 2 --count 1000 --cache verdicts.json
python benchmarks/planemo_accuracy.py tests --seed 2 --count 1500
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from gxsmith.review.policy import POLICY

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.planemo_trials.checking import checking_trials
from support.planemo_trials.folders import folder_trials


def show_stricter(trials, *, is_verbose):
    """Print what we refuse and Planemo accepts. Each trial is a change with the ids of our checks."""
    print(f"  we refuse {len(trials)} that Planemo accepts:", dict(Counter(one for _, ids in trials for one in ids)))
    if is_verbose:
        for change, ids in trials:
            print("    stricter:", *sorted(ids), change)


def compare_folders(scratch, options):
    verdicts = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    try:
        trials = list(folder_trials(scratch, options.seed, options.count, verdicts))
    finally:
        if options.cache:
            options.cache.write_text(json.dumps(verdicts))
    failed = [trial for trial in trials if trial.theirs]
    missed = [trial for trial in failed if not trial.ours]
    print(f"{len(trials)} folders: the lint fails {len(failed)}, and we have no required fix for {len(missed)}")
    for trial in missed:
        print("    missed:", trial.change, "|", repr(trial.theirs[0][:200]))
    flagged = {name for name, rule in POLICY.checks.items() if rule.fails_ci} | set(POLICY.errors_that_fail_ci)
    unflagged = [trial for trial in failed if trial.ours and flagged.isdisjoint(trial.ours)]
    causes = dict(Counter(one for trial in unflagged for one in trial.ours))
    print(f"  in {len(unflagged)}, no fix is of a check that the policy says fails CI:", causes)
    show_stricter([(one.change, one.ours) for one in trials if one.ours and not one.theirs], is_verbose=options.verbose)
    return len(missed)


def compare_tests(scratch, options):
    trials = list(checking_trials(scratch, options.seed, options.count))
    crashed = [trial for trial in trials if trial.outcome == "crash"]
    silent = [trial for trial in crashed if not trial.errors]
    missed = [trial for trial in silent if not trial.warns_of_crash]
    unreported = [trial for trial in trials if trial.unreported]
    print(f"{len(trials)} test files: Planemo crashes on {len(crashed)}, and we have no error for {len(silent)}")
    print(f"  {len(silent) - len(missed)} of those depend on the output and get a warning, and we miss {len(missed)}")
    print(f"  it ignores a key in {sum(bool(one.ignored) for one in trials)}, and we say nothing in {len(unreported)}")
    for trial in missed + unreported:
        print("    missed:", trial.change, "|", trial.detail[:150] or trial.unreported)
    stricter = [(one.change, one.errors) for one in trials if one.errors and one.outcome == "pass"]
    show_stricter(stricter, is_verbose=options.verbose)
    return len(missed) + len(unreported)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["folders", "tests"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--cache", type=Path, help="a file that keeps the lint's verdicts")
    parser.add_argument("--verbose", action="store_true", help="list what we refuse and Planemo accepts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare = compare_folders if options.what == "folders" else compare_tests
        sys.exit(bool(compare(Path(scratch), options)))


if __name__ == "__main__":
    main()
