"""Read one edit from the words of a command line: a kind, and ``KEY=VALUE`` pairs."""

import json
from collections.abc import Sequence
from typing import Any, get_args

from msgspec.structs import fields

from gxsmith.document import parse
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.changeset.reader import read_changeset
from gxsmith.edit.kinds import KINDS
from gxsmith.errors import GxsmithError, quoted
from gxsmith.patterns import lazy_regex

__all__ = ["changeset_from_words", "keys_of"]

_NAME = "command line"
_PLAIN_VALUE = lazy_regex(r"true|false|null|-?\d[\d.]*")
"""Left to the change-set's reader, which keeps a spelling such as ``010`` or ``1.10``."""


def keys_of(kind: str) -> dict[str, Any]:
    """The keys that a kind of edit takes, each with its type. An unknown kind has none."""
    return {field.encode_name: field.type for field in fields(KINDS[kind])} if kind in KINDS else {}


def changeset_from_words(kind: str, pairs: Sequence[str]) -> ChangeSet:
    """A change-set of one edit. A value is text, unless its key takes what it is spelt as in YAML."""
    types = keys_of(kind)
    lines = [f"kind: {json.dumps(kind)}"]
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise GxsmithError(f"{quoted(pair)} is not KEY=VALUE", hint='quote a value with spaces: to="New label"')
        lines.append(f"{json.dumps(key)}: {_as_yaml(value, types.get(key, Any))}")
    return read_changeset(parse("edits:\n- " + "\n  ".join(lines) + "\n", _NAME))


def _as_yaml(value: str, wanted: Any) -> str:
    choices = set(get_args(wanted) or [wanted])
    takes_only_text = choices <= {str, type(None)}
    if value == "null" or (_is_flow_yaml(value) and not takes_only_text):
        return value
    if _PLAIN_VALUE.fullmatch(value) and str not in choices:
        return value
    return json.dumps(value, ensure_ascii=False)


def _is_flow_yaml(value: str) -> bool:
    """Whether a value is a whole list, mapping or quoted text. The pattern ``[ACGT]+`` is none of them."""
    if "\n" in value or not value.startswith(("[", "{", '"')):
        return False
    try:
        return isinstance(parse(f"value: {value}\n", _NAME).data, dict)
    except GxsmithError:
        return False
