"""Compare ``validate`` and ``update`` with Galaxy's own importer. It installs Galaxy, and starts no server.

python benchmarks/import_accuracy.py IWC                      # IWC holds corpus/
python benchmarks/import_accuracy.py IWC --seed 7 --cache F   # keep Galaxy's verdicts in the file F
python benchmarks/import_accuracy.py IWC --older              # Galaxy 26.0, against what we say of that release
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import yaml
from gxformat2.lint import lint_pydantic_validation
from gxformat2.linting import LintContext

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import import_trials
from support.importer import GalaxyImporter
from support.server_install import RELEASE

OLDER_RELEASE = "26.0.2"


def is_rejected_by_lint(text):
    """Whether the check of the format's schema, with which ``planemo workflow_lint`` begins, finds an error."""
    context = LintContext()
    lint_pydantic_validation(context, yaml.load(text, yaml.CSafeLoader), format2=not text.startswith("{"))
    return bool(context.error_messages)


def report(title, trials, *, is_verbose):
    """Print the counts of both directions, and return the number of misses."""
    trials = list(trials)
    refused = [trial for trial in trials if trial.refusal]
    missed = [trial for trial in refused if not trial.errors]
    stricter = [trial for trial in trials if trial.errors and not trial.refusal]
    only_ours = [trial for trial in stricter if not is_rejected_by_lint(trial.text)]
    native = sum(trial.text.startswith("{") for trial in trials)
    print(f"{title}: {len(trials)} ({native} .ga); Galaxy refuses {len(refused)}; we pass {len(missed)} of those")
    print(f"  we fail {len(stricter)} that it takes, of which Planemo's lint rejects {len(stricter) - len(only_ours)}")
    print("  the others, by first error:", dict(Counter(trial.errors[0][0] for trial in only_ours).most_common()))
    for trial in missed:
        print(f"  MISSED {trial.name}\n         {' '.join(trial.refusal.split())[:200]}")
    if is_verbose:
        for trial in sorted(only_ours, key=lambda trial: trial.errors[0]):
            print(f"  STRICTER {trial.name} => {': '.join(trial.errors[0])[:160]}")
    return len(missed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("iwc", type=Path)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--real", type=int, default=5000, help="damaged variants of IWC's workflows")
    parser.add_argument("--own", type=int, default=2000, help="damaged variants of the project's workflows")
    parser.add_argument("--edited", type=int, default=1000, help="results of random change-sets")
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list each file that only we refuse")
    parser.add_argument("--older", action="store_true", help=f"compare with Galaxy {OLDER_RELEASE}")
    options = parser.parse_args()
    real, own = import_trials.corpus_bases(options.iwc), import_trials.own_bases()
    release, judge = RELEASE, import_trials.errors_in
    if options.older:
        release, judge = OLDER_RELEASE, import_trials.objections_of_26_0
        real, own = import_trials.for_26_0(real), import_trials.for_26_0(own)
    with GalaxyImporter(options.cache, release) as importer:
        runs = {
            "Damaged IWC workflows": import_trials.damage_trials(real, importer, options.seed, options.real, judge),
            "Damaged own workflows": import_trials.damage_trials(own, importer, options.seed, options.own, judge),
        }
        if not options.older:
            runs["Edited workflows"] = import_trials.edit_trials(own | real, importer, options.seed, options.edited)
        return sum(report(title, trials, is_verbose=options.verbose) for title, trials in runs.items())


if __name__ == "__main__":
    sys.exit(bool(main()))
