"""Checks of what may be absent: an optional input that is left out, and the output of a step that is skipped."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.flow import Feed, Run
from gxsmith.flow.outputs import candidates, pick_mode
from gxsmith.flow.signatures import is_collection_operation, needs_value
from gxsmith.tools.collection_types import depth
from gxsmith.validation.certainty import about_feed, feed_failure, first_failure, is_spared
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check

__all__: list[str] = []

_MODES_THAT_NEED_ONE = ("first_non_null", "the_only_non_null")
_BYPASS_HINT = "give this step the same `when`, or put a pick_value step between them (set-when with `bypass: true`)"


@check("optional-required", ERROR)
def optional_required(subject: Subject) -> Iterator[Finding]:
    """An optional input with no default does not feed a parameter that needs a value, unless `when` guards the step.

    The job fails when the input is left out. The default of a subworkflow's input does not help: it counts only when
    nothing is connected. This is an error if a test leaves the input out, and otherwise a warning.

    Fails:
        workflow > inputs > Notes: {type: data, optional: true}
        workflow > steps > Drop the header > in > input: Notes
    """
    for run in subject.runs:
        for feed in run.feeds:
            absence = feed.carried.absence
            if not (absence and absence.cause.is_input and _needs_source(run, feed)):
                continue
            failure = feed_failure(subject, run, feed, _lack)
            if failure or not is_spared(run):
                message = f"{quoted(feed.link.name)} is required, and comes from the optional {absence.cause.title}"
                if failure:
                    message += f", which {failure.test} leaves out"
                hint = "make the input required, give it a default, or give the step a `when`"
                yield about_feed(run, feed, message, hint, ERROR if failure else WARNING)


@check("skipped-required", WARNING)
def skipped_required(subject: Subject) -> Iterator[Finding]:
    """A step that always runs does not need the output of one that may be skipped.

    Galaxy skips no step for want of its input. It hands on a dataset that holds `null`, and the tool fails or gives a
    wrong result.

    Fails:
        workflow > inputs > Has a header: {type: boolean, default: true}
        workflow > steps > Drop the header > when: $(inputs.when)
        workflow > steps > Drop the header > in > when: Has a header
    """
    for run in subject.runs:
        for feed in run.feeds:
            absence = feed.carried.absence
            if not (absence and not absence.cause.is_input and _needs_source(run, feed)):
                continue
            if is_collection_operation(run.step):  # it hands the null on, and the next step is judged
                continue
            failure = feed_failure(subject, run, feed, _lack)
            if failure or not run.skipping:
                when = f"is skipped in {failure.test}" if failure else "may be skipped"
                message = f"{quoted(feed.link.name)} needs the result of {absence.cause.title}, which {when}"
                yield about_feed(run, feed, message, _BYPASS_HINT)


@check("pick-fails", ERROR)
def pick_fails(subject: Subject) -> Iterator[Finding]:
    """A pick_value step has what its mode asks for.

    `first_non_null` fails the run when every source is absent, and `the_only_non_null` unless exactly one is there.
    The step is done even inside a subworkflow that is skipped. Mapped over a collection, it looks only at the sources
    that are collections, and those have to be flat. A failure that no test meets is a warning.

    Fails:
        workflow > steps > Pick:
          type: pick_value
          state: {mode: the_only_non_null}
          in: {input_0: Sighting table, input_1: Drop the header/out_file1}
    """
    for run in subject.runs:
        if run.step.kind != "pick_value" or run.step.workflow.is_draft:
            continue
        if failure := first_failure(subject, run, _pick_fault):
            where = "" if _pick_fault(run) else f"in {failure.test}, "
            yield about(run.step, where + failure.reason, "connections")
        elif reason := _pick_fault(run) or _shared_condition(run):
            yield about(run.step, reason, "connections", severity=WARNING)


def _needs_source(run: Run, feed: Feed) -> bool:
    parameter, absence = feed.parameter, feed.carried.absence
    if parameter is None or parameter.optional or run.step.kind != "tool" or len(feed.link.sources) > 1:
        return False
    if not feed.is_used:
        return False
    is_null = absence is not None and not absence.cause.is_input  # a null takes the place of a number's default
    return needs_value(parameter) or (is_null and parameter.type in ("integer", "float"))


def _lack(run: Run, feed: Feed) -> str | None:
    return "it is absent" if feed.carried.is_surely_absent and not is_spared(run) else None


def _shared_condition(run: Run) -> str | None:
    """Sources with different causes of absence may well cover for each other."""
    causes = {feed.carried.absence.cause if feed.carried.absence else None for feed in candidates(run)}
    cause = causes.pop() if len(causes) == 1 else None
    if cause is None or pick_mode(run) not in _MODES_THAT_NEED_ONE:
        return None
    return f"it fails with nothing to pick if {cause.title} is {'left out' if cause.is_input else 'skipped'}"


def _pick_fault(run: Run) -> str | None:
    mode, given = pick_mode(run), [feed.carried for feed in candidates(run)]
    if run.mapped_over and depth(run.mapped_over) > 1:
        return f"it cannot be mapped over a {run.mapped_over} collection, whose inner elements share their names"
    if mode in _MODES_THAT_NEED_ONE and all(carried.is_surely_absent for carried in given):
        lack = "every source is absent" if given else "it has no source to pick"
        return f"{lack}, and the mode {mode} needs one"
    present = [carried for carried in given if carried.is_surely_present]
    if mode == "the_only_non_null" and len(present) > 1:
        return f"{len(present)} sources are there, and the mode {mode} allows one"
    if mode == "all_non_null" and any(carried.is_plain for carried in present):
        return f"the mode {mode} collects datasets, and a source is a value from an input"
    return None
