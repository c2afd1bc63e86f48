"""What a checkout changes since a git ref: which workflows to review, and against what."""

import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from gxsmith.errors import Location
from gxsmith.phrases import listed
from gxsmith.review.assess import Assessment
from gxsmith.review.earlier import add_base, removal_question, settings_questions, subject_out_of_scope
from gxsmith.review.record import Evidence, Review
from gxsmith.review.sources.history import Checkouts
from gxsmith.review.sources.shared_use import SharedUse
from gxsmith.review.sources.targets import find_targets
from gxsmith.review.sources.touched import stray_questions, touched_folders
from gxsmith.review.subject import Base, ReviewSubject, Target
from gxsmith.submission.changelog import CHANGELOG
from gxsmith.submission.dockstore import DOCKSTORE
from gxsmith.submission.readme import README

__all__ = ["LocalChange"]


class LocalChange:
    """The change under the paths that the user has named. Earlier files are copied into ``scratch``."""

    def __init__(self, ref: str, paths: list[Path], scratch: Path) -> None:
        self._ref, self._paths = ref, paths
        self.checkouts = Checkouts(ref, scratch)
        self._removed = [name for path in paths if path.is_dir() for name in self.checkouts.removed_workflows(path)]
        self._questions = removal_question("The change", self._removed)
        self._shared: dict[Path, SharedUse] = {}

    def targets(self, profile: str | None) -> list[Target | Path]:
        """The workflows whose folders or files changed. One that was named, or whose folder was, is always reviewed."""
        named = {os.path.abspath(path) for path in self._paths}  # noqa: PTH100 (a link's own name counts)

        def is_wanted(target: Target | Path) -> bool:
            if isinstance(target, Path):
                return True
            path = target.descriptor
            is_named = not named.isdisjoint(map(os.path.abspath, (path, path.parent)))
            return is_named or self.checkouts.is_changed(path.parent) or self._uses_changed_file(path)

        every = find_targets(self._paths, profile, self.checkouts)
        targets = list(filter(is_wanted, every))
        self._questions += self._submodule_questions([one.descriptor for one in every if isinstance(one, Target)])
        folders = [folder for path in self._paths if path.is_dir() for folder in self._touched_under(path)]
        found = [target.descriptor if isinstance(target, Target) else target / DOCKSTORE for target in targets]
        self._questions += stray_questions(dict.fromkeys(folders), found)
        return targets

    def _submodule_questions(self, workflows: list[Path]) -> list[Evidence]:
        """A submodule has its own history, in which the base's name means another commit."""
        roots = {self.checkouts.history(workflow.parent).root for workflow in workflows}
        touched = [
            self.checkouts.history(top).root / path
            for top in filter(Path.is_dir, self._paths)
            for path in self.checkouts.touched_under(top)
        ]
        text = "The change moves this submodule; to see what that brings, review inside it against its earlier commit"
        return [Evidence(text, Location(os.path.relpath(root))) for root in sorted(roots.intersection(touched))]

    def _uses_changed_file(self, descriptor: Path) -> bool:
        history = self.checkouts.history(descriptor.parent)
        if history.root not in self._shared:
            self._shared[history.root] = SharedUse(history, self.checkouts.touched(descriptor.parent))
        return self._shared[history.root].is_reached(descriptor)

    def _touched_under(self, top: Path) -> list[Path]:
        """The folders under a named one in which the change touches what may be a submission's file."""
        inside = self.checkouts.history(top).path_of(top / DOCKSTORE).parent
        files = [path.relative_to(inside) for path in self.checkouts.touched_under(top)]
        return [top / folder for folder in touched_folders(files, lambda _: ())]

    def add_to(self, submission: ReviewSubject) -> None:
        """Give a submission its earlier version, and the questions that the whole change raises."""
        add_base(submission, self.checkouts.history(submission.folder))
        submission.questions += self._questions
        if submission.base and not submission.is_run:
            folder = submission.folder
            needed = [*submission.used_files, *(folder / name for name in (DOCKSTORE, README, CHANGELOG))]
            ignored, is_tracked = self.checkouts.ignored(folder, needed), partial(self.checkouts.is_tracked, folder)
            submission.base = replace(submission.base, ignored=ignored, is_tracked=is_tracked)

    def out_of_scope(self, given: str | None) -> Review:
        """The review of a change that leaves no workflow to look at."""
        folder = self._paths[0]
        repository = self.checkouts.around(folder)
        cause = f"no workflow's folder has changed since {self._ref}"
        if self._removed:
            cause = f"the change removes {listed(self._removed)} and changes no other workflow"
        elif self._questions:
            cause = f"no workflow was found in the folders that have changed since {self._ref}"
        submission = subject_out_of_scope(cause, given, repository.origin if repository else None)
        submission.base, submission.questions = Base(self._ref, is_new=False), list(self._questions)
        if repository:
            submission.questions += settings_questions(repository, self.checkouts.history(folder))
        return replace(Assessment(submission).review(), descriptor="", name=str(folder))
