"""What IWC's CI demands of ``.dockstore.yml``. It reads every entry, and takes each value exactly as it is written."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from gxsmith.document import Place
from gxsmith.errors import quoted
from gxsmith.review.heuristics.dockstore_entries import meant_entry
from gxsmith.review.rules.base import Results, check
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.dockstore import DOCKSTORE, Listing
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Fix, Phase, RepairLog, Safety

__all__: list[str] = []

_VERSION = 1.2
_MAILTO = "mailto:"


@check("ci-dockstore")
def ci_dockstore(submission: ReviewSubject) -> Results:
    """`.dockstore.yml` passes Planemo's lint.

    Its version is 1.2. Each entry has a name of its own without spaces, `subclass: Galaxy`, a list of test files that
    exist, and a list of authors. Each author is a mapping, and no email begins with `mailto:`.

    Fails:
        .dockstore.yml > version: 1.1
    """
    dockstore = submission.dockstore
    if dockstore is None or not submission.profile.lint:
        return
    top = Place(dockstore.document)
    if str((top / "version").value) != str(_VERSION):
        yield Finding(
            f'"version" must be {_VERSION} in {DOCKSTORE}', top / "version", fix=_set(top / "version", _VERSION)
        )
    for index, entry in enumerate((top / "workflows").value):
        if not isinstance(entry, dict):
            yield Finding('each item under "workflows" must be a mapping', top.join("workflows", index))
    own, _ = meant_entry(submission)
    yield from _name_faults(dockstore.listings)
    for listing in dockstore.listings:
        yield from _subclass_faults(listing, is_own=listing is own)
        yield from _path_faults(submission, listing, is_own=listing is own)
        yield from _author_faults(listing)


def _name_faults(listings: list[Listing]) -> Iterator[Finding]:
    seen = set()
    for listing in listings:
        at = listing.place / "name"
        if not isinstance(name := at.value, str):
            yield Finding('the entry needs a "name", as text', at, hint='IWC calls a folder\'s only workflow "main"')
            continue
        if " " in name:
            fix = _set(at, "-".join(name.split()), "unsafe")
            yield Finding(f"the name {quoted(name)} has a space, which Dockstore refuses", at, fix=fix)
        if name in seen:
            yield Finding(f"two entries have the name {quoted(name)}", at)
        seen.add(name)


def _subclass_faults(listing: Listing, *, is_own: bool) -> Iterator[Finding]:
    """``dockstore-paths`` reports another language in the workflow's own entry."""
    at = listing.place / "subclass"
    if at.value != "Galaxy" and (listing.is_galaxy or not is_own):
        fix = _set(at, "Galaxy") if listing.is_galaxy else None
        yield Finding(f'"subclass" is {quoted(at.value)}, and must be exactly "Galaxy"', at, fix=fix)


def _path_faults(submission: ReviewSubject, listing: Listing, *, is_own: bool) -> Iterator[Finding]:
    """``dockstore-paths`` reports the own entry's missing files, and ``tests-missing`` its lack of tests."""
    descriptor, tests = listing.place / "primaryDescriptorPath", listing.place / "testParameterFiles"
    paths = [descriptor]
    if isinstance(tests.value, list):
        paths += [tests / index for index in range(len(tests.value))]
    elif listing.tests:
        fix = _set(tests, [tests.value]) if isinstance(tests.value, str) else None
        yield Finding('"testParameterFiles" must be a list, even of one file', tests, fix=fix)
    elif not is_own:
        yield Finding('the entry needs "testParameterFiles", with a list of its test files', tests)
    for at in paths:
        if not isinstance(at.value, str):
            yield Finding("the entry needs a path here, such as /main.ga", at)
        elif _is_missed_by_lint(submission, at.value, is_reported=is_own or at is descriptor):
            yield Finding(
                f"the lint finds no file at {quoted(at.value)}", at, hint="write a slash, then the file's name"
            )


def _is_missed_by_lint(submission: ReviewSubject, written: str, *, is_reported: bool) -> bool:
    """The lint drops a path's first character, and takes the rest as it stands."""
    relative = written.removeprefix("/")
    if relative.startswith(("/", " ")) or relative.endswith(("/", " ")):
        return True
    if is_reported or not submission.is_complete:
        return False
    return relative == written or os.path.normpath(relative) not in submission.files


def _author_faults(listing: Listing) -> Iterator[Finding]:
    authors = listing.place / "authors"
    if not authors.value or not isinstance(authors.value, list):
        yield Finding('the entry needs "authors", as a list', authors)
        return
    for index, author in enumerate(authors.value):
        at = authors / index
        if not isinstance(author, dict):
            fix = _set(at, {"name": author}) if isinstance(author, str) else None
            yield Finding('an author must be a mapping, with the name under "name"', at, fix=fix)
        elif not isinstance(email := author.get("email", ""), str):
            yield Finding('"email" must be text, or be left out', at / "email")
        elif email.startswith(_MAILTO):
            fix = _set(at / "email", email.removeprefix(_MAILTO))
            yield Finding(f'"email" must not begin with "{_MAILTO}"', at / "email", fix=fix)


def _set(at: Place, value: Any, safety: Safety = "safe") -> Fix:
    return Fix(safety, (SetDockstoreValue(at, value),))


class SetDockstoreValue(FileChange, frozen=True):
    """Give one key or list item of the file a new value."""

    phase: ClassVar[Phase] = Phase.DOCKSTORE_VALUES

    at: Place
    value: Any

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """Set them all at once. The workflows of a folder share the file, and so ask for the same changes."""
        document = changes[0].at.document
        copy, done = document.edit(), []
        for (*holder, key), value in {change.at.route: change.value for change in changes}.items():
            copy.at(tuple(holder))[key] = value
            done.append(f"{quoted(key if isinstance(key, str) else holder[-1])} now has {quoted(value)}")
        log.put(Path(document.name), copy.text(), *done)
