"""Give an entry that was renamed or moved the comments that it had in its old place."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from gxsmith.document.base import Route
from gxsmith.document.splices import Splices
from gxsmith.document.yaml.nodes import Node
from gxsmith.patterns import lazy_regex

__all__ = ["COMMENT", "comment_place", "entries_under", "with_comments_carried"]

COMMENT = lazy_regex(r"(?<!\S)#[^\r\n]*")
"""``# a comment``. Inside a text it is none, but that is counted alike before and after."""
_TRAILING = lazy_regex(r"(?::|[|>][-+\d]*|[ \t]*,)?([ \t]+(#[^\r\n]*))")
"""A comment straight after a value, a key or the mark of a block: ``, # why`` or ``|- # why``."""
_REST_OF_LINE = lazy_regex(r"[^\r\n]*")
"""Up to the line end."""

_Entry = tuple[Node, Node]
"""A key and its value. An item of a list is its own key."""
_Entries = dict[Route, _Entry]
_LIKENESSES: tuple[Callable[[Route, Node], Hashable], ...] = (
    lambda route, node: (_name(route), _value(node)),
    lambda route, node: _name(route),
    lambda route, node: _value(node),
)


def with_comments_carried(old: str, new: str, newline: str, scopes: Iterable[tuple[Node, Node]]) -> str:
    """The patched text, with the comments that the patch took from entries which have only moved.

    ``scopes`` has the old and the new node of each mapping within which entries may have moved.
    """
    lost = Counter(COMMENT.findall(old)) - Counter(COMMENT.findall(new))
    if not lost:
        return new
    splices = Splices(new)
    for was, now in scopes:
        for before, after in _moved(dict(entries_under(was, ())), dict(entries_under(now, ()))):
            start = splices.line_start(after[0].start)
            lead = new[start : after[0].start]
            for comment in _above(old, before[0]):
                if comment in lost:
                    splices.replace(start, start, lead.removesuffix(lead.lstrip(" ")) + comment + newline)
            trailing = _TRAILING.match(old, comment_place(before))
            if trailing and trailing[2] in lost and (line := _REST_OF_LINE.match(new, comment_place(after))):
                splices.replace(line.end(), line.end(), trailing[1])
    return splices.result()


def entries_under(node: Node, route: Route) -> Iterator[tuple[Route, _Entry]]:
    """Each entry in a mapping or list, at any depth, in the order of the text."""
    for index, item in enumerate(node.items):
        key, part = (node.keys[index], node.keys[index].value) if node.keys else (item, index)
        yield (*route, part), (key, item)
        yield from entries_under(item, (*route, part))


def _moved(before: _Entries, after: _Entries) -> Iterator[tuple[_Entry, _Entry]]:
    """Pair the entries that have left with those that have arrived: by name and value, by name, and then by value."""
    left = {route: entry for route, entry in before.items() if route not in after}
    arrived = {route: entry for route, entry in after.items() if route not in before}
    for likeness in _LIKENESSES:
        olds, news = _grouped(left, likeness), _grouped(arrived, likeness)
        for key, routes in olds.items():
            is_copied = len(routes) == 1 and len({_name(route) for route in news[key]}) == 1
            if len(routes) == len(news[key]) or is_copied:
                for old, new in zip(routes, news[key], strict=False):
                    yield left.pop(old), arrived.pop(new)


def _grouped(entries: _Entries, likeness: Callable[[Route, Node], Hashable]) -> dict[Hashable, list[Route]]:
    groups = defaultdict(list)
    for route, (_, node) in entries.items():
        groups[likeness(route, node)].append(route)
    return groups


def _name(route: Route) -> Route:
    """An entry's key or, for an item, the list's key and its index. A flat name counts by its last part."""
    return route[-2:] if isinstance(route[-1], int) else (str(route[-1]).rpartition("|")[2],)


def _value(node: Node) -> str:
    """A number that has become a text is still the same value."""
    return str(node.value)


def comment_place(entry: _Entry) -> int:
    """The offset after which an entry's comment stands: on its first line if it is a block, and else on its last."""
    key, node = entry
    if node.style in ("|", ">"):
        return node.start
    if node.items and not node.style:
        return node.start if key is node else key.end
    return node.end


def _above(text: str, key: Node) -> list[str]:
    """The comments on the lines straight above a key that starts its line."""
    lines = Splices(text)
    start = lines.line_start(key.start)
    comments: list[str] = []
    if text[start : key.start].strip():
        return comments
    while start:
        end = start - (2 if text.endswith("\r\n", 0, start) else 1)
        start = lines.line_start(end)
        if not (line := text[start:end].lstrip()).startswith("#"):
            break
        comments.insert(0, line)
    return comments
