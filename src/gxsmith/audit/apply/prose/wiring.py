"""What an entry says about a new source, output, step or tool."""

import re

from gxsmith.audit.apply.prose.subject import EntryAndChange
from gxsmith.audit.apply.versions import said_about_tool, versions_in
from gxsmith.audit.prose.names import names_of
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import Support, confirmed, contradicted, is_settled, plausible
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Source, Step, Tool
from gxsmith.workflow.drafts import is_drafty, is_sentinel

__all__ = ["new_output", "new_step", "new_tool", "source_support"]

_SHED_ID = lazy_regex(r"[\w.-]+/repos/[\w.-]+/[\w.-]+/[\w.-]*\w")  # toolshed.g2.bx.psu.edu/repos/iuc/falco/falco
# "runs QUAST", "Replace BWA-MEM with BWA-MEM2", "Add `fastp`"
_TOOL_CUE = lazy_regex(
    r"\b(?:[Rr]uns?|[Rr]unning|with|[Uu]se|[Uu]sing|[Aa]dd|[Tt]ool:?|to)\s+`?([a-z]*[A-Z][\w.+-]*\w|(?<=`)[\w.+-]+)"
)
_SURE_TOOL_CUE = lazy_regex(r"\b(?:[Rr]uns?|[Rr]eplace \S+ with) ([a-z]*[A-Z][\w.+-]*\w)")


def source_support(subject: EntryAndChange, old: list[Source], new: list[Source]) -> Support:
    """Whether an entry names the new sources of a connection or an output."""
    entry, names = subject.entry, subject.names
    own = {name for part in subject.parts for name in names_of(part)}
    former = {name for source in old if source.step for name in names_of(source.step)}
    text = Text(entry.intent.without("keeping").source or entry.intent.source)
    asked = [name for name in names.found_in(text) if name not in own | former]
    asked = [name for name in asked if not any(name in subject.output_labels(source) for source in old)]
    kept = {(source.step and source.step.short_name, source.port) for source in old}
    added = [source for source in new if (source.step and source.step.short_name, source.port) not in kept]
    for source in added:
        if source.step is None:
            return contradicted(f"{source.title} does not exist")
        if not subject.names_source(entry.text, source):
            if asked and not names.hints_at(entry.request, source.step):
                return contradicted(f"it names {quoted(asked[0])}, and not {source.step.title}")
            return plausible(f"it does not name {source.step.title}")
        if doubt := _port_doubt(subject, source):
            return doubt
    chosen = {name for source in added if source.step for name in names.of(source.step)}
    chosen |= {label for source in added for label in subject.output_labels(source)}
    is_single = len(new) == len(added) > 0 and len(old) <= 1 and chosen.issuperset(asked)
    if not is_single or not subject.names_source(text, added[0]):
        return plausible("it speaks of several sources")
    is_accepted = bool(chosen.intersection(names.found_in(entry.acceptance.without("negation"))))
    if is_settled(entry, next(name for name in names.found_in(text) if name in chosen), is_accepted):
        return confirmed()
    return plausible("other words may qualify it")


def _port_doubt(subject: EntryAndChange, source: Source) -> Support | None:
    """None when the port is the one that the text names, or there is no choice of port."""
    step, text = source.step, subject.entry.request
    assert step is not None
    if (labels_of_port := subject.output_labels(source)) and not subject.names.has(subject.entry.text, step):
        is_ambiguous = any(map(subject.names.is_of_step, labels_of_port))
        return plausible("a step and an output share that label") if is_ambiguous else None
    if step.is_input or is_sentinel(source.port):
        return None
    labels = "|".join(map(re.escape, names_of(step))) or "$^"
    # "`Trim/report`", or "step `Trim`, output `report`"
    written = re.findall(
        rf"(?:{labels})(?:/|\W{{1,4}}(?:output|port) \W?)([\w|.-]*\w)(?=[`\"\u201d,.;]|$)", text.plain, re.M
    )
    if source.port in written or (not written and source.port in text.quotations):
        return None
    if written and not is_drafty(step) and step not in subject.resolved and not text.has(source.port):
        is_a_port = (
            written[0] in step.ports
            or "_" in written[0]
            or f"`{written[0]}`" in text.plain
            or f"/{written[0]}" in text.plain
        )
        if is_a_port:
            return contradicted(f"it names the port {quoted(written[0])}")
    return plausible(f"it does not name the port {quoted(source.port)}")


def new_output(subject: EntryAndChange) -> Support | None:
    """A new workflow output has the entry's label, step and port."""
    entry, output = subject.entry, subject.change.after
    assert isinstance(output, Output)
    step = output.source.step
    is_step_named = subject.names_source(entry.text, output.source)
    if step is None or not (is_step_named or entry.request.has(output.label or "")):
        return None
    label = subject.new_label()
    if label is None:
        return None
    if label.level == "contradicted":
        return label
    if not is_step_named:
        others = [name for name in subject.names.found_in(entry.anchor) if name != output.label]
        if others and not subject.names.hints_at(entry.request, step):
            return contradicted(f"it names {quoted(others[0])}, and the output comes from {step.title}")
        return plausible(f"it does not name {step.title}")
    steps = set(subject.names.found_in(entry.asking)) - names_of(output) - subject.names.of(step)
    steps -= subject.output_labels(output.source)
    doubt = _port_doubt(subject, output.source)
    return doubt or (subject.weakened(label, "it names several steps") if steps else label)


def new_step(subject: EntryAndChange) -> Support | None:
    """A new step has the entry's label, tool and sources."""
    entry, step = subject.entry, subject.change.after
    assert isinstance(step, Step)
    label = subject.new_label() if entry.kind != "replace-tool" else plausible("it may replace the whole step")
    if label is None or label.level == "contradicted":
        return label
    tool = _tool_support(subject, None, step)
    if tool.level == "contradicted":
        return tool
    named = set(subject.names.found_in(entry.intent)) - names_of(step)
    for source in step.sources():
        if source.step and not subject.names_source(entry.text, source):
            is_other = named and not any(subject.names_source(entry.intent, each) for each in step.sources())
            if is_other and not subject.names.hints_at(entry.request, source.step):
                return contradicted(f"it names {quoted(min(named))}, and the step reads {source.step.title}")
            return plausible(f"it does not name the source {source.step.title}")
        if source.step and (doubt := _port_doubt(subject, source)):
            return doubt
        named -= subject.names.of(source.step) | subject.output_labels(source) if source.step else set()
    if named or not any(step.sources()):
        return plausible(f"the step does not read {quoted(min(named)) if named else 'anything'}")
    return tool if label.level == "confirmed" else label


def new_tool(subject: EntryAndChange) -> Support | None:
    """A replaced tool has the entry's name and version."""
    old, new = subject.change.before, subject.change.after
    assert isinstance(old, Step) and isinstance(new, Step)
    if not subject.is_named:
        return subject.if_hinted()
    found = _tool_support(subject, old.tool, new)
    if not is_settled(subject.entry, "", bool(subject.entry.acceptance.without("negation"))):
        found = subject.weakened(found, "other words may qualify it")
    return subject.if_anchored(found)


def _tool_support(subject: EntryAndChange, old: Tool | None, step: Step) -> Support:
    entry, made = subject.entry, step.tool or Tool(None)
    old = old or Tool(None)
    said, whole = said_about_tool(step), entry.text
    asked = versions_in(entry.intent.plain) - {old.version}
    given = versions_in(said) - {old.version}
    pinned = None if is_sentinel(made.version) or made.version == old.version else made.version
    pinned = pinned or min(versions_in(made.id or "") - {old.version}, default=None)
    is_resolved = step in subject.resolved
    if is_resolved and not asked:  # the entry leaves the version to the stage that resolves the step
        pinned, given = None, set()
    if pinned and not any(pinned.startswith(each) for each in asked) and not whole.has(pinned):
        return contradicted(f"it does not give the version {quoted(pinned)}")
    if len(asked) == 1 and given and not any(each.startswith(min(asked)) for each in given):
        return contradicted(f"it asks for version {quoted(min(asked))}, and the step has {quoted(min(given))}")
    ids = set(_SHED_ID.findall(entry.intent.plain)) - {old.lineage}
    is_identified = not is_sentinel(made.id) and made.lineage != old.lineage
    if len(ids) == 1 and not is_sentinel(made.id) and made.name != min(ids).rpartition("/")[2]:
        return contradicted(f"it asks for {quoted(min(ids))}, and the step has {quoted(made.id)}")
    tools = {name.rpartition("/")[2] for name in ids} or set(_TOOL_CUE.findall(entry.intent.narration.plain))
    tools -= {*asked, *subject.names.known}
    is_tool_given = any(Text(said.replace("/", " ")).has(name, any_case=True) for name in tools)
    if is_identified and not whole.has(made.name, any_case=True):
        return plausible(f"it does not name the tool {quoted(made.id)}")
    surely = {name.rpartition("/")[2] for name in ids} or set(_SURE_TOOL_CUE.findall(entry.intent.narration.masked))
    if len(surely) == 1 and _letters(min(surely)) not in _letters(f"{said} {step.label} {step.annotation}"):
        if is_resolved:
            return plausible(f"only the tool's definition tells whether {quoted(made.id)} is {quoted(min(surely))}")
        return contradicted(f"it asks for {quoted(min(surely))}, which the step's tool and plan do not name")
    is_other_tool = not old.id or any(_letters(name) not in _letters(old.name) for name in tools)
    if not (is_tool_given if is_other_tool else asked and made.lineage == old.lineage):
        return plausible("the step's plan may be for another tool")
    if asked != given or len(asked) > 1:
        return plausible("the versions in the entry and in the step are not one and the same")
    return confirmed()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
