"""How one step runs: what feeds it, what it is mapped over, and whether it is skipped."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from gxsmith.flow.carried import SOME_COLLECTION, Absence, Carried, is_exact
from gxsmith.flow.conditions import Condition, read_condition
from gxsmith.flow.mapping import Intake
from gxsmith.flow.ports import tool_port
from gxsmith.flow.signatures import Signature
from gxsmith.tools.definition import Parameter
from gxsmith.workflow import Connection, Source, Step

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


class Run:
    """A step with its feeds. ``outer`` is the run of the subworkflow step that it is in."""

    def __init__(
        self, signature: Signature, feeds: list[Feed], outer: "Run | None", observed: Mapping[str, Carried]
    ) -> None:
        self.step: Step = signature.step
        self.signature = signature
        self.feeds = feeds
        self.outer = outer
        self.mapping_feeds = [feed for feed in feeds if feed.intake.mapped_over]
        """The feeds that make the step run once for each element."""
        self.mapped_over = self._mapped_over(observed)
        """A shape, as in ``Carried``: the empty text when the step runs once."""
        self.condition: Condition | None = None
        """Its ``when``. Galaxy reads none on other steps than tools and subworkflows."""
        if self.step.when and self.step.kind in ("tool", "subworkflow"):
            self.condition = read_condition(self.step.when)
        self.skipping = self._skipping()
        """Why the step may be skipped: its own condition, or that of a subworkflow around it."""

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

    def _mapped_over(self, observed: Mapping[str, Carried]) -> str | None:
        shapes = [feed.intake.mapped_over for feed in self.mapping_feeds]
        if shapes:
            return next(filter(is_exact, shapes), SOME_COLLECTION)
        enclosing = self.outer.mapped_over if self.outer else ""
        if all(feed.intake.mapped_over == "" for feed in self.feeds):
            return enclosing
        for port, seen in observed.items():
            if seen.shape == "" or tool_port(self.signature, port).shape == "":
                return seen.shape
        return SOME_COLLECTION if enclosing else None

    def _skipping(self) -> Absence | None:
        inherited = self.outer.skipping if self.outer else None
        truth = self._truth()
        if truth is True or (inherited and inherited.is_sure):
            return inherited
        return Absence(self.step, is_sure=truth is False)

    def _truth(self) -> bool | None:
        condition = self.condition
        if condition is None:
            return True
        feed = self.feed_named(condition.reads)
        if feed and isinstance(feed.carried.value, bool):
            return feed.carried.value != condition.is_negated
        return condition.constant
