"""Read a replace-tool entry: another tool, or another version of the same one."""

from gxsmith.foundry.markdown.fields.keys import key_of
from gxsmith.foundry.markdown.fields.targets import find_targets
from gxsmith.foundry.markdown.fields.tool_names import find_settings, find_tool, find_version, is_shed_id, may_be_tool
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.text.names import is_tool_of
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question
from gxsmith.foundry.markdown.words import is_one_of, says
from gxsmith.workflow import Step
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["replace_tool"]


def replace_tool(reading: EntryReading) -> list[Fields]:
    """An edit for each step in the anchor. Each is read afresh, as the steps may run different tools."""
    edits = []
    targets = find_targets(reading, "step")
    anchors = list(reading.used)
    for target in targets:
        reading.facts |= {mention.text for mention in reading.used}
        reading.used = list(anchors)
        edits.append({"step": target.anchor} | _replacement(reading, target.step))
    return edits


def _replacement(reading: EntryReading, step: Step | None) -> Fields:
    if step is None:  # nothing tells the old tool but its place: "replace `a` with `b`"
        reading.use(*(mention for mention in reading.free if is_one_of(mention.before, "orders")))
    fields = find_version(reading, step)
    is_upgrade = bool(fields or reading.says("newest"))
    state = find_settings(reading, step)
    marked = [mention for mention in reading.free if _is_marked_as_tool(reading, mention, step)]
    tool = find_tool(reading, marked, "new_tool", step, needs_witness=is_upgrade)
    if tool and step and step.tool and ToolId.parse(tool).unversioned == step.tool.lineage:
        fields, tool = fields or {"version": ToolId.parse(tool).version}, None
    if not (tool or fields.get("version") or is_upgrade):
        raise Question("which tool or version is the step to run?", "tool")
    return fields | {"tool": tool, "state": state, "drop": _dropped(reading, step)}


def _is_marked_as_tool(reading: EntryReading, mention: Mention, step: Step | None) -> bool:
    if not may_be_tool(mention) or mention.is_kept:
        return False
    if step and (is_tool_of(step, mention.text) or key_of(step, mention, mention.text)):
        return False
    if mention.is_cited and mention.text in reading.names:
        return False
    is_asked_for = mention.follows("new_tool") and not mention.clause.is_reason
    return is_shed_id(mention) or (is_asked_for and not (mention.clause.field == "anchor" and mention.noun == "tool"))


def _dropped(reading: EntryReading, step: Step | None) -> list[str]:
    """The old settings that the entry says the new tool has no place for."""
    dropped = []
    for clause in reading.intent:
        keys = [key_of(step, mention, mention.text) for mention in clause.mentions if not mention.is_aside]
        settings = [key for key in keys if key and step and key not in step.connections]
        if settings and says(clause.text, "has_no_counterpart"):
            reading.use(*clause.mentions)
            dropped += settings
    return dropped
