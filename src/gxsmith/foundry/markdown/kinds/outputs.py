"""Read expose-output and add-output entries."""

import re

from gxsmith.foundry.markdown.fields.keys import unmarked_names
from gxsmith.foundry.markdown.fields.new_label import new_label, paired_label
from gxsmith.foundry.markdown.fields.sources import Reference, find_references, placeholder, port_of
from gxsmith.foundry.markdown.fields.targets import find_target
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import anchor_for, is_tool_of, ports_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question, ticked
from gxsmith.foundry.markdown.words import HOLE
from gxsmith.patterns import lazy_regex

__all__ = ["expose_output"]

_PORT_AS_LABEL = rf"{HOLE} (?:as|under the label) {HOLE}"
_EXPOSED = lazy_regex(
    rf"(?:(?:expose|publish|promote) )?{_PORT_AS_LABEL}(?:(?:,|,? and) {_PORT_AS_LABEL})*", re.IGNORECASE
)


def expose_output(reading: EntryReading) -> list[Fields]:
    """A port of a step becomes a workflow output with a label."""
    reference = _source(reading)
    if reference and len(ports := _listed_ports(reading, reference)) > 1:
        reading.use(reference.mention, *ports.values())
        reading.steps.append(reference.step)
        return [
            {"step": anchor_for(reference.step), "port": port, "label": paired_label(reading, port)} for port in ports
        ]
    if reference is None:
        return [_as_written(reading)]
    step = reference.step
    noun = "input" if step.is_input else "step"
    reading.known[noun] = anchor_for(step)
    reading.steps.append(step)
    reading.use(reference.mention)
    if reference.port_mention:
        reading.use(reference.port_mention)
    labels = [mention for mention in reading.mentions if _may_be_label(reading, mention, reference)]
    try:
        reading.known["label"] = label = new_label(reading, labels, "the output's label", "label")
    except Question:
        reading.known["port"] = reference.port
        raise
    port = port_of(reading, reference, label)
    if port and port.startswith("TODO_"):
        taken = [output.source.port for output in step.workflow.outputs if output.source.step is step]
        port = placeholder(reading.decisive[-1], label)
        port = placeholder(reference.mention, port.removeprefix("TODO_"))
        port = port if port not in taken else f"{port}_{len(taken) + 1}"
    reading.facts |= {f"{step.short_name}/{port}", "hide", "hide: true"}
    return [{noun: anchor_for(step), "label": label} | ({"port": port} if port else {})]


def _listed_ports(reading: EntryReading, reference: Reference) -> dict[str, Mention]:
    """The ports that the entry asks for: those in the anchor, and those that it exposes "as" something."""
    known = ports_of(reference.step)
    if not reference.step.known_ports():
        known += [port.text for port in _exposed_as(reading)]
    mentions = [mention for mention in reading.mentions if mention.text in known and not mention.is_aside]
    return {
        m.text: m
        for m in mentions
        if m.clause.field == "anchor" or (m.after.startswith((" as §", " under the label §")) and not m.is_kept)
    }


def _may_be_label(reading: EntryReading, mention: Mention, reference: Reference) -> bool:
    if mention in (reference.mention, reference.port_mention):
        return False
    is_fact = mention.text in ports_of(reference.step) or mention.text in (reference.port, reference.mention.text)
    is_fact = is_fact or is_tool_of(reference.step, mention.text) or len(reading.names.split(mention.text)) > 1
    return not is_fact or mention.follows("labels_it")


def _source(reading: EntryReading) -> Reference | None:
    """The step in the anchor or, for a new output, the only one in the intent."""
    in_anchor = [mention for mention in reading.mentions if mention.clause.field == "anchor"]
    if any(reading.names.steps(mention.text) and not mention.follows("labels_it") for mention in in_anchor):
        target = find_target(reading, "step", "input")
        if target.step is None:
            return None
        ports = [m for m in reading.free if m in in_anchor and m.text in ports_of(target.step) and not m.is_aside]
        named = [
            m for m in reading.free if m in in_anchor and m.is_cited and not m.is_aside and not m.follows("names_it")
        ]
        named = [m for m in named if m.noun in ("output", "port") or m.before.endswith(("/ ", "> ", "\u203a "))]
        named = [m for m in named if not re.search(r"(?:new|workflow) output:? $", m.before)]
        port = next(iter(ports or named or _exposed_as(reading)), None)
        unmarked = [word for word in unmarked_names(reading, "output", "port") if word in ports_of(target.step)]
        return Reference(target.mention, target.step, port.text if port else next(iter(unmarked), None), port)
    candidates = [m for m in reading.mentions if not (m.follows("labels_it") or m.is_rejected or m.clause.is_reason)]
    found = find_references(reading, candidates, None)
    found = [one for one in found if not one.mention.is_kept or one.port] or found
    if len({reference.step for reference in found}) > 1:
        found = [one for one in found if one.mention.is_cited and not one.mention.clause.is_speech] or found
    if len({reference.step for reference in found}) > 1:
        raise Question(f"which of {ticked(one.mention.text for one in found)} makes the output?", "step")
    return max(found, key=lambda one: one.port is not None) if found else None


def _exposed_as(reading: EntryReading) -> list[Mention]:
    """The ports in clauses such as "Expose `log` as `Log`", or "`log` as `Log`" in a list."""
    ports = [
        port for clause in reading.intent if _EXPOSED.fullmatch(clause.text.strip()) for port in clause.mentions[::2]
    ]
    return [
        port for port in ports if port.style == "code" and port.text.isidentifier() and port.text not in reading.names
    ]


def _as_written(reading: EntryReading) -> Fields:
    """The entry names no step that is known. Its own nouns tell the parts, and the engine judges them."""
    cited = [mention for mention in reading.mentions if mention.is_cited and mention.text != "new"]
    paths = [mention for mention in cited if "/" in mention.text and not mention.follows("labels_it")]
    steps = [mention for mention in cited if mention.noun == "step"] or cited[:1]
    ports = [mention for mention in cited if mention.noun in ("port", "output") and not mention.follows("names_it")]
    if paths:
        step, _, port = paths[0].text.rpartition("/")
        reading.use(paths[0])
    elif steps and ports:
        step, port = steps[0].text, ports[0].text
        reading.use(steps[0], ports[0])
    else:
        raise Question(
            "which step makes the output, and on which port? The entry names none that the workflow has", "step"
        )
    return {"step": step, "port": port, "label": new_label(reading, reading.free, "the output's label", "label")}
