"""The base class of all kinds of edit.

A kind needs its fields, a docstring and ``apply``. With the class variables and the other methods it tells the rest of
gxsmith about itself, where the defaults do not suit it.
"""

import re
from collections.abc import Callable
from typing import Any, ClassVar, Literal, TypeVar

from msgspec import UNSET, Struct, field

from gxsmith.document import Place
from gxsmith.edit.anchors import AnchorPath, Blocked, PartName, Sources, anchor_path, spell
from gxsmith.edit.changeset.as_written import parameter_value
from gxsmith.edit.context import EditContext
from gxsmith.edit.operations.expected_values import is_same_value, stated
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Output, Step, Workflow

__all__ = ["ANCHOR_KEYS", "Edit", "Replacing", "require_expected"]

_Part = TypeVar("_Part", bound=Step | Output | Comment | Workflow)
_LONGEST_QUOTE = 200

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
"""The place between ``Add`` and ``Step`` in ``AddStep``."""
ANCHOR_KEYS = ("step", "input", "output", "comment", "within")
"""The keys under which every kind takes an anchor."""


def _kind_name(class_name: str) -> str:
    return _WORD_START.sub("-", class_name).lower()


class Edit(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind", tag=_kind_name):
    """One edit of a change-set. The fields here are common to all kinds.

    ``changes`` names outputs that are meant to change, and ``expect`` pins values for the tests. ``resolves`` lists the
    ids of ledger entries that this edit closes. ``new`` says that the edit is meant exactly as it is written, though it
    names a parameter or port that nothing confirms, or brings in a fault.
    """

    one_of: ClassVar[tuple[str, ...]] = ()
    """Fields of which exactly one must be given."""
    target_fields: ClassVar[tuple[str, ...]] = ANCHOR_KEYS
    """The fields that say what is edited. Messages quote them, and the ids of ledger entries are made from them."""
    long_fields: ClassVar[tuple[str, ...]] = ()
    """Fields whose values may be long, and which are therefore written after the others."""
    is_structural: ClassVar[bool] = False
    """Whether it changes which steps run, or how they are connected."""
    keeps_results: ClassVar[bool] = False
    """Whether a test plan assumes that results stay, unless the edit says otherwise or points an output elsewhere."""
    adds_input: ClassVar[bool] = False
    """Whether it adds an input that the workflow's results may depend on."""
    redefines_input: ClassVar[bool] = False
    """Whether it may change what an existing input accepts."""
    replaces_tool: ClassVar[bool] = False
    """Whether it gives an existing step another tool or version."""
    sets_parameter: ClassVar[bool] = False
    """Whether it sets the value or source of one parameter, which it names under ``parameter`` or ``port``."""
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
        named = [(name, getattr(self, name, None)) for name in self.target_fields]
        return ", ".join(f"{name} {spell(value)}" for name, value in named if value not in (None, UNSET))

    def mistake(self) -> str | None:
        """Return what is wrong with this combination of fields, or None."""
        given = [name for name in self.one_of if getattr(self, name) is not None]
        if self.one_of and len(given) != 1:
            return f"it needs exactly one of {', '.join(f'`{name}`' for name in self.one_of)}"
        if any(not isinstance(item.get("output"), str) for item in self.expect):
            return "each entry of `expect` needs the label of an `output`"
        return None

    def apply(self, context: EditContext) -> str:
        """Change the view and return a summary of the change. Or raise ``Blocked`` before anything has changed."""
        raise NotImplementedError

    def on_blocked(self, context: EditContext) -> None:
        """Record in the context whatever later edits must know about this one being blocked."""

    def new_label(self) -> PartName | None:
        """The label that this edit gives to a step, input or output, if any."""
        return None

    def sources_used(self) -> list[Sources]:
        """The sources that this edit connects something to."""
        return []

    def parts_named(self) -> list[PartName]:
        """The steps, inputs and outputs that this edit's anchors name."""
        paths = {key: anchor_path(getattr(self, key, None)) for key in ("step", "input", "output", "name")}
        return [PartName("output" if key == "output" else "step", path) for key, path in paths.items() if path]

    def scope(self) -> AnchorPath:
        """The subworkflow steps that lead to where this edit works. It is empty at the top level."""
        if parts := self.parts_named():
            return parts[0].path[:-1]
        return anchor_path(getattr(self, "within", None))

    def label_in_scope(self, noun: Literal["step", "output"], label: str | None) -> PartName | None:
        """The full name of a label in the workflow where this edit works."""
        return PartName(noun, (*self.scope(), label)) if label else None

    @classmethod
    def read_value(cls, value: Any, place: Place, fields: dict[str, Any]) -> Any:
        """Read an untyped ``value`` or ``from`` as its author wrote it. ``fields`` is the edit's whole mapping."""
        return None if value is None else parameter_value(value, place)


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
