"""What a port of a workflow carries."""

from typing import TYPE_CHECKING, Any, Literal

from msgspec import UNSET, Struct

from gxsmith.workflow import Step

if TYPE_CHECKING:
    from gxsmith.tools.feed import PortType

__all__ = ["SOME_COLLECTION", "VALUE_DATATYPE", "Absence", "Carried", "Kind", "is_exact", "nested"]

Kind = Literal["dataset", "collection", "parameter"]

SOME_COLLECTION = "?"
"""The shape of a collection whose type is not known."""
VALUE_DATATYPE = "expression.json"
"""The datatype of the dataset in which a tool hands on a value, such as a number."""


def is_exact(shape: str | None) -> bool:
    """Whether every level of a shape is known."""
    return shape is not None and shape != SOME_COLLECTION


def nested(outer: str | None, inner: str | None) -> str | None:
    """The shape of an output whose step is mapped over ``outer``, and whose jobs each give ``inner``."""
    if is_exact(outer) and is_exact(inner):
        return f"{outer}:{inner}".strip(":")
    return SOME_COLLECTION if outer or inner else None


class Absence(Struct, frozen=True):
    """Why a port may carry nothing. ``cause`` is an optional input, or a step with a ``when``.

    It ``is_sure`` in the run of a test that leaves the input out, or makes the condition false.
    """

    cause: Step
    is_sure: bool = False


class Carried(Struct, frozen=True, eq=False):
    """What a port carries. None, or no ``formats``, means that it is not known."""

    shape: str | None = None
    """A collection type, ``SOME_COLLECTION``, or the empty text for one dataset or value."""
    content: str | None = None
    """What it holds: ``data``, or values of the type text, integer, float, boolean or color, or ``value`` for any."""
    is_plain: bool = False
    """Whether it is a value from a workflow input. A tool hands a value on as a dataset of type expression.json."""
    may_hold_values: bool = False
    """Whether it is a tool's dataset of which nothing is known, so that it might be of that type."""
    formats: tuple[str, ...] = ()
    format_varies: bool = False
    """Whether a tool's settings may give it another datatype than ``formats``."""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    value: Any = UNSET
    """In the run of a test, the value that the job or a default gives."""
    absence: Absence | None = None
    step: Step | None = None
    port: str = "output"
    """The input or step that it comes from, at any depth of subworkflows, and the port there."""
    shaped_by: "Carried | None" = None
    """What feeds that step and gives this its shape."""

    @property
    def kind(self) -> Kind | None:
        """What it is as a workflow output. Values from a step that is mapped over are a collection."""
        if self.shape:
            return "collection"
        if self.shape is None or self.content is None:
            return None
        return "dataset" if self.content == "data" else "parameter"

    @property
    def collection_type(self) -> str | None:
        """Such as ``list:paired``, for a collection whose type is known."""
        return self.shape if self.shape and is_exact(self.shape) else None

    @property
    def holds_values(self) -> bool:
        """Whether it is known to hold values, such as numbers or texts, and not data."""
        return self.content not in (None, "data")

    @property
    def is_surely_data(self) -> bool:
        """Whether it holds no values."""
        return self.content == "data" and not self.may_hold_values and VALUE_DATATYPE not in self.formats

    @property
    def is_surely_absent(self) -> bool:
        """Whether it is left out or null in this very run."""
        return self.absence is not None and self.absence.is_sure

    @property
    def is_left_out(self) -> bool:
        """Whether it is an optional input that the job leaves out. A skipped step still gives datasets, of null."""
        return self.absence is not None and self.absence.is_sure and self.absence.cause.is_input

    @property
    def is_surely_present(self) -> bool:
        """Whether it is never null. A value from a tool may be, and so may what an expression tool picks."""
        return self.absence is None and (self.is_plain or self.content == "data") and self.port != "data_param"

    @property
    def description(self) -> str:
        """How messages name it: ``a dataset``, ``a list:paired collection``, ``a value of type text``."""
        if self.shape:
            return f"a {self.collection_type} collection" if self.collection_type else "a collection"
        if self.holds_values:
            return "a value" if self.content == "value" else f"a value of type {self.content}"
        return "a dataset" if self.kind else "data"

    def chain(self) -> list[Step]:
        """The steps that lead to this shape, from the first to the one that gives it."""
        steps = []
        link: Carried | None = self
        while link and link.step:
            steps.append(link.step)
            link = link.shaped_by
        return steps[::-1]

    def port_type(self) -> "PortType":
        """The part that ``can_feed`` looks at."""
        from gxsmith.tools.feed import PortType

        if self.holds_values:
            return PortType(str(self.content))
        kind = "collection" if self.shape else "data"
        return PortType(kind, self.formats, self.collection_type, self.format_varies, self.shape is None)
