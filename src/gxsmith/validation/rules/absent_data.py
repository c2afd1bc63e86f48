"""Checks of what may be absent: an optional input that is left out, and the output of a step that is skipped."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.flow import Feed, Run
from gxsmith.flow.signatures import needs_value
from gxsmith.validation.certainty import feed_failure, is_spared
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about_feed, check

__all__: list[str] = []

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
    for run, feed in subject.feeds:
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
    for run, feed in subject.feeds:
        absence = feed.carried.absence
        if not (absence and not absence.cause.is_input and _needs_source(run, feed)):
            continue
        if run.signature.is_collection_operation:  # it hands the null on, and the next step is judged
            continue
        failure = feed_failure(subject, run, feed, _lack)
        if failure or not run.skipping:
            when = f"is skipped in {failure.test}" if failure else "may be skipped"
            message = f"{quoted(feed.link.name)} needs the result of {absence.cause.title}, which {when}"
            yield about_feed(run, feed, message, _BYPASS_HINT)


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
