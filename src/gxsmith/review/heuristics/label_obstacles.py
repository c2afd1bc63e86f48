"""What keeps ``fix`` from changing a label: something that names it, and that could not follow."""

import os
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from gxsmith.document.values import fingerprint
from gxsmith.phrases import listed
from gxsmith.review.sources.imports import Imports, find_imports
from gxsmith.review.subject import ReviewSubject
from gxsmith.workflow import Step

__all__ = ["LabelObstacles"]


class LabelObstacles:
    """The obstacles in one submission. Nothing is looked up until a label has a fault."""

    def __init__(self, submission: ReviewSubject) -> None:
        self._submission = submission
        self._real_path: Callable[[str], str] = cache(os.path.realpath)

    def against(self, step: Step, *, is_output: bool) -> str | None:
        """Why the label of an input, or of one of a step's outputs, must stay. None if it may change."""
        if self._submission.is_run:
            return None
        if step.workflow is self._submission.workflow and "tests" in self._submission.unreadable:
            return "the test file cannot be read"
        parents = self._importers(step)
        if len(parents) > 1:
            return f"the file is imported by {listed(sorted(Path(parent).name for parent in parents))}"
        return None if is_output else self._placeholder_use(step)

    def is_imported(self, step: Step) -> bool:
        """Whether another file imports the one that holds a step."""
        return not self._submission.is_run and bool(self._importers(step))

    def _importers(self, step: Step) -> set[str]:
        return self._imports.get(self._real_path(step.workflow.document.name), set()) if self._imports else set()

    @cached_property
    def _imports(self) -> Imports:
        return find_imports([self._submission.descriptor])

    @cached_property
    def _templated(self) -> list[Step]:
        steps = self._submission.workflow.all_steps() if self._submission.workflow else ()
        return [step for step in steps if b"${" in fingerprint((step.state, step.actions))]

    def _placeholder_use(self, step: Step) -> str | None:
        """Where ``${label}`` stands that a relabel does not follow: in a parameter, or at another level."""
        mark = f"${{{step.label}}}"
        for other in self._templated:
            if not any(part.workflow is step.workflow for part in other.path):
                continue
            is_followed = other.workflow is step.workflow and step.kind == "parameter"
            if mark in str(other.state) or (not is_followed and mark in str(other.actions)):
                return f"{other.title} uses {mark}"
        return None
