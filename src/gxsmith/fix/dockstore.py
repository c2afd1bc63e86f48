"""Make or mend ``.dockstore.yml`` from what the folder and its workflows already say."""

from gxsmith.fix.bench import Bench
from gxsmith.review import repairs
from gxsmith.review.submission import Submission
from gxsmith.submission.dockstore import DOCKSTORE, Listing, creators
from gxsmith.submission.dockstore.editor import DockstoreEditor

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
    editor = DockstoreEditor(None)
    for submission in submissions:
        _add_listing(editor, submission)
    bench.put(path, editor.text(), "written from the workflow's files and creators")


def mend_dockstore(bench: Bench) -> None:
    """Correct the paths, and add the creators who are not among the authors."""
    wanted = list(bench.fixable("dockstore-paths", "dockstore-authors"))
    if not wanted or (dockstore := wanted[0][0].dockstore) is None:
        return
    editor = DockstoreEditor(dockstore)
    for submission, findings in wanted:
        listing, _ = repairs.meant_entry(submission)
        if listing is None:
            _add_listing(editor, submission)
            continue
        if any(finding.check == "dockstore-paths" for finding in findings):
            editor.set_descriptor(listing, f"/{submission.relative_descriptor}")
            editor.set_galaxy_subclass(listing)
            editor.set_tests(listing, _test_paths(bench, submission, listing))
            for other in dockstore.listings:
                if other is not listing and other.descriptor and other.descriptor.relative in submission.files:
                    editor.set_descriptor(other, other.descriptor.rooted)
        if submission.listing and submission.written:
            absent = [one.facts.get("creator") for one in findings if one.check == "dockstore-authors"]
            people = [person for person in creators(submission.written) if None in absent or person.name in absent]
            editor.add_authors(listing, people)
    bench.put(bench.folder / DOCKSTORE, editor.text(), *editor.changes)


def _add_listing(editor: DockstoreEditor, submission: Submission) -> None:
    editor.add_listing(
        f"/{submission.relative_descriptor}",
        [f"/{submission.tests_path.name}"] if submission.tests_path else [],
        creators(submission.written) if submission.written else [],
        stem=repairs.stem_of(submission.descriptor.name),
        has_siblings=len(repairs.workflows_like(submission)) > 1,
    )


def _test_paths(bench: Bench, submission: Submission, listing: Listing) -> list[str]:
    """The test files that the workflow's entry should list."""
    if not (submission.tests_path and bench.allows(repairs.for_test_paths(submission, listing))):
        return [path.rooted if repairs.exists(submission, path) else path.written for path in listing.tests]
    found = [path for path in listing.tests if repairs.exists(submission, path)]
    paths = [path.rooted for path in found]
    if not any(path.relative == submission.tests_path.name for path in found):
        paths.append(f"/{submission.tests_path.name}")
    return paths
