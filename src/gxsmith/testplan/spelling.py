"""Add checks to a test file in its own spelling, and mark the ones that gxsmith wrote with a comment."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from gxsmith.document import Document, Place, Route, parse
from gxsmith.document.json.text import JsonDocument
from gxsmith.document.values import same
from gxsmith.errors import GxsmithError
from gxsmith.submission.tests.parser import Assertion, TestFile
from gxsmith.submission.tests.terms import ELEMENT_KEYS
from gxsmith.testplan.baseline import Statement
from gxsmith.testplan.marks import MARK, mark_at

__all__ = ["PRESENCE", "Speller"]

PRESENCE = Statement("has_size", {"min": 1}, True)


class Speller:
    """One edit of one test file. Change ``copy`` first, then ``add`` assertions; routes are those of the result."""

    def __init__(self, tests: TestFile, unmarked: Iterable[Place] = ()) -> None:
        document = tests.document
        lines = document.lines()
        for line in {place.location.line or 1 for place in unmarked if mark_at(place)}:
            lines[line - 1] = MARK.sub("", lines[line - 1])
        text = document.newline[-1].join(lines)
        self.copy = (document if text == document.text else parse(text, document.name)).edit()
        used = Counter(a.spelling for case in tests.cases for found in case.expectations() for a in found.assertions)
        self._usual = used.most_common(1)[0][0] if used else "mapping"
        self._dropped: list[tuple[dict[str, Any], Any, str]] = []
        self._late: list[tuple[Route, Statement, str | None]] = []
        self._marks: list[tuple[Route, str]] = []

    def holder(self, route: Route, element: tuple[str, ...]) -> Route:
        """The route of the mapping for an output or one of its elements, which is made if it is not there."""
        for identifier in (*element, None):
            parent = self.copy.at(route[:-1])
            if not isinstance(parent.get(route[-1]), dict):
                parent[route[-1]] = {}
            if identifier is not None:
                route = self.collection(route)
                keys = self.copy.at(route)
                route = (*route, next((key for key in keys if str(key) == identifier), identifier))
        return route

    def collection(self, route: Route) -> Route:
        """The route of a collection's elements. Planemo needs ``element_tests``, and the schema ``class``."""
        holder = self.copy.at(route)
        key = next((key for key in ELEMENT_KEYS if key in holder), ELEMENT_KEYS[0])
        if key not in holder:
            holder.setdefault("class", "Collection")
        holder[key] = holder.get(key) or {}
        return (*route, key)

    def drop(self, assertion: Assertion) -> None:
        """Take an assertion out, once no route leads through its list any more. Call it before any key is renamed."""
        route = assertion.place.route
        item = route if assertion.spelling != "one-key" else route[:-1]
        self._dropped.append((self.copy.at(item[:-2]), self.copy.at(item), assertion.name))

    def settle(self) -> None:
        """Carry out the drops. A list that is left empty still tells its spelling to what is added."""
        for holder, item, name in self._dropped:
            asserts = holder["asserts"]
            if isinstance(asserts, dict):
                del asserts[name]
            else:
                asserts[:] = [other for other in asserts if other is not item]
        self._dropped = []

    def add(self, route: Route, statement: Statement, mark: str | None = None) -> None:
        """Give the mapping at a route one more check."""
        holder = self.copy.at(route)
        if not statement.is_assertion:
            holder.update(statement.arguments)
            self.mark((*route, next(iter(statement.arguments))), mark)
            return
        if not isinstance(holder.get("asserts"), dict | list):
            holder["asserts"] = {} if self._usual == "mapping" else []
        asserts, name, arguments = holder["asserts"], statement.family, dict(statement.arguments)
        if isinstance(asserts, dict) and name in asserts:
            self._late.append((route, statement, mark))
            return
        place: Route = (name,)
        if isinstance(asserts, dict):
            asserts[name] = arguments
        else:
            last = asserts[-1] if asserts and isinstance(asserts[-1], dict) else None
            with_that = "that" in last if last else self._usual == "that"
            place = (len(asserts),) if with_that else (len(asserts), name)
            asserts.append({"that": name} | arguments if with_that else {name: arguments})
        self.mark((*route, "asserts", *place), mark)

    def mark(self, route: Route, mark: str | None) -> None:
        """Have a comment on a value's line. JSON can hold none."""
        self._marks += [(route, mark)] if mark else []

    def text(self) -> str:
        """The whole file."""
        name = self.copy.document.name
        text = self.copy.text()
        if self._late:  # a mapping cannot hold one name twice, so it becomes a list first
            late, self._late = self._late, []
            document = parse(text, name)
            for route in dict.fromkeys((*route, "asserts") for route, _, _ in late):
                names = list(document.get(route))
                self._marks = [(_in_list(at, route, names), mark) for at, mark in self._marks]
                document = _as_list(document, route)
            self.copy = document.edit()
            for entry in late:
                self.add(*entry)
            text = self.copy.text()
        return _marked(parse(text, name), self._marks) if self._marks else text


def _in_list(route: Route, asserts: Route, names: list[str]) -> Route:
    return (*asserts, names.index(route[-1]), route[-1]) if route[:-1] == asserts else route


def _as_list(document: Document, route: Route) -> Document:
    """Put a dash before each name in a mapping of assertions, so that their comments and quotes stay."""
    if not isinstance(document.get(route), dict):
        return document  # it is an alias of one that has had its turn
    if repeat := next((key for key in document.repeated_keys() if key.route[:-1] == route), None):
        message = "this check is hidden by a later one of the same name, and a pinned one would be a third"
        raise GxsmithError(message, repeat.at, 'begin each check here with "- "; nothing was written')
    copy = document.edit()
    holder = copy.at(route[:-1])
    starts = [(document.locate((*route, name)).line or 1) - 1 for name in holder["asserts"]]
    holder["asserts"] = [{name: arguments} for name, arguments in holder["asserts"].items()]
    lines = document.lines()
    column = len(lines[starts[0]]) - len(lines[starts[0]].lstrip(" "))
    for number in range(starts[0], len(lines)):
        line = lines[number]
        if line[:column].strip() and not line.lstrip().startswith("#"):
            break
        if number in starts or line[column:].startswith(" "):
            lines[number] = line[:column] + ("- " if number in starts else "  ") + line[column:]
    return _if_holding(document, lines, copy.data) or parse(copy.text(), document.name)


def _marked(document: Document, marks: list[tuple[Route, str]]) -> str:
    if isinstance(document, JsonDocument):
        return document.text
    lines = document.lines()
    for route, mark in marks:
        number = (document.locate(route).line or 1) - 1
        line = lines[number].removesuffix("\r")
        if not MARK.search(line):
            lines[number] = f"{line} # {mark}{lines[number][len(line) :]}"
    return (_if_holding(document, lines, document.data) or document).text


def _if_holding(document: Document, lines: list[str], data: Any) -> Document | None:
    """The document of some changed lines, provided that it holds the intended values."""
    try:
        changed = parse(document.newline[-1].join(lines), document.name)
    except GxsmithError:
        return None
    return changed if same(changed.data, data) else None
