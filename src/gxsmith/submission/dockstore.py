"""A read-only view of ``.dockstore.yml``, and of the people that it and a workflow name."""

import posixpath
import re
import unicodedata
from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.document import Document, Place, load
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError
from gxsmith.workflow.model import Workflow

__all__ = [
    "DOCKSTORE",
    "Author",
    "Dockstore",
    "Listing",
    "NamedPath",
    "creators",
    "load_dockstore",
    "name_words",
    "read_dockstore",
]

DOCKSTORE = ".dockstore.yml"

_ORCID = re.compile(  # 0000-0002-1825-0097 alone, or after "https://orcid.org/" or "ORCID: "
    r"(?:^|orcid(?:\.org)?\W{0,3})(\d{4}-\d{4}-\d{4}-\d{3}[\dX])(?![\w-])", re.IGNORECASE
)


class Author(Struct, frozen=True):
    """An author in ``.dockstore.yml``, or a creator in a workflow."""

    name: str
    orcid: str | None
    """The sixteen characters with their dashes, without any address before them."""
    place: Place
    is_person: bool = True


class NamedPath(Struct, frozen=True):
    """A path as ``.dockstore.yml`` has it. A leading slash means the folder of that file."""

    written: str
    place: Place

    @property
    def relative(self) -> str:
        """The path from the folder."""
        return posixpath.normpath(self.written.lstrip("/"))


class Listing(Struct, frozen=True):
    """One entry under ``workflows``."""

    name: str | None
    subclass: str | None
    descriptor: NamedPath | None
    tests: list[NamedPath]
    authors: list[Author]
    place: Place

    @property
    def is_galaxy(self) -> bool:
        """Whether ``subclass`` says that the workflow is Galaxy's."""
        return (self.subclass or "").casefold() in ("galaxy", "gxformat2")


class Dockstore(Struct, frozen=True):
    """The file, and the workflows that it lists."""

    document: Document
    listings: list[Listing]

    def listing_of(self, relative: str) -> Listing | None:
        """The entry whose primary descriptor is this file."""
        return next((one for one in self.listings if one.descriptor and one.descriptor.relative == relative), None)


def load_dockstore(path: Path) -> Dockstore:
    """Read a ``.dockstore.yml`` file."""
    return read_dockstore(load(confined(path)))


def read_dockstore(document: Document) -> Dockstore:
    """The view of a document. One without a list of workflows is an error."""
    if not isinstance(document.get(("workflows",)), list):
        hint = "give each workflow an entry with primaryDescriptorPath, testParameterFiles and authors"
        raise GxsmithError('the file has no list "workflows"', document.locate(("workflows",)), hint)
    entries = _items(document.data["workflows"], Place(document, ("workflows",)))
    return Dockstore(document, [_listing(raw, place) for raw, place in entries if isinstance(raw, dict)])


def creators(workflow: Workflow) -> list[Author]:
    """The people and organisations in a workflow's ``creator`` field."""
    return _authors(workflow.metadata.get("creator"), workflow.at("creator"))


def name_words(name: str) -> set[str]:
    """The words of a person's name, without case and accents."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(char))
    return set(re.findall(r"\w+", plain))


def _listing(raw: dict[str, Any], place: Place) -> Listing:
    descriptor = _text(raw, "primaryDescriptorPath")
    tests = _items(raw.get("testParameterFiles"), place / "testParameterFiles")
    return Listing(
        _text(raw, "name"),
        _text(raw, "subclass"),
        NamedPath(descriptor, place / "primaryDescriptorPath") if descriptor else None,
        [NamedPath(path, at) for path, at in tests if isinstance(path, str)],
        _authors(raw.get("authors"), place / "authors"),
        place,
    )


def _authors(value: Any, place: Place) -> list[Author]:
    found = []
    for item, at in _items(value, place):
        raw = item if isinstance(item, dict) else {"name": item}
        name = _full_name(raw)
        matches = (_ORCID.search(_text(raw, key) or "") for key in ("orcid", "identifier", "url"))
        orcid = next((match[1].upper() for match in matches if match), None)
        if name or orcid:
            found.append(Author(name, orcid, at, raw.get("class") != "Organization"))
    return found


def _full_name(raw: dict[str, Any]) -> str:
    """People put the whole name into ``name``, or only the part that ``givenName`` or ``familyName`` leaves out."""
    name, given, family = (_text(raw, key) or "" for key in ("name", "givenName", "familyName"))
    if given and family:
        is_whole = _holds(name, family) and name_words(name) != name_words(family)
        return name if is_whole else f"{given} {family}"
    if family and not _holds(name, family):
        return f"{name} {family}".strip()
    if given and not _holds(name, given) and len(name.split()) < 2:
        return f"{given} {name}".strip()
    return name or _text(raw, "alternateName") or ""


def _holds(name: str, part: str) -> bool:
    """Whether a name has a part. Scripts without capitals, such as Chinese, may put no space between the parts."""
    return name_words(part) <= name_words(name) or (part.lower() == part.upper() and part in name)


def _items(value: Any, place: Place) -> list[tuple[Any, Place]]:
    if isinstance(value, list):
        return [(item, place / index) for index, item in enumerate(value)]
    return [(value, place)] if value else []


def _text(raw: dict[str, Any], key: str) -> str | None:
    value = raw.get(key)
    return value.strip() or None if isinstance(value, str) else None
