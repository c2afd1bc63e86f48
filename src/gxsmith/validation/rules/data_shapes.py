"""Checks that what a connection carries fits where it goes: its kind, collection type and datatype."""

from collections.abc import Callable, Iterator

from gxsmith.errors import quoted
from gxsmith.flow import Carried, Feed, Run
from gxsmith.flow.carried import is_exact
from gxsmith.tools.collection_types import accepts, are_compatible, split_for
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about_feed, check

__all__: list[str] = []

_MOST_IN_CHAIN = 6


@check("connection-impossible", ERROR)
def connection_impossible(subject: Subject) -> Iterator[Finding]:
    """No connection brings a step something that Galaxy cannot hand to it.

    The run fails on a dataset where a collection is needed, a value where data is needed, data where a number is
    needed, and a collection that a collection operation cannot take. The data is followed through map-over and
    subworkflows. Galaxy's own tools are known without a definition.

    Fails:
        workflow > steps > Split: {tool_id: __UNZIP_COLLECTION__, in: {input: Drop the header/out_file1}}
    """
    yield from _findings_of(subject, _impossible_feeds)


@check("collections-unmatched", ERROR)
def collections_unmatched(subject: Subject) -> Iterator[Finding]:
    """The collections that a step runs over have the same type.

    Galaxy pairs their elements one by one, and fails with "Cannot match collection types" if it cannot.

    Fails:
        workflow > steps > Pair:
          {tool_id: __ZIP_COLLECTION__, in: {input_forward: Sighting table, input_reverse: Sighting table}}
        workflow > steps > List: {tool_id: __FLATTEN__, in: {input: Pair/output}}
        workflow > steps > Join: {tool_id: Paste1, in: {input1: Pair/output, input2: List/output}}
    """
    yield from _findings_of(subject, _unmatched_feeds)


@check("subworkflow-shape", WARNING)
def subworkflow_shape(subject: Subject) -> Iterator[Finding]:
    """A subworkflow's input gets the kind of thing that it declares, or a collection of such.

    Galaxy hands in whatever is connected. Where an inner step is sure to fail on it, that is an error of its own.

    Fails:
        workflow > steps > Rank the species > in > Sightings: Number of species
    """
    for run, feed in subject.feeds:
        if feed.link.inner and feed.parameter and not _suits_inner_input(feed):
            declared = feed.parameter.collection_types or [feed.parameter.type]
            message = f"its {feed.link.inner.title} is of type {declared[0]}, and gets {_with_origin(feed.carried)}"
            yield about_feed(run, feed, message)


@check("connection-unfit", WARNING)
def connection_unfit(subject: Subject) -> Iterator[Finding]:
    """What a connection carries suits the parameter that it feeds. This needs the tool's definition.

    Galaxy's editor drops a connection of the wrong datatype or collection shape. A run hands it to the tool, which
    may fail on it.

    Fails:
        options: [--tool-dir, tools]
        tools/drop.xml: <tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs>
          <param name="input" type="data" format="bam"/><param name="num_lines" type="integer" value="1"/>
          </inputs></tool>
    """
    for run, feed in subject.feeds:
        if run.signature.definition and (reason := _misfit(run, feed)):
            message = f"{feed.source.title} does not suit {quoted(feed.link.name)}: {reason}"
            yield about_feed(run, feed, message + _chain(feed.carried))


def _findings_of(subject: Subject, faults_of: Callable[[Run], dict[int, str]]) -> Iterator[Finding]:
    """A finding for each fault of each step. ``faults_of`` gives its messages by the position of the feed.

    An optional input that a test leaves out can hide a fault, which is then a warning, or bring one about.
    """
    has_optional_input = any(step.definition.get("optional") for step in subject.workflow.inputs)
    flows = subject.test_flows if has_optional_input else {}
    for run in subject.runs:
        if not run.has_known_input:
            continue
        faults = faults_of(run)
        if not faults and not subject.has_optional_collection:
            continue
        met: dict[int, str] = {}
        for case, flow in reversed(flows.items()):
            met |= {at: f"in {case.title}, {text}" for at, text in faults_of(flow.run(run.step)).items()}
        for position, message in (met | faults).items():
            yield about_feed(run, run.feeds[position], message, None, WARNING if flows and not met else ERROR)


def _impossible_feeds(run: Run) -> dict[int, str]:
    return {
        position: f"{quoted(feed.link.name)} gets {_with_origin(feed.carried)}, but {reason}"
        for position, feed in enumerate(run.feeds)
        if (reason := _impossibility(run, feed))
    }


def _unmatched_feeds(run: Run) -> dict[int, str]:
    if len(run.mapping_feeds) <= 1:
        return {}
    feeds = [feed for feed in run.mapping_feeds if is_exact(feed.intake.mapped_over)]
    for feed in feeds[1:]:
        if not are_compatible(str(feeds[0].intake.mapped_over), str(feed.intake.mapped_over)):
            return {run.feeds.index(feed): f"it cannot run over both {_mapping(feeds[0])} and {_mapping(feed)}"}
    return {}


def _impossibility(run: Run, feed: Feed) -> str | None:
    given, parameter = feed.carried, feed.parameter
    if feed.intake.is_refused and run.outer:
        return f"Galaxy cannot map over it while the subworkflow runs over a {run.outer.mapped_over} collection"
    if parameter is None or not feed.is_used or given.is_left_out or run.step.kind != "tool":
        return None
    if parameter.is_data and given.is_plain:
        return "it takes data"
    if parameter.type == "data_collection" and given.shape == "":
        return "it takes a collection"
    if parameter.type in ("integer", "float") and given.is_surely_data:
        return "it takes a number"
    if not run.signature.is_collection_operation:
        return None
    from gxsmith.flow.operations import operation_fault

    return operation_fault(run, feed)


def _misfit(run: Run, feed: Feed) -> str | None:
    from gxsmith.tools.feed import can_feed

    given, parameter = feed.carried, feed.parameter
    if run.signature.named(feed.link.name) is None or given.content is None or _impossibility(run, feed):
        return None
    assert parameter
    if given.holds_values and not given.is_plain and parameter.is_data:
        return None  # a tool's value is a dataset too
    fit = can_feed(given.port_type(), parameter)
    return fit.reason if fit.verdict == "no" else None


def _suits_inner_input(feed: Feed) -> bool:
    given, parameter = feed.carried, feed.parameter
    assert parameter
    if not parameter.is_data:
        return not given.is_surely_data
    if given.is_plain:
        return False
    if parameter.type == "data" or not is_exact(given.shape):
        return True
    shape, wanted = str(given.shape), parameter.collection_types
    return bool(shape) and (accepts(wanted[0], shape) or split_for(shape, wanted) is not None)


def _mapping(feed: Feed) -> str:
    return f"{feed.intake.mapped_over} at {quoted(feed.link.name)}{_chain(feed.carried, shortest=1)}"


def _with_origin(given: Carried) -> str:
    return given.description + _chain(given, shortest=1)


def _chain(given: Carried, shortest: int = 2) -> str:
    """The steps that lead to a shape, as in `` (from input "Reads" -> step "Trim")``."""
    titles = [step.title for step in given.chain()]
    if len(titles) > _MOST_IN_CHAIN:
        titles = [titles[0], "...", *titles[-(_MOST_IN_CHAIN - 1) :]]
    return f" (from {' -> '.join(titles)})" if len(titles) >= shortest else ""
