"""Tell a fault that a run is sure to meet from one that only some runs meet."""

from collections.abc import Callable

from msgspec import Struct

from gxsmith.flow import Feed, Run
from gxsmith.validation.subject import Subject

__all__ = ["Failure", "feed_failure", "first_failure", "is_spared"]


class Failure(Struct, frozen=True):
    """The run that meets a fault, as messages name it, and the fault."""

    test: str
    reason: str


def first_failure(subject: Subject, run: Run, fault_of: Callable[[Run], str | None]) -> Failure | None:
    """The first test in which a step has a fault. With no tests, a run that keeps the defaults stands for them."""
    flows = {case.title: flow for case, flow in subject.test_flows.items()}
    for test, flow in (flows or {"a run with the defaults": subject.default_flow}).items():
        if reason := fault_of(flow.run(run.step)):
            return Failure(test, reason)
    return None


def feed_failure(subject: Subject, run: Run, feed: Feed, fault_of: Callable[[Run, Feed], str | None]) -> Failure | None:
    """As ``first_failure``, for one feed of the step."""
    position = run.feeds.index(feed)
    return first_failure(subject, run, lambda tested: fault_of(tested, tested.feeds[position]))


def is_spared(run: Run) -> bool:
    """Whether a step's faults may go unnoticed because it is skipped. A collection operation is done all the same."""
    return run.skipping is not None and not run.signature.is_collection_operation
