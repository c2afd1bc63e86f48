"""Whether a key that is new to a step is one that its tool has. Galaxy ignores any other, so the edit does nothing."""

from gxsmith.audit.apply.consequences import switch_of
from gxsmith.audit.records import Verdicts, broken, unknown
from gxsmith.audit.values import keys_of, leaf_of
from gxsmith.diff import Change, Comparison
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT

__all__ = ["unknown_keys"]

_REPEAT_NUMBER = lazy_regex(r"_\d+\|")  # the "_2|" of queries_2|input


def unknown_keys(comparison: Comparison, declared_new: set[str]) -> Verdicts:
    """A cached tool definition decides. Without one, a state that Galaxy wrote lists every key of its tool.

    ``declared_new`` has the keys of which the change-set says that the step does not have them yet.
    """
    replaced = {change.after for change in comparison.changes if change.kind == "tool"}
    for change in comparison.changes:
        old, step = change.before, change.after
        if change.kind not in ("parameter", "rewire") or change.old is not ABSENT or change.new is ABSENT:
            continue
        if not (isinstance(old, Step) and isinstance(step, Step) and step.tool) or step in replaced or step.plan:
            continue
        known = {_REPEAT_NUMBER.sub("_0|", key) for key in keys_of(old)}
        if _REPEAT_NUMBER.sub("_0|", change.key) not in known and change.key != "when":
            yield from _new_key(change, comparison, known, change.key in declared_new)


def _new_key(change: Change, comparison: Comparison, known: set[str], is_declared: bool) -> Verdicts:
    from gxsmith.tools.check import check_setting
    from gxsmith.tools.toolbox import Toolbox

    step = change.after
    assert isinstance(step, Step) and step.tool
    message = f"{step.full_title} has the new key {quoted(change.key)}"
    with Toolbox(offline=True) as toolbox:
        definition = toolbox.definition(step.tool.id or "", step.tool.version).value
    if definition:
        problem = check_setting(definition, step.state, change.key, change.new, step.connections)
        if problem and problem.kind == "unknown-parameter":
            yield broken(f"{message}, which its tool does not have", step.location)
        return
    spelling = change.key.replace(".", "|")
    meant = sorted(
        key for key in known if key == spelling or key.endswith(f"|{leaf_of(spelling)}") or key == leaf_of(spelling)
    )
    may_be_real = is_declared or switch_of(change, comparison.changes) or _REPEAT_NUMBER.search(change.key)
    if meant and not may_be_real:
        yield broken(f"{message}, which Galaxy ignores: the tool's key is {quoted(meant[0])}", step.location)
    elif change.kind == "parameter" and known and _is_written_by_galaxy(step) and not may_be_real:
        yield broken(f"{message}, which is not among those that Galaxy wrote for its tool", step.location)
    else:
        yield unknown(
            f"{message}, and nothing shows that its tool has it", "cache the tool's definition", step.location
        )


def _is_written_by_galaxy(step: Step) -> bool:
    return step.keeps_whole_state and step.position is not None
