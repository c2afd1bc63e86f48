"""An edit as data: the fields common to all kinds, and the facts that a kind can declare about itself."""

from typing import Any, ClassVar, Literal

from msgspec import UNSET, Struct

from gxsmith.document import Place
from gxsmith.edit.anchors import AnchorPath, PartName, Sources, anchor_path, spell
from gxsmith.edit.changeset.as_written import parameter_value
from gxsmith.patterns import lazy_regex

__all__ = ["ANCHOR_KEYS", "EditRecord"]

_WORD_START = lazy_regex(r"(?<=[a-z])(?=[A-Z])")
"""The place between ``Add`` and ``Step`` in ``AddStep``."""
ANCHOR_KEYS = ("step", "input", "output", "comment", "within")
"""The keys under which every kind takes an anchor."""


def _kind_name(class_name: str) -> str:
    return _WORD_START.sub("-", class_name).lower()


class EditRecord(
    Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind", tag=_kind_name
):
    """One edit of a change-set. The fields here are common to all kinds.

    ``changes`` names outputs that are meant to change, and ``expect`` pins values for the tests. ``resolves`` lists the
    ids of ledger entries that this edit closes. ``new`` says that the edit is meant exactly as it is written, though it
    names a parameter or port that nothing confirms, or brings in a fault. ``written_for`` is written by ``diff``. It
    blocks the edit if a label or index that it uses has come to mean another step or output.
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
    written_for: dict[str, str] = {}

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
