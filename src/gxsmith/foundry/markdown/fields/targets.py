"""Find the steps, inputs and outputs that an entry's anchor names."""

import re

from msgspec import Struct

from gxsmith.edit.anchors import Anchor
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import anchor_for, is_tool_of, keys_named, ports_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Question, ticked
from gxsmith.foundry.markdown.words import is_one_of
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Step, Workflow

__all__ = ["AnchoredPart", "find_target", "find_targets"]

_FEEDS = lazy_regex(r"(?: (?:should|must|is to|will|now))* (?:feeds?|goes|go|drives?)\b")
_GOES_TO = lazy_regex(r"\b(?:into|to)\b")
_LIST_JOINT = lazy_regex(r"§(?: \([^()]*\))?(?:,? and |, | [&+] |; )(?:(?:the|workflow|step|input|output) )*$")
_OWN_STEP = lazy_regex(r"§ and (?:its|the) (?:\w+ ){1,2}step,? $")  # `A` and its mapping step, `B`


class AnchoredPart(Struct, frozen=True):
    """A part that an entry names. ``step`` and ``output`` are None when the workflow does not have it."""

    noun: str
    anchor: Anchor
    mention: Mention
    step: Step | None = None
    output: Output | None = None


def find_target(reading: EntryReading, *nouns: str) -> AnchoredPart:
    """The one part that the entry is about."""
    targets = find_targets(reading, *nouns)
    if len(targets) > 1:
        raise Question(f"it names {ticked(target.mention.text for target in targets)}: which edit is for which?")
    return targets[0]


def find_targets(reading: EntryReading, *nouns: str) -> list[AnchoredPart]:
    """The first part in the anchor that is one of ``nouns``, and those that are listed with it."""
    mentions = [mention for clause in (*reading.anchor, *reading.prose_anchor) for mention in clause.mentions]
    if reading.prose_anchor and reading.kind == "rewire":
        mentions = _consumers(mentions)
    mentions = [
        mention for mention in mentions if not is_one_of(mention.text, "anchor_terms") or mention.text in reading.names
    ]
    is_source = reading.kind in ("add-output", "expose-output")
    first = _first(reading, [mention for mention in mentions if is_source or not mention.follows("elsewhere")], nouns)
    targets = [first]
    if first.mention in mentions:
        for mention in mentions[mentions.index(first.mention) + 1 :]:
            if mention.is_aside != first.mention.is_aside or mention.noun == "key":
                continue
            is_listed = _LIST_JOINT.search(mention.before) or not mention.before.strip().removeprefix("and")
            is_listed = is_listed or (reading.kind == "remove-step" and bool(_OWN_STEP.search(mention.before)))
            is_key = first.step is not None and bool(
                keys_named(first.step, mention.text) or mention.text in ports_of(first.step)
            )
            if not is_listed or is_key or mention.noun not in ("", first.noun):
                break
            other = _resolve(reading, mention, (first.noun,), mentions)
            if other is None and mention.is_cited and (" and " in mention.before or _is_plural(reading)):
                other = AnchoredPart(first.noun, mention.text, mention)
            if other is None:
                break
            targets.append(other)
    reading.use(*(target.mention for target in targets))
    reading.steps += [target.step for target in targets if target.step]
    outers = [outer for step in reading.steps for outer in step.path[:-1]]
    reading.use(*(mention for mention in mentions if set(reading.names.steps(mention.text)) & set(outers)))
    reading.known[first.noun] = first.anchor
    return targets


def _consumers(mentions: list[Mention]) -> list[Mention]:
    """In a sentence about a connection, what is fed may come last: "`A` should feed `x` of `B`"."""
    for index, mention in enumerate(mentions):
        if _FEEDS.match(mention.after) or (mention.follows("routes") and _GOES_TO.search(mention.after)):
            return mentions[index + 1 :]
    return mentions


def _is_plural(reading: EntryReading) -> bool:
    return bool(re.match(r"\W*(?:anchors|steps|inputs|outputs)\b", reading.entry.anchor))


def _first(reading: EntryReading, mentions: list[Mention], nouns: tuple[str, ...]) -> AnchoredPart:
    main = [mention for mention in mentions if not mention.is_aside]
    for mention in main:
        if target := _resolve(reading, mention, nouns, mentions):
            return _innermost(reading, target, nouns, mentions)
        is_part = mention.noun in nouns and mention.is_cited
        is_tool = any(is_tool_of(step, mention.text) for other in mentions for step in reading.names.steps(other.text))
        running = reading.names.running(mention.text) if is_part and mention.noun == "step" else []
        if len(running) == 1 and running[0].label is None:  # "the `fastp` step"
            return AnchoredPart("step", anchor_for(running[0]), mention, running[0])
        if is_part and not is_tool and not any(other.noun == "step" and other is not mention for other in main):
            return AnchoredPart(mention.noun, mention.text, mention)  # the engine says what the workflow has instead
    for mention in mentions:
        if target := _resolve(reading, mention, nouns, mentions) if mention.is_aside else None:
            return target
    if target := _by_tool_or_key(reading, mentions, nouns):
        return target
    cited = [mention for mention in main if mention.is_cited and mention.noun in ("", *nouns)]
    if cited and (reading.names.workflow is None or cited[0].text not in reading.names):
        is_open = not cited[0].noun and {"step", "input", "output"} <= set(nouns)
        return AnchoredPart("name" if is_open else cited[0].noun or nouns[0], cited[0].text, cited[0])
    raise Question(f"which {' or '.join(nouns)} is it about? The anchor names none that the workflow has", nouns[0])


def _resolve(
    reading: EntryReading, mention: Mention, nouns: tuple[str, ...], mentions: list[Mention]
) -> AnchoredPart | None:
    name = mention.text
    outers = [step for other in mentions if other is not mention for step in reading.names.steps(other.text)]
    levels = [step.subworkflow for step in outers if step.subworkflow]
    is_inside = bool(re.match(r"[ ,(]*(?:inside|in|within|of)\b", mention.after)) or " / " in mention.before[-3:]
    for level in [*(levels if is_inside else ()), None]:
        found = [
            AnchoredPart("input" if step.is_input else "step", anchor_for(step), mention, step)
            for step in reading.names.steps(name, level)
        ]
        for view, output in reading.names.outputs(name, level):
            found.append(AnchoredPart("output", anchor_for(output, view), mention, output=output))
        if found := [target for target in found if target.noun in nouns]:
            return _one(reading, mention, found, levels)
    return None


def _one(
    reading: EntryReading, mention: Mention, found: list[AnchoredPart], levels: list[Workflow]
) -> AnchoredPart | None:
    if mention.noun in ("step", "input", "output"):
        fitting = [target for target in found if target.noun == mention.noun]
        found = fitting or [target for target in found if target.noun == "input" and mention.noun == "step"]
    if len(found) > 1:
        found = [target for target in found if not isinstance(target.anchor, list)] or found
    if len(found) > 1:
        found = [target for target in found if target.step and target.step.workflow in levels] or found
    if len(found) > 1:
        asked = " ".join(clause.text for clause in reading.request if not clause.keeps).lower()
        found = [target for target in found if re.search(rf"\b{target.noun}\b", asked)] or found
    if len(found) > 1:
        nouns = " or the ".join(dict.fromkeys(target.noun for target in found))
        raise Question(f"{len(found)} parts are labelled `{mention.text}`: which is meant, the {nouns}?", found[0].noun)
    return found[0] if found else None


def _innermost(
    reading: EntryReading, target: AnchoredPart, nouns: tuple[str, ...], mentions: list[Mention]
) -> AnchoredPart:
    """``Outer > Inner`` means the inner step. An inner input is the outer step's port where a port is wanted."""
    inner_level = target.step.subworkflow if target.step else None
    if inner_level is None:
        return target
    takes_port = reading.kind in ("rewire", "change-parameter", "expose-output", "add-output")
    is_explicit = bool(re.search(r"\b(?:inside|inner|within)\b", reading.entry.anchor))
    for mention in mentions[mentions.index(target.mention) + 1 :]:
        steps = [] if mention.is_aside else reading.names.steps(mention.text, inner_level)
        outputs = [] if mention.is_aside else reading.names.outputs(mention.text, inner_level)
        inner = None
        if len(steps) == 1 and mention.noun != "output":
            is_port = steps[0].is_input and takes_port and not (is_explicit and "input" in nouns)
            noun = "input" if steps[0].is_input else "step"
            inner = None if is_port else AnchoredPart(noun, anchor_for(steps[0]), mention, steps[0])
        elif len(outputs) == 1 and not takes_port:
            inner = AnchoredPart("output", anchor_for(outputs[0][1], inner_level), mention, output=outputs[0][1])
        if inner and inner.noun in nouns:
            reading.use(target.mention)
            return _innermost(reading, inner, nouns, mentions)
    return target


def _by_tool_or_key(reading: EntryReading, mentions: list[Mention], nouns: tuple[str, ...]) -> AnchoredPart | None:
    """An anchor may give only a tool, or only a parameter's key, where a single step fits."""
    workflow = reading.names.workflow
    if (
        workflow is None
        or "step" not in nouns
        or any(mention.noun == "step" and mention.is_cited for mention in mentions)
    ):
        return None
    for mention in mentions:
        if len(steps := reading.names.running(mention.text)) == 1:
            return AnchoredPart("step", anchor_for(steps[0]), mention, steps[0])
    if len(mentions) == 1 or all(mention.noun == "key" for mention in mentions):
        owners = [step for step in workflow.all_steps() if any(keys_named(step, key.text) for key in mentions)]
        for mention in reading.mentions:
            named = [step for step in reading.names.steps(mention.text) if step in owners]
            if len(named) == 1 and not mention.is_kept:
                return AnchoredPart("step", anchor_for(named[0]), mention, named[0])
        if len(owners) == 1:
            stand_in = Mention("", "code", mentions[0].clause, "", "", False)
            return AnchoredPart("step", anchor_for(owners[0]), stand_in, owners[0])
    return None
