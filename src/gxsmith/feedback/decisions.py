"""What a person or an agent decided about a ledger, kept in a file for the next run."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.document import Document, Route, load
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted, suggest
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry

__all__ = ["DECISIONS_FILE", "Decision", "Decisions", "read_decisions"]

DECISIONS_FILE = "foundry-feedback.decisions.yml"

_NEEDS = {
    "merge": None,
    "split": None,
    "file": None,
    "fixed": None,
    "duplicate": "issue",
    "unrelated": "issue",
    "meanwhile": "advice",
    "publish-quotations": None,
    "release": None,
}
_FIELDS = {"decision": str, "entries": list, "issue": int, "quote": str, "advice": str, "field": str, "reason": str}
_TYPE_NAMES = {str: "text", list: "a list", int: "a number"}


class Decision(Struct, frozen=True):
    """One decision about some entries, each named by its id or key. ``text`` is its quote or its advice."""

    kind: str
    entries: tuple[str, ...]
    at: Location
    issue: int = 0
    text: str = ""
    field: str = ""
    """The field of the entries that a release lets through whole."""


class Decisions(Struct, frozen=True):
    """The terms to redact, the sites and words to count as public, and the decisions."""

    redact: tuple[str, ...] = ()
    public: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = ()


def read_decisions(path: Path | None, ledgers: Sequence[Path]) -> Decisions:
    """Read the file beside each ledger, where there is one, and the given file."""
    beside = [ledger.with_name(DECISIONS_FILE) for ledger in ledgers]
    paths = {file.resolve(): file for file in beside if file.is_file()} | ({path.resolve(): path} if path else {})
    documents = [document for document in map(load, paths.values()) if document.data is not None]
    if mistakes := [mistake for document in documents for mistake in _mistakes(document)]:
        raise Mistakes(mistakes)
    return Decisions(
        tuple(term for document in documents for term in _texts(document, ("redact",))),
        tuple(site for document in documents for site in _texts(document, ("public",))),
        tuple(
            _decision(document, ("decisions", index))
            for document in documents
            for index in range(len(document.data.get("decisions") or []))
        ),
    )


def _texts(document: Document, route: Route) -> list[str]:
    return [document.written((*route, index)) or "" for index in range(len(document.get(route) or []))]


def _decision(document: Document, route: Route) -> Decision:
    item = document.get(route)
    entries = tuple(_texts(document, (*route, "entries")))
    text = item.get("advice") or item.get("quote") or ""
    field = item.get("field") or ""
    return Decision(item["decision"], entries, document.locate(route), item.get("issue", 0), text.strip(), field)


def _mistakes(document: Document) -> Iterator[GxsmithError]:
    lists = {"redact": list, "public": list, "decisions": list}
    yield from (faults := list(_misshapen(document, (), lists)))
    for repeat in document.repeated_keys():
        yield GxsmithError(f"{quoted(repeat.route[-1])} is written twice", repeat.overridden_at, "join the two")
    if faults:
        return
    for name in ("redact", "public"):
        for index, text in enumerate(_texts(document, (name,))):
            if not text.strip():
                yield GxsmithError(f"an item of {name} is not text", document.locate((name, index)), "put it in quotes")
    for index, item in enumerate(document.data.get("decisions") or []):
        route = ("decisions", index)
        yield from list(_misshapen(document, route, _FIELDS)) or _incomplete(item, document.locate(route))


def _misshapen(document: Document, route: Route, fields: dict[str, Any]) -> Iterator[GxsmithError]:
    item = document.get(route)
    if not isinstance(item, dict):
        yield GxsmithError(f"expected a mapping with {', '.join(fields)}", document.locate(route))
        return
    for name, value in item.items():
        at = document.locate((*route, name))
        if name not in fields:
            yield GxsmithError(f"unknown key {quoted(name)}", at, suggest(str(name), fields))
        elif value is not None and type(value) is not fields[name]:
            yield GxsmithError(f"{name} must be {_TYPE_NAMES[fields[name]]}", at)


def _incomplete(item: dict[str, Any], at: Location) -> Iterator[GxsmithError]:
    kind = item.get("decision") or ""
    if kind not in _NEEDS:
        hint = suggest(kind, _NEEDS) or f"choose from {', '.join(_NEEDS)}"
        yield GxsmithError(f"unknown decision {quoted(kind)}", at, hint)
        return
    for needed in ("entries", _NEEDS[kind]):
        if needed and not item.get(needed):
            yield GxsmithError(f"the decision {kind} needs {needed}", at)
    field = item.get("field")
    if kind == "release" and bool(field) == bool((item.get("quote") or "").strip()):
        yield GxsmithError("the decision release needs either quote or field", at)
    elif field and kind != "release":
        yield GxsmithError(f"the decision {kind} takes no field", at)
    elif field and field not in FeedbackEntry.__struct_fields__:
        yield GxsmithError(
            f"an entry has no field {quoted(field)}", at, suggest(field, FeedbackEntry.__struct_fields__)
        )
