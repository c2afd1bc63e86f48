"""The people that ``.dockstore.yml`` names as authors, and a workflow as creators."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.patterns import lazy_regex
from gxsmith.submission.dockstore.fields import items_of, text_of
from gxsmith.workflow.model import Workflow

__all__ = ["Author", "creators", "name_words", "read_authors"]

_ORCID = lazy_regex(  # 0000-0002-1825-0097 alone, or after "https://orcid.org/" or "ORCID: "
    r"(?:^|orcid(?:\.org)?\W{0,3})(\d{4}-\d{4}-\d{4}-\d{3}[\dX])(?![\w-])", re.IGNORECASE
)


class Author(Struct, frozen=True):
    """An author in ``.dockstore.yml``, or a creator in a workflow."""

    name: str
    orcid: str | None
    """The sixteen characters with their dashes, without any address before them."""
    place: Place
    is_person: bool = True


def creators(workflow: Workflow) -> list[Author]:
    """The people and organisations in a workflow's ``creator`` field."""
    return read_authors(workflow.metadata.get("creator"), workflow.at("creator"))


@lru_cache(maxsize=1024)
def name_words(name: str) -> frozenset[str]:
    """The words of a person's name, without case and accents."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(char))
    return frozenset(re.findall(r"\w+", plain))


def read_authors(value: Any, place: Place) -> list[Author]:
    """The authors in a list, or a single one. Each is a mapping, or just a name."""
    found = []
    for item, at in items_of(value, place):
        raw = item if isinstance(item, dict) else {"name": item}
        name = _full_name(raw)
        matches = (_ORCID.search(text_of(raw, key) or "") for key in ("orcid", "identifier", "url"))
        orcid = next((match[1].upper() for match in matches if match), None)
        if name or orcid:
            found.append(Author(name, orcid, at, raw.get("class") != "Organization"))
    return found


def _full_name(raw: dict[str, Any]) -> str:
    """Join the parts of a name.

    People put the whole name into ``name``, or only the part that ``givenName`` or ``familyName`` leaves out.
    """
    name, given, family = (text_of(raw, key) or "" for key in ("name", "givenName", "familyName"))
    if given and family:
        is_whole = _holds(name, family) and name_words(name) != name_words(family)
        return name if is_whole else f"{given} {family}"
    if family and not _holds(name, family):
        return f"{name} {family}".strip()
    if given and not _holds(name, given) and len(name.split()) < 2:
        return f"{given} {name}".strip()
    return name or text_of(raw, "alternateName") or ""


def _holds(name: str, part: str) -> bool:
    """Whether a name has a part. Scripts without capitals, such as Chinese, may put no space between the parts."""
    return name_words(part) <= name_words(name) or (part.lower() == part.upper() and part in name)
