"""Items 1 to 5: the Dockstore file, the licence and the folder's owner."""

from collections.abc import Iterator

from gxsmith.errors import Location, quoted
from gxsmith.phrases import listed
from gxsmith.review import repairs
from gxsmith.review.heuristics.licenses import allows_any_use
from gxsmith.review.record import Fix
from gxsmith.review.rules.base import Results, check, fix_if, lacking, passed, skipped, unknown
from gxsmith.review.submission import Submission
from gxsmith.submission.dockstore import DOCKSTORE, Author, Listing, NamedPath, creators, name_words
from gxsmith.validation.finding import Finding

__all__: list[str] = []


@check("descriptor-format")
def descriptor_format(submission: Submission) -> Results:
    """The workflow is in a format that its repository takes.

    IWC publishes `.ga` files only. IWC-Lab takes gxformat2 too.

    Fails:
        workflow > label: Top species
        options: [--profile, iwc]
    """
    if submission.target.is_primary and not submission.native and "gxformat2" not in submission.profile.formats:
        message = f"{submission.profile.title} takes a .ga file, and {quoted(submission.descriptor.name)} is gxformat2"
        yield Finding(message, Location(str(submission.descriptor), 1), hint="export it from Galaxy as a .ga file")


@check("dockstore-missing")
def dockstore_missing(submission: Submission) -> Results:
    """The folder has a `.dockstore.yml`.

    IWC's tests find a workflow through this file, and Dockstore publishes from it.

    Fails:
        .dockstore.yml: <removed>
    """
    at = submission.at(DOCKSTORE)
    if DOCKSTORE in submission.files:
        yield passed("the file is there", at)
    elif submission.is_complete:
        near = repairs.misnamed_dockstores(submission)
        hint = f"rename {quoted(near[0])}" if near else None
        yield Finding(
            f"the folder has no {quoted(DOCKSTORE)}", at, hint=hint, fix=repairs.for_new_dockstore(submission)
        )
    else:
        yield lacking(submission, "dockstore")


@check("dockstore-authors")
def dockstore_authors(submission: Submission) -> Results:
    """The authors in `.dockstore.yml` are the workflow's creators.

    Two entries are one person when they have the same ORCID, or the same name apart from case, accents and word
    order. An organisation that only one of the files names is optional.

    Fails:
        .dockstore.yml > workflows > 0 > authors: [{name: Somebody Else}]
    """
    workflow = submission.written
    listing, entry_fix = repairs.meant_entry(submission)
    if workflow is None:
        yield lacking(submission, "workflow")
    elif not (people := creators(workflow)):
        yield Finding(
            'the workflow has no "creator"', workflow.at("creator"), hint="add its authors, with their ORCIDs"
        )
    elif submission.dockstore is None:
        yield lacking(submission, "dockstore")
    elif listing is None:
        yield unknown(f"{DOCKSTORE} has no entry for this workflow", submission.at(DOCKSTORE))
    elif not listing.authors:
        names = listed([person.name for person in people])
        message = f'{DOCKSTORE} has no "authors", and the creators are {names}'
        yield Finding(message, listing.place / "authors", fix=repairs.weakest(entry_fix, repairs.for_authors(listing)))
    else:
        yield from _disagreements(people, listing, entry_fix)
        names = listed([person.name for person in people])
        yield passed(f"compared the authors with the creators {names}", listing.place / "authors")


def _disagreements(people: list[Author], listing: Listing, entry_fix: Fix | None) -> Iterator[Finding]:
    strangers = [author for author in listing.authors if not any(_same(person, author) for person in people)]
    for person in people:
        author = next((author for author in listing.authors if _same(person, author)), None)
        if author is None:
            message = f"the creator {quoted(person.name)} is not among the authors in {DOCKSTORE}"
            severity = None if person.is_person else "optional"
            fix = fix_if(entry_fix and not strangers)  # a stranger may be this person under another name
            yield Finding(
                message, listing.place / "authors", severity=severity, facts={"creator": person.name}, fix=fix
            )
        elif person.orcid and author.orcid and person.orcid != author.orcid:
            message = f"{quoted(author.name)} has the ORCID {author.orcid} here, and {person.orcid} in the workflow"
            yield Finding(message, author.place / "orcid", facts={"creator": person.name})
    has_organization = any(not (one.is_person or any(_same(one, other) for other in listing.authors)) for one in people)
    for author in strangers:
        message = f"the author {quoted(author.name)} is not among the workflow's creators"
        severity = "optional" if has_organization and not author.orcid else None
        yield Finding(message, author.place, severity=severity, facts={"author": author.name})


def _same(one: Author, other: Author) -> bool:
    return bool(one.orcid and one.orcid == other.orcid) or _name_words(one.name) == _name_words(other.name)


def _name_words(name: str) -> set[str]:
    words = name_words(name)
    return {word for word in words if len(word) > 1 or len(words) < 3}  # a middle initial is often left out


@check("orcid-missing")
def orcid_missing(submission: Submission) -> Results:
    """Each person among the creators has an ORCID.

    IWC encourages them, and never asks for one.

    Fails:
        workflow > creator: [{class: Person, name: Example Contributor}]
    """
    listing, _ = repairs.meant_entry(submission)
    known = [author for author in listing.authors if author.orcid] if listing else []
    for person in creators(submission.written) if submission.written else ():
        if person.is_person and not person.orcid and not any(_same(person, author) for author in known):
            yield Finding(f"the creator {quoted(person.name)} has no ORCID", person.place)


@check("dockstore-paths")
def dockstore_paths(submission: Submission) -> Results:
    """`.dockstore.yml` names the workflow and its test file, by paths that exist.

    Paths start with a slash and are matched with their case, as Dockstore matches them.

    Fails:
        .dockstore.yml > workflows > 0 > testParameterFiles: [/old-name-tests.yml]
    """
    if submission.dockstore is None:
        if error := submission.unreadable.get("dockstore"):
            fix = repairs.for_new_dockstore(submission)
            yield Finding(f"no path can be read from {DOCKSTORE}", error.at or submission.at(DOCKSTORE), fix=fix)
        else:
            yield lacking(submission, "dockstore")
        return
    name = submission.relative_descriptor
    listing, fix = repairs.meant_entry(submission)
    for other in submission.dockstore.listings:
        if other.descriptor and other is listing:
            yield from _path(submission, other.descriptor, "workflow", name, fix)
        elif other.descriptor and submission.listing:
            yield from _path(submission, other.descriptor, "workflow", None, fix)
    if listing is None or listing.descriptor is None:
        at = submission.dockstore.document.locate(("workflows",))
        message = f'no "primaryDescriptorPath" in {DOCKSTORE} names {quoted(name)}'
        yield Finding(
            message, at, facts={"path": f"/{name}"}, fix=fix if listing else repairs.for_new_entry(submission)
        )
        return
    if not listing.is_galaxy:
        message = f'"subclass" is {quoted(listing.subclass)}, and must be "Galaxy"'
        yield Finding(message, listing.place / "subclass", fix=fix)
    yield from _test_paths(submission, listing, fix)
    paths = listed([path.written for path in (listing.descriptor, *listing.tests)])
    yield passed(f"looked for {paths} in the folder", listing.descriptor.place)


def _test_paths(submission: Submission, listing: Listing, entry_fix: Fix | None) -> Results:
    own = submission.tests_path.relative_to(submission.folder).as_posix() if submission.tests_path else None
    fix = repairs.weakest(entry_fix, repairs.for_test_paths(submission, listing))
    for path in listing.tests:
        yield from _path(submission, path, "test file", own, entry_fix if path.relative in submission.files else fix)
    named = [path.relative for path in listing.tests]
    is_copy = submission.is_run and named  # its name in the submission is not known
    if own and own not in named and not is_copy and all(name in submission.files for name in named):
        message = f'"testParameterFiles" does not name the test file {quoted(own)}'
        yield Finding(message, listing.place / "testParameterFiles", facts={"path": f"/{own}"}, fix=fix)


def _path(submission: Submission, path: NamedPath, what: str, right: str | None, fix: Fix | None) -> Results:
    if path.relative in submission.files:
        if not path.written.startswith("/"):
            message = f"the path {quoted(path.written)} must start with a slash"
            yield Finding(message, path.place, facts={"path": f"/{path.relative}"}, fix=fix)
    elif submission.is_complete:
        hint, facts = (f"write {quoted('/' + right)}", {"path": f"/{right}"}) if right else (None, {})
        message = f"the {what} {quoted(path.written)} does not exist"
        message += ", as Dockstore takes a backslash for part of the name" * ("\\" in path.written)
        can_replace = right and not repairs.exists(submission, path)
        yield Finding(message, path.place, hint=hint, facts=facts, fix=fix if can_replace else None)
    else:
        yield unknown(f"the {what} {quoted(path.written)} was not supplied", path.place)


@check("license-terms")
def license_terms(submission: Submission) -> Results:
    """The workflow has a licence that allows any use, commercial use included.

    SPDX identifiers and expressions are understood. A licence that gxsmith does not know leaves the item unverified.

    Fails:
        workflow > license: CC-BY-NC-4.0
    """
    if submission.workflow is None:
        yield lacking(submission, "workflow")
        return
    name, at = str(submission.workflow.metadata.get("license") or "").strip(), submission.workflow.at("license")
    if not name:
        yield Finding('the workflow has no "license"', at, hint="choose one that allows any use, such as MIT")
    elif (allowed := allows_any_use(name)) is None:
        yield unknown(f"the terms of the license {quoted(name)} are not known here", at)
    elif allowed:
        yield passed(f"{quoted(name)} allows teaching and commercial use", at)
    else:
        yield Finding(f"the license {quoted(name)} restricts who may use the workflow", at, facts={"license": name})


@check("codeowners-entry")
def codeowners_entry(submission: Submission) -> Results:
    """`.github/CODEOWNERS` gives the folder an owner.

    A line for an enclosing category counts, and a catch-all does not. IWC-Lab does not insist on it.

    Fails:
        ../.github/CODEOWNERS: "/elsewhere/ @someone"
    """
    owners, home = submission.codeowners, submission.home
    if owners is None or home is None:
        repository = submission.repository
        if "codeowners-entry" in submission.profile.optional and repository and repository.catalogue:
            yield skipped(f"the repository has no CODEOWNERS file, and {submission.profile.title} asks for none")
        else:
            yield unknown("no CODEOWNERS file is at hand; review the folder inside a checkout of its repository")
    elif entry := owners.entry_for(home):
        yield passed(
            f"the folder is listed: {quoted(entry[1])}", Location(owners.name, entry[0] * owners.has_lines or None)
        )
    else:
        hint = f"add a line with /{home}/ and the maintainers' GitHub handles"
        yield Finding(
            f"CODEOWNERS has no entry for {quoted(home)}", Location(owners.name), hint=hint, facts={"folder": home}
        )
