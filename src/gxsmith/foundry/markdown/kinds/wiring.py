"""Read a rewire entry. The present connection tells the old source from the new one."""

from collections.abc import Callable

from gxsmith.foundry.markdown.fields.keys import unmarked_names
from gxsmith.foundry.markdown.fields.sources import Reference, find_references, source_fields
from gxsmith.foundry.markdown.fields.targets import AnchoredPart, find_targets
from gxsmith.foundry.markdown.text.mentions import REFERENCE, Mention
from gxsmith.foundry.markdown.text.names import anchor_for, flat_key, keys_named, ports_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question, ticked
from gxsmith.foundry.markdown.words import ends_with, says
from gxsmith.workflow import Source, Step, Workflow

__all__ = ["rewire"]


def rewire(reading: EntryReading) -> list[Fields]:
    """An edit for each step in the anchor, or for an output."""
    edits = []
    targets = find_targets(reading, "step", "output")
    anchors = {target.mention for target in targets}
    mentions = reading.free
    for target in targets:
        fields: Fields = {target.noun: target.anchor}
        present = [target.output.source] if target.output else []
        port_mention = None
        if target.noun == "step":
            port, port_mention = _port(reading, target.step, [m for m in reading.mentions if m not in anchors])
            fields["port"] = reading.known["port"] = port
            link = target.step.connections.get(port) if target.step else None
            present = link.sources if link else []
        rest = [mention for mention in mentions if mention is not port_mention and mention.noun != "key"]
        edits.append(fields | {"source": _sources(reading, target, present, rest)})
    return edits


def _port(reading: EntryReading, step: Step | None, mentions: list[Mention]) -> tuple[str, Mention | None]:
    """The input that gets another source: one in the anchor, one in the intent, or the only one it can be."""
    in_anchor = [mention for mention in mentions if mention.clause.field == "anchor"]
    declared = [
        m for m in in_anchor if m.is_cited and m.noun in ("port", "input", "key") and m.text not in reading.names
    ]
    found = _known_port(step, in_anchor)
    if found is None and declared and declared[-1].text != "tool_state":
        found = flat_key(declared[-1].text) if step else declared[-1].text, declared[-1]
    if found := found or _known_port(step, mentions):
        reading.use(found[1])
        return found
    if step is None:
        raise Question("which input of the step gets the new source?", "port")
    linked = {name: link.sources for name, link in step.connections.items() if link.sources and name != "when"}
    olds = [one for one in find_references(reading, reading.free, step.workflow) if not one.mention.is_kept]
    by_word = [name for word in unmarked_names(reading, "port", "input", "key") for name in keys_named(step, word)]
    by_source = [name for name, sources in linked.items() if any(_is_among(old, sources) for old in olds)]
    for names in (by_word, by_source, list(linked)):
        if len(names) == 1:
            return names[0], None
    raise Question(f"which input of {step.title} gets the new source? It has {ticked(linked)}", "port")


def _known_port(step: Step | None, mentions: list[Mention]) -> tuple[str, Mention] | None:
    if step is None:
        return None
    named = [(key, mention) for mention in mentions if not mention.is_kept for key in keys_named(step, mention.text)]
    named = [(key, mention) for key, mention in named if not mention.is_aside] or named
    named = [(key, mention) for key, mention in named if not mention.follows("new", "present")] or named
    named = [(key, mention) for key, mention in named if key in step.connections] or named
    if len({key for key, _ in named}) > 1:
        raise Question(f"which of {ticked(key for key, _ in named)} gets the new source?", "port")
    return named[0] if named else None


def _is_among(reference: Reference, sources: list[Source]) -> bool:
    return any(source.step is reference.step and reference.port in (None, source.port) for source in sources)


def _sources(reading: EntryReading, target: AnchoredPart, present: list[Source], mentions: list[Mention]) -> object:
    """All that feeds the port afterwards: one source, a list of them, or None."""
    consumer = target.step or (target.output.source.step if target.output else None)
    if consumer is None:
        return _as_written(reading, mentions)
    found = [one for one in find_references(reading, mentions, consumer.workflow) if one.step is not target.step]
    olds = [one for one in found if _is_among(one, present)]
    for old in olds:
        reading.use(*filter(None, (old.mention, old.port_mention)))
    others = [one for one in found if one not in olds]
    _check_present(others, present if not olds else [])
    news = [one for one in others if not one.mention.is_kept] or _other_port(reading, present)
    leaving = [source for source in present if any(_is_among(old, [source]) for old in olds if not old.mention.is_kept)]
    is_replaced = any(mention.is_cited and mention.follows("new") for mention in reading.free)
    if reading.says("disconnects") and not is_replaced and not any(one.mention.follows("upstream") for one in news):
        return [_as_field(source) for source in present if leaving and source not in leaving] or None
    if not news:
        return (len(present) < 2 and _input_of_entry(reading)) or _as_written(reading, reading.free)
    chosen = _choose(reading, news, consumer.workflow)
    source = source_fields(reading, chosen)
    if present and says(chosen.mention.clause.text, "appends") and not any(old.mention.is_rejected for old in olds):
        if not reading.says("keeps", "beside_it"):
            raise Question(f"does `{chosen.mention.text}` replace {present[0].title}, or join it?", "source")
        return [*map(_as_field, present), source]
    if len(present) > 1 and len(leaving) != 1:
        raise Question(f"the port has {len(present)} sources: which are they to be now?", "source")
    return [source if one in leaving else _as_field(one) for one in present] if len(present) > 1 else source


def _input_of_entry(reading: EntryReading) -> Fields | None:
    """The input that another entry adds, as in "use the input from entry 2"."""
    for clause in reading.intent:
        found = REFERENCE.search(clause.text)
        if found and clause.order and ends_with(clause.text[: found.start()], "input_of"):
            label = reading.earlier_inputs.get(int(found["numbers"])) if found["numbers"].isdecimal() else None
            return {"input": label} if label and not reading.says("appends", "negations") else None
    return None


def _check_present(others: list[Reference], present: list[Source]) -> None:
    """An entry that replaces a source which the port does not have was written for something else."""
    if present:
        for other in others:
            if other.mention.is_cited and other.mention.follows("replaced"):
                problem = f"it takes `{other.mention.text}` to be the source, but that is {present[0].title}"
                raise Question(f"{problem}: does the edit still hold?")


def _other_port(reading: EntryReading, present: list[Source]) -> list[Reference]:
    """The same step and another of its ports, as in "take its `log` instead"."""
    step = present[0].step if len(present) == 1 else None
    if step is None:
        return []
    ports = set(ports_of(step)) - {present[0].port}
    return [Reference(mention, step, mention.text) for mention in reading.free if mention.text in ports]


def _choose(reading: EntryReading, news: list[Reference], level: Workflow) -> Reference:
    """Narrow the candidates until they agree. The acceptance note must not expect another source."""
    names = ticked(one.mention.text for one in news)
    news = [one for one in news if not _is_unwanted(one)]
    witnesses = [one for one in find_references(reading, reading.witnesses, level) if one.step not in reading.steps]
    expected = {one.step for one in witnesses if not one.mention.is_kept}
    tests: list[Callable[[Reference], bool]] = [
        lambda one: one.mention.style != "label" and not one.mention.clause.is_speech,
        lambda one: not one.mention.clause.is_reason and not one.mention.is_aside,
        lambda one: one.step in expected,
        lambda one: bool(one.mention.clause.order),
    ]
    for test in tests:
        if not _agree(news):
            news = [one for one in news if test(one)] or news
    if not _agree(news):
        raise Question(f"which is the new source? The entry names {names}", "source")
    chosen = max(news, key=lambda one: one.port is not None)
    rivals = [
        one for one in witnesses[:1] if one.mention.follows("upstream") and one.mention.clause is reading.acceptance[0]
    ]
    if rivals and chosen.step not in expected:
        raise Question(
            f"the intent says `{chosen.mention.text}` and the acceptance note `{rivals[0].mention.text}`: which?",
            "source",
        )
    reading.use(*(one.mention for one in news))
    reading.decide(chosen.mention)
    reading.is_confirmed = chosen.step in expected
    return chosen


def _is_unwanted(reference: Reference) -> bool:
    """An arrow after a step marks it as the old source, unless it only leads to the step's port."""
    mention = reference.mention
    is_rejected = mention.follows("rejected") if reference.port_mention else mention.is_rejected
    return is_rejected or "currently" in mention.before.lower()


def _agree(references: list[Reference]) -> bool:
    return len({one.step for one in references}) == 1 and len({one.port for one in references} - {None}) <= 1


def _as_field(source: Source) -> object:
    if source.step is None:
        return source.written
    anchor = anchor_for(source.step)
    return {"input": anchor} if source.step.is_input else {"step": anchor, "port": source.port}


def _as_written(reading: EntryReading, mentions: list[Mention]) -> str | None:
    """No source that is known is named. The engine judges the one that the wording points at."""
    if reading.says("appends", "disconnects"):
        raise Question("which sources is the port to have in all?", "source")
    cited = [mention for mention in mentions if mention.is_cited and mention not in reading.used]
    asked = [m for m in cited if m.follows("new") or (m.follows("upstream") and (m.clause.order or "←" in m.before))]
    return reading.decide(reading.choose(asked, "new", "the new source", "source"))
