"""From the outputs of several runs to the new text of the test file, with an account of what became of each output."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from gxsmith.document import dump_yaml, parse
from gxsmith.errors import quoted
from gxsmith.phrases import counted
from gxsmith.submission.tests.parser import TestFile, read_tests
from gxsmith.testrun.authoring.choose import DECOMPRESS, Chooser
from gxsmith.testrun.authoring.strength import volatile_parts_of
from gxsmith.testrun.authoring.targets import CheckChange, Target, changed_text, outdated_checks
from gxsmith.testrun.outputs import Absent, Output, walk
from gxsmith.testrun.suite import Suite

__all__ = ["Outputs", "Recording", "recording_from"]

Outputs = Mapping[str, Output]
"""What one run of a test gave, by label."""

_WITHOUT_CHECKS = {"unchecked": "gets no check", "weak": "stays weak", "renewed": "keeps its old checks"}
_MOST_ELEMENTS_NAMED = 5


class Recording(Struct, frozen=True):
    """The tests with the new checks. Nothing has been written yet."""

    tests: TestFile
    changes: dict[Target, CheckChange]
    notes: list[str]


def recording_from(suite: Suite, targets: Sequence[Target], runs: Mapping[int, Sequence[Outputs]]) -> Recording:
    """``runs`` has the runs of each test, by the test's index."""
    volatile = {case: volatile_parts_of(case) for case in {target.case for target in targets}}
    changes = {}
    for target in targets:
        outputs = [run.get(target.label, Absent("not made")) for run in runs[target.case.index]]
        parts = [dict(walk(output)).get(target.element, Absent("not made")) for output in outputs]
        removed = outdated_checks(target, outputs[0], suite.tests_path.parent)
        chooser = Chooser(volatile[target.case], target.reason == "weak", _may_decompress(target, len(removed)))
        changes[target] = CheckChange(chooser.choose(parts, target.element), removed)
    old = suite.tests
    tests = read_tests(parse(changed_text(old, changes), old.document.name), old.root)
    notes = [note for target, change in changes.items() for note in _notes(target, change, tests)]
    return Recording(tests, changes, notes)


def _may_decompress(target: Target, removed: int) -> bool:
    """Not if that would change what an assertion that stays is about."""
    parts = target.expectation.walk() if target.expectation else ()
    return len(target.checks) == removed or any(part.attributes.get("decompress") for part in parts)


def _notes(target: Target, change: CheckChange, tests: TestFile) -> Iterator[str]:
    title = _title(target, target.element)
    added = [(element, statement) for element, statement in change.added(target) if statement != DECOMPRESS]
    left_out = dict(change.choice.left_out)
    if not change.applies_to(target):
        reason = left_out.pop(target.element, "the test already checks all that was measured")
        yield f"{title} {_WITHOUT_CHECKS[target.reason]}: {reason}"
    elif target.reason == "renewed":
        yield from _old_and_new(title, target, tests)
    elif datasets := {element for element, _ in added} - change.choice.collections - {target.element}:
        yield f"{title} is now fixture-derived: {counted(len(added), 'check')} on {counted(len(datasets), 'element')}"
    else:
        yield f"{title} is now fixture-derived: {', '.join(dict.fromkeys(one.family for _, one in added))}"
    for element, reason in list(left_out.items())[:_MOST_ELEMENTS_NAMED]:
        yield f"{_title(target, element)} gets no check: {reason}"
    if len(left_out) > _MOST_ELEMENTS_NAMED:
        yield f"{title} has {counted(len(left_out) - _MOST_ELEMENTS_NAMED, 'more element')} without a check"


def _title(target: Target, element: tuple[str, ...]) -> str:
    of_element = f"element {quoted('/'.join(element))} of " if element else ""
    return f"{target.case.title}: {of_element}output {quoted(target.label)}"


def _old_and_new(title: str, target: Target, tests: TestFile) -> Iterator[str]:
    from difflib import unified_diff

    assert target.expectation is not None
    case = next(case for case in tests.cases if case.index == target.case.index)
    new = next(output for output in case.outputs if output.name == target.label)
    before, after = (dump_yaml(one.value).splitlines() for one in (target.expectation, new))
    lines = list(unified_diff(before, after, lineterm=""))[2:]  # without the names of the files
    if not lines:
        yield f"{title} has not changed, and keeps its checks"
        return
    yield f"{title} is renewed (- old, + new):"
    yield from (f"  {'...' if line.startswith('@@') else line}" for line in lines[1:])
