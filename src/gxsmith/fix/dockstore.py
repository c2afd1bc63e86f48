"""Make or mend ``.dockstore.yml`` from what the folder and its workflows already say."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gxsmith.document import dump_yaml
from gxsmith.document.values import as_list
from gxsmith.errors import quoted
from gxsmith.fix.bench import Bench
from gxsmith.phrases import letters
from gxsmith.review import Finding
from gxsmith.review.submission import Submission
from gxsmith.review.targets import is_native
from gxsmith.workflow.discovery import workflows_in
from gxsmith.workflow.dockstore import DOCKSTORE, Author, Dockstore, Listing, NamedPath, creators

__all__ = ["add_dockstore", "mend_dockstore"]


def add_dockstore(bench: Bench) -> None:
    """Rename a file that is nearly called right, or else write one. An empty file counts as none."""
    submissions = [one for one, _ in bench.fixable("dockstore-missing", "file-broken") if one.target.is_primary]
    if not submissions:
        return
    path = bench.folder / DOCKSTORE
    near = [name for name in submissions[0].files if re.fullmatch(r"\.?dockstore\.ya?ml", name, re.IGNORECASE)]
    if near and DOCKSTORE not in near:
        bench.move(bench.folder / near[0], path)
        return
    entries: list[dict[str, Any]] = []
    for submission in submissions:
        entries.append(_entry(submission, entries))
    bench.put(path, dump_yaml({"version": 1.2, "workflows": entries}), "written from the workflow's files and creators")


def mend_dockstore(bench: Bench) -> None:
    """Correct the paths, and add the creators who are not among the authors."""
    wanted = list(bench.fixable("dockstore-paths", "dockstore-authors"))
    if not wanted or (dockstore := wanted[0][0].dockstore) is None:
        return
    copy, changes = dockstore.document.edit(), []
    for submission, findings in wanted:
        if listing := submission.listing or _stray_for(submission, dockstore):
            entry = copy.at(listing.place.route)
            if any(finding.check == "dockstore-paths" for finding in findings):
                changes += list(_mend_paths(submission, listing, entry))
            changes += _add_authors(submission, entry, findings) if submission.listing else []
        elif submission.target.is_primary:
            copy.data["workflows"].append(_entry(submission, copy.data["workflows"]))
            changes.append(f"added an entry for {quoted(submission.relative_descriptor)}")
    bench.put(bench.folder / DOCKSTORE, copy.text(), *changes)


def _entry(submission: Submission, others: list[Any]) -> dict[str, Any]:
    """A lone workflow is ``main``, as IWC has it. Dockstore's names have only letters, digits and dashes."""
    stem = re.sub(r"[^a-z0-9]+", "-", _stem(submission.descriptor.name).lower()).strip("-")
    name = stem if stem and (others or len(_published(submission)) > 1) else "main"
    while any(isinstance(other, dict) and other.get("name") == name for other in others):
        name += "-2"
    entry = {
        "name": name,
        "subclass": "Galaxy",
        "publish": True,
        "primaryDescriptorPath": f"/{submission.relative_descriptor}",
        "testParameterFiles": [f"/{submission.tests_path.name}"] if submission.tests_path else None,
        "authors": list(map(_author, creators(submission.written))) if submission.written else None,
    }
    return {key: value for key, value in entry.items() if value}


def _author(creator: Author) -> dict[str, str]:
    return {key: value for key, value in (("name", creator.name), ("orcid", creator.orcid)) if value}


def _stem(name: str) -> str:
    return Path(name).stem.removesuffix(".gxwf")


def _published(submission: Submission) -> list[str]:
    """The folder's workflow files of the same format."""
    return [path.name for path in workflows_in(submission.folder) if is_native(path.name) == submission.native]


def _exists(submission: Submission, path: NamedPath) -> bool:
    """A path that differs from a file's name only in case does not, whatever the file system says."""
    is_elsewhere = "/" in path.relative and os.path.exists(submission.folder / path.relative)  # noqa: PTH110
    return path.relative in submission.files or is_elsewhere


def _rooted(path: NamedPath) -> str:
    return path.written if path.written.startswith("/") else f"/{path.relative}"


def _stray_for(submission: Submission, dockstore: Dockstore) -> Listing | None:
    """The entry whose path leads nowhere, and that can only be meant for this workflow."""
    strays = [one for one in dockstore.listings if not (one.descriptor and _exists(submission, one.descriptor))]
    own = letters(_stem(submission.descriptor.name))
    alike = [one for one in strays if one.descriptor and letters(_stem(one.descriptor.relative)) == own]
    unlisted = [name for name in _published(submission) if not dockstore.listing_of(name)]
    if not alike and len(strays) == 1 and unlisted == [submission.descriptor.name]:
        return strays[0]
    return alike[0] if alike else None


def _mend_paths(submission: Submission, listing: Listing, entry: dict[str, Any]) -> Iterator[str]:
    own = f"/{submission.tests_path.name}" if submission.tests_path else None
    written = [path.written for path in listing.tests]
    tests = [_rooted(path) if _exists(submission, path) else own or path.written for path in listing.tests]
    if own and not any(Path("/", name) == Path(own) for name in tests):
        tests.append(own)
    wanted: dict[str, Any] = {"primaryDescriptorPath": f"/{submission.relative_descriptor}"}
    if (listing.subclass or "").casefold() not in ("galaxy", "gxformat2"):
        wanted["subclass"] = "Galaxy"
    if tests != written:
        wanted["testParameterFiles"] = list(dict.fromkeys(tests))
    for key, value in wanted.items():
        if entry.get(key) != value:
            entry[key] = value
            yield f"{quoted(key)} is now {quoted(value)}"


def _add_authors(submission: Submission, entry: dict[str, Any], findings: list[Finding]) -> list[str]:
    absent = [one.facts.get("creator") for one in findings if one.check == "dockstore-authors"]
    people = creators(submission.written) if submission.written and absent else []
    added = [person for person in people if None in absent or person.name in absent]
    if added:
        known = entry.get("authors") or []
        entry["authors"] = [*as_list(known), *map(_author, added)]
    return [f"added the author {quoted(person.name or person.orcid)}" for person in added]
