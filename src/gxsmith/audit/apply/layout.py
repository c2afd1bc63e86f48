"""Compare the text of a draft with that of its input, part by part."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from gxsmith.audit.records import Verdicts, broken
from gxsmith.diff import Comparison
from gxsmith.document import Place
from gxsmith.errors import Location, quoted
from gxsmith.workflow import Comment, Output, Step, Workflow
from gxsmith.workflow.graph import feeders

__all__ = ["moved_bytes"]

_LISTS = ("steps", "inputs", "outputs", "run")
_REFERENCES = ("in", "out", "connect", "outputSource", "source", "when")
_KEYS_OF_FIELDS = {"name": "label", "annotation": "doc"}


class _Region(Struct, frozen=True):
    """The lines from a part's start to the next one's, without the blank lines and remarks that end them."""

    title: str
    at: Location
    value: Any
    lines: list[str]
    remarks: list[str]


def moved_bytes(comparison: Comparison, named: set[Any]) -> Verdicts:
    """Each part that is ordered, spelt or placed otherwise. ``named`` holds the input's parts that edits name."""
    old, new = _regions(comparison.old, {}), _regions(comparison.new, comparison.pairs)
    touched, neighbours = _touched(comparison, named)
    is_renumbered = any(change.kind.endswith(("-step", "-input")) for change in comparison.changes)
    for key, was in old.items():
        now = new.get(key)
        if key in touched or (now is None and not isinstance(key, tuple)):
            continue
        if now is None:
            is_own_key = len(key) == 2 and (key[0] is None or key[0] in comparison.pairs.values())
            if is_own_key and key[1] not in _LISTS and key[0] not in neighbours:
                yield broken(f"{was.title} is gone", was.at)
        elif was.value == now.value:
            if was.lines != now.lines:
                yield broken(f"{was.title} is reformatted, and no edit names it", now.at)
        elif not _is_consequence(key, was.value, now.value, key in neighbours or (is_renumbered and _by_number(was))):
            yield broken(f"{was.title} is written otherwise, and no edit names it", now.at)
    for key, now in new.items():
        is_top_key = isinstance(key, tuple) and key[0] is None and key[1] not in (*_LISTS, "output")
        if is_top_key and key not in old and key not in touched:
            yield broken(f"{now.title} is new, and no edit asks for it", now.at)
    yield from _reordered(old, new, touched)
    yield from _lost_remarks(old, new, touched)


def _touched(comparison: Comparison, named: set[Any]) -> tuple[set[Any], set[Any]]:
    """The regions that differ in meaning, which is judged elsewhere, and those that may have to follow them."""
    touched: set[Any] = {(None, "class")}
    for change in comparison.changes:
        parent = change.views[0].parent
        touched |= {_key(part, comparison.pairs) for part in (change.before, change.after) if part}
        if change.kind == "metadata":
            touched |= {(parent, key) for key in (change.key, _KEYS_OF_FIELDS.get(change.key))}
        if isinstance(change.part, Comment) or change.kind in ("relabel", "remove-step", "remove-input", "add-step"):
            touched.add((parent, "comments"))
        touched.add((parent, "class"))
        touched |= set(parent.path if parent else ())
    for part in named:
        touched |= {(None, "comments")} if isinstance(part, Comment) else {_key(part, {})}
    steps = {part for part in touched if isinstance(part, Step)}
    touched |= {
        (step, key)
        for step in steps
        for key in ("class", "id", "label", "doc", "state", *_REFERENCES)
        if step.subworkflow
    }
    neighbours: set[Any] = {step for step in comparison.old.all_steps() if steps.intersection(feeders(step))}
    for view in comparison.old.walk():
        neighbours |= {_key(output, {}) for output in view.outputs if output.source.step in steps}
    return touched, neighbours | {(step, key) for step in neighbours for key in _REFERENCES}


def _is_consequence(key: Any, was: Any, now: Any, may_follow: bool) -> bool:
    """References follow a new name or number, and a draft may declare any port that is in use."""
    if isinstance(key, tuple) and len(key) == 2:
        return key[1] in (*_LISTS, "out") or (may_follow and key[1] in _REFERENCES)
    if not (isinstance(was, dict) and isinstance(now, dict)):
        return may_follow
    differing = {name for name in {*was, *now} if was.get(name) != now.get(name)}
    differing -= {"state"} if may_follow and "$link" in str(was.get("state")) else set()
    return differing <= {"out", "run", *(_REFERENCES if may_follow else ())}


def _by_number(region: _Region) -> bool:
    """Whether a region may name a source by its position, which moves when a step comes or goes."""
    value = region.value
    sources = [value.get(key) for key in (*_REFERENCES, "state")] if isinstance(value, dict) else value
    return bool(re.search(r"(?:[\[ ]|')\d+[/',}\]]", f"{sources}"))


def _key(part: Any, pairs: dict[Step, Step]) -> Any:
    """What a region is known by in both files."""
    if isinstance(part, Output):
        step = pairs.get(part.source.step, part.source.step) if part.source.step else None
        return step and step.workflow.parent, "output", part.label or (step, part.source.port)
    return pairs.get(part, part) if isinstance(part, Step) else part


def _places(top: Workflow, pairs: dict[Step, Step]) -> Iterator[tuple[Any, str, Place]]:
    for view in (view for view in top.walk() if view.place and view.place.document is top.document):
        parent = _key(view.parent, pairs)
        for place in (view.at(), *([view.parent.at()] if view.parent else [])):
            keys = top.document.get(place.route)
            if isinstance(keys, dict):
                for key in keys:
                    yield (parent, key), f"the key {quoted(key)}", place / key
        yield from ((_key(step, pairs), step.full_title, step.at()) for step in view.steps)
        yield from ((_key(out, pairs), f"output {quoted(out.name)}", out.at()) for out in view.outputs if out.place)


def _regions(top: Workflow, pairs: dict[Step, Step]) -> dict[Any, _Region]:
    lines = top.document.body.split("\n")
    places = [(place.location, key, title, place) for key, title, place in _places(top, pairs)]
    places.sort(key=lambda item: item[0].line or 1)
    starts = [at.line or 1 for at, *_ in places]
    sharing = Counter(starts)
    regions = {}
    for (at, key, title, place), start, end in zip(places, starts, [*starts[1:], len(lines) + 1], strict=True):
        text = lines[start - 1 : end - 1] if sharing[start] == 1 else []
        remarks = [line.strip() for line in text if line.lstrip().startswith("#")]
        while text and (not text[-1].strip(" \t\r,]}") or text[-1].lstrip().startswith("#")):
            text.pop()
        text[-1:] = [line.rstrip(",") for line in text[-1:]]
        regions[key] = _Region(title, at, top.document.get(place.route), text, remarks)
    head = [line.strip() for line in lines[: min(starts, default=1) - 1] if line.lstrip().startswith("#")]
    return {"head": _Region("the start of the file", Location(top.document.name, 1), None, [], head), **regions}


def _reordered(old: dict[Any, _Region], new: dict[Any, _Region], touched: set[Any]) -> Verdicts:
    orders = [[key for key in side if key in old and key in new and key not in touched] for side in (old, new)]
    for was, now in zip(*orders, strict=True):
        if was != now and old[was].at.line != old[now].at.line:
            yield broken(f"{new[now].title} has moved ahead of {old[was].title}", new[now].at)
            return


def _lost_remarks(old: dict[Any, _Region], new: dict[Any, _Region], touched: set[Any]) -> Verdicts:
    """A remark that ends a region may belong to the next one, and go with it."""
    kept = {remark for region in new.values() for remark in region.remarks}
    keys = list(old)
    for key, following in zip(keys, [*keys[1:], keys[-1]], strict=True):
        if key not in touched and key in new and following in new:
            for remark in (remark for remark in old[key].remarks if remark not in kept):
                yield broken(f"the remark {quoted(remark)} is lost", old[key].at)
