"""What a review's checks are given: a submission, and what is known around it."""

import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.document import Document, Place
from gxsmith.document.paths import path_from
from gxsmith.errors import Location
from gxsmith.review.heuristics.literals import Survey, may_be_sample, survey
from gxsmith.review.policy import POLICY, Profile
from gxsmith.review.record import Evidence, StageResult
from gxsmith.review.sources.codeowners import Codeowners
from gxsmith.review.sources.repository import Repository
from gxsmith.submission.changelog import Changelog
from gxsmith.submission.dockstore import Author, creators
from gxsmith.submission.loader import Submission
from gxsmith.submission.settings import Settings, Waiver
from gxsmith.submission.tests.parser import Case, TestFile
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Workflow

if TYPE_CHECKING:
    from gxsmith.foundry.files.pr_context import RequestContext
    from gxsmith.review.heuristics.change_size import Change, Renamed
    from gxsmith.review.heuristics.free_labels import FreeLabels
    from gxsmith.review.heuristics.plain_words import Speller
    from gxsmith.summary.origin import SummaryOrigin
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Base", "ReviewSubject", "Target"]


class Target(Struct, frozen=True):
    """A workflow to review, and why it is read under its profile."""

    descriptor: Path
    profile: str
    profile_reason: str
    descriptor_reason: str
    is_primary: bool = True

    @property
    def size(self) -> int:
        """The bytes of the workflow's file, as a guess at how long a job on it takes."""
        return self.descriptor.stat().st_size if self.descriptor.exists() else 0


class Base(Struct, frozen=True):
    """The submission before the change. ``name`` is how messages call that state."""

    name: str
    is_new: bool
    """Whether the folder had no release."""
    files: frozenset[str] = frozenset()
    """What the folder held, if it was there under the same name."""
    workflow: Workflow | None = None
    changelog: Changelog | None = None
    is_changed: bool = True
    """Whether the workflow's file was touched, where its earlier version is not at hand."""
    is_added: bool = False
    """Whether the workflow was not there."""
    is_logged: bool | None = None
    """Whether the changelog was touched, where its earlier text is not at hand."""
    are_new: Callable[[Sequence[Finding]], list[bool]] | None = None
    """Tells of each present finding whether the change has brought it, where the earlier files are at hand."""
    is_unreadable: bool = False
    """Whether the workflow was there, and cannot be read."""
    newest_changelog: Changelog | None = None
    """The changelog as the base branch has it now, if that has changed since the change left the branch."""
    ignored: Sequence[Path] = ()
    """The files that the submission needs, and that git leaves out of the change."""
    is_tracked: Callable[[Path], bool] | None = None
    """Tells whether a file comes with the repository, in a checkout."""


class ReviewSubject(Submission, kw_only=True, dict=True):
    """A submission with its repository, base, results and request. What was not supplied is None."""

    target: Target
    folder_name: str | None = None
    home: str | None = None
    """The folder's path from the top of its repository."""
    is_run: bool = False
    """Whether this is a Foundry run folder, where files are copies under the Foundry's names."""
    is_complete: bool = True
    """Whether a file that is not in ``files`` is known to be missing from the submission."""
    summary: Document | None = None
    """The supplied summary, in a run folder. ``workflow`` and ``tests`` are then views of it."""
    native: bool = False
    """Whether the workflow was submitted as a .ga file."""
    written: Workflow | None = None
    """The workflow file itself, for the creators, which a summary does not hold."""
    copies: list[Path] = []
    """The files that hold this workflow, any of which a test result may be about."""
    summarised: "SummaryOrigin | None" = None
    """The files that the summary was made from."""
    later: Path | None = None
    """The run's finished workflow or draft, if that is another version than the summary's."""
    result_path: Path | None = None
    """The file that ``test_run`` repeats."""
    test_file: TestFile | None = None
    """The test file itself, for the jobs, which a summary does not hold."""
    expected_tests: Path | None = None
    """Where the test file should be, if not beside the descriptor under the usual name."""
    validation: StageResult = StageResult("not-run", [])
    diagnostics: list[Finding] = []
    test_run: StageResult = StageResult("not-run", [])
    repository: Repository | None = None
    codeowners: Codeowners | None = None
    base: Base | None = None
    counts_all: bool = False
    """Whether findings that were there before count as new ones do."""
    request: "RequestContext | None" = None
    request_at: Location | None = None
    toolbox: "Toolbox | None" = None
    """Where tool definitions come from."""
    waivers: list[Waiver] = []
    """Those of the folder's own settings."""
    notes: list[Evidence] = []
    missing: list[Evidence] = []
    questions: list[Evidence] = []
    """What only a person can settle."""
    out_of_scope: str | None = None
    """Why the checklist does not apply at all."""
    foundry: dict[str, list[Evidence]] = {}

    @property
    def profile(self) -> Profile:
        """What its repository asks for."""
        return POLICY.profiles[self.target.profile]

    @property
    def settings(self) -> Settings:
        """The settings of its repository."""
        return self.repository.settings if self.repository else Settings()

    def waiver_of(self, check: str, message: str, file: str) -> Waiver | None:
        """The waiver that covers a finding. One by path may name the finding's file, or the workflow's."""
        if not self.waivers and not self.settings.waivers:
            return None
        names = [self.descriptor.name, path_from(self.folder, file)]
        for waivers, home in ((self.waivers, ""), (self.settings.waivers, self.home or "")):
            paths = [posixpath.normpath(posixpath.join(home, name)) for name in names]
            for waiver in waivers:
                if waiver.covers(check, message) and any(map(waiver.is_for, paths)):
                    return waiver
        return None

    @property
    def written_cases(self) -> list[Case]:
        """The tests of the test file itself."""
        return self.test_file.cases if self.test_file else []

    @property
    def creators(self) -> list[Author]:
        """The people and organisations that the workflow file credits."""
        return creators(self.written) if self.written else []

    @property
    def renamed(self) -> "list[Renamed]":
        """The labels of inputs and outputs that the base had and that are gone, as far as that is known."""
        return self.change.renamed if self.change else []

    @property
    def is_first_release(self) -> bool:
        """Whether nothing came before: the base says so or, without one, the changelog has a single entry."""
        if self.base:
            return self.base.is_new
        return self.changelog is not None and len(self.changelog.entries) == 1

    @property
    def is_lost(self) -> bool:
        """Whether ``.dockstore.yml`` names the workflow, and its file is not there."""
        if self.is_run or self.workflow is not None or self.listing is None:
            return False
        return self.relative_descriptor not in self.files

    def lacks(self, name: str) -> bool:
        """Whether the submission is known to have no such file, in any spelling of upper and lower case."""
        return self.is_complete and not any(other.lower() == name.lower() for other in self.files)

    @cached_property
    def change(self) -> "Change | None":
        """How the workflow differs from its base, when both are at hand."""
        old = self.base.workflow if self.base else None
        if old is None or self.written is None:
            return None
        from gxsmith.review.heuristics.change_size import measure_change

        return measure_change(old, self.written)

    @property
    def is_unchanged(self) -> bool:
        """Whether the base shows that the workflow means what it meant before."""
        if self.change:
            return not self.change.edits
        return self.base is not None and not self.base.is_changed

    @property
    def keeps_entry(self) -> bool:
        """Whether the changelog's newest entry is known to have been there before the change."""
        base, entry = self.base, self.changelog.latest if self.changelog else None
        if base is None or entry is None:
            return False
        if base.changelog is None:
            return base.is_logged is False
        return entry.version in [old.version for old in base.changelog.entries]

    @property
    def needs_no_release(self) -> bool:
        """Whether the change is known to alter neither what a run does, nor the names that callers use."""
        if self.change is None:
            return self.is_unchanged
        return not self.change.breaking and not any(change.behaviour for change in self.change.diff.changes)

    def restoring_hint(self, name: str) -> str | None:
        """The next move if the change has deleted this file of the folder. No fix writes a new one in its place."""
        if self.base and name in self.base.files and name not in self.files:
            return f"take it back from {self.base.name}"
        return None

    @cached_property
    def sample_names(self) -> dict[str, Place]:
        """The element identifiers and file names in the tests' jobs that may be a sample's name, in lower case."""
        names: dict[str, Place] = {}
        for case in self.written_cases:
            for value in case.job_values():
                files = [
                    posixpath.basename(file.written.partition("?")[0]).partition(".")[0] for file in value.fixtures
                ]
                for name in (*value.path[-1:], *files):
                    names.setdefault(name.lower(), value.place)
        return {name: place for name, place in names.items() if may_be_sample(name)}

    @cached_property
    def free_labels(self) -> "FreeLabels":
        """Gives out the labels of the fixes, so that no two of them choose the same."""
        from gxsmith.review.heuristics.free_labels import FreeLabels

        return FreeLabels(self.workflow, self.tests)

    @cached_property
    def speller(self) -> "Speller":
        """Spells labels as the workflow spells its tools and terms. Only for a submission with a workflow."""
        from gxsmith.review.heuristics.plain_words import Speller

        assert self.workflow is not None
        return Speller(self.workflow)

    @cached_property
    def survey(self) -> Survey:
        """The literal values in the workflow's steps."""
        return survey(self.workflow, self.sample_names) if self.workflow else Survey([], 0, 0)
