"""Hold the edits that were read from a Markdown entry against its words: did they catch all of it, and rightly?"""

import json
import re
from collections.abc import Iterator
from typing import Any

from gxsmith.errors import quoted

__all__ = ["doubt_about"]

_CITED = re.compile(r'`[^`\n]+`|"[^"\n]*"')
_MARK = re.compile(r"\0(\d+)\0")
_ASIDE = re.compile(r"(?<=\s)\([^()]*\)")
_END = re.compile(r"[.;][*_]*(?:\s|$)|(?<=\0):\s|\n|\s[\u2013\u2014-]\s")
_REASON = re.compile(r"\b(?:because|since|so|which|keeping|to (?:match|keep|avoid|make|follow))\b", re.IGNORECASE)
_ORDER = re.compile(
    r"(?:^|\b(?:and|then|also)\s+|,\s+)(?:set|change|connect|disconnect|rewire|wire|feed|expose|promote|rename|relabel"
    r"|remove|drop|delete|add|replace|insert|bump|hide)\b.*",
    re.IGNORECASE,
)
_EARLIER = re.compile(
    r"(?:\b(?:instead of|rather than|in place of|not|was)|^\W*(?:replace|swap|bump|upgrade|update))"
    r"\s+(?:tool |step )?\0\d+\0|\bfrom \0\d+\0(?=.* to )|\0\d+\0\s*(?=\u2192|->|=>)",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|otherwise|optionally|consider|perhaps)\b|^\W*(?:do not|don't|never)\b", re.IGNORECASE)
_OTHER_SENSE = {
    "change-parameter": r"^\W*(?:connect|wire|feed|link)\b",
    "annotate": r"^\W*(?:explain|describe|mention|note|say|append|prepend)\b",
    "rewire": r"\b(?:also|in addition|as well|currently)\b|^\W*(?:disconnect|detach|unplug)\b(?!.* to )",
    "add-step": r"\bwith\b(?!.*version)[^\0]*\s\d",
    **dict.fromkeys(("remove-step", "remove-input", "remove-output"), r"^\W*(?:keep|kept|retain|skip)"),
}
"""For each kind, the wordings in which a name in backticks is not what the reader takes it for."""


def doubt_about(kind: str, anchor: str, decision: str, edits: list[dict[str, Any]]) -> str | None:
    """Why these fields may not be what the entry asks for, or None."""
    cited: list[str] = []

    def mark(match: re.Match[str]) -> str:
        cited.append(match[0])
        return f"\0{len(cited) - 1}\0"

    sentences = _END.split(_ASIDE.sub("", _CITED.sub(mark, decision.replace("\0", ""))))
    first, *later = (_REASON.split(sentence.lstrip(" -*+"))[0] for sentence in sentences)
    if _CONDITION.search(first):
        return "it depends on a condition, or says what not to do"
    if kind in _OTHER_SENSE and re.search(_OTHER_SENSE[kind], first, re.IGNORECASE):
        return f"its words ask for something other than a plain {kind}"
    if all(edit["kind"].startswith("remove-") for edit in edits):  # its first words are often only the reason
        first, later = "", [*first.split(": "), *later]
    orders = [order[0] for sentence in later if (order := _ORDER.search(sentence.strip()))]
    caught = {*(text[1:-1] for text in _CITED.findall(anchor)), *_texts(edits)}
    for sentence in (first, *orders):
        for number in _MARK.findall(_EARLIER.sub("", sentence)):
            name = cited[int(number)]
            if name[0] == "`" and not _is_caught(name[1:-1], caught):
                return f"it also asks for something with {quoted(name[1:-1])}; give that an entry of its own"
    return None


def _texts(value: object) -> Iterator[str]:
    """Every name and value in some fields."""
    if isinstance(value, dict):
        for key, item in value.items():
            if key not in ("intent", "acceptance"):
                yield from (str(key), *_texts(item))
    elif isinstance(value, list):
        yield from (text for item in value for text in _texts(item))
    else:
        yield value if isinstance(value, str) else json.dumps(value, default=str)


def _is_caught(name: str, caught: set[str]) -> bool:
    """A name may also be a source, a parameter without its section, ``key: value``, or a value in YAML's spelling."""
    key = re.split(r":\s|\s*=", name)[0]
    step, _, port = name.rpartition("/")
    return (
        not {name, name.lower(), key}.isdisjoint(caught)
        or {step, port} <= caught
        or any(text.endswith((f"|{key}", f"/{name}")) or text.startswith(f"{name}/") for text in caught)
        or name[0] in "[{'\""
    )
