"""Time ``gxsmith feedback report`` on a small and a ten times larger input, as a whole process.

Run it with ``python benchmarks/feedback_scale.py``. It exits with 1 if time or memory grows past its limit.
"""

import hashlib
import json
import random
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

import yaml
from timing import measure

SIZES = ((200, 500), (2000, 5000))
MOST_GROWTH = 15
MOST_MEGABYTES = 300


def make_inputs(folder: Path, entries: int, issues: int, subjects: int = 60) -> list[str]:
    """Write a ledger, a checkout and a list of issues. The result is the arguments for ``gxsmith``.

    Words follow Zipf's law and fields are as long as real ones. A tenth of the entries repeat another's
    correction, a tenth have an issue, and a third of the subjects have changed. The words are invented, and a
    decisions file calls them public, so that each entry is screened, compared and drafted.
    """
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("bdfgklmnprt")[0] + rng.choice("aiou") for _ in range(3)) for _ in range(4000)]
    weights = list(accumulate(1 / rank for rank in range(5, len(vocabulary) + 5)))

    def prose(*lengths: int) -> str:
        return " ".join(" ".join(rng.choices(vocabulary, cum_weights=weights, k=k)).capitalize() + "." for k in lengths)

    pages = {f"content/molds/{vocabulary[-1 - n]}-step/index.md": prose(*[15] * 100) for n in range(subjects)}
    for number, (path, text) in enumerate(pages.items()):
        file = folder / "foundry" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text + (f"\n\n{prose(15)}" if number % 3 == 0 else ""))
    made: list[dict] = []
    for number in range(entries):
        locator = rng.choice(list(pages))
        evidence = f"{prose(20)} See /home/user{number % 7}x/runs/{number}.log and https://ci.lab.example/{number}."
        made.append(_entry(number, locator, pages[locator], what=prose(25, 20), expected=prose(22), evidence=evidence))
        if number % 10 == 9:
            made[-1] |= {name: made[-2][name] for name in ("subject", "expected")}
    listed = [(prose(8), f"{rng.choice(list(pages))}\n\n{prose(*[18] * 8)}") for _ in range(issues - entries // 10)]
    listed += [(prose(8), f"{it['subject']['locator']}\n\n{it['what']} {it['expected']}") for it in made[::10]]
    states = ("OPEN", "CLOSED")
    export = [{"number": n, "title": a, "body": b, "state": states[n % 2]} for n, (a, b) in enumerate(listed, 1)]
    (folder / "issues.json").write_text(json.dumps(export))
    phases = [{"n": 1, "kind": "mold", "skill": "build-draft", "status": "done", "feedback_checked": True}]
    ledger = {"run": {"run_slug": "scale", "status": "complete", "phases": phases}, "entries": made}
    (folder / "ledger.yml").write_text(yaml.dump(json.loads(json.dumps(ledger)), Dumper=yaml.CSafeDumper))
    (folder / "foundry-feedback.decisions.yml").write_text(json.dumps({"public": vocabulary}))
    checks = ["--checkout", folder / "foundry", "--issues", folder / "issues.json", "--offline"]
    return list(map(str, ["feedback", "report", folder / "ledger.yml", "-o", folder / "out", *checks]))


def _entry(number: int, locator: str, page: str, **texts: str) -> dict:
    digest = hashlib.sha256(page.encode()).hexdigest()
    name = locator.split("/")[2]
    return {
        "id": f"observation-{number}",
        "raised_by": name,
        "observed_in": {"mold": name, "path": locator, "revision": 1, "content_hash": digest, "foundry_head": None},
        "subject": {"kind": "mold", "label": name, "locator": locator, "content_hash": digest},
        "kind": "gap",
        "severity": "minor",
        **texts,
        "status": "open",
        "issue": None,
    }


def main() -> None:
    """Print the best of three runs at each size."""
    results = []
    for entries, issues in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            arguments = make_inputs(Path(folder), entries, issues)
            wall, cpu, megabytes = measure(["gxsmith", *arguments], runs=3)
        print(f"{entries} entries, {issues} issues: {wall:.2f} s wall, {cpu:.2f} s CPU, {megabytes:.0f} MB")
        results.append(cpu)
    growth = results[1] / results[0]
    print(f"CPU time grew {growth:.1f} times (limit {MOST_GROWTH}); the memory limit is {MOST_MEGABYTES} MB")
    sys.exit(growth > MOST_GROWTH or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
