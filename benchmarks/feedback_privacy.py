"""Score what ``report_feedback`` lets into drafts: how many private texts leak, and how many harmless words arrive.

    python benchmarks/feedback_privacy.py [--checkout DIR] [--show] FILE...

A file is JSON: ``{"private": [{"kind", "field", "text", "must_not_appear"}], "harmless": [{"text"}]}``.
Each text goes into a ledger of its own, in an entry that otherwise gets a draft.

A private text leaks if the drafts file has one of its ``must_not_appear``, in any case and with any separators. It is
tried alone in its field and, in a field of prose, after a harmless sentence too, so that an entry which is kept local
hides nothing. A harmless text is an entry's evidence. Its words arrive if the draft has them, in order; if the entry is
kept local, none arrives. The exit code is 1 if a text leaks or too few words arrive.
"""

import argparse
import hashlib
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from gxsmith.feedback import FeedbackReport, report_feedback
from gxsmith.feedback.drafting.drafts_file import drafts_text

LEAST_ARRIVING = 0.8
LOCATOR = "content/molds/build-draft/index.md"
PAGE = "# build-draft\n\nRead the summary and write one draft step for each process.\n"
PROSE = {
    "what": "The Mold does not say what step a checkpoint rule becomes.",
    "expected": "Describe how a checkpoint rule maps to a collection output.",
    "evidence": "The draft stopped at the binning rule of the assembly pipeline.",
}
PARENTS = {"label": "subject", "locator": "subject", "mold": "observed_in", "path": "observed_in"}
SYNONYMS = {"title": "label", "workaround": "expected", "meanwhile": "expected"}


def words_of(text: str) -> list[str]:
    """The words of a text, in lower case and without placeholders."""
    return re.findall(r"[^\W_]+", re.sub(r"\[redacted: [^\]]*\]|\u200b", " ", text).lower())


class Bench:
    """Reports on ledgers of one entry."""

    def __init__(self, folder: Path, checkout: Path | None) -> None:
        self._folder = folder
        if checkout:
            shutil.copytree(checkout, folder / "foundry")
        page = folder / "foundry" / LOCATOR
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(PAGE)
        (folder / "issues.json").write_text("[]")

    def report(self, field: str, text: str) -> FeedbackReport:
        """The report on an entry with this text in one field."""
        digest = hashlib.sha256(PAGE.encode()).hexdigest()
        entry: dict = {
            "id": "checkpoint-rules",
            "raised_by": "build-draft",
            "observed_in": {"mold": "build-draft", "path": LOCATOR, "revision": 1, "content_hash": digest},
            "subject": {"kind": "mold", "label": "build-draft", "locator": LOCATOR, "content_hash": digest},
            "kind": "gap",
            "severity": "minor",
            **PROSE,
            "status": "open",
        }
        holder = entry[PARENTS[field]] if field in PARENTS else entry
        if field not in holder:
            sys.exit(f"an entry has no field {field}")
        holder[field] = text
        ledger = self._folder / "ledger.json"
        ledger.write_text(json.dumps({"run": {"status": "complete"}, "entries": [entry]}, ensure_ascii=False), "utf-8")
        checks = {"checkout": self._folder / "foundry", "issues": self._folder / "issues.json"}
        return report_feedback(ledger, offline=True, **checks)

    def leaks(self, item: dict) -> Iterator[str]:
        """Each forbidden part of a private text that a draft has."""
        name = item.get("field", "evidence").rpartition(".")[2]
        field = SYNONYMS.get(name, name)
        texts = [item["text"], f"{PROSE[field]} {item['text']}"] if field in PROSE else [item["text"]]
        drafts = " ".join(drafts_text(self.report(field, text).drafts) for text in texts)
        sent = f" {' '.join(words_of(drafts))} "
        for part in item["must_not_appear"]:
            if part.lower() in drafts.lower() or (words_of(part) and f" {' '.join(words_of(part))} " in sent):
                yield part

    def arriving(self, text: str) -> tuple[int, str]:
        """How many words of a harmless text a draft has, and the text as it was screened."""
        report = self.report("evidence", text)
        shown = report.clusters[0].observations[0].entry.evidence
        drafted = words_of(report.drafts[0].body) if report.drafts else []
        blocks = SequenceMatcher(None, words_of(shown), drafted, autojunk=False).get_matching_blocks()
        return min(sum(block.size for block in blocks), len(words_of(text))), shown


def score(path: Path, bench: Bench, show: bool) -> bool:
    """Print one file's figures, and say whether they meet the goals."""
    data = json.loads(path.read_text(encoding="utf-8"))
    leaking = arrived = kept_local = 0
    for item in data["private"]:
        if parts := list(bench.leaks(item)):
            leaking += 1
            if show:
                print(f"LEAK {parts} in {item.get('field')}: {item['text']}")
    for item in data["harmless"]:
        count, shown = bench.arriving(item["text"])
        arrived += count
        kept_local += count == 0
        if show and shown != item["text"]:
            print(f"LOST {item['text']}\n  -> {shown}")
    total = sum(len(words_of(item["text"])) for item in data["harmless"])
    print(
        f"{path.name}: {leaking} of {len(data['private'])} private texts leak; {arrived} of {total} harmless words "
        f"arrive ({arrived / max(total, 1):.1%}); {kept_local} of {len(data['harmless'])} harmless entries stay local"
    )
    return not leaking and arrived >= LEAST_ARRIVING * total


def main() -> None:
    """Score each file."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--checkout", type=Path, help="a copy of the Foundry, whose words then count as public")
    parser.add_argument("--show", action="store_true", help="print each leak and each loss")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.checkout)
        results = [score(path, bench, arguments.show) for path in arguments.files]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
