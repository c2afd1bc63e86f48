"""What a checkout changes since a git ref: which workflows to review, and against what."""

import os
from pathlib import Path

from msgspec.structs import replace

from gxsmith.review.assess import Assessment
from gxsmith.review.earlier import add_base, removal_question, settings_questions, subject_out_of_scope
from gxsmith.review.record import Review
from gxsmith.review.sources.history import Checkouts
from gxsmith.review.sources.targets import find_targets
from gxsmith.review.subject import Base, ReviewSubject, Target

__all__ = ["LocalChange"]


class LocalChange:
    """The change under the paths that the user has named."""

    def __init__(self, ref: str, paths: list[Path]) -> None:
        self._ref, self._paths = ref, paths
        self.checkouts = Checkouts(ref)
        removed = [name for path in paths if path.is_dir() for name in self.checkouts.removed_workflows(path)]
        self._removals = removal_question("The change", removed)

    def targets(self, profile: str | None) -> list[Target | Path]:
        """The workflows of the folders that changed. One that was named, or whose folder was, is always reviewed."""
        named = {os.path.abspath(path) for path in self._paths}  # noqa: PTH100 (a link's own name counts)

        def is_wanted(target: Target | Path) -> bool:
            if isinstance(target, Path):
                return True
            path = target.descriptor
            is_named = not named.isdisjoint(map(os.path.abspath, (path, path.parent)))
            return is_named or self.checkouts.is_changed(path.parent)

        return list(filter(is_wanted, find_targets(self._paths, profile, self.checkouts)))

    def add_to(self, submission: ReviewSubject) -> None:
        """Give a submission its earlier version, and the questions that the whole change raises."""
        add_base(submission, self.checkouts.history(submission.folder))
        submission.questions += self._removals

    def out_of_scope(self, given: str | None) -> Review:
        """The review of a change that leaves no workflow to look at."""
        folder = self._paths[0]
        repository = self.checkouts.around(folder)
        cause = f"no workflow's folder has changed since {self._ref}"
        submission = subject_out_of_scope(cause, given, repository.origin if repository else None)
        submission.base, submission.questions = Base(self._ref, is_new=False), list(self._removals)
        if repository:
            submission.questions += settings_questions(repository, self.checkouts.history(folder))
        return replace(Assessment(submission).review(), descriptor="", name=str(folder))
