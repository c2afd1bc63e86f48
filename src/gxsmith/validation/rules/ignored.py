"""Checks of what Galaxy passes over without a word: actions, names in a rename, and connections."""

from collections.abc import Iterator

from gxsmith.errors import quoted, suggest
from gxsmith.flow import Run
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import listed
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import WARNING, Subject, about, about_feed, check
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.format2.terms import ACTION_ARGUMENTS
from gxsmith.workflow.state import is_selector, route_of

__all__: list[str] = []

_ACTIONS = (
    *("ChangeDatatypeAction", "ColumnSetAction", "DeleteIntermediatesAction", "EmailAction", "HideDatasetAction"),
    *("RemoveTagDatasetAction", "RenameDatasetAction", "TagDatasetAction", "ValidateOutputsAction"),
)
"""Those in the ActionBox of Galaxy's job_execution/actions/post.py, and one that the scheduler reads itself."""
_ACTIONS_ON_THE_JOB = ("DeleteIntermediatesAction", "EmailAction", "ValidateOutputsAction")
"""These work whatever port they name."""
# The "reads" of "#{reads | basename} trimmed"
_NAME_IN_RENAME = lazy_regex(r"#\{([^{}|]*)(\|[^{}]*)?\}")


@check("action-ignored", WARNING)
def action_ignored(subject: Subject) -> Iterator[Finding]:
    """Each post-job action is one that Galaxy carries out.

    It passes over the actions of a subworkflow or pause step, an action of a type that it does not have, one
    without its argument, and one on a port that the tool lacks. The ports of Galaxy's stock tools are built in, and
    those of any other need its definition.

    Fails:
        workflow > steps > Rank the species > out: {Ranked totals: {rename: Totals}}
    """
    for step in subject.steps:
        for (kind, port), arguments in step.actions.items():
            if step.kind not in ("tool", "pick_value"):
                hint = "put it on the inner step that gives the output" if step.kind == "subworkflow" else None
                message = f"Galaxy ignores {_action_title(kind, port)}, as it does every action of a {step.kind} step"
                yield about(step, message, "actions", hint=hint)
            elif kind not in _ACTIONS:
                message = f"Galaxy has no action {quoted(kind)}, and ignores it"
                yield about(step, message, "actions", hint=suggest(kind, _ACTIONS))
            elif kind in ACTION_ARGUMENTS and arguments and ACTION_ARGUMENTS[kind] not in arguments:
                message = f"{_action_title(kind, port)} has no {quoted(ACTION_ARGUMENTS[kind])}, so it has no effect"
                yield about(step, message, "actions")
            elif port and kind not in _ACTIONS_ON_THE_JOB and (ports := _ports_without(subject, step, port)):
                message = f"{_action_title(kind, port)} has no effect, since the tool has no such port"
                yield about(step, message, "actions", hint=suggest(port, ports) or f"it has {listed(ports)}")


def _ports_without(subject: Subject, step: Step, port: str) -> list[str]:
    """The ports of a step's tool, if they are known and this is none of them."""
    signature = subject.flow.signature(step)
    if not signature.port_names or port in signature.port_names or is_sentinel(port):
        return []
    is_other_tool = port in (step.known_ports() or ()) or (step.tool and step.tool.embedded)
    return [] if is_other_tool and not signature.definition else signature.port_names


def _action_title(kind: str, port: str) -> str:
    return f"{kind} on {quoted(port)}" if port else kind


@check("rename-unknown", WARNING)
def rename_unknown(subject: Subject) -> Iterator[Finding]:
    """Each `#{name}` in a rename action names an input of the step.

    Galaxy puts nothing in the place of any other name.

    Fails:
        workflow > steps > Keep the top species > out > out_file1 > rename: "#{reads} top"
    """
    for step in subject.steps:
        for (kind, _), arguments in step.actions.items():
            if kind != "RenameDatasetAction" or step.kind != "tool" or step.plan:
                continue
            if "#{" not in (new_name := str(arguments.get("newname"))):
                continue
            for match in _NAME_IN_RENAME.finditer(new_name):
                name = match[1].strip() if match[2] else match[1]
                if not _names_input(step, name):
                    hint = suggest(name, [other.replace("|", ".") for other in step.connections])
                    message = f"{quoted(match[0])} in its rename names no input of the step"
                    yield about(step, message, "actions", hint=hint)


@check("source-ignored", WARNING)
def source_ignored(subject: Subject) -> Iterator[Finding]:
    """An input that takes one dataset or value has one source.

    Galaxy uses the first and passes over the others.

    Fails:
        workflow > steps > Drop empty counts > in > input: [Drop the header/out_file1, Sighting table]
    """
    for run, feed in subject.feeds:
        if not feed.is_used and not feed.lacks_item:
            message = f"{quoted(feed.link.name)} takes one source, so Galaxy ignores {feed.source.title}"
            yield about_feed(run, feed, message)


@check("repeat-missing", WARNING)
def repeat_missing(subject: Subject) -> Iterator[Finding]:
    """A connection into a repeat leads to an item that the step's state has.

    Galaxy goes through the items in the state, so the data of any other connection never reaches the tool.

    Fails:
        workflow > steps > Pool: {tool_id: cat1, in: {input1: Sighting table, queries_0|input2: Sighting table}}
    Passes:
        workflow > steps > Pool:
          tool_id: cat1
          state: {queries: [{}]}
          in: {input1: Sighting table, queries_0|input2: Sighting table}
    """
    for run, feed in subject.feeds:
        if feed.lacks_item:
            message = f"Galaxy ignores {quoted(feed.link.name)}, since the state has no such item of the repeat"
            yield about_feed(run, feed, message, "add the item to the state; an empty mapping will do")


@check("selector-connected", WARNING)
def selector_connected(subject: Subject) -> Iterator[Finding]:
    """No connection feeds the selector of a conditional.

    Galaxy's editor offers no such connection. The step's other connections and values are those of the stored case,
    and do not follow when a run selects another.

    Fails:
        ga > steps > 2 > tool_state > unit: {kind: lines, __current_case__: 0}
        ga > steps > 2 > input_connections > unit|kind: {id: 1, output_name: output}
    """
    for run, feed in subject.feeds:
        if "|" in feed.link.name and _feeds_selector(run, feed.link.name):
            message = f"{quoted(feed.link.name)} selects the case of a conditional, and has a connection"
            yield about_feed(run, feed, message, "use a step for each case, each with a `when`")


def _names_input(step: Step, name: str) -> bool:
    """As in Galaxy, the end of a nested input's name will do. The datasets of a multiple input are numbered."""
    flat = name.replace(".", "|")
    for wanted in (flat, flat.rstrip("0123456789") or flat):
        if any(fed == wanted or ("|" in fed and fed.endswith(wanted)) for fed in step.connections):
            return True
    return False


def _feeds_selector(run: Run, name: str) -> bool:
    if run.signature.definition:
        slot = run.signature.slots.get(name)
        return slot is not None and slot.selector
    return is_selector(run.step.state, run.signature.markers.get(name) or route_of(run.step.state, name))
