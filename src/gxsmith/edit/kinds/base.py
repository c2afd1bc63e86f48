"""What every edit has."""

import re
from typing import Any, ClassVar

from msgspec import UNSET, Struct

from gxsmith.edit.anchors import spell
from gxsmith.edit.bench import Bench

__all__ = ["Edit"]

_TARGETS = ("step", "input", "output", "name", "comment", "label", "field", "parameter", "port", "action", "within")


def _kind_name(class_name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", class_name).lower()


class Edit(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind", tag=_kind_name):
    """``changes`` names outputs that are meant to change, and ``expect`` pins values for the tests.

    ``resolves`` lists the ids of ledger entries that this edit closes.
    """

    one_of: ClassVar[tuple[str, ...]] = ()
    """Fields of which exactly one must be given."""

    intent: str | None = None
    acceptance: str | None = None
    changes: list[str] = []
    expect: list[dict[str, Any]] = []
    resolves: list[str] = []

    @property
    def kind(self) -> str:
        """The name that a change-set uses."""
        return str(self.__struct_config__.tag)

    @property
    def target(self) -> str:
        """What the edit names, for a message."""
        named = [(name, getattr(self, name, None)) for name in _TARGETS]
        return ", ".join(f"{name} {spell(value)}" for name, value in named if value not in (None, UNSET))

    def mistake(self) -> str | None:
        """What is wrong with this combination of fields."""
        given = [name for name in self.one_of if getattr(self, name) is not None]
        if self.one_of and len(given) != 1:
            return f"it needs exactly one of {', '.join(f'`{name}`' for name in self.one_of)}"
        if any(not isinstance(item.get("output"), str) for item in self.expect):
            return "each entry of `expect` needs the label of an `output`"
        return None

    def apply(self, bench: Bench) -> str:
        """Make the change and say what it was, or raise ``Blocked`` before anything has changed."""
        raise NotImplementedError

    def forgo(self, bench: Bench) -> None:
        """Leave word for later edits that this one was blocked."""
