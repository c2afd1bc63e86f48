"""Random workflows on stock tools, with collections, subworkflows, optional inputs and ``when``.

The generator knows nothing of gxsmith's inference. It keeps a rough idea of each port's shape, so that most connections
fit, and now and then ignores it. Nearly all steps are ones that Galaxy does itself, with no job.
"""

import random
from typing import NamedTuple

from support import built_workflows as stock
from support.built_workflows import OMITTED, WHEN, Builder, Port

SHAPES = (
    *("data", "data", "data", "list", "list", "list", "paired", "list:paired", "list:paired", "list:list"),
    *("list:list:paired", "list:paired_or_unpaired"),
)
INNER_SHAPES = ("data", "data", "list", "list", "paired", "list:paired")
ODD_CONDITIONS = (
    *("inputs.when", "$(inputs.when", "$(inputs.when) ", "$(!inputs.when)", "${inputs.when}", "$(when)"),
    *("${ return inputs.when; }", "$(inputs.when == true)", "$(inputs.when)!", '$(inputs["when"])', "$(inputs.go)"),
)
PICK_MODES = ("first_non_null", "first_non_null", "first_or_skip", "the_only_non_null", "all_non_null")

CARELESS = 0.08
"""How often a choice is made with no regard for what fits."""
WITH_JOB = 0.08
"""How many of the workflows have one real job. It gets a dataset of its own, so that it is not mapped over."""


class Operation(NamedTuple):
    """What each input takes and what the tool gives. ``any`` is any collection, and ``same`` is the one it took."""

    takes: dict
    gives: str
    changes_size: bool = False


OPERATIONS = {
    stock.ZIP: Operation({"input_forward": "data", "input_reverse": "data"}, "paired"),
    stock.UNZIP: Operation({"input": "paired"}, "data"),
    stock.EXTRACT: Operation({"input": "list"}, "data"),
    stock.BUILD_LIST: Operation({"datasets_0|input": "data", "datasets_1|input": "data"}, "list", True),
    stock.FLATTEN: Operation({"input": "any"}, "list", True),
    stock.MERGE: Operation({"inputs_0|input": "any", "inputs_1|input": "any"}, "same", True),
    stock.SORT: Operation({"input": "list"}, "list"),
    stock.FILTER_FAILED: Operation({"input": "list"}, "list"),
    stock.FILTER_NULL: Operation({"input": "list"}, "list", True),
    stock.DUPLICATE: Operation({"input": "data"}, "list"),
    stock.SPLIT_PAIRS: Operation({"input": "list:paired"}, "list", True),
    stock.CROSS: Operation({"input_a": "list", "input_b": "list"}, "list:list"),
}


class Offer(NamedTuple):
    """A port with its likely shape. Lists of different lengths fail for their data, so ``is_resized`` ones end here."""

    port: Port
    shape: str
    is_resized: bool = False


def random_workflows(seed, count):
    """The first workflows of a seed are the same whatever the count."""
    return [_Generator(random.Random(f"{seed}-{number}")).workflow() for number in range(count)]


class _Generator:
    def __init__(self, rng, level=0):
        self.rng, self.level = rng, level
        self.builder = Builder()
        self.offers = []
        self.switches = []
        self.numbers = []
        self.wants = []
        self.may_run_job = level == 0 and rng.random() < WITH_JOB

    def workflow(self):
        rng = self.rng
        for _ in range(rng.choice((1, 2, 2))):
            self._data_input(rng.choice(INNER_SHAPES if self.level else SHAPES))
        if rng.random() < 0.5:
            self._switch()
        if rng.random() < 0.25:
            self._number()
        for _ in range(rng.randint(1, 2 if self.level else 3)):
            kinds = [self._operation, self._pick, self._subworkflow]
            rng.choices(kinds, (6, 1.5, (3, 0.8, 0)[self.level]))[0]()
        return self.builder

    def _is_careless(self):
        return self.rng.random() < CARELESS

    def _data_input(self, shape):
        is_optional = self.rng.random() < 0.12
        given = OMITTED if is_optional and self.rng.random() < 0.6 else None
        self.offers.append(Offer(self.builder.input(shape, given, optional=is_optional), shape))
        self.wants.append(shape)

    def _switch(self):
        rng = self.rng
        value = rng.random() < 0.6
        choices = [("boolean", value, {}), ("boolean", None, {"default": value})]
        if rng.random() < 2 * CARELESS:
            choices = [("boolean", rng.choice((None, value)), {"optional": True}), ("text", "true", {})]
        kind, given, settings = rng.choice(choices)
        self.switches.append(self.builder.input(kind, given, **settings))
        self.wants.append("switch")

    def _number(self):
        low = self.rng.choice((1, 1, 1, 3))
        limits = {"validators": [{"type": "in_range", "min": low, "max": 9}]}
        choices = [(2, {}), (None, {"default": 2}), (None, {"default": 2, **limits}), (None, {"optional": True})]
        given, settings = self.rng.choice(choices)
        self.numbers.append(self.builder.input("integer", given, **settings))
        self.wants.append("number")

    def _when(self):
        if not self.switches or self.rng.random() < 0.5:
            return None
        if self._is_careless():
            return self.rng.choice(self.offers).port
        expression = self.rng.choice(ODD_CONDITIONS) if self.rng.random() < 0.2 else WHEN
        return self.rng.choice(self.switches), expression

    def _offer_for(self, wanted, beside=None):
        """A recent port that fits, and that a step can run over beside the one it has already."""
        usable = [offer for offer in self.offers if not offer.is_resized]
        fitting = [offer for offer in usable if _left_over(offer.shape, wanted) is not None]
        if beside:
            fitting = [offer for offer in fitting if offer.shape in (beside.shape, "data")]
        if not fitting or self._is_careless():
            return self.rng.choice(usable)
        return self.rng.choices(fitting, range(1, len(fitting) + 1))[0]

    def _operation(self):
        rng = self.rng
        shapes = [offer.shape for offer in self.offers if not offer.is_resized]
        possible = {
            tool: operation
            for tool, operation in OPERATIONS.items()
            if any(_left_over(shape, next(iter(operation.takes.values()))) is not None for shape in shapes)
        }
        operations = OPERATIONS if self._is_careless() else possible
        if self.may_run_job:
            self._job()
            return
        tool, operation = rng.choice(list(operations.items()))
        offers = {}
        for name, wanted in operation.takes.items():
            offers[name] = self._offer_for(wanted, next(iter(offers.values()), None))
        sources = {name: offer.port for name, offer in offers.items()}
        self._add_values(tool, sources)
        state = dict(stock.TOOLS[tool].state)
        if state and self._is_careless():
            del state[rng.choice(list(state))]
        port = self.builder.tool(tool, sources, state, self._when())
        first, wanted = next(iter(offers.values())), next(iter(operation.takes.values()))
        gives = first.shape if operation.gives == "same" else operation.gives
        self.offers.append(Offer(port, _joined(_left_over(first.shape, wanted), gives), operation.changes_size))

    def _job(self):
        self.may_run_job = False
        self._data_input("data")
        tool = self.rng.choice((stock.HEAD, stock.READ_VALUE))
        sources = {"input" if tool == stock.HEAD else "input1": self.offers[-1].port}
        self._add_values(tool, sources)
        switch = self.rng.choice(self.switches) if self.switches else None
        port = self.builder.tool(tool, sources, when=switch)
        if tool == stock.HEAD:
            self.offers.append(Offer(port, "data"))
        else:
            self.switches.append(port)

    def _add_values(self, tool, sources):
        if self.numbers and tool in (stock.DUPLICATE, stock.HEAD):
            sources["number" if tool == stock.DUPLICATE else "lineNum"] = self.numbers[0]
        elif self.numbers and self._is_careless():
            sources[self.rng.choice(list(sources))] = self.numbers[0]

    def _pick(self):
        first = self._offer_for("data")
        others = [self._offer_for("data", first) for _ in range(self.rng.choice((0, 1, 1)))]
        mode = self.rng.choice(PICK_MODES)
        port = self.builder.pick(mode, *(offer.port for offer in (first, *others)))
        outer = "" if first.shape == "data" else "list"
        is_list = mode == "all_non_null"
        self.offers.append(Offer(port, _joined(outer, "list" if is_list else "data"), is_list or ":" in first.shape))

    def _subworkflow(self):
        inner = _Generator(self.rng, self.level + 1)
        inner.workflow()
        sources, outer = [], ""
        for wanted in inner.wants:
            if wanted in ("switch", "number"):
                sources.append(self._value_for(wanted))
                continue
            offer = self._data_for(wanted)
            sources.append(offer.port)
            outer = outer or _left_over(offer.shape, wanted) or ""
        port = self.builder.subworkflow(inner.builder, *sources, when=self._when())
        last = inner.offers[-1]
        self.offers.append(Offer(port, _joined(outer, last.shape), last.is_resized))

    def _data_for(self, wanted):
        """At the top, a subworkflow mostly gets an input of its own: what it asks for, or a list of such."""
        if self.level == 0 and self.rng.random() < 0.6:
            self._data_input(_joined(self.rng.choice(("", "", "list")), wanted))
            return self.offers[-1]
        return self._offer_for(wanted)

    def _value_for(self, wanted):
        ports, add = (self.switches, self._switch) if wanted == "switch" else (self.numbers, self._number)
        if self._is_careless():
            return None
        if not ports:
            add()
        return self.rng.choice(ports)


def _left_over(shape, wanted):
    """The outer levels of a shape that a step would run over, or None if it does not fit."""
    if wanted == "data":
        return "" if shape == "data" else shape
    if wanted == "any":
        return None if shape == "data" else ""
    return shape.removesuffix(wanted).rstrip(":") if f":{shape}".endswith(f":{wanted}") else None


def _joined(outer, inner):
    return ":".join(part for part in (outer, inner) if part and part != "data") or "data"
