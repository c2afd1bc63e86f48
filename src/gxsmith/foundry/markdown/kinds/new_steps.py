"""Read an add-step entry. The tool is named as the entry names it, and is resolved later."""

import re

from gxsmith.foundry.markdown.fields.new_label import new_label
from gxsmith.foundry.markdown.fields.sources import Reference, find_references, placeholder, source_fields
from gxsmith.foundry.markdown.fields.tool_names import find_settings, find_tool, find_version, is_shed_id, may_be_tool
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import anchor_for
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question
from gxsmith.foundry.markdown.words import HOLE, says
from gxsmith.patterns import lazy_regex

__all__ = ["add_step"]

_OPERATION = lazy_regex(r"\b(?:add|insert) an? (?:new )?([\w -]{3,40}?) step\b", re.IGNORECASE)
"""Matches "Add a morphological opening step"."""
_OPENING_NAME = lazy_regex(r"([\w-]+(?: [\w-]+){0,2}?)(?:,| on )")
"""Matches the name in "samtools flagstat on ..."."""
_RUNS_SOMETHING = lazy_regex(r"\b(?:runs?|running|using|uses|tool:?) (?!on\b|it\b|after\b)", re.IGNORECASE)
_TAKES = lazy_regex(
    rf"(?: input| port)? ?(?:←|<-|(?:taken |coming )?from|takes|=|:|is fed by)(?: the)?(?: workflow)?(?: input)? {HOLE}"
)
"""Follows the new step's own port, as in "`input1` from `Reads`"."""
_PORT_SHAPE = lazy_regex(r"[a-z][\w|]*")


def add_step(reading: EntryReading) -> list[Fields]:
    """A new step, with its tool, its sources and any settings that the entry spells out."""
    fields = reading.known
    fields |= find_version(reading, None)
    if wires := _wires(reading):
        fields["in"] = wires
    if state := find_settings(reading, None):
        fields["state"] = state
    tools = [mention for mention in reading.free if _is_marked_as_tool(reading, mention)]
    texts = [mention for mention in reading.free if mention.is_cited and mention.follows("describes")]
    if texts:
        fields["annotation"] = texts[0].text
        reading.use(texts[0])
    labels = [mention for mention in reading.free if all(mention.text != tool.text for tool in tools)]
    fields["label"] = new_label(reading, labels, "the step's label", "label")
    fields["tool"] = find_tool(reading, tools, "runs_tool", None, needs_witness=False) or _operation(reading)
    if not wires:
        raise Question("what does the step read? The entry names no input or step that the workflow has", "in")
    return [dict(fields)]


def _is_marked_as_tool(reading: EntryReading, mention: Mention) -> bool:
    if is_shed_id(mention):
        return not mention.is_rejected
    if not may_be_tool(mention) or not (mention.follows("runs_tool") or mention.noun == "tool"):
        return False
    if mention.noun == "step" and (reading.is_witnessed(mention) or mention.before.endswith("step ")):
        return False
    if not mention.follows("names_tool") and says(mention.before, "names_tool"):  # "run A with `b`"
        return False
    is_added = mention.before.lower().endswith(("add ", "insert "))
    return not (is_added and _RUNS_SOMETHING.search(reading.entry.intent))  # "add `A`, which runs B"


def _operation(reading: EntryReading) -> str:
    """What the step is to do, where no tool is marked as such. The draft leaves the tool to be found."""
    for clause in reading.intent:
        if operation := _OPERATION.search(clause.text):
            return operation[1]
    opening = next(
        (_OPENING_NAME.match(clause.text.strip()) for clause in reading.intent if not clause.is_speech), None
    )
    if opening and not says(opening[1], "no_tool", "orders", "other_orders"):
        return opening[1]
    return f"a tool for: {reading.known['label']}"


def _wires(reading: EntryReading) -> Fields:
    if reading.names.workflow is None:
        cited = [mention for mention in reading.free if mention.is_cited and mention.follows("upstream")][:1]
        reading.use(*cited)
        return {"TODO_input": cited[0].text} if cited else {}
    wires: Fields = {}
    sources = _sources(reading)
    for reference in sources:
        source = source_fields(reading, reference)
        port = _own_port(reference)
        reading.use(reference.mention, *filter(None, [port]))
        if source not in wires.values():
            name = port.text if port else placeholder(reference.mention, "input")
            wires[name if name not in wires else f"{name}_{len(wires) + 1}"] = source
    _check_expected_source(reading, sources)
    levels = {reference.step.workflow for reference in sources}
    if len(levels) == 1 and (outer := levels.pop().parent):
        reading.known["within"] = anchor_for(outer)
    return wires


def _check_expected_source(reading: EntryReading, sources: list[Reference]) -> None:
    expected = find_references(reading, [m for m in reading.witnesses if m.is_cited and m.follows("reads_from")], None)
    if sources and expected and not {one.step for one in expected} & {one.step for one in sources}:
        names = f"`{sources[0].mention.text}` and the acceptance note `{expected[0].mention.text}`"
        raise Question(f"the intent says {names}: what does the step read?", "in")


def _sources(reading: EntryReading) -> list[Reference]:
    """What the new step reads. A step that only says where the new one stands is no source, if another is given."""
    found = find_references(reading, [mention for mention in reading.mentions if _may_be_source(mention)], None)
    fed = [one for one in found if _is_fed_from(one)]
    fed = [one for one in fed if not one.mention.clause.is_speech] or fed
    placed = [one for one in found if one.mention.follows("placed") and not one.mention.follows("downstream")]
    sources = fed or placed[:1]
    return [one for one in sources if one.port or not any(other.step is one.step and other.port for other in sources)]


def _may_be_source(mention: Mention) -> bool:
    is_tool = mention.style == "label" and mention.follows("runs_tool") and not mention.follows("upstream")
    return not (is_tool or mention.follows("labels_it", "rejected") or mention.clause.is_reason)


def _is_fed_from(reference: Reference) -> bool:
    """Only a name that the wording leads up to as a source is connected. Others are left over, and asked about."""
    mention = reference.mention
    if _own_port(reference) or mention.follows("upstream"):
        return True
    if mention.follows("downstream", "placed") or mention.clause.keeps:
        return False
    is_listed = says(mention.before, "upstream") and mention.before.rstrip().endswith((",", "and", "the", "input", "("))
    return reference.port is not None or bool(is_listed) or (reference.step.is_input and mention.is_cited)


def _own_port(reference: Reference) -> Mention | None:
    mentions = reference.mention.clause.mentions
    index = mentions.index(reference.mention)
    earlier = [mention for mention in mentions[:index] if mention is not reference.port_mention]
    port = earlier[-1] if earlier else None
    if port is None or port.style != "code":
        return None
    is_port = _PORT_SHAPE.fullmatch(port.text) and _TAKES.match(port.after)
    return port if is_port and not port.follows("names_tool", "labels_it") else None
