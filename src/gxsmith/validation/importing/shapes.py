"""Hold a mapping of a workflow file against a record of its fields, and the records that both formats share."""

from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import Struct, field

from gxsmith.document import Place
from gxsmith.errors import quoted
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import Subject
from gxsmith.workflow import Comment, Step, Workflow
from gxsmith.workflow.drafts import is_sentinel

if TYPE_CHECKING:
    from gxsmith.foundry.files.conform import Misfit

__all__ = [
    "Choices",
    "Creator",
    "Part",
    "Position",
    "PostJobAction",
    "Report",
    "Text",
    "finding_in",
    "fits",
    "is_left_open",
    "misfits",
    "settings_place",
]

Text = str | None

_COMMENT_TEXT_SHOWN = 30


class Position(Struct):
    """Where a step stands on the canvas."""

    left: float
    top: float


class Creator(Struct):
    """A person or an organisation, in the words of schema.org."""

    kind: Literal["Person", "Organization"] = field(name="class")
    name: Text = None
    identifier: Text = None
    url: Text = None
    email: Text = None
    image: Text = None
    address: Text = None
    alternateName: Text = None
    telephone: Text = None
    faxNumber: Text = None
    givenName: Text = None
    familyName: Text = None
    honorificPrefix: Text = None
    honorificSuffix: Text = None
    jobTitle: Text = None


class Report(Struct):
    """The template of a run's report."""

    markdown: str


class PostJobAction(Struct):
    """An action in Galaxy's own form. The reader reports one that has no type."""

    output_name: Text = None
    action_arguments: dict[str, Any] | None = None


class Part(Struct, frozen=True):
    """A mapping in a file, the record that it must fit, and what it belongs to."""

    place: Place
    shape: type[Struct]
    owner: Workflow | Step | Comment
    is_lax: bool = False
    """Whether its reader also takes ``"1"`` for a number and ``"true"`` for a truth value."""


def fits(value: Any, shape: Any) -> bool:
    """Whether a value fits a record exactly. This is quick, and does not tell where it fails."""
    try:
        msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return False
    return True


def misfits(value: Any, place: Place, shape: Any, *, is_lax: bool = False) -> "list[Misfit]":
    """Where a value departs from a record. An unknown key counts only in a record that forbids such keys."""
    if fits(value, shape):
        return []
    from gxsmith.foundry.files.conform import misfits_in

    is_closed = issubclass(shape, Struct) and shape.__struct_config__.forbid_unknown_fields
    found = misfits_in(value, place, shape, is_lax=is_lax)
    return [misfit for misfit in found if is_closed or not misfit.is_unknown_key]


def finding_in(owner: Workflow | Step | Comment, message: str, at: Place, hint: str | None = None) -> Finding:
    """A finding that names the step, comment or subworkflow that it is about."""
    if isinstance(owner, Step):
        return Finding(f"{owner.full_title}: {message}", at, owner, hint)
    if isinstance(owner, Comment):
        name = quoted(owner.label or owner.text[:_COMMENT_TEXT_SHOWN])
        return Finding(f"the comment {name}: {message}", at, hint=hint)
    if owner.parent:
        return Finding(f"the subworkflow of {owner.parent.full_title}: {message}", at, hint=hint)
    return Finding(message, at, hint=hint)


class _Option(Struct):
    value: Any
    label: Any


class Choices(Struct, kw_only=True):
    """The values that a parameter input allows or offers."""

    restrictions: list[str | _Option] | str | None = None
    suggestions: list[str | _Option] | str | None = None


def settings_place(step: Step) -> Place:
    """Where the file keeps an input's settings."""
    return step.at("definition") if step.workflow.format == "ga" else step.at()


def is_left_open(subject: Subject, place: Place) -> bool:
    """Whether a value is a draft's ``TODO``, which need not have the right type."""
    return subject.workflow.is_draft and is_sentinel(place.value)
