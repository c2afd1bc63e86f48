"""Read a subject's locator, which real ledgers spell in many ways."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from gxsmith.patterns import lazy_regex

__all__ = ["REPOSITORY", "identity", "is_foundry_package", "is_outside", "package_of", "subject_name", "subject_of"]

REPOSITORY = "galaxyproject/foundry"
_IN_FOUNDRY = lazy_regex(rf"(?i)^(?:https?://github\.com/{REPOSITORY}/(?:blob|tree)/[^/]+/|(?:\.?/)+)")
_PACKAGE = lazy_regex(r"package://(?:@[^/]+/)?(?P<name>[^#/]+)[^#]*(?:#(?P<export>.*))?")
_SCOPE = lazy_regex(r"package://@([^/]+)/")  # package://@galaxy-tool-util/cli
_FOUNDRY_SCOPE = "galaxy-foundry"
_NESTED_PARTS = 3
"""In a path of this many parts, such as content/cli/test.md, the folder helps to name the file."""
_WHOLE_PACKAGE = lazy_regex(r"packages/([^/]+)(?:/src(?:/(?:index|cli|main)\.[mc]?[jt]s)?)?")  # packages/x/src/index.ts
_COMMAND = lazy_regex(r"[a-z0-9]+(?:-[a-z0-9]+)+")  # summarize-nextflow


@lru_cache(maxsize=4096)
def identity(locator: str) -> str:
    """The locator without trailing prose, a line or heading, or a folder's ``index.md``."""
    words = locator.split()
    if words and re.search(r"[/\\]|\.\w+$", words[0]):
        words = words[:1]
    bare = " ".join(words).partition(" (")[0].replace("\\", "/").strip("`'\",;:")
    if package := _PACKAGE.fullmatch(bare):
        return f"package://{package['name']}" + (f"#{package['export']}" if package["export"] else "")
    return re.sub(r"(?:\.git|/index\.md)?/?(?:#.*|:\d+(?:-\d+)?)?$", "", _IN_FOUNDRY.sub("", bare), count=1)


@lru_cache(maxsize=4096)
def subject_of(locator: str) -> str:
    """The identity, but one for all the ways to name a package: by itself, by its entry point or by its command."""
    name = identity(locator)
    if whole := _WHOLE_PACKAGE.fullmatch(name):
        return f"package://{whole[1]}"
    package = package_of(locator)
    return f"package://{package[1]}" if package and _COMMAND.fullmatch(package[1]) else name


def is_foundry_package(locator: str) -> bool:
    """Whether a locator names a package in the Foundry's own scope."""
    scope = _SCOPE.search(locator)
    return scope is not None and scope[1] == _FOUNDRY_SCOPE


def is_outside(locator: str) -> bool:
    """Whether a locator names another project's package or address, which the Foundry's main cannot hold."""
    if package_of(locator):
        return bool(_SCOPE.search(locator)) and not is_foundry_package(locator)
    return "://" in identity(locator) and REPOSITORY not in locator.lower()


def package_of(locator: str) -> tuple[str, str] | None:
    """The name and export of a ``package://`` locator."""
    package = _PACKAGE.fullmatch(identity(locator))
    return (package["name"], package["export"] or "") if package else None


@lru_cache(maxsize=4096)
def subject_name(locator: str) -> str:
    """What people call the subject, such as ``run-workflow-test`` for that Mold's ``index.md``."""
    if package := package_of(locator):
        return package[1] or package[0]
    if tool := re.search(r"/repos/[^/]+/[^/]+/([^/]+)", locator):
        return tool[1]
    path = PurePosixPath(identity(locator))
    name = re.sub(r"\.[a-z]{1,5}$", "", path.name)
    return (
        name if "-" in name or len(path.parts) < _NESTED_PARTS or ":" in path.parts[0] else f"{path.parent.name} {name}"
    )
