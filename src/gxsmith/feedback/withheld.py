"""The section of the run review that shows what was withheld from the drafts."""

from gxsmith.document.markdown import code, fence
from gxsmith.feedback.decisions import DECISIONS_FILE
from gxsmith.feedback.outbound import defused
from gxsmith.feedback.records import FeedbackReport
from gxsmith.feedback.redaction import Kind, Withheld
from gxsmith.feedback.screening import Observation
from gxsmith.patterns import lazy_regex

__all__ = ["withheld_section"]

_HEADING = "## Withheld"
_NEVER_REPEATED = (Kind.CREDENTIAL, Kind.TERM)
# A long run with a digit or with capitals inside it, as keys and tokens have, or a password in an address.
_KEY_LIKE = lazy_regex(r"(?=[\w+-]{0,80}(?:[A-Za-z]\d+[A-Za-z]|[A-Z]{2}[a-z]+[A-Z]))[\w+-]{16,}|(?<=:)[^\s/:@]+(?=@)")
_LONGEST_SHOWN = 400


def withheld_section(report: FeedbackReport) -> list[str]:
    """The section's blocks of Markdown, from its heading on."""
    observations = [each for cluster in report.clusters for each in cluster.observations if each.withheld]
    if not observations:
        return [_HEADING, "Nothing was withheld from an open entry. Read each draft before you confirm it."]
    key = observations[0].key
    releases = [
        f'  - {{entries: ["{key}"], decision: release, quote: "the words to release"}}',
        f'  - {{entries: ["{key}"], decision: release, field: {observations[0].withheld[0][0]}}}',
    ]
    return [
        _HEADING,
        "This text is not known to be public, so it is in no draft. **Do not share this section.**",
        "\n".join(map(_entry, observations)),
        f"To release a passage or a whole field, put one of these under `decisions:` in `{DECISIONS_FILE}` beside the "
        "ledger, and run again. `--public WORD` releases a word or a site everywhere.",
        fence("\n".join(releases).replace("field: advice", "field: evidence"), "yaml"),
    ]


def _entry(observation: Observation) -> str:
    lines = [f"- {code(defused(observation.entry.id or 'no id'))} (key {observation.key})"]
    for field, piece in dict.fromkeys(observation.withheld):
        lines.append(f"  - {piece.kind} in {field}: {_shown(piece)}")
    return "\n".join(lines)


def _shown(piece: Withheld) -> str:
    """The withheld text as the review shows it. A secret is not copied out of the ledger."""
    if piece.kind in _NEVER_REPEATED:
        return "not repeated here; see the ledger"
    text = " ".join(piece.text.split())
    shown = _KEY_LIKE.sub("…", text[:_LONGEST_SHOWN])
    return code(defused(shown)) + (" and more" if len(text) > _LONGEST_SHOWN else "")
