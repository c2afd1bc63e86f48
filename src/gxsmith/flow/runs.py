"""How one step runs: what feeds it, what it is mapped over, and whether it is skipped."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.flow.carried import SOME_COLLECTION, Absence, Carried, is_exact
from gxsmith.flow.mapping import Intake
from gxsmith.flow.ports import tool_port
from gxsmith.flow.signatures import Signature
from gxsmith.tools.definition import Parameter
from gxsmith.workflow import Connection, Source, Step

if TYPE_CHECKING:
    from gxsmith.flow.conditions import Condition

__all__ = ["Feed", "Run"]


class Feed(Struct, frozen=True, eq=False):
    """One source of one connection, with the parameter that it feeds if that is known."""

    link: Connection
    source: Source
    carried: Carried
    parameter: Parameter | None
    intake: Intake
    is_used: bool
    """False for a further source of an input that takes one, and for an item of a repeat that the state lacks."""
    lacks_item: bool
    """Whether it leads into such an item."""


class Run:
    """A step with its feeds. ``outer`` is the run of the subworkflow step that it is in."""

    def __init__(
        self, signature: Signature, feeds: list[Feed], outer: "Run | None", observed: Mapping[str, Carried]
    ) -> None:
        self.step: Step = signature.step
        self.signature = signature
        self.feeds = feeds
        self.outer = outer
        self.has_known_input = False
        """Whether the parameter of any feed is known. If not, nothing can be said of how the step takes its data."""
        self.mapping_feeds = []
        """The feeds that make the step run once for each element."""
        may_be_mapped = False
        for feed in feeds:
            self.has_known_input |= feed.parameter is not None
            may_be_mapped |= feed.intake.mapped_over != ""
            if feed.intake.mapped_over:
                self.mapping_feeds.append(feed)
        self.mapped_over: str | None = outer.mapped_over if outer else ""
        """A shape, as in ``Carried``: the empty text when the step runs once."""
        if may_be_mapped:
            self.mapped_over = self._own_mapping(observed)
        self.condition: Condition | None = None
        """Its ``when``. Galaxy reads none on other steps than tools and subworkflows."""
        self.skipping: Absence | None = outer.skipping if outer else None
        """Why the step may be skipped: its own condition, or that of a subworkflow around it."""
        if self.step.when and self.step.kind in ("tool", "subworkflow"):
            self._add_condition(self.step.when)

    @property
    def is_skipped(self) -> bool:
        """Whether it surely does not run."""
        return self.skipping is not None and self.skipping.is_sure

    def feed_named(self, name: str | None) -> Feed | None:
        """The first source of a connection."""
        return next((feed for feed in self.feeds if feed.link.name == name), None)

    def feed_of(self, inner: Step) -> Feed | None:
        """What feeds an input of this step's subworkflow."""
        return self._inner_feeds.get(inner)

    @cached_property
    def _inner_feeds(self) -> dict[Step | None, Feed]:
        return {feed.link.inner: feed for feed in reversed(self.feeds)}

    def _own_mapping(self, observed: Mapping[str, Carried]) -> str | None:
        if self.mapping_feeds:
            return next(filter(is_exact, [feed.intake.mapped_over for feed in self.mapping_feeds]), SOME_COLLECTION)
        for port, seen in observed.items():
            if seen.shape == "" or tool_port(self.signature, port).shape == "":
                return seen.shape
        return SOME_COLLECTION if self.outer and self.outer.mapped_over else None

    def _add_condition(self, expression: str) -> None:
        from gxsmith.flow.conditions import read_condition

        self.condition = condition = read_condition(expression)
        truth, feed = condition.constant, self.feed_named(condition.reads)
        if feed and isinstance(feed.carried.value, bool):
            truth = feed.carried.value != condition.is_negated
        elif (needed := self.feed_named(condition.needs)) and len(needed.link.sources) == 1:
            given = needed.carried
            if given.is_left_out or (given.is_surely_present and given.step and given.step.is_input):
                truth = given.is_left_out == condition.is_negated
        if truth is not True and not self.is_skipped:
            self.skipping = Absence(self.step, is_sure=truth is False)
