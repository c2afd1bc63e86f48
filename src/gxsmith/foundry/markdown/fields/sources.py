"""Find the ports that an entry names as the source of a connection or an output."""

import re

from msgspec import Struct

from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import anchor_for, ports_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question, ticked
from gxsmith.foundry.markdown.words import HOLE, is_one_of
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step, Workflow

__all__ = ["Reference", "find_references", "placeholder", "port_of", "source_fields"]

_OWNED = lazy_regex(
    r"(?:the|its|§'s) ((?:[\w-]+ ){0,2}?[\w-]+)(?: outputs?)?(?: of| from| as| produced|$)", re.IGNORECASE
)
_NOT_A_HINT = lazy_regex(r"\b(?:new|step|workflow|outputs?|input|the)\b")


class Reference(Struct, eq=False):
    """A mention of a step or input, with the port if that is written beside it."""

    mention: Mention
    step: Step
    port: str | None = None
    port_mention: Mention | None = None


def find_references(reading: EntryReading, mentions: list[Mention], level: Workflow | None) -> list[Reference]:
    """The steps and inputs of one level among some mentions. The label of an output stands for the port it shows."""
    found = []
    for mention in mentions:
        pieces = reading.names.split(mention.text)
        while len(pieces) > 1 and level and level.parent and not reading.names.steps(pieces[0], level):
            pieces.pop(0)
        has_port = _has_port_beside_it(reading, mention)
        steps = (reading.names.steps_or_tool if has_port else reading.names.steps)(pieces[0], level)
        outputs = [output for _, output in reading.names.outputs(mention.text, level)]
        if len(steps) == 1 and len(pieces) > 1:
            found.append(Reference(mention, steps[0], "/".join(pieces[1:])))
        elif len(steps) == 1:
            found.append(_with_port(mention, steps[0]))
        elif len(outputs) == 1 and outputs[0].source.step:
            found.append(Reference(mention, outputs[0].source.step, outputs[0].source.port))
    ports = [reference.port_mention for reference in found]
    return [reference for reference in found if reference.mention not in ports]


def _has_port_beside_it(reading: EntryReading, mention: Mention) -> bool:
    """Matches the first name of "`sort1` / `out`" in a rewire, and the last of "`out` of `sort1`" in a new output."""
    if reading.kind == "rewire":
        return mention.style == "code" and mention.after.startswith(f" / {HOLE}")
    return reading.kind.endswith("-output") and mention.style == "code" and mention.before.endswith(f"{HOLE} of ")


def _with_port(mention: Mention, step: Step) -> Reference:
    """The port stands next to the step: "the `log` output of `A`", or "`A`, output `log`"."""
    mentions, ports = mention.clause.mentions, ports_of(step)
    index = mentions.index(mention) if mention in mentions else -2
    if index > 0 and re.search(r"§(?: \w+){0,2} (?:of|from|on)(?: [\w-]+){0,3} $", mention.before):
        other = mentions[index - 1]
        is_called_one = other.noun == "output" or (bool(step.plan) and mention.before.endswith("§ of "))
        if other.text in ports or (is_called_one and other.is_cited and step.known_ports() is None):
            return Reference(mention, step, other.text, other)
    if 0 <= index < len(mentions) - 1 and re.match(
        r"(?:'s| step)?[ ,(/→>\u203a]+(?:its )?(?:output|port)?:? ?§", mention.after
    ):
        other = mentions[index + 1]
        if other.text in ports or (other.noun in ("output", "port") and other.is_cited and not step.is_input):
            return Reference(mention, step, other.text, other)
    return Reference(mention, step)


def port_of(reading: EntryReading, reference: Reference, hint: str = "") -> str | None:
    """The port that a reference means. On a step whose tool is still to be found, it is a placeholder."""
    step = reference.step
    if reference.port_mention:
        reading.use(reference.port_mention)
    if step.is_input:
        return None
    if reference.port is not None:
        return reference.port
    ports = ports_of(step)
    named = [mention for mention in reading.free if mention.text in ports and not mention.is_rejected]
    elsewhere = find_references(reading, [*reading.mentions, *reading.witnesses], step.workflow)
    given = {mention.text for mention in named}
    given = given or {
        other.port for other in elsewhere if other.step is step and other.port and not other.mention.is_rejected
    }
    if len(given) == 1:
        reading.use(*named)
        return given.pop()
    if step.plan and (step.place is None or len(ports) != 1):
        return placeholder(reference.mention, hint or "output")
    if len(ports) == 1 and step.known_ports() is not None:
        return ports[0]
    words = set(re.findall("[a-z0-9]+", reference.mention.clause.text.lower()))
    spelt = [port for port in ports if _telling_words(port) == {port.lower()} and port.lower() in words]
    spelt = spelt or [port for port in ports if words & _telling_words(port)]
    is_only_one = len(ports) == 1 and reading.kind in ("rewire", "add-step")
    if len(spelt) == 1 or is_only_one:
        return (spelt or ports)[0]
    raise Question(
        f"which output of {step.title} is meant? It has {ticked(ports) or 'none that the file lists'}", "port"
    )


def _telling_words(port: str) -> set[str]:
    """The words by which prose may describe a port: "the BAM" is ``bam_output``."""
    words = re.findall("[a-z0-9]{3,}", port.lower())
    return {word for word in words if not is_one_of(word, "filler", "no_tool", "any_port")}


def placeholder(mention: Mention, fallback: str) -> str:
    """A draft's name for a port that the entry only describes: "the HTML report of" gives ``TODO_html_report``."""
    described = _OWNED.findall(mention.before.rstrip()) or _OWNED.findall("§" + mention.after)
    hint = _NOT_A_HINT.sub("", described[-1].lower()).strip() if described else ""
    return "TODO_" + ("_".join(re.findall("[a-z0-9]+", hint or fallback.lower())) or "output")


def source_fields(reading: EntryReading, reference: Reference) -> Fields:
    """A reference as the ``source`` of an edit."""
    anchor = anchor_for(reference.step)
    port = port_of(reading, reference)
    reading.facts |= {reference.step.short_name, f"{reference.step.short_name}/{port}"}
    return {"input": anchor} if reference.step.is_input else {"step": anchor, "port": port}
