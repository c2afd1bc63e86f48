"""Arrange files as a collection of a given type. Identifiers come from the user or from the files' names."""

from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote, urlsplit

from gxsmith.errors import GxsmithError, quoted
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import listed
from gxsmith.submission.tests.terms import PAIR_IDENTIFIERS
from gxsmith.testrun.authoring.data_files import stem_of

__all__ = ["Source", "Tree", "arrange", "element_pattern", "name_of"]

Source = Path | str
"""A local file or folder, or an address."""
Tree: TypeAlias = "Source | dict[str, Tree]"
"""A dataset, or a collection's elements by identifier."""
Placed = tuple[tuple[str, ...], Source]
"""A source, with the identifiers that the user put before it."""

_MATE = lazy_regex(r"(?i)(?:(.*)[._-])?(?:R?([12])|(forward|reverse|fwd|rev))(?:_001)?")  # pond_R1, pond.2, pond_fwd
_COMPANION_ENDINGS = (".bai", ".crai", ".csi", ".tbi", ".fai", ".gzi", ".md5")  # a.bam.bai or a.bai, beside a.bam
_PAIR = PAIR_IDENTIFIERS["paired"]


def element_pattern(ranks: list[str]) -> str:
    """How ``--input`` names one dataset of a collection, after the label.

    >>> element_pattern(["list", "paired"])
    '/NAME/forward'
    """
    return "".join("/forward" if rank in PAIR_IDENTIFIERS else "/NAME" for rank in ranks)


def arrange(placed: list[Placed], ranks: list[str]) -> Tree:
    """The collection with these levels, such as ``["list", "paired"]``. With no level, the one dataset."""
    if not ranks:
        return _the_dataset(placed)
    groups: dict[str, list[Placed]] = {}
    loose: list[Source] = []
    for identifiers, source in placed:
        if identifiers:
            groups.setdefault(identifiers[0], []).append((identifiers[1:], source))
        else:
            loose.append(source)
    if len(loose) == 1 and _is_folder(loose[0]):
        loose = _contents(Path(loose[0]))
    if ranks[0] in PAIR_IDENTIFIERS and loose:
        names = _mate_names(loose, ranks[0])
    else:
        names = [_identifier(source, ranks[1:]) for source in loose]
    for name, source in zip(names, loose, strict=True):
        groups.setdefault(name, []).append(((), source))
    if ranks[0] == "paired" and sorted(groups) != list(_PAIR):
        raise GxsmithError(f'a pair needs the elements "forward" and "reverse", and was given {listed(groups)}')
    return {name: arrange(group, ranks[1:]) for name, group in groups.items()}


def name_of(source: Source) -> str:
    """The name of a file, or the last part of an address. Zenodo's addresses end in ``NAME/content``."""
    if isinstance(source, Path):
        return source.resolve().name if source.is_dir() else source.name
    return unquote(urlsplit(source).path).removesuffix("/content").rstrip("/").rpartition("/")[2]


def _the_dataset(placed: list[Placed]) -> Source:
    identifiers, source = placed[0]
    if identifiers:
        raise GxsmithError(f"{quoted('/'.join(identifiers))} names an element where there is only a dataset")
    if len(placed) > 1:
        message = f"{quoted(str(source))} and {quoted(str(placed[1][1]))} would be the same dataset"
        raise GxsmithError(message, hint="give one file or, in a collection, name each element: LABEL/NAME=FILE")
    return source


def _is_folder(source: Source) -> bool:
    return isinstance(source, Path) and source.is_dir()


def _contents(folder: Path) -> list[Source]:
    """What a folder holds, without hidden files and without the indexes and checksums of its other files."""
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    data = [path for path in paths if path.suffix not in _COMPANION_ENDINGS]
    owners = {name for path in data for name in (path.name, path.stem)}
    found: list[Source] = [path for path in paths if path.suffix not in _COMPANION_ENDINGS or path.stem not in owners]
    if not found:
        raise GxsmithError(f"the folder {quoted(str(folder))} is empty")
    return found


def _identifier(source: Source, inner_ranks: list[str]) -> str:
    name = name_of(source)
    if _is_folder(source):
        return name
    if not inner_ranks and name:
        return stem_of(name)
    if len(inner_ranks) == 1 and inner_ranks[0] in PAIR_IDENTIFIERS:
        mate = _MATE.fullmatch(stem_of(name))
        if mate and mate[1]:
            return mate[1]
        if inner_ranks[0] == "paired_or_unpaired":
            return stem_of(name)
    raise GxsmithError(f"the name of {quoted(str(source))} does not tell which element it is")


def _mate_names(sources: list[Source], rank: str) -> list[str]:
    """Two files are told apart by their names or, if those say nothing, by the order in which they were given."""
    if len(sources) == 1 and rank == "paired_or_unpaired":
        return ["unpaired"]
    if len(sources) != len(_PAIR):
        raise GxsmithError(f"a pair needs two files, and was given {listed(map(str, sources))}")
    mates = [_MATE.fullmatch(stem_of(name_of(source))) for source in sources]
    sides = [_PAIR[(mate[2] or mate[3]).lower().startswith(("2", "r"))] for mate in mates if mate]
    if sorted(sides) != list(_PAIR) and sides:
        message = f"the names of {quoted(str(sources[0]))} and {quoted(str(sources[1]))} are not those of a pair"
        raise GxsmithError(message)
    return sides or list(_PAIR)
