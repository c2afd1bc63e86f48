"""A submission's ``.dockstore.yml``. ``parser`` reads it, ``authors`` reads people's names, and ``editor`` writes."""

from gxsmith.submission.dockstore.authors import Author, creators, name_words
from gxsmith.submission.dockstore.parser import DOCKSTORE, Dockstore, Listing, NamedPath, load_dockstore, read_dockstore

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
