"""A check for texts that Planemo reads as dates. Our own reader keeps them as text."""

from collections.abc import Iterator

from gxsmith.document import Document
from gxsmith.document.yaml.nodes import Node, nodes_under
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.errors import Location
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.assertion_nodes import pairs_of
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, Subject, check

__all__: list[str] = []

_DATE = lazy_regex(r"\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?[Tt ]\d\d?:\d\d:\d\d(?:\.\d*)?(?: *(?:Z|[-+]\d\d?(?::\d\d)?))?")
"""Such as ``2026-03-01`` or ``2026-03-01T12:00:00Z``."""


@check("test-date-unquoted", ERROR)
def test_date_unquoted(subject: Subject) -> Iterator[Finding]:
    """A text that looks like a date stands in quotes.

    Planemo reads it as a date otherwise, which it can neither send to Galaxy nor look for in an output.

    Fails:
        tests: |
          - job: {Sighting table: {class: File, path: test-data/sightings.tsv}}
            outputs:
              Top species:
                asserts: {not_has_text: {text: 2026-03-01}}
    """
    for document in subject.test_documents:
        for date, at in _unquoted_dates(document):
            yield Finding(f"Planemo reads {date} as a date, and not as text", at, hint="put it in quotes")


def _unquoted_dates(document: Document) -> Iterator[tuple[str, Location]]:
    """Each date that stands without quotes as a key or value, outside a test's ``doc``."""
    if not isinstance(document, YamlDocument):
        return
    tests = document.root.items if document.root.kind == "sequence" else []  # a job file has none
    docs = {value for test in tests for key, value in pairs_of(test) if key.value == "doc"}
    bare = [node for node in nodes_under([document.root]) if _is_bare(node, document)]
    for node in sorted(bare, key=lambda node: node.start):
        if node not in docs and _DATE.fullmatch(node.value):
            yield node.value, document.location_of(node.start)


def _is_bare(node: Node, document: Document) -> bool:
    return node.kind == "scalar" and document.body[node.start : node.end] == node.value
