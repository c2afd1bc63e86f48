"""Find the tool, the version and the settings that an add-step or replace-tool entry names."""

import re
from collections.abc import Iterator
from itertools import pairwise

from gxsmith.foundry.markdown.fields.keys import key_of
from gxsmith.foundry.markdown.text.mentions import Clause, Mention
from gxsmith.foundry.markdown.text.names import flat_key, is_tool_of, present_value
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question, ticked
from gxsmith.foundry.markdown.text.values import is_same, value_of
from gxsmith.foundry.markdown.words import HOLE, is_one_of, pattern_of, says, starts_with
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step

__all__ = ["find_settings", "find_tool", "find_version", "is_shed_id", "may_be_tool"]

_VERSION = lazy_regex(r"v?\d+(?:\.\w+)+(?:[+-][\w.+-]+)?|\d+\+galaxy\d+")
"""Matches ``1.3``, ``v2.0.1`` and ``0.24.0+galaxy4``."""
_NAME = rf"[a-z]*[A-Z{HOLE}][\w+.-]*(?: [A-Z{HOLE}][\w+.-]*){{0,3}}|[a-z][\w-]+"
"""A tool's name without quotes: ``QUAST``, ``eggNOG Mapper``, ``fastp``."""
_NAME_ENDS = lazy_regex(r"[,.]|$| \(| instead")
_SUBCOMMAND = lazy_regex(r"((?: [a-z][\w-]+){1,2}?)(?=,|$| \(| on | over | with )")
_NOT_SETTINGS = ("tool_id", "tool_version", "label", "version")


def is_shed_id(mention: Mention) -> bool:
    """Whether a mention is a tool's id on a Tool Shed."""
    return "/repos/" in mention.text


def may_be_tool(mention: Mention) -> bool:
    """Whether a mention has the form of a tool's name, and is not marked as something else."""
    if mention.style == "number" or _VERSION.fullmatch(mention.text) or "|" in mention.text:
        return False
    return not (is_one_of(mention.text, "anchor_terms") or mention.is_rejected or mention.follows("labels_it"))


def find_version(reading: EntryReading, step: Step | None) -> Fields:
    """The version that is wanted, as a field. The step's own version tells old from new."""

    def is_present(mention: Mention) -> bool:
        return step is not None and is_tool_of(step, mention.text.removeprefix("v"))

    found = [mention for mention in reading.free if _is_version(reading, mention)]
    olds = [mention for mention in found if is_present(mention) or mention.follows("present")]
    if step and step.tool and olds and not any(map(is_present, olds)):
        problem = f"it takes the version to be `{olds[0].text}`, but that is `{step.tool.version}`"
        raise Question(f"{problem}: does the edit still hold?")
    reading.use(*olds)
    news = [mention for mention in found if mention not in olds and not mention.is_rejected]
    if not news:
        return {}
    version = reading.decide(reading.choose(news, "new", "the version", "version")).removeprefix("v")
    expected = [m.text for m in reading.witnesses if _VERSION.fullmatch(m.text) and not is_present(m)]
    if expected and not any(text.removeprefix("v").startswith(version) for text in expected):
        raise Question(f"the intent says `{version}` and the acceptance note `{expected[0]}`: which?", "version")
    return {"version": version}


def _is_version(reading: EntryReading, mention: Mention) -> bool:
    """ "1.5" may be any number. It is a version after that word, after a tool's name, or as the goal of an upgrade."""
    if not _VERSION.fullmatch(mention.text) or re.search(rf"{HOLE} ?(?:=|set to) ?$", mention.before):
        return False
    if mention.amount is None or re.search(r"(?:version:?|\bv) \(?$", mention.before, re.IGNORECASE):
        return True
    follows_name = bool(re.search(rf"(?:{HOLE}|\w[A-Z]\w*| [A-Z]\w+) $", mention.before))
    if reading.kind == "add-step":
        return follows_name
    return follows_name or mention.is_cited or mention.follows("new", "present") or reading.is_witnessed(mention)


def find_tool(
    reading: EntryReading, marked: list[Mention], cue: str, old: Step | None, needs_witness: bool
) -> str | None:
    """A Tool Shed id outranks a name in backticks, and that a name in plain words."""
    ids = [mention for mention in marked if is_shed_id(mention)]
    cited = [mention for mention in marked if mention.is_cited and not mention.clause.is_speech]
    if ids:
        reading.use(*marked)
    if ids or cited:
        return reading.decide(reading.choose(ids or cited, cue, "the tool", "tool"))
    clauses = [clause for clause in reading.intent if not (clause.is_reason or clause.keeps)]
    found = [(clause, name) for clause in clauses for name in _plain_names(clause, marked, cue)]
    if old:
        found = [(clause, name) for clause, name in found if not _is_old(old, name)]
    expected = [
        name for _, name in found if _is_in(name.split()[0], f"{reading.entry.acceptance} {reading.entry.title}")
    ]
    asked = [name for clause, name in found if not clause.is_speech and (old is None or says(clause.text, "replaces"))]
    names = [name for name in expected if name in asked] if needs_witness else expected or asked
    run = [name for clause in reading.acceptance for name in _plain_names(clause, [], "runs")]
    run = [name for name in run if not name.islower() and not (old and _is_old(old, name))]
    if not names and not needs_witness:  # "the step runs Cutadapt", where the intent only mentions that name
        names = [name for name in run if _is_in(name, reading.entry.intent)]
    if names and run and not any(_is_in(name.split()[0], reading.entry.intent) for name in run):
        raise Question(f"the intent says `{names[0]}` and the acceptance note `{run[0]}`: which?", "tool")
    if len({name.lower() for name in names}) > 1:
        raise Question(f"which of {ticked(names)} is the tool?", "tool")
    if needs_witness and asked and not names:
        raise Question(f"is `{asked[0]}` another tool, or the one that the step runs now?", "tool")
    if not names:
        return None
    reading.use(*(mention for mention in reading.free if mention.text in names[0]))
    reading.is_confirmed = reading.is_confirmed or _is_in(names[0], reading.entry.acceptance)
    return names[0]


def _is_in(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE))


def _is_old(step: Step, name: str) -> bool:
    return is_tool_of(step, name) or _is_in(name, step.short_name) or _is_in(name, step.name or "")


def _plain_names(clause: Clause, marked: list[Mention], cue: str) -> Iterator[str]:
    """The names that follow a cue. A word in lower case counts only after "run" or "tool", or where its phrase ends."""
    for match in re.finditer(rf"(?i:{pattern_of(cue)}):? (?:the )?(?=({_NAME}))", clause.text):
        mentions = iter(clause.mentions[clause.text[: match.end()].count(HOLE) :])
        name = ""
        for piece in re.split(f"({HOLE})", match[1]):
            mention = next(mentions) if piece == HOLE else None
            if mention and mention not in marked:
                break
            name += mention.text if mention else piece
        name = name.strip(" .")
        is_set_off = match[0].lower().startswith(("run", "tool")) or _NAME_ENDS.match(clause.text, match.end(1))
        if name and re.match(" or [A-Z]", clause.text[match.end(1) :]):
            raise Question(f'"{clause.shown}" leaves a choice: which tool is it?', "tool")
        if name and not starts_with(name, "no_tool") and (is_set_off or not (name.isalpha() and name.islower())):
            yield name + _subcommand(clause.text[match.end(1) :] if name == match[1] else "")


def _subcommand(after: str) -> str:
    """The rest of a name such as "samtools flagstat": a word or two, up to the end of the phrase."""
    rest = _SUBCOMMAND.match(after)
    return rest[1] if rest and not says(rest[1], "no_tool", "more_prose", "upstream", "turns", "contrasts") else ""


def find_settings(reading: EntryReading, step: Step | None) -> Fields:
    """Parameters with their values. Those that only repeat the old step's are carried over anyway."""
    state = {}
    for mention, name, value in list(_assignments(reading, step)):
        if name in _NOT_SETTINGS or mention.is_rejected:
            continue
        key = key_of(step, mention, name) or flat_key(name)
        reading.use(mention, value)
        if not is_same(value_of(value), present_value(step, key)):
            state[key] = value_of(value)
    return state


def _assignments(reading: EntryReading, step: Step | None) -> Iterator[tuple[Mention, str, Mention]]:
    free = reading.free
    for mention in free:
        if mention.assignment:
            yield mention, *mention.assignment
    for mention, value in pairwise(free):
        if mention.style != "code" or value.clause is not mention.clause or value.text in reading.names:
            continue
        is_set = re.match(rf" ?(?:=|set to) ?{HOLE}", mention.after)
        is_changed = mention.after.startswith(f" to {HOLE}") and step and key_of(step, mention, mention.text)
        if is_set or is_changed:
            yield mention, mention.text, value
