"""Make or mend ``.dockstore.yml`` from what the folder and its workflows already say."""

import re
from collections.abc import Iterator
from typing import Any

from gxsmith.document import dump_yaml
from gxsmith.document.values import as_list
from gxsmith.errors import quoted
from gxsmith.fix.bench import Bench
from gxsmith.review import ReviewFinding, repairs
from gxsmith.review.submission import Submission
from gxsmith.submission.dockstore import DOCKSTORE, Author, Listing, NamedPath, creators

__all__ = ["add_dockstore", "mend_dockstore"]


def add_dockstore(bench: Bench) -> None:
    """Rename a file that is nearly called right, or else write one. An empty file counts as none."""
    wanted = bench.fixable("dockstore-missing", "dockstore-paths")
    submissions = [one for one, _ in wanted if one.dockstore is None]
    if not submissions:
        return
    path = bench.folder / DOCKSTORE
    if misnamed := repairs.misnamed_dockstores(submissions[0]):
        bench.move(bench.folder / misnamed[0], path)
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
        listing, _ = repairs.meant_entry(submission)
        if listing is None:
            copy.data["workflows"].append(_entry(submission, copy.data["workflows"]))
            changes.append(f"added an entry for {quoted(submission.relative_descriptor)}")
            continue
        entry = copy.at(listing.place.route)
        if any(finding.check == "dockstore-paths" for finding in findings):
            changes += _set(entry, _right_paths(bench, submission, listing))
            for other in dockstore.listings:
                if other is not listing and other.descriptor and other.descriptor.relative in submission.files:
                    changes += _set(copy.at(other.place.route), {"primaryDescriptorPath": _rooted(other.descriptor)})
        if submission.listing:
            changes += _add_authors(submission, entry, findings)
    bench.put(bench.folder / DOCKSTORE, copy.text(), *changes)


def _entry(submission: Submission, others: list[Any]) -> dict[str, Any]:
    """A new entry. Beside one that is not published, it is not published either.

    A lone workflow is ``main``, as IWC has it. Dockstore's names have only letters, digits and dashes.
    """
    stem = re.sub(r"[^a-z0-9]+", "-", repairs.stem_of(submission.descriptor.name).lower()).strip("-")
    name = stem if stem and (others or len(repairs.workflows_like(submission)) > 1) else "main"
    while any(isinstance(other, dict) and other.get("name") == name for other in others):
        name += "-2"
    is_held_back = any(isinstance(other, dict) and other.get("publish") is False for other in others)
    entry = {
        "name": name,
        "subclass": "Galaxy",
        "publish": not is_held_back,
        "primaryDescriptorPath": f"/{submission.relative_descriptor}",
        "testParameterFiles": [f"/{submission.tests_path.name}"] if submission.tests_path else None,
        "authors": list(map(_author, creators(submission.written))) if submission.written else None,
    }
    return {key: value for key, value in entry.items() if value or key == "publish"}


def _author(creator: Author) -> dict[str, str]:
    return {key: value for key, value in (("name", creator.name), ("orcid", creator.orcid)) if value}


def _rooted(path: NamedPath) -> str:
    return path.written if path.written.startswith("/") else f"/{path.relative}"


def _right_paths(bench: Bench, submission: Submission, listing: Listing) -> dict[str, Any]:
    """The values that the workflow's entry should have."""
    wanted: dict[str, Any] = {"primaryDescriptorPath": f"/{submission.relative_descriptor}"}
    if not listing.is_galaxy:
        wanted["subclass"] = "Galaxy"
    tests = [_rooted(path) if repairs.exists(submission, path) else path.written for path in listing.tests]
    if submission.tests_path and bench.allows(repairs.for_test_paths(submission, listing)):
        found = [path for path in listing.tests if repairs.exists(submission, path)]
        tests = [_rooted(path) for path in found]
        if not any(path.relative == submission.tests_path.name for path in found):
            tests.append(f"/{submission.tests_path.name}")
    if tests != [path.written for path in listing.tests]:
        wanted["testParameterFiles"] = tests
    return wanted


def _set(entry: dict[str, Any], wanted: dict[str, Any]) -> Iterator[str]:
    """Give an entry these values, and say which of them are new."""
    for key, value in wanted.items():
        if entry.get(key) != value:
            entry[key] = value
            yield f"{quoted(key)} is now {quoted(value)}"


def _add_authors(submission: Submission, entry: dict[str, Any], findings: list[ReviewFinding]) -> list[str]:
    absent = [one.facts.get("creator") for one in findings if one.check == "dockstore-authors"]
    people = creators(submission.written) if submission.written and absent else []
    added = [person for person in people if None in absent or person.name in absent]
    if added:
        known = entry.get("authors") or []
        entry["authors"] = [*as_list(known), *map(_author, added)]
    return [f"added the author {quoted(person.name or person.orcid)}" for person in added]
