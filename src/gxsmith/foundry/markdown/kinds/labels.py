"""Read relabel and annotate entries."""

import re
from itertools import pairwise

from gxsmith.foundry.markdown.fields.new_label import new_label, paired_label, unquoted
from gxsmith.foundry.markdown.fields.targets import AnchoredPart, find_target, find_targets
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import anchor_for, is_tool_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question
from gxsmith.foundry.markdown.words import HOLE, is_one_of, says, starts_with
from gxsmith.patterns import lazy_regex

__all__ = ["annotate", "relabel"]

_UNMARKED_LABEL = lazy_regex(
    r"(?:\b(?:rename|relabel)\b[^.]{0,200}? (?:to|as)|call it|→) (?P<label>[^`\"“.;,:\n]+?)\.?$", re.IGNORECASE
)
"""Matches "Rename to Enriched terms" at the end of an intent."""
_PAIR = lazy_regex(rf"{HOLE} → {HOLE}|(?:old|from)(?: label)?: {HOLE}, (?:new|to)(?: label)?: {HOLE}", re.IGNORECASE)
_REMOVE_IT = lazy_regex(r"\W*(?:so |and )?(?:remove|delete|drop) (?:it|the frame)\W*", re.IGNORECASE)
_WORKFLOW = lazy_regex(r"\W*(?:anchor\W*)?(?:the |top-level )*workflow\b(?![- ](?:in|out)put)", re.IGNORECASE)
_WORKFLOWS_TEXT = lazy_regex(r"(?m)^The workflow(?:'s)? (?:annotation|description|doc) (?:says|reads|is)\b")


def relabel(reading: EntryReading) -> list[Fields]:
    """The parts in the anchor get new labels."""
    if listed := _listed_pairs(reading):
        return listed
    targets = find_targets(reading, "step", "input", "output")
    if len(targets) > 1 and reading.says("in_order"):
        labels = [mention for mention in reading.free if mention.is_cited and says(mention.clause.sentence, "in_order")]
        if len(labels) == len(targets):
            return [{one.noun: one.anchor, "to": reading.decide(to)} for one, to in zip(targets, labels, strict=True)]
    if len(targets) > 1:
        return [{one.noun: one.anchor, "to": paired_label(reading, one.mention.text)} for one in targets]
    target = _narrowed(reading, targets[0])
    mentions = [mention for mention in reading.free if not _only_identifies(target, mention)]
    edits = []
    texts = [mention for mention in mentions if mention.is_cited and mention.follows("describes")]
    if "annotate" in reading.entry.kinds and texts:
        edits.append({"kind": "annotate", target.noun: target.anchor, "to": reading.decide(texts[0])})
        mentions.remove(texts[0])
    label = _unmarked_label(reading, mentions) or new_label(reading, mentions, "the new label", "to")
    return [*edits, {target.noun: target.anchor, "to": label}]


def _listed_pairs(reading: EntryReading) -> list[Fields]:
    """The edits of an entry whose anchor says only "outputs" or the like, and that then lists old and new labels."""
    paired = [clause for clause in reading.request if _PAIR.fullmatch(clause.text.strip())]
    others = [clause for clause in reading.anchor if clause not in paired]
    nouns = set(re.findall(r"\b(step|input|output)s?\b", " ".join(clause.text for clause in others)))
    pairs = [clause.mentions for clause in paired] + [
        [*first.mentions, *second.mentions]
        for first, second in pairwise(reading.intent)
        if _PAIR.fullmatch(f"{first.text.strip()}, {second.text.strip()}")  # two cells of a row
    ]
    if len(nouns) > 1:  # "outputs of the last step"
        nouns = set(re.findall(r"\b(step|input|output)s\b", reading.entry.anchor.partition("\n")[0]))
    if not pairs or len(nouns) != 1 or any(clause.mentions for clause in others):
        return []
    noun, edits = nouns.pop(), []
    for old, new in pairs:
        reading.use(old)
        edits.append({noun: old.text, "to": reading.decide(new)})
    return edits


def _only_identifies(target: AnchoredPart, mention: Mention) -> bool:
    if mention.noun == "tool" or (mention.is_aside and mention.clause.field == "anchor"):
        return True
    return target.step is not None and is_tool_of(target.step, mention.text) and not mention.follows("names_it")


def _unmarked_label(reading: EntryReading, mentions: list[Mention]) -> str | None:
    """A label without quotes runs to the end of the sentence, so nothing there may look like more prose."""
    found = _UNMARKED_LABEL.search(reading.entry.intent.split(". ")[-1])
    if found is None or any(mention.is_cited for mention in mentions):
        return None
    label = found["label"].strip("* ")
    is_delimited = label[:1].isupper() and not says(label, "more_prose")
    if not (is_delimited or (label and label in reading.entry.acceptance)):
        return None
    reading.use(*(mention for mention in mentions if mention.text in label))
    return label


def _narrowed(reading: EntryReading, target: AnchoredPart) -> AnchoredPart:
    """In "step `A`, output `B`" the step may only say where the workflow output is."""
    if target.noun == "step":
        for mention in reading.free:
            if mention.noun != "output" or mention.is_aside or mention.is_kept or mention.follows("names_it"):
                continue
            if mention.clause.field == "anchor" and target.step:
                shown = [out for out in target.step.workflow.outputs if out.source.step is target.step and out.label]
                for output in (out for out in shown if mention.text == out.label):
                    reading.use(mention)
                    reading.known.pop("step")
                    return AnchoredPart("output", anchor_for(output, target.step.workflow), mention, output=output)
            if mention.clause.field == "anchor" or mention.clause.order:
                raise Question(f"is it about step `{target.mention.text}` or its output `{mention.text}`?", "output")
    return target


def annotate(reading: EntryReading) -> list[Fields]:
    """A new description for a part, the workflow or a frame. A frame can also be removed in this way."""
    in_anchor = [mention for mention in reading.mentions if mention.clause.field == "anchor"]
    if frames := [mention for mention in in_anchor if mention.noun == "frame"]:
        reading.use(*frames)
        opens_so = reading.intent and starts_with(reading.intent[0].text, "takes_out")
        if opens_so or any(_REMOVE_IT.fullmatch(clause.text) for clause in reading.intent):
            reading.facts.add("contains_steps")
            return [{"kind": "remove-comment", "comment": frame.text} for frame in frames]
        return [{"kind": "set-comment", "comment": frame.text, "text": _new_text(reading, "")} for frame in frames]
    opening = (
        reading.entry.anchor if reading.entry.has_anchor_field else f"{reading.entry.anchor}\n{reading.entry.intent}"
    )
    is_own_text = _WORKFLOW.match(opening) or (not reading.prose_anchor and _WORKFLOWS_TEXT.search(opening))
    if is_own_text and not any(mention.text in reading.names for mention in in_anchor):
        metadata = reading.names.workflow.metadata if reading.names.workflow else {}
        reading.use(*(mention for mention in in_anchor if mention.text == metadata.get("name")))
        return [{"to": _new_text(reading, str(metadata.get("annotation", "")))}]
    target = _narrowed(reading, find_target(reading, "step", "input", "output"))
    part = target.step or target.output
    present = part.annotation.strip() if part and part.annotation != part.label else ""  # a mere echo is no text
    return [{target.noun: target.anchor, "to": _new_text(reading, present)}]


def _new_text(reading: EntryReading, present: str) -> str:
    """The whole text must be quoted. One that is only described ("say that ...") is for a person to write."""
    cited = [mention for mention in reading.free if _may_be_text(reading, mention)]
    olds = [mention for mention in cited if present and mention.text.strip(" .…") in present]
    reading.use(*olds)
    cited = [mention for mention in cited if mention not in olds]
    sentences = [mention for mention in cited if " " in mention.text.strip()]
    candidates = sentences or [mention for mention in cited if mention.follows("new")]
    chosen = reading.choose(candidates, "gives_text", "the new text", "to")
    text = reading.decide(chosen)
    if chosen.assignment and chosen.assignment[0] in ("doc", "annotation"):
        text = chosen.assignment[1].text
    text = unquoted(text)
    if not present or present in text or reading.says("overwrites"):
        return text
    if reading.says("at_the_end"):
        return f"{present} {text.lstrip()}"
    if reading.says("appends", "adds") or any(mention.is_kept for mention in olds):
        raise Question(f'does the new text replace "{present}", or is it added to that? Give the whole text', "to")
    return text


def _may_be_text(reading: EntryReading, mention: Mention) -> bool:
    if not mention.is_cited or mention.text in reading.names or is_one_of(mention.text, "anchor_terms"):
        return False
    is_described = says(mention.before, "paraphrases") and not mention.before.rstrip().endswith(":")
    return not is_described and not (mention.is_aside and mention.clause.field == "anchor")
