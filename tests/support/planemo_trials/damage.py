"""One seeded change to a file's values or text. It knows the files' words, and nothing of our checks."""

import copy
import datetime
from collections import defaultdict

from support.mutations import routes

__all__ = ["damage_text", "damage_values"]

ODD_VALUES = [None, "", " ", "x", "two words", "1", "0.1", "1.2", "true", 0, 1, -1, 8, 1.5, True, False, [], {}]
ODD_VALUES += [["x"], [1], [None], [{}], [1, 2], {"x": 1}, {"x": {}}, {"x": None}, "{}", "[]", "(", "[a-", "*", "a,b"]
ODD_VALUES += ["1k", "1kb", "10%", "1e3", "(?i)a", "\\", "/a", "a[", "sha1$0", "crc$00", datetime.date(2026, 3, 1)]
SNIPPETS = ["\t", " ", "\n", "\n\n", "\r\n", "\ufeff", "\x7f", "\x85", "\x9c", "\u2028", "\0", "é", "#", ":", "[", "]"]
SNIPPETS += ["## [", "## [9.9]\n", "```\n", "```galaxy\n", "    ", "v", "(", ")", ",", '"', "---\n", "&", "!", "%", "@"]
NAMED_BY_USERS = {"steps", "input_connections", "post_job_actions"}


def damage_values(data, chance, keys, words):
    """A changed copy, and what was done. Places are chosen by their pattern, so a rare field is hit as often as any."""
    data = copy.deepcopy(data)
    patterns = defaultdict(list)
    for route in routes(data):
        patterns[_pattern(route)].append(route)
    *way, key = route = chance.choice(chance.choice(list(patterns.values())))
    holder = data
    for part in way:
        holder = holder[part]
    value = copy.deepcopy(chance.choice(chance.choice([ODD_VALUES, words])))
    action = chance.choice(["set", "set", "set", "remove", "add", "add", "rename", "retype", "mistype"])
    if action == "remove":
        del holder[key]
    elif action == "add" and isinstance(holder, dict):
        holder[added := chance.choice(keys)] = value
        route = (*way, added)
    elif action == "add":
        holder.append(copy.deepcopy(holder[key]))
    elif action == "rename" and isinstance(holder, dict):
        renamed = chance.choice([chance.choice(keys), str(key)[:-1], f"{key}s", 1])
        holder[renamed] = value = holder.pop(key)
        route = (*way, renamed)
    elif action == "retype":
        holder[key] = value = _retyped(holder[key])
    elif action == "mistype" and isinstance(holder[key], str):
        holder[key] = value = damage_text(holder[key], chance)[0]
    else:
        holder[key] = value
    return data, f"{action} {'/'.join(map(str, route))}" + ("" if action == "remove" else f" = {value!r:.150}")


def _pattern(route):
    parents = (None, *route)
    parts = ("*" if type(key) is int or up in NAMED_BY_USERS else key for up, key in zip(parents, route, strict=False))
    return tuple(parts)[-3:]


def _retyped(value):
    """The same content in the type that a person might confuse it with."""
    if isinstance(value, list):
        return value[0] if value else ""
    if isinstance(value, dict):
        return [value]
    if not isinstance(value, str):
        return str(value)
    try:
        return float(value) if "." in value else int(value)
    except ValueError:
        return [value]


def damage_text(text, chance):
    """A text with a slip of the keyboard or of an editor, and what was done."""
    action = chance.choice(["insert", "insert", "line", "line", "cut", "case", "tabs", "prefix"])
    starts = [0, *(index + 1 for index, char in enumerate(text) if char == "\n")]
    at = {"line": chance.choice(starts), "prefix": 0}.get(action, chance.randrange(len(text) + 1))
    if action == "cut":
        return text[:at] + text[at + 1 :], f"cut {text[at : at + 1]!r} after {text[max(at - 25, 0) : at]!r}"
    if action == "case":
        return text[:at] + text[at : at + 6].swapcase() + text[at + 6 :], f"case of {text[at : at + 6]!r}"
    if action == "tabs":
        return text.replace("  ", "\t"), "tabs"
    snippet = chance.choice(SNIPPETS)
    return text[:at] + snippet + text[at:], f"insert {snippet!r} after {text[max(at - 25, 0) : at]!r}"
