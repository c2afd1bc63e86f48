"""Write new YAML values in a given style, so that YAML 1.1 and 1.2 both read them back alike.

PyYAML's emitter cannot follow a file's list indentation, and leaves ``68386e630362`` and ``1e3`` unquoted.
"""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["YamlStyle", "double_quoted", "dump_yaml"]

_DIRECTION_MARKS = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_UNPRINTABLE = rf"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff\ufffe\uffff{_DIRECTION_MARKS}"
_NEEDS_ESCAPE = lazy_regex(rf"[\t\n{_UNPRINTABLE}]")
r"""A character such as ``\t`` that only double quotes can hold on one line."""
_ESCAPED = lazy_regex(rf'["\\\t\n{_UNPRINTABLE}]')
"""What is escaped between double quotes: those characters, ``"`` and the backslash."""
_NOT_LITERAL = lazy_regex(rf"[{_UNPRINTABLE}]|\A\s|\n\n\Z|^[ \t]+$", re.MULTILINE)
r"""What a ``|`` block cannot hold safely, such as a leading space or a final ``\n\n``."""
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_NOT_PLAIN = lazy_regex(r"""\A(?:[\s,\[\]{}#&*!|>'"%@`:?]|-(?:\s|\Z)|---|\.\.\.|\Z)|[\s:]\Z|:\s|\s#""")
"""Text that needs quotes, such as ``*x``, ``a: b`` or ``a #b``."""
_NOT_PLAIN_IN_FLOW = lazy_regex(r"[,\[\]{}:?]")
"""Text that also needs them inside brackets, such as ``a,b``."""
_NOT_TEXT = lazy_regex(
    r"~|null|true|false|yes|no|on|off|=|<<|[-+]?\.(?:inf|nan)|[-+]?0[box][\da-f_]+"
    r"|[-+]?(?:\d[\d_:]*+\.?[\d_]*+|\.[\d_]++)(?:e[-+]?\d+)?|\d{4}-\d\d?-\d\d?(?:[t\s].*)?",
    re.IGNORECASE,
)
"""Text that YAML 1.1 or 1.2 would read as another type: ``no``, ``1e3``, ``0x1f``, ``12:30`` or ``2024-01-31``."""
_WORDS = lazy_regex(r"[A-Za-z_][A-Za-z0-9_/ ]*+(?<! )")
"""``tool_id`` or ``Trim reads/output``."""
_LONGEST_SIMPLE_KEY = 1000


def double_quoted(text: str) -> str:
    """Text as it stands between double quotes."""
    return _ESCAPED.sub(lambda match: _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04X}", text)


class YamlStyle(Struct):
    """How a file indents and quotes."""

    indent: int = 2
    list_indent: int = 2
    """How far a dash stands in from its key."""
    quote: str = "'"
    newline: str = "\n"
    literals: bool = True
    """Whether text of several lines may be a ``|`` block."""
    spellings: dict[str, str] = {}
    """How to write the texts that stood in quotes elsewhere in the file."""

    def scalar(self, value: Any, in_flow: bool = False, quote: str = "") -> str:
        """A scalar on one line. ``quote`` asks for quotes even where none are needed."""
        if not isinstance(value, str):
            return _not_text(value)
        if not (quote or in_flow) and _is_plain_words(value):
            return value
        if not _NEEDS_ESCAPE.search(value):
            risky = _NOT_PLAIN.search(value) or _NOT_TEXT.fullmatch(value)
            if not (quote or risky or (in_flow and _NOT_PLAIN_IN_FLOW.search(value))):
                return value
            if (quote or self.quote) == "'":
                return "'" + value.replace("'", "''") + "'"
        return f'"{double_quoted(value)}"'

    def flow(self, value: Any) -> str:
        """Any value on one line."""
        if isinstance(value, dict):
            entries = (f"{self.scalar(key, in_flow=True)}: {self.flow(item)}" for key, item in value.items())
            return "{" + ", ".join(entries) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self.flow, value)) + "]"
        return self.spellings.get(value) or self.scalar(value, in_flow=True)

    def literal(self, value: Any, column: int) -> str | None:
        """Text of several lines as a ``|`` block whose lines begin at a column, if it can be one."""
        if not (self.literals and isinstance(value, str) and "\n" in value) or _NOT_LITERAL.search(value):
            return None
        lines = [line and " " * column + line for line in value.removesuffix("\n").split("\n")]
        return self.newline.join(["|" if value.endswith("\n") else "|-", *lines])

    def line_break(self, column: int) -> str:
        """What moves on to a column of the next line."""
        return self.newline + " " * column

    def key(self, key: Any, column: int) -> str:
        """A block mapping's key at a column, with its colon."""
        text = self.scalar(key)
        return f"{text}:" if len(text) < _LONGEST_SIMPLE_KEY else f"? {text}{self.line_break(column)}:"

    def after_key(self, value: Any, column: int) -> str:
        """What follows the colon of a key that stands at a column."""
        if isinstance(value, dict | list | tuple) and value:
            inner = column + (self.indent if isinstance(value, dict) else self.list_indent)
            return self.line_break(inner) + self.block(value, inner)
        return " " + self.block(value, column + self.indent)

    def block(self, value: Any, column: int) -> str:
        """Any value in block style, for a cursor that already stands at the column."""
        if not isinstance(value, dict | list | tuple):
            return self.spellings.get(value) or self.literal(value, column or self.indent) or self.scalar(value)
        if isinstance(value, dict):
            entries = [self.key(key, column) + self.after_key(item, column) for key, item in value.items()]
        else:
            entries = ["- " + self.block(item, column + 2) for item in value]
        return self.line_break(column).join(entries) or self.flow(value)


@lru_cache(maxsize=4096)
def _is_plain_words(text: str) -> bool:
    """Whether a text is surely safe without quotes. Keys and references are, and they repeat."""
    return bool(_WORDS.fullmatch(text)) and not _NOT_TEXT.fullmatch(text)


def dump_yaml(data: Any) -> str:
    """The text of a new YAML file."""
    return YamlStyle().block(data, 0) + "\n"


def _not_text(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value)
    if not isinstance(value, float):
        raise TypeError(f"{type(value).__name__} is not a plain value")
    text = repr(value).replace("inf", ".inf").replace("nan", ".nan")
    return text if "." in text else text.replace("e", ".0e")  # YAML 1.1 needs the point
