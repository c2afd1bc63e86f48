"""The base classes of the kinds of edit.

A kind needs its fields, a docstring and ``apply``. Where the defaults do not suit it, it also overrides the class
variables and methods of ``EditRecord``, through which the rest of gxsmith learns about it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import UNSET, field

from gxsmith.edit.blocked import Blocked
from gxsmith.edit.context import EditContext
from gxsmith.edit.operations.expected_values import is_same_value, stated
from gxsmith.edit.record import EditRecord
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Output, Step, Workflow

__all__ = ["Edit", "Replacing", "require_expected"]

_Part = TypeVar("_Part", bound=Step | Output | Comment | Workflow)
_LONGEST_QUOTE = 200


class Edit(EditRecord, kw_only=True):
    """An edit that can be applied to a workflow."""

    def apply(self, context: EditContext) -> str:
        """Change the view and return a summary of the change. Or raise ``Blocked`` before anything has changed."""
        raise NotImplementedError

    def on_blocked(self, context: EditContext) -> None:
        """Record in the context whatever later edits must know about this one being blocked."""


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
    original = _before_edits(context, part)
    if original is not None and is_same_value(expected, value_of(original)):
        return
    expected_text, found_text = (quoted(stated(value))[:_LONGEST_QUOTE] for value in (expected, found))
    raise Blocked(
        f"{title} has changed since the edit was written: it expects {expected_text} and finds {found_text}",
        "look at the newer change; to overwrite it, take `from` out of this edit",
    )


def _before_edits(context: EditContext, part: Step | Output | Comment | Workflow) -> Any:
    """A part as it was before the first edit."""
    if isinstance(part, Workflow):
        return next((view for view in context.revision.before.walk() if view.place == part.place), None)
    if isinstance(part, Step):
        return context.revision.original(part)
    return context.revision.original(part) if isinstance(part, Output) else None
