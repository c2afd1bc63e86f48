"""Score the audit on a folder of runs named JOB-good* (sound) and JOB-bad* (each with a fault).

    python benchmarks/audit_accuracy.py RUNS_FOLDER [--verbose]

A faulty run is caught when a property fails, and passes whole when every property passes. Some properties stay
unverified for any run whose producer was not observed. So a faulty run counts as flagged only if it has an unverified
finding that no sound run of its job has; otherwise it is missed. Exits with 1 if a sound run fails or a faulty one
passes whole.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from gxsmith.audit import JOBS, Audit, audit_run
from gxsmith.errors import GxsmithError

RUN_NAME = re.compile(rf"({'|'.join(JOBS)})-(good|bad)")  # "apply-bad3-edit-dropped"


def findings(audit: Audit, verdict: str) -> set[str]:
    """The messages of one verdict, each with its property."""
    return {
        f"{each.name}: {evidence.message}"
        for each in audit.properties
        if each.verdict == verdict
        for evidence in each.evidence
    }


def outcome(audit: Audit | None, is_sound: bool, usual: set[str]) -> str:
    """What the audit made of one run. ``usual`` holds the unverified findings of the job's sound runs."""
    if audit is None:
        return "could not be audited"
    if is_sound:
        return "FAILED" if audit.failed else "not failed"
    if audit.failed:
        return "caught"
    if all(each.verdict == "pass" for each in audit.properties):
        return "PASSED WHOLE"
    return "flagged" if findings(audit, "unverified") - usual else "missed"


def main() -> int:
    """Print one line for each run, and then the totals."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each run's findings")
    options = parser.parse_args()

    runs = []
    usual: set[str] = set()
    for folder in sorted(options.folder.iterdir()):
        if not (folder.is_dir() and (name := RUN_NAME.match(folder.name))):
            continue
        try:
            audit = audit_run(name[1], folder)
        except GxsmithError as error:
            print(f"{folder.name}: {error}", file=sys.stderr)
            audit = None
        if audit and name[2] == "good":
            usual |= findings(audit, "unverified")
        runs.append((folder.name, name[2] == "good", audit))
    if not runs:
        parser.error(f"{options.folder} has no folder named JOB-good* or JOB-bad*")

    totals: Counter[str] = Counter()
    for title, is_sound, audit in runs:
        result = outcome(audit, is_sound, usual)
        totals[f"{'sound' if is_sound else 'faulty'}, {result}"] += 1
        verdicts = Counter(each.verdict for each in audit.properties) if audit else Counter()
        print(f"{title:50} {result:14} {', '.join(f'{n} {verdict}' for verdict, n in sorted(verdicts.items()))}")
        if audit and options.verbose:
            for line in sorted(findings(audit, "fail")):
                print(f"    fail: {line}")
            for line in sorted(findings(audit, "unverified") - (set() if is_sound else usual)):
                print(f"    unverified: {line}")
    print()
    for title, count in sorted(totals.items()):
        print(f"{title}: {count}")
    return int(bool(totals["sound, FAILED"] or totals["faulty, PASSED WHOLE"]))


if __name__ == "__main__":
    sys.exit(main())
