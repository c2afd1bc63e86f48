"""Read a subject's locator, which real ledgers spell in many ways."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

__all__ = ["REPOSITORY", "identity", "package_of", "subject_name"]

REPOSITORY = "galaxyproject/foundry"
_IN_FOUNDRY = re.compile(rf"(?i)^(?:https?://github\.com/{REPOSITORY}/(?:blob|tree)/[^/]+/|(?:\.?/)+)")
_PACKAGE = re.compile(r"package://(?:@[^/]+/)?(?P<name>[^#/]+)[^#]*(?:#(?P<export>.*))?")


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
    return name if "-" in name or len(path.parts) < 3 or ":" in path.parts[0] else f"{path.parent.name} {name}"
