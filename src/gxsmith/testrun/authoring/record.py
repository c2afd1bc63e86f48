"""Run a workflow's tests more than once, and write checks for what the runs agree on."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from gxsmith.document import Document, parse
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, quoted, suggest
from gxsmith.phrases import listed
from gxsmith.submission.tests.editor import TestEditor
from gxsmith.submission.tests.marks import mark_at
from gxsmith.submission.tests.parser import TestFile, read_tests
from gxsmith.submission.tests.statements import checks_of
from gxsmith.testrun.authoring.plan import plan_edits
from gxsmith.testrun.authoring.recording import Outputs, Recording, recording_from
from gxsmith.testrun.authoring.strength import strength_of
from gxsmith.testrun.authoring.targets import Target, find_targets
from gxsmith.testrun.result import TestRun
from gxsmith.testrun.runner import Runner
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.verdict import output_problems
from gxsmith.validation.subject import Subject

__all__ = ["LEAST_RUNS", "record"]

LEAST_RUNS = 2


def record(
    runner: Runner, suite: Suite, plans: Iterable[Path], renew: Sequence[str] = (), runs: int = LEAST_RUNS
) -> TestRun:
    """Write checks for each output that has none or a weak one, and new ones for the labels in ``renew``.

    The result is that of the test file as it is afterwards. Nothing is written unless all runs pass the other checks.
    """
    _require_outputs(suite, renew)
    if runs < LEAST_RUNS:
        raise GxsmithError(f"recording compares at least {LEAST_RUNS} runs")
    targets = [target for case in suite.cases for target in find_targets(suite.workflow, suite.tests, case, renew)]
    if not targets or suite.tests.faults:
        why = "every output has checks; --renew LABEL replaces them" if suite.labels else "no output has a label"
        run = runner.run([suite])[0]
        return run if targets else replace(run, recorded=[f"nothing to record: {why}", *_unnoticed_damage(suite, run)])
    first = replace(suite, tests=_without_old_checks(runner, suite, targets), keeps_all=True)
    numbers = tuple(sorted({target.case.index + 1 for target in targets}))
    with TemporaryDirectory(prefix="gxsmith-", ignore_cleanup_errors=True) as scratch:
        repeats = [replace(first, selected=numbers, keep_in=Path(scratch, str(n))) for n in range(1, runs)]
        done = runner.run([first, *repeats])
        if failed := next((run for run in done if not run.passed), None):
            return _unrecorded(failed, suite)
        recording = recording_from(suite, targets, {number - 1: _outputs_of(number, done) for number in numbers})
        recorded = replace(suite, tests=recording.tests)
        _confirm(recorded, recording, done)
    changed = _write(
        {suite.tests.document: recording.tests.document.text, **plan_edits(plans, suite, recording.changes)}
    )
    run = runner.judge(recorded, done[0])
    if run.result.status == "not-run" and not run.passed:  # Planemo's own Galaxy leaves no collections to check
        run = runner.run([recorded])[0]
    notes = recording.notes + _unnoticed_damage(recorded, run)
    return replace(run, recorded=notes, changed=changed, report=done[0].report, log=done[0].log)


def _require_outputs(suite: Suite, labels: Sequence[str]) -> None:
    for label in labels:
        if label not in suite.labels:
            hint = suggest(label, suite.labels) or f"the outputs are {listed(suite.labels)}"
            raise GxsmithError(f"no output has the label {quoted(label)}", hint=hint)


def _without_old_checks(runner: Runner, suite: Suite, targets: list[Target]) -> TestFile:
    """The tests to run: without the outlines and the checks that are being renewed, which may well fail."""
    tests = suite.tests
    replaced = [target for target in targets if target.reason != "weak" and not target.element]
    if not runner.uses_planemo:  # the view alone is changed, so that a failure names its real line
        old = [target.expectation for target in replaced]
        cases = [replace(case, outputs=[one for one in case.outputs if one not in old]) for case in tests.cases]
        return replace(tests, cases=cases)
    editor = TestEditor(tests)
    for target in replaced:
        route = editor.output_route(target.case.index, target.label)
        editor.remove(route)
        if runner.host.server is None and _may_be_dataset(suite, target):
            editor.ensure_expectation(route)  # Planemo downloads only what a test names
    return read_tests(parse(editor.text(), tests.document.name), tests.root)


def _may_be_dataset(suite: Suite, target: Target) -> bool:
    flow = Subject(suite.workflow, suite.tests).test_flows.get(target.case)
    output = suite.workflow.output_named(target.label)
    if flow is None or output is None:
        return False
    carried = flow.of(output.source)
    return carried.kind in ("dataset", None) and not (carried.absence and carried.absence.is_sure)


def _unrecorded(run: TestRun, suite: Suite) -> TestRun:
    """A run that did not pass. The hint names the outputs whose checks failed."""
    failing = dict.fromkeys(one.output for one in run.result.problems if one.modality == "assertion-failure")
    hint = run.hint
    if labels := [label for label in failing if label in suite.labels]:
        hint = f"if the change is intended, add {' '.join(f'--renew {quoted(label)}' for label in labels)}"
    kept = [one for one in run.kept if one.folder.exists()]
    return replace(run, recorded=["nothing was recorded, because only a passing run is measured"], hint=hint, kept=kept)


def _outputs_of(number: int, runs: list[TestRun]) -> list[Outputs]:
    outputs: list[Outputs] = [kept.outputs for run in runs for kept in run.kept if kept.test == number]
    if len(outputs) < len(runs):
        raise GxsmithError(f"the outputs of test {number} could not be fetched, so nothing was recorded")
    return outputs


def _confirm(suite: Suite, recording: Recording, runs: list[TestRun]) -> None:
    """Try the new file on every run. Tests that share their checks through a YAML anchor can need different ones."""
    unchanged = {
        (target.case.index + 1, target.label)
        for target, change in recording.changes.items()
        if not change.applies_to(target)
    }
    cases = {case.index + 1: case for case in suite.cases}
    for kept in (kept for run in runs for kept in run.kept):
        for problem in output_problems(suite, cases[kept.test], kept):
            if problem.modality == "assertion-failure" and (kept.test, problem.output) not in unchanged:
                message = f"nothing was recorded, because test {kept.test} would fail: {problem.message}"
                raise GxsmithError(message, hint="remove that output from the test, and record again")


def _write(edits: dict[Document, str]) -> list[Path]:
    workspace = Workspace()
    for document, text in edits.items():
        workspace.put(Path(document.name), text, was=document.text)
    workspace.write()
    return workspace.paths


def _unnoticed_damage(suite: Suite, run: TestRun) -> list[str]:
    """How strong the tests are, and each output whose checks were not recorded and miss some damage."""
    if not run.passed:
        return []
    cases = {case.index + 1: case for case in suite.cases}
    strength = strength_of(suite, [(cases[kept.test], kept) for kept in run.kept])
    notes = []
    for output in strength.outputs:
        missed = dict.fromkeys(trial.damage for trial in output.trials if not trial.noticed)
        checks = [check for one in cases[output.test].outputs if one.name == output.output for check in checks_of(one)]
        if missed and checks and not any(mark_at(check.place) for check in checks):
            label = quoted(output.output)
            notes.append(f"test {output.test}: output {label} keeps its own checks, which miss: {'; '.join(missed)}")
            notes.append(f"  hint: --renew {label} adds recorded ones")
    if strength.tried:
        total = f"the checks notice {strength.noticed} of {strength.tried} damaged copies of the outputs"
        notes.append(total + ("; --strength lists the others" if strength.noticed < strength.tried else ""))
    return notes
