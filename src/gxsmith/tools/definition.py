"""What gxsmith knows about one version of a tool. The records are cached as JSON."""

from typing import Any

from msgspec import Struct

__all__ = [
    "DATA_TYPES",
    "EDITION",
    "GROUP_TYPES",
    "MAIN_SHED",
    "ConditionalCase",
    "Definition",
    "FormatCase",
    "Match",
    "Parameter",
    "PartialDefinition",
    "Revisions",
    "ShedRepository",
    "ToolOutput",
]

DATA_TYPES = ("data", "data_collection")
GROUP_TYPES = ("conditional", "repeat", "section")
EDITION = 2
"""Raise this when the records gain a fact. A cached definition of an earlier edition is true, but tells less."""
MAIN_SHED = "toolshed.g2.bx.psu.edu"

Revisions = dict[str, list[str]]
"""For each version of a tool, the installable revisions that provide it. Both are in upload order."""


class Parameter(Struct, frozen=True, omit_defaults=True):
    """A parameter, or a group of them. ``type`` is Galaxy's: text, integer, select, data, conditional, ...

    ``options`` are the legal values of a select; None means that the server decides them. ``min`` and ``max`` bound
    a number, or the count of a repeat, whose ``default`` is a count too. No ``formats`` or ``collection_types`` means
    any. A section or repeat holds ``children``. A conditional's only child is its selector, which picks one of
    ``cases``. ``spellings`` are what a boolean puts on the command line for false and for true. ``data_ref`` names the
    input whose columns a ``data_column`` chooses from.
    """

    name: str
    type: str
    label: str = ""
    default: Any = None
    optional: bool = False
    multiple: bool = False
    options: tuple[str, ...] | None = None
    min: float | None = None
    max: float | None = None
    spellings: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    collection_types: tuple[str, ...] = ()
    children: tuple["Parameter", ...] = ()
    cases: tuple["ConditionalCase", ...] = ()
    data_ref: str | None = None

    @property
    def is_data(self) -> bool:
        return self.type in DATA_TYPES

    @property
    def is_group(self) -> bool:
        return self.type in GROUP_TYPES


class ConditionalCase(Struct, frozen=True, omit_defaults=True):
    """One branch of a conditional. Its place among the cases is Galaxy's ``__current_case__``."""

    value: str | bool
    parameters: tuple[Parameter, ...] = ()


class FormatCase(Struct, frozen=True):
    """A ``<when>`` of ``<change_format>``: the output has this format when ``input`` is written as ``value``."""

    input: str
    value: str
    format: str


class ToolOutput(Struct, frozen=True, omit_defaults=True):
    """``type`` is data, collection, text, integer, float or boolean.

    ``format`` and ``collection_type`` are None when they follow an input, which ``format_source`` and
    ``collection_source`` may name. With ``format_varies``, the tool's settings may give another format than the
    declared one; if there are ``format_cases``, they are the only way. The output is made when all ``filters`` hold,
    and None means that the source did not tell them. ``listed_as`` is its ``type`` in a .ga file.
    """

    name: str
    type: str = "data"
    label: str = ""
    format: str | None = None
    format_varies: bool = False
    collection_type: str | None = None
    format_source: str | None = None
    collection_source: str | None = None
    format_cases: tuple[FormatCase, ...] = ()
    filters: tuple[str, ...] | None = None
    listed_as: str | None = None


class ShedRepository(Struct, frozen=True):
    """The four keys of a step's ``tool_shed_repository``. A folder of tool XML cannot tell the revision."""

    changeset_revision: str | None
    name: str
    owner: str
    tool_shed: str


class Definition(Struct, frozen=True, omit_defaults=True):
    """``id`` is what a step has as ``tool_id``. A stock tool has no ``repository``."""

    id: str
    version: str
    name: str = ""
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    outputs: tuple[ToolOutput, ...] = ()
    repository: ShedRepository | None = None
    edition: int = 0

    def output(self, name: str) -> ToolOutput | None:
        return next((output for output in self.outputs if output.name == name), None)


class PartialDefinition(Definition, frozen=True, kw_only=True):
    """A definition from a Tool Shed's model, without the tool's XML. ``caveat`` says what is unknown, and why."""

    caveat: str
    is_worth_a_retry: bool = False


class Match(Struct, frozen=True):
    """A tool that a search found. ``id`` has no version. ``exact`` says that its id or name is the search text."""

    id: str
    name: str
    description: str = ""
    exact: bool = False

    def mentions(self, text: str) -> bool:
        """Whether every word of the text is in the id, name or description."""
        words = text.casefold().split()
        described = f"{self.id.rpartition('/repos/')[2]} {self.name} {self.description}".casefold()
        return all(word in described for word in words)
