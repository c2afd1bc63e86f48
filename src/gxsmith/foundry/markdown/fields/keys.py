"""Find the parameters that an entry names, and sort its other mentions under them."""

import re

from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import ends_in, flat_key, is_tool_of, keys_named
from gxsmith.foundry.markdown.text.reading import EntryReading, Question, ticked
from gxsmith.foundry.markdown.words import HOLE, is_one_of, says, starts_with
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step

__all__ = ["key_of", "mentions_by_key", "unmarked_names"]

_KEY_SHAPE = lazy_regex(r"[A-Za-z_][\w|.\[\]\\-]*")
_PATH_JOINT = lazy_regex(rf"{HOLE} ?[/→>\u203a.|] ?$")
_TAKES_A_KEY = lazy_regex(r"(?:set|use|with|applied:?) $", re.IGNORECASE)
"""Cues that may lead up to a key as well as to a value."""


def key_of(step: Step | None, mention: Mention, written: str) -> str | None:
    """The parameter that a mention names, or None. A key that the step lacks counts if the entry calls it one."""
    found = keys_named(step, written) if step else []
    if len(found) > 1:
        raise Question(f"`{written}` fits {ticked(found)}: which is meant?", "parameter")
    if found:
        return found[0]
    is_called_one = (mention.noun == "key" and not mention.is_aside) or mention.after.lstrip().startswith("=")
    is_key = is_called_one and _KEY_SHAPE.fullmatch(written) and not is_one_of(written, "anchor_terms")
    return flat_key(written) if is_key else None


def unmarked_names(reading: EntryReading, *nouns: str) -> list[str]:
    """The plain words that follow one of the nouns in the anchor, as in "key assembler"."""
    text = " ".join(clause.text for clause in reading.anchor)
    return re.findall(rf"\b(?:{'|'.join(nouns)}):? (\w+)", text, re.IGNORECASE)


def mentions_by_key(reading: EntryReading, step: Step | None, mentions: list[Mention]) -> dict[str, list[Mention]]:
    """The keys that the entry changes, each with the mentions that may be its old or new value."""
    anchored, spent = _anchored_keys(reading, step, mentions)
    groups: dict[str, list[Mention]] = {key: [] for key in anchored}
    first = anchored[0] if len(anchored) == 1 else None
    current, clause = first, None
    loose: list[Mention] = []
    for mention in mentions:
        if mention in spent and not mention.assignment:
            continue
        if mention.clause is not clause and current not in groups:
            current = first
        clause = mention.clause
        key = _key_in_prose(step, mention, anchored)
        if key is None:
            if mention.text not in reading.names or (mention.follows("new") and not mention.is_kept):
                (groups.get(current, []) if current else loose).append(mention)
            continue
        current = key
        if key in groups or _is_to_change(mention, is_first=not groups):
            reading.use(mention)
            groups.setdefault(key, []).extend([mention.assignment[1]] if mention.assignment else [])
    if len(groups) == 1:
        return {key: [*loose, *own] for key, own in groups.items()}
    return {key: own or _share_of(key, list(groups), loose) for key, own in groups.items()}


def _share_of(key: str, keys: list[str], values: list[Mention]) -> list[Mention]:
    """The values that are for one of several keys. They are for all, unless the wording pairs them up."""
    if any(says(value.clause.sentence, "in_order") for value in values):
        news = [value for value in values if not (value.clause.is_reason or value.is_aside or value.is_rejected)]
        if len(news) != len(keys):
            raise Question(f"which value is for which of {ticked(keys)}?", "value")
        return [news[keys.index(key)]]
    own = _words_of(key).difference(*(_words_of(other) for other in keys if other != key))
    named = [value for value in values if own & _words_of(_lead_up_to(value))]
    return named or values


def _lead_up_to(value: Mention) -> str:
    """The words since the last name or value. The clause's verb is left out, as "lower" may be one."""
    return value.before.strip().removeprefix(value.clause.order.title()).rpartition(HOLE)[2]


def _words_of(text: str) -> set[str]:
    """The words by which prose may tell keys apart, as "the lower bound" does."""
    return {word for word in re.findall("[a-z]{3,}", text.lower()) if not is_one_of(word, "no_tool")}


def _key_in_prose(step: Step | None, mention: Mention, anchored: list[str]) -> str | None:
    written = mention.assignment[0] if mention.assignment else mention.text
    if key := next((name for name in anchored if ends_in(name, written)), None):
        return key
    if mention.assignment:
        return key_of(step, mention, written) or (None if step else flat_key(written))
    is_value = mention.follows("new") and (mention.is_preferred or not _TAKES_A_KEY.search(mention.before))
    return None if is_value else key_of(step, mention, written)


def _is_to_change(mention: Mention, is_first: bool) -> bool:
    if mention.is_kept or mention.follows("rejected") or mention.clause.is_reason:
        return False
    return bool(
        is_first
        or mention.noun == "key"
        or mention.assignment
        or mention.clause.order
        or starts_with(mention.after, "gets_value")
    )


def _anchored_keys(
    reading: EntryReading, step: Step | None, mentions: list[Mention]
) -> tuple[list[str], list[Mention]]:
    """The keys in the anchor, and the mentions that spell them."""
    keys: list[str] = []
    spent: list[Mention] = []
    for chain in _chains(step, mentions):
        first = chain[0]
        if first.noun == "tool" or (keys and (first.is_aside or first.follows("new"))):
            continue
        written = "|".join(piece.assignment[0] if piece.assignment else piece.text for piece in chain)
        key = key_of(step, first, written)
        if key is None and not keys and _may_be_unknown_key(step, first, written):
            key = flat_key(written)
        if key:
            keys.append(key)
            spent += chain
    reading.use(*spent)
    if not keys and step:
        named = [keys_named(step, word) for word in unmarked_names(reading, "key", "parameter")]
        keys = [found[0] for found in named if len(found) == 1]
    return list(dict.fromkeys(keys)), spent


def _chains(step: Step | None, mentions: list[Mention]) -> list[list[Mention]]:
    """A key may be written in pieces, as in "`options` / `size`"."""
    chains: list[list[Mention]] = []
    for mention in mentions:
        is_term = is_one_of(mention.text, "anchor_terms") and mention.noun != "key"
        if mention.clause.field != "anchor" or is_term or not _KEY_SHAPE.match(mention.text):
            continue
        is_open = chains and step and not keys_named(step, "|".join(piece.text for piece in chains[-1]))
        if is_open and _PATH_JOINT.search(mention.before):
            chains[-1].append(mention)
        else:
            chains.append([mention])
    return chains


def _may_be_unknown_key(step: Step | None, mention: Mention, written: str) -> bool:
    """What follows the step in an anchor is its key, even if the step lacks it. The engine then lists the real ones."""
    if mention.is_aside or mention.style not in ("code", "word") or not _KEY_SHAPE.fullmatch(written):
        return False
    return " to " not in mention.before and not (step and is_tool_of(step, mention.text))
