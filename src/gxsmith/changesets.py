"""Read a change-set in any of its formats: YAML, JSON, the Foundry's Markdown, or answers to questions about that."""

from pathlib import Path

from gxsmith.arguments import StrPath
from gxsmith.document import parse
from gxsmith.document.files import read_text
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.changeset.reader import is_answer_file, read_changeset

__all__ = ["is_markdown", "load_changeset", "parse_changeset"]


def is_markdown(name: str) -> bool:
    """Whether a change-set of this name is read as Markdown."""
    return name.lower().endswith((".md", ".markdown"))


def load_changeset(path: StrPath) -> ChangeSet:
    """Read a change-set file. All of its mistakes are reported at once."""
    path = Path(path)
    return parse_changeset(read_text(path), str(path))


def parse_changeset(text: str, name: str = "change-set") -> ChangeSet:
    """Read a change-set: Markdown if the name ends in ``.md``, and otherwise YAML or JSON."""
    if is_markdown(name):
        from gxsmith.foundry.markdown.reader import read_markdown

        return read_markdown(text, name)
    document = parse(text, name)
    if is_answer_file(document):
        from gxsmith.foundry.markdown.answers import read_answers

        return read_answers(document, Path(name).parent / str(document.data["answers"]))
    return read_changeset(document)
