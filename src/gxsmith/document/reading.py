"""Turn a file or a text into a document of the right syntax."""

from pathlib import Path

from gxsmith.document.base import Document
from gxsmith.document.files import read_text
from gxsmith.document.json.text import JsonDocument
from gxsmith.errors import GxsmithError
from gxsmith.patterns import lazy_regex

__all__ = ["load", "parse"]

_OPENS_LIKE_JSON = lazy_regex(r"\ufeff?\s*[\[{]")
"""Text that starts with ``{`` or ``[``."""


def load(path: Path) -> Document:
    """Read a JSON or YAML file."""
    return parse(read_text(path), str(path))


def parse(text: str, name: str) -> Document:
    """Read JSON or YAML. ``name`` is the file that locations and errors will name."""
    if _OPENS_LIKE_JSON.match(text):
        try:
            return JsonDocument(text, name)
        except GxsmithError:
            if name.lower().endswith((".ga", ".json")):  # in any other file it may be YAML's flow style
                raise
    from gxsmith.document.yaml.text import YamlDocument  # a job on .ga files alone does without it

    return YamlDocument(text, name)
