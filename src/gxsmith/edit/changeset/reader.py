"""Read a change-set from YAML or JSON, and report all of its mistakes at once."""

from collections.abc import Iterator

from gxsmith.document import Document, Place
from gxsmith.edit.changeset.fields import read_edit
from gxsmith.edit.changeset.model import FORMAT_VERSION, ChangeSet, ChangeSetEntry
from gxsmith.errors import GxsmithError, Mistakes, quoted, suggest

__all__ = ["is_answer_file", "read_changeset"]


def is_answer_file(document: Document) -> bool:
    """Whether a document is a well-formed file of answers to questions about a Markdown change-set."""
    return _has_edits(document) and "answers" in document.data and not any(_file_mistakes(document))


def read_changeset(document: Document) -> ChangeSet:
    """Read the edits of a parsed change-set file."""
    if not _has_edits(document):
        hint = "it is a mapping with `changeset: 1` and a list of `edits`"
        raise GxsmithError("this is not a change-set", document.locate(("edits",)), hint)
    mistakes = list(_file_mistakes(document))
    entries = []
    for index, raw in enumerate(document.data["edits"] or ()):
        place = Place(document, ("edits", index))
        if edit := read_edit(raw, place, f"edit {index + 1}", mistakes):
            entries.append(ChangeSetEntry(edit.kind, place.location, edit))
    if mistakes:
        raise Mistakes(sorted(mistakes, key=lambda error: (error.at and error.at.line) or 0))
    return ChangeSet(entries, document.written(("title",)), document.name)


def _has_edits(document: Document) -> bool:
    data = document.data
    return isinstance(data, dict) and "edits" in data and isinstance(data["edits"], list | None)


def _file_mistakes(document: Document) -> Iterator[GxsmithError]:
    version = document.data.get("changeset", FORMAT_VERSION)
    if str(version).removesuffix(".0") != str(FORMAT_VERSION):
        message = f"this gxsmith reads change-sets of version {FORMAT_VERSION}, not {quoted(version)}"
        yield GxsmithError(message, document.locate(("changeset",)))
    for key in document.data.keys() - {"changeset", "title", "edits", "$schema", "answers", "digest"}:
        hint = suggest(str(key), ("changeset", "title", "edits"))
        yield GxsmithError(f"a change-set has no key {quoted(key)}", document.locate((key,)), hint)
    for repeat in document.repeated_keys():
        message = f"{quoted(repeat.route[-1])} comes again on line {repeat.overridden_at.line}"
        yield GxsmithError(message, repeat.at, "keep one; a new edit starts with a dash")
