"""Settings that an entry gives outside its intent, as the Foundry does: "tool_state key: `ignorecase` = true"."""

import re
from collections.abc import Collection, Iterator

from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.names import keys_in
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import Support, Value, confirmed, contradicted, may_spell, plausible, values_in
from gxsmith.audit.values import shown
from gxsmith.diff import Change
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex

__all__ = ["assigned_support", "assignments"]

_ASSIGNMENT = lazy_regex(
    r"""
    `(?P<key>[^`\s=]+)` \s* = \s* (?: `(?P<code>[^`]*)` | "(?P<text>[^"]*)" | (?P<bare>[^\s`",;()]*[^\s`",;().]) )
    | `(?P<inner_key>[\w|.]+) \ =\  (?P<inner>[^`]*)`       # `ignorecase = true`
    """,
    re.VERBOSE,
)
_NEXT = lazy_regex(r"(?m)[ \t]*(?:\.?[ \t]*$|(?:[,;]|,? ?and)\s*`|\((?:was|currently|from)\b[^()]*\)\.?[ \t]*$)")
"""What may follow a value that is meant as it stands: the line's end, another setting, or the old value."""


def assignments(entry: ProseEntry) -> Iterator[tuple[Text, Value]]:
    """Each key that the anchor sets, with its value. One that other words follow has the role "unclear"."""
    source = entry.anchor.source
    for match in _ASSIGNMENT.finditer(source):
        written = next(match[name] for name in ("code", "text", "bare", "inner") if match[name] is not None)
        is_plain = _NEXT.match(source, match.end()) is not None
        value = Value(written, "new" if is_plain else "unclear", is_code=match["text"] is None)
        yield Text(f"`{match['key'] or match['inner_key']}`"), value


def assigned_support(entry: ProseEntry, change: Change, keys: set[str], names: Collection[str]) -> Support | None:
    """What the anchor's assignment says of a changed parameter. None if there is none, or it is the old value."""
    given = [value for key, value in assignments(entry) if change.key in keys_in(key, keys)]
    if all(each.equals(change.old) for each in given):
        return None
    value = given[0]
    if len(given) > 1 or value.role != "new":
        return plausible("it has words that may qualify the value")
    all_given = [each.text for _, each in assignments(entry)]
    others = [each for each in values_in(entry.intent) if each.text not in names and each.text not in all_given]
    others = [each for each in others if not each.equals(change.old) and each.role != "old"]
    if any(each.role == "new" or each.equals(change.new) for each in others):
        return plausible("its anchor and its intent give different values")
    is_in_force = entry.standing == "in force" and entry.has_known_place
    if not is_in_force or entry.request.narration.says("hedge") or entry.intent.says("sameness"):
        return plausible("it has words that may qualify the value")
    if value.equals(change.new):
        return confirmed()
    if may_spell(value, change.new):
        return plausible(f"the audit cannot tell whether {quoted(value.text)} is {shown(change.new)}")
    return contradicted(f"it asks for {quoted(value.text)}")
