"""Planemo's ``.shed.yml``, which says in which Tool Shed repository the tools of a folder are published."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from gxsmith.document import load
from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex
from gxsmith.tools.definition import MAIN_SHED
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["published_id"]

_PLACEHOLDER = lazy_regex(r"\{\{\s*(tool_id|tool_name)\s*\}\}")
"""The ``{{ tool_id }}`` of a name template. Nothing else of Jinja is understood, and none of it is run."""
_NAME = lazy_regex(r"[\w.-]+")
"""An owner or a repository, such as ``samtools_view``."""


class _Repository(Struct):
    owner: str | None = None
    include: list[Any] | None = None
    exclude: list[str] | None = None


class _Automatic(Struct):
    name_template: str = ""


class _ShedYml(Struct):
    name: str | None = None
    owner: str | None = None
    auto_tool_repositories: _Automatic | None = None
    repositories: dict[str, _Repository] | None = None


def published_id(shed_yml: Path, xml: Path, tool: str, tool_name: str) -> ToolId:
    """The id that a tool has on the main Tool Shed, or its bare id where the file does not tell that."""
    try:
        settings = msgspec.convert(load(shed_yml).data or {}, _ShedYml)
    except msgspec.ValidationError as error:
        raise GxsmithError(f"cannot read it: {error}", Location(str(shed_yml))) from None
    owner, name = settings.owner, settings.name or shed_yml.parent.name
    if settings.auto_tool_repositories:
        values = {"tool_id": tool.lower(), "tool_name": tool_name}
        name = _PLACEHOLDER.sub(lambda found: values[found[1]], settings.auto_tool_repositories.name_template)
    elif settings.repositories:
        path = xml.relative_to(shed_yml.parent).as_posix()
        holders = [name for name, repository in settings.repositories.items() if _holds(repository, path)]
        if len(holders) != 1:
            return ToolId(tool)
        name = holders[0]
        owner = settings.repositories[name].owner or owner
    if owner and _NAME.fullmatch(owner) and _NAME.fullmatch(name):
        return ToolId(tool, MAIN_SHED, owner, name)
    return ToolId(tool)


def _holds(repository: _Repository, path: str) -> bool:
    """Whether a repository takes in a file. An item of ``include`` is a pattern, or has some under ``source``."""
    patterns: list[Any] = []
    for item in repository.include or ["**"]:
        source = item.get("source") if isinstance(item, dict) else item
        patterns += source if isinstance(source, list) else [source]
    is_excluded = any(fnmatchcase(path, pattern) for pattern in repository.exclude or ())
    return not is_excluded and any(fnmatchcase(path, str(pattern)) for pattern in patterns)
