"""What every edit has."""

import re
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from msgspec import UNSET, Struct, field

from gxsmith.edit.anchors import Blocked, spell
from gxsmith.edit.context import EditContext
from gxsmith.edit.operations.expected_values import is_same_value, stated
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Output, Step, Workflow

__all__ = ["Edit", "Replacing", "require_expected"]

_Part = TypeVar("_Part", bound=Step | Output | Comment | Workflow)
_LONGEST_QUOTE = 200

_TARGETS = ("step", "input", "output", "name", "comment", "label", "field", "parameter", "port", "action", "within")


def _kind_name(class_name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", class_name).lower()


class Edit(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind", tag=_kind_name):
    """``changes`` names outputs that are meant to change, and ``expect`` pins values for the tests.

    ``resolves`` lists the ids of ledger entries that this edit closes. ``new`` says that the edit is meant exactly as
    it is written, though it names a parameter or port that nothing confirms, or spells out a fault.
    """

    one_of: ClassVar[tuple[str, ...]] = ()
    """Fields of which exactly one must be given."""

    intent: str | None = None
    acceptance: str | None = None
    changes: list[str] = []
    expect: list[dict[str, Any]] = []
    resolves: list[str] = []
    new: bool = False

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

    def apply(self, context: EditContext) -> str:
        """Make the change and say what it was, or raise ``Blocked`` before anything has changed."""
        raise NotImplementedError

    def forgo(self, context: EditContext) -> None:
        """Leave word for later edits that this one was blocked."""


class Replacing(Edit, kw_only=True):
    """An edit that replaces or removes something. Under ``from`` it may state what it expects to find there."""

    from_: Any = field(default=UNSET, name="from")

    def require_expected(self, context: EditContext, title: str, part: _Part, value_of: Callable[[_Part], Any]) -> None:
        """Block the edit unless a part has the expected value, now or before the first edit of the change-set."""
        require_expected(context, self.from_, title, part, value_of)


def require_expected(
    context: EditContext, expected: Any, title: str, part: _Part, value_of: Callable[[_Part], Any]
) -> None:
    """Block an edit that was written for another value than the one that a part has."""
    if expected is UNSET:
        return
    found = value_of(part)
    if is_same_value(expected, found):
        return
    original = _as_read(context, part)
    if original is not None and is_same_value(expected, value_of(original)):
        return
    expected_text, found_text = (quoted(stated(value))[:_LONGEST_QUOTE] for value in (expected, found))
    raise Blocked(
        f"{title} has changed since the edit was written: it expects {expected_text} and finds {found_text}",
        "look at the newer change; to overwrite it, take `from` out of this edit",
    )


def _as_read(context: EditContext, part: Step | Output | Comment | Workflow) -> Any:
    """A part as it was before the first edit."""
    if isinstance(part, Workflow):
        return next((view for view in context.revision.before.walk() if view.place == part.place), None)
    if isinstance(part, Step):
        return context.revision.original(part)
    return context.revision.original(part) if isinstance(part, Output) else None
