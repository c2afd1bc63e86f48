"""The names that a README can mean: those in any workflow of its folder."""

from functools import cached_property
from pathlib import Path

from msgspec import Struct

from gxsmith.document.workspace import Workspace
from gxsmith.phrases import letters
from gxsmith.review.heuristics.wording import content_words
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.discovery import workflows_in
from gxsmith.submission.loader import load_submission
from gxsmith.workflow import Workflow

__all__ = ["PresentNames"]


class _Names(Struct, frozen=True):
    """What one workflow calls itself, its parts and its tools."""

    written: set[str]
    letters: set[str]
    word_sets: list[frozenset[str]]
    defaults: list[tuple[str, object]]
    """The letters of each input's label, with its default."""


class PresentNames:
    """The other workflows are read only when a name is in doubt."""

    def __init__(self, submission: ReviewSubject) -> None:
        self._submission = submission

    @cached_property
    def _workflows(self) -> list[_Names]:
        submission, workspace = self._submission, self._submission.workspace
        found = [_names_of(submission.workflow)]
        is_as_stored = workspace.is_on_disk and not workspace  # a pending change may lie in an imported file
        for path in workflows_in(submission.folder):
            if path.name != submission.descriptor.name:
                found.append(workspace.fact(_names_in, path) if is_as_stored else _names_in(workspace, path))
        return [names for names in found if names]

    @cached_property
    def all(self) -> set[str]:
        """The labels at any depth, and the names of the tools and workflows."""
        return {name for names in self._workflows for name in names.written}

    def defaults_of(self, label: str) -> list[object]:
        """The default of each input with such a label."""
        wanted = letters(label)
        return [default for names in self._workflows for other, default in names.defaults if other == wanted]

    def has(self, name: str) -> bool:
        """Whether a name has the letters of this one."""
        wanted = letters(name)
        return any(wanted in names.letters for names in self._workflows)

    def has_one_like(self, name: str) -> bool:
        """Whether a name has all the words of this one, or the other way round."""
        words = content_words(name)
        others = (other for names in self._workflows for other in names.word_sets)
        return self.has(name) or any(words <= other or other <= words for other in others)


def _names_in(workspace: Workspace, path: Path) -> _Names | None:
    return _names_of(load_submission(path, workspace, parts=("workflow",)).workflow)


def _names_of(workflow: Workflow | None) -> _Names | None:
    if workflow is None:
        return None
    labels = {part.label for level in workflow.walk() for part in level.labelled_parts() if part.label}
    # Only a .ga file stores a tool's name. In gxformat2 its id stands in.
    tools = {name for step in workflow.all_steps() if (name := step.name or (step.tool and step.tool.name))}
    written = labels | tools | {workflow.name}
    word_sets = [words for words in map(content_words, written) if words]
    defaults = [(letters(step.label or ""), step.definition.get("default")) for step in workflow.inputs]
    return _Names(written, set(map(letters, written)), word_sets, defaults)
