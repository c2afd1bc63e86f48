"""Turn one Markdown entry into edits. Only names and values in backticks count, and only when they leave no doubt."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct, ValidationError, convert

from gxsmith.document import parse
from gxsmith.edit.changeset import Entry
from gxsmith.edit.doubts import doubt_about
from gxsmith.edit.kinds import KINDS
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.workflow.format2_terms import INPUT_TYPES

__all__ = ["Prose", "read_prose"]

_CODE = r"`([^`\n]+)`"
_ARROW = r"(?:\u2192|->|=>)\s*"
_BARE = r"(?:null|true|false|-?\d[\d.e-]*?)(?=[.,;]?\s*(?:$|[(\u2014]))"
_VALUE = rf"""(?:{_CODE}|("[^"\n]*"|'[^'\n]*'|\[[^\]\n]*\]|{_BARE}))"""
_NOUNS = r"step|input|output|frame|comment|(?:tool_state |state )?key|parameter|param|port|tool|label|anchor"
_NAMED = re.compile(
    rf"(?:\b({_NOUNS})(?:s|\(s\))?:?\s+(?:labelled |labeled |named )?)?((?:`[^`\n]+`(?:,? and |, )?)+)", re.I
)
_LEAVES_ALONE = re.compile(
    r"\W*(?:(?:left|leave|kept|keep|stays?|remains?)(?: it| them| this)? "
    r"(?:unchanged|absent|alone|as[- ]is|unset|untouched)"
    r"|(?:keep|kept|retain(?:ed)?|(?:do not|don't) (?:remove|change))(?: it| them| this)?(?=[*_]*(?:[.:;]|$))"
    r"|no (?:change|edit)|unchanged|not changed|no-op)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(r"\b(?:do not|don't|never|unless|either|for example|e\.g\.|such as|at least|at most|maybe)\b", re.I)
_NEW_VALUE = re.compile(
    rf"(?:{_ARROW}|\bto\s+|^[^\w\n]*+(?:set|applied|value|new value|new label|default)\b[:*\s]*)"
    rf"{_VALUE}(?P<more>\s*(?:or\b|/))?",
    re.IGNORECASE | re.MULTILINE,
)
_ASSIGNMENT = re.compile(rf"{_CODE}\s*(?:=|:=)\s*(?:{_VALUE}(?!\s*(?:or\b|\u2192|->)))?", re.MULTILINE)
_INLINE_ASSIGNMENT = re.compile(r"`([\w|.-]+)\s*(?::\s|=)\s*([^`\n]*)`")
_LONGEST_ENTRY = 20_000

Fields = dict[str, Any]


class Prose(Struct):
    """The parts of an entry, as they are written. ``kind`` is empty when none is known."""

    kind: str
    anchor: str = ""
    decision: str = ""
    intent: str = ""
    acceptance: str = ""

    @property
    def text(self) -> str:
        """All that says what to do."""
        return "\n".join((self.anchor, self.decision or self.intent))


class _Unclear(Exception):
    pass


def read_prose(prose: Prose, at: Location) -> list[Entry]:
    """The entry's edits, all or none. If it cannot be read whole, the result is one entry with no edit."""
    if _LEAVES_ALONE.match(prose.decision or prose.intent) and not _says_more(prose):
        return []
    common: Fields = {"intent": prose.intent or prose.decision or None, "acceptance": prose.acceptance or None}
    closing = r"\b(?:resolves|closes) (?:ledger entry )?" + _CODE
    common["resolves"] = re.findall(closing, f"{prose.text} {prose.intent} {prose.acceptance}", re.IGNORECASE)
    try:
        if prose.kind not in _READERS:
            raise _Unclear("its kind of edit is not one that Markdown change-sets have")
        if len(prose.text) > _LONGEST_ENTRY:
            raise _Unclear(f"it is longer than the limit of {_LONGEST_ENTRY:,} characters")
        found = [{"kind": prose.kind} | common | fields for fields in _READERS[prose.kind](prose)]
        edits = [convert(fields, KINDS[fields["kind"]]) for fields in found]
        if mistake := next(filter(None, (edit.mistake() for edit in edits)), None):
            raise _Unclear(mistake)
        if doubt := doubt_about(prose.kind, prose.anchor, prose.decision, found):
            raise _Unclear(doubt)
    except (_Unclear, ValidationError) as error:
        text = " ".join(prose.text.split())
        return [Entry(prose.kind or "unknown", at, None, text[:200], f"the entry cannot be read: {error}")]
    return [Entry(edit.kind, at, edit) for edit in edits]


def _says_more(prose: Prose) -> bool:
    return bool(
        re.search(r"(?:\b(?:but|except|and|so)|[,;.]) (?:set|change|raise|lower)\b", prose.decision, re.IGNORECASE)
    )


def _names(text: str) -> dict[str, list[str]]:
    """The names in backticks, under the noun that stands before them, or under "" when none does."""
    found: dict[str, list[str]] = {}
    for noun, names in _NAMED.findall(re.sub(r"(?<=\s)\([^()]*\)", "", text)):
        noun = {"anchor": "", "parameter": "key", "param": "key", "comment": "frame"}.get(noun.lower(), noun.lower())
        found.setdefault(noun.split()[-1] if noun else "", []).extend(re.findall(_CODE, names))
    return found


def _one(values: list[Any], what: str) -> Any:
    distinct = list({json.dumps(value): value for value in values}.values())
    if len(distinct) != 1:
        raise _Unclear(f"it gives {'more than one' if distinct else 'no'} {what} in backticks")
    return distinct[0]


def _anchors(prose: Prose, *nouns: str) -> list[str]:
    names = _names(re.split(_ARROW, prose.anchor)[0])
    found = next((names[noun] for noun in (*nouns, "") if noun in names), [])
    if not found:
        raise _Unclear(f"it names no {nouns[0]} in backticks")
    return found


def _value(text: str) -> Any:
    """A value as YAML reads it. One that YAML would respell or cannot read is the text itself."""
    try:
        value = parse(f"v: {text}", "value").data["v"]
    except (GxsmithError, TypeError):
        return text
    is_exact = isinstance(value, list | dict) or text[:1] in ("'", '"') or json.dumps(value) == text.lower()
    return value if is_exact else text


def _new_values(text: str) -> list[Any]:
    sentences = [part for part in re.split(r"(?<=[.;])\s+(?=[A-Za-z*])", text) if _NEW_VALUE.search(part)]
    matches = [match for sentence in sentences for match in _NEW_VALUE.finditer(sentence)]
    if any(match["more"] for match in matches) or (sentences and _HEDGE.search(sentences[0])):
        raise _Unclear("its value is open to choice")
    return [match[1] or match[2] for match in matches]


def _change_parameter(prose: Prose) -> Iterator[Fields]:
    names = _names(prose.anchor)
    if "input" in names and "step" not in names and "" not in names:
        if names.get("key", ["default"]) != ["default"]:
            raise _Unclear("of an input, it can change only the default")
        value = _value(_one(_new_values(prose.text), "new value").removeprefix("default: "))
        yield from ({"input": name, "value": value} for name in names["input"])
        return
    steps, keys = _anchors(prose, "step"), names.get("key", [])
    values: dict[str, str] = {}
    for key, code, bare in _ASSIGNMENT.findall(prose.text):
        if not code + bare or values.setdefault(key, code + bare) != code + bare:
            raise _Unclear(f"the value of {quoted(key)} is only described")
    listed = re.findall(rf"^[ \t]+[-*+]\s+{_CODE}", prose.decision, re.MULTILINE)
    if not values:
        keys = keys or _names(prose.decision).get("key", []) or names.get("", [])[: "step" in names]
        inline = [(key, value) for key, value in _INLINE_ASSIGNMENT.findall(prose.text) if _is_meant(key, keys)]
        if inline and not _HEDGE.search(prose.decision.partition(". ")[0]):
            values = {k: _one([v for name, v in inline if _is_meant(name, [k])], "value") for k in keys or dict(inline)}
        else:
            candidates = [value for value in _new_values(prose.text) if value not in keys]
            values = {_one(keys, "key") if keys else "default": _one(candidates, "new value")}
    if unset := [key for key in (*keys, *listed) if key not in values]:
        raise _Unclear(f"it gives no value for {quoted(unset[0])}")
    for step in steps:
        for key, text in values.items():
            if key == "default" and not keys:
                yield {"input": step, "value": _value(text)}
            else:
                yield {"step": step, "parameter": key, "value": _value(text)}


def _is_meant(name: str, keys: list[str]) -> bool:
    return not keys or any(name in (key, key.rpartition("|")[2]) for key in keys)


def _subject(prose: Prose) -> Fields:
    names = _names(re.split(_ARROW, prose.anchor)[0])
    noun = next((noun for noun in ("output", "input", "step") if noun in names), "")
    if noun == "output" and "step" in names:
        raise _Unclear("it names both a step and an output")
    return {noun or "name": _one(names.get(noun, []), "label")}


def _relabel(prose: Prose) -> Iterator[Fields]:
    labels = [text.strip("\"'") if text[0] in "\"'" else text for text in _new_values(prose.text)]
    yield _subject(prose) | {"to": _one(labels, "new label")}


def _annotate(prose: Prose) -> Iterator[Fields]:
    if frames := _names(prose.anchor).get("frame"):
        if re.match(r"\W*(?:remove|delete|drop)\b", prose.decision or prose.intent, re.IGNORECASE):
            yield from ({"kind": "remove-comment", "comment": frame} for frame in frames)
        else:
            yield {"kind": "set-comment", "comment": _one(frames, "frame"), "text": _new_text(prose)}
    elif re.fullmatch(r"\W*(?:anchor\W*)?(?:the )?workflow(?: `?(?:doc|annotation)`?)?\W*", prose.anchor, re.I):
        yield {"to": _new_text(prose)}
    else:
        yield _subject(prose) | {"to": _new_text(prose)}


def _new_text(prose: Prose) -> str:
    texts = _new_values(prose.text) or re.findall(r"""(?:doc|annotation|text|title)\W*?: *[`"](.+?)[`"]""", prose.text)
    return str(_one([text[1:-1] if text[0] == text[-1] == '"' else text for text in texts], "new text"))


def _removal(noun: str) -> Callable[[Prose], Iterator[Fields]]:
    return lambda prose: ({noun: name} for name in _anchors(prose, noun))


def _new_label(prose: Prose) -> str:
    labels = _names(prose.text).get("label") or re.findall(rf"\b(?:as|labelled|labeled|named) {_CODE}", prose.text)
    labels = re.findall(rf"^new {_CODE}$", prose.anchor) or labels
    return str(_one(labels or [name for name in re.findall(_CODE, prose.anchor) if name != "new"], "label"))


def _expose(prose: Prose) -> Iterator[Fields]:
    names = _names(prose.text)
    steps = names.get("step") or [name for name in _names(prose.anchor).get("", []) if name != "new"]
    ports = names.get("port") or names.get("output", [])
    labels = names.get("label") or re.findall(
        rf"\b(?:as|labelled|labeled|to(?= workflow))(?: workflow output| output)? {_CODE}", prose.text
    )
    references = [name for name in re.findall(_CODE, prose.text) if "/" in name and name not in labels]
    if references and not names.get("step"):
        step, _, port = _one(references, "source").rpartition("/")
        labels = labels or [name for name in re.findall(_CODE, prose.anchor) if name not in ("new", step, *references)]
        steps, ports = [step], [port]
    label = _one(labels, "label")
    yield {"step": _one(steps, "step"), "port": _one([p for p in ports if p != label] or ports, "port"), "label": label}


def _rewire(prose: Prose) -> Iterator[Fields]:
    names = _names(re.split(_ARROW, prose.anchor)[0])
    ports = names.get("port") or names.get("input") or names.get("key") or []
    sources = _new_values(prose.text) or re.findall(rf"(?:\bfrom|\bsource:?|\u2190|<-)\s+{_CODE}", prose.text)
    if names.keys() == {"output"}:
        fields = {"output": _one(names["output"], "output")}
    else:
        fields = {"step": _one(_anchors(prose, "step"), "step"), "port": _one(ports, "port")}
    yield fields | {"source": _one([source for source in sources if source not in ports], "source")}


def _add_input(prose: Prose) -> Iterator[Fields]:
    fields: Fields = {"label": _new_label(prose)}
    for key in ("type", "collection_type", "format", "default", "optional"):
        pattern = rf"\b{key}`?:?\s+{_VALUE}|`{key}:\s*([^`\n]+)`"
        if written := ["".join(match) for match in re.findall(pattern, prose.text, re.IGNORECASE | re.MULTILINE)]:
            fields[key] = _value(_one(written, key))
        elif re.search(rf"\b{key}\b", prose.text, re.IGNORECASE) and key != "type":
            raise _Unclear(f"it only describes `{key}`")
    if "type" not in fields and "collection_type" not in fields:
        fields["type"] = _one([name for name in re.findall(_CODE, prose.text) if name in INPUT_TYPES], "type")
    yield fields


def _version(prose: Prose) -> Fields:
    versions = re.findall(rf"(?:{_ARROW}|\bto (?:version )?)`?(\d[\w.+-]*\w)`?", prose.text)
    versions = versions or re.findall(r"\b(?<!from )(?:tool_)?version:? `?(\d[\w.+-]*\w)`?", prose.text)
    return {"version": _one(versions, "version")} if versions else {}


def _state(prose: Prose) -> Fields:
    pairs = _ASSIGNMENT.findall(prose.text)
    if any(not code + bare for _, code, bare in pairs):
        raise _Unclear("the value of a parameter is only described")
    return {key: _value(code + bare) for key, code, bare in pairs}


def _add_step(prose: Prose) -> Iterator[Fields]:
    tools = _names(prose.text).get("tool") or re.findall(rf"\b(?:tool_id:?|runs?|running) {_CODE}", prose.text)
    wires = dict(re.findall(rf"{_CODE}\s*(?:\u2190|<-|from|takes)\s*{_CODE}", prose.text))
    wires = {port: source for port, source in wires.items() if port not in tools}
    if not wires:
        sources = re.findall(rf"\b(?:on|from|consumes|consuming|fed by|input:?)(?: input| the)? {_CODE}", prose.text)
        wires = {"TODO_input": _one(sources, "source")}
    label = _new_label(Prose("", re.sub(rf"\btool:? {_CODE}", "", prose.anchor), prose.decision))
    yield {"label": label, "tool": _one(tools, "tool"), "in": wires, "state": _state(prose)} | _version(prose)


def _replace_tool(prose: Prose) -> Iterator[Fields]:
    version = _version(prose)
    tools = re.findall(rf"(?:{_ARROW}|\b(?:with|by|to|new tool:?)\s+(?:tool(?:_id)? )?){_CODE}", prose.text)
    tools = [tool for tool in tools if not tool[0].isdigit()] or _names(prose.decision).get("tool", [])
    change = {"tool": _one(tools, "new tool")} if tools or not version else {}
    for step in _anchors(prose, "step"):
        yield {"step": step, "state": _state(prose)} | change | version


_READERS: dict[str, Callable[[Prose], Iterator[Fields]]] = {
    "change-parameter": _change_parameter,
    "relabel": _relabel,
    "annotate": _annotate,
    "remove-step": _removal("step"),
    "remove-input": _removal("input"),
    "remove-output": _removal("output"),
    "expose-output": _expose,
    "add-output": _expose,
    "rewire": _rewire,
    "add-input": _add_input,
    "add-step": _add_step,
    "replace-tool": _replace_tool,
}
