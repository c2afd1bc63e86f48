"""Write an edited view into gxformat2's values, in the forms and shorthands that the file already uses."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from gxsmith.document.values import same
from gxsmith.workflow.format2.step_writer import STEP_ORDER, StepWriter
from gxsmith.workflow.format2.terms import CLASSES, INPUT_TYPES, PLACEHOLDERS, StepNames, implied_type, range_validator
from gxsmith.workflow.model import Comment, Output, Step, Workflow
from gxsmith.workflow.shapes import INPUT_SETTINGS
from gxsmith.workflow.writer import Part, Raw, Writer, put, put_position

__all__ = ["Format2Writer", "take_freed_places"]

_INPUT_ORDER = ("id", "label", "type", *INPUT_SETTINGS, "min", "max", "doc", "position")


class Format2Writer(Writer):
    """A reference is rewritten only when its old text would no longer lead to the same port."""

    key_order = (
        *("class", "label", "name", "doc", "license", "release", "creator", "tags", "doi", "logo_url", "readme"),
        *("help", "inputs", "outputs", "steps", "comments", "report"),
    )

    def workflow(self, workflow: Workflow, old: Workflow | None, raw: Raw | None) -> Raw:
        if raw is None or old is None:
            old = Workflow("gxformat2", fields={"name": ("label",), "annotation": ("doc",)})
            raw = {"class": CLASSES[0], "inputs": {}, "outputs": {}, "steps": {}}
        if workflow.is_draft != old.is_draft:
            put(raw, "class", CLASSES[workflow.is_draft], self.key_order)
        if workflow.is_draft and not old.is_draft:
            for section in ("inputs", "outputs", "steps"):
                if raw.get(section) is None:
                    put(raw, section, {}, self.key_order)
        self.metadata(workflow, old, raw)
        _choose_keys(workflow, old)
        names = StepNames(workflow.steps)
        steps = StepWriter(self, names, old, raw.get("steps"))

        def write_step(step: Step, before: Step | None, item: Any) -> Raw:
            item = {} if item is None else item
            _name(step, before, item, STEP_ORDER)
            return steps.write(step, before, item)

        self._section(raw, "inputs", old.inputs, workflow.inputs, _input)
        olds, others = ([step for step in view.steps if not step.is_input] for view in (old, workflow))
        self._section(raw, "steps", olds, others, write_step)
        self._section(raw, "outputs", old.outputs, workflow.outputs, lambda *parts: _output(names, *parts))
        self._comments(workflow, old, raw, names)
        return raw

    def _section(
        self, raw: Raw, name: str, olds: Sequence[Part], parts: Sequence[Part], write: Callable[..., Any]
    ) -> None:
        if not (olds or parts):
            return
        if not isinstance(raw.get(name), dict | list):
            put(raw, name, [] if isinstance(raw.get("steps"), list) else {}, self.key_order)
        is_list = isinstance(raw[name], list)

        def keyed(part: Any, before: Any, item: Any) -> tuple[str | None, Any]:
            has_id = is_list or (isinstance(item, dict) and "id" in item)
            item = write(part, before, {"id": item} if is_list and isinstance(item, str) else item)
            if has_id and part.key != (before and before.key):
                put(item, "id", part.key, ("id",))
            if is_list and before and list(item) == ["id"] and isinstance(raw[name][before.place.route[-1]], str):
                item = item["id"]
            return None if before and part.key == before.key else part.key, item

        self.entries(raw[name], olds, parts, keyed)

    def _comments(self, workflow: Workflow, old: Workflow, raw: Raw, names: StepNames) -> None:
        if not (workflow.comments or old.comments):
            return
        if not isinstance(raw.get("comments"), dict | list):
            put(raw, "comments", [], self.key_order)
        stored = raw["comments"]

        def write(comment: Comment, before: Comment | None, item: Any) -> tuple[str | None, Raw]:
            item = item or {"type": comment.kind}
            if comment.text != (before.text if before else ""):
                item["title" if comment.kind == "frame" else "text"] = comment.text
            item |= comment.style
            if comment.steps or item.get("contains_steps"):
                item["contains_steps"] = [names.member(member) for member in comment.steps]
            if _positions(comment, workflow) != _positions(before, old):
                labelled = not any(isinstance(name, int) for name in item.get("contains_comments") or ())
                children = comment.children
                item["contains_comments"] = [(labelled and c.label) or workflow.comments.index(c) for c in children]
            if before is None and isinstance(stored, list):
                put(item, "label", comment.label)
            elif before is None and not comment.label:
                taken = {other.label for other in workflow.comments} | stored.keys()
                comment.label = next(name for n in count(1) if (name := f"{comment.kind} {n}") not in taken)
            return None if before else comment.label, item

        self.entries(stored, old.comments, workflow.comments, write)


def _positions(frame: Comment | None, workflow: Workflow) -> list[int]:
    """Where the comments inside a frame stand among all comments."""
    return [workflow.comments.index(child) for child in frame.children] if frame else []


def take_freed_places(workflow: Workflow, old: Workflow) -> None:
    """Reorder the steps so that a new one with the key of a removed one stands where that one stood."""
    order = {step.place: position for position, step in enumerate(old.steps)}
    kept = {step.place for step in workflow.steps}
    freed = {(step.is_input, step.at().route[-1]): step.place for step in old.steps if step.place not in kept}
    places = {step: step.place or freed.get((step.is_input, step.label)) for step in workflow.steps}
    workflow.steps.sort(key=lambda step: order.get(places[step], len(order)))


def _choose_keys(workflow: Workflow, old: Workflow) -> None:
    """Give each new or relabelled part its id. An id that differs from the old label is kept."""
    labels = {part.place: part.label for part in old.labelled_parts()}
    parts = workflow.labelled_parts()
    taken = {part.key for part in parts}
    for part in parts:
        if part.place is not None and part.label == labels[part.place]:
            continue
        is_input = isinstance(part, Step) and part.is_input
        has_own_id = part.key and part.key != labels.get(part.place) and not part.key.startswith(PLACEHOLDERS)
        if part.label and part.key is None and part.place and isinstance(part, Step) and not is_input:
            continue  # in a list, a step needs no id beside its label
        if part.label and (is_input or not has_own_id):
            part.key = part.label
        elif not part.label and not (part.key or "").startswith(PLACEHOLDERS):
            prefix = _placeholder_prefix(part)
            number = part.index if isinstance(part, Step) else 1
            while f"{prefix}{number}" in taken:
                number += 1
            part.key = f"{prefix}{number}"
            taken.add(part.key)


def _placeholder_prefix(part: Step | Output) -> str:
    for_input, for_step, for_output = PLACEHOLDERS
    if isinstance(part, Output):
        return for_output
    return for_input if part.is_input else for_step


def _long_form(item: Any, shorthand_key: str, is_shorthand: bool) -> Raw:
    """An entry as a mapping, whether the file has a mapping, a bare value or nothing yet."""
    if is_shorthand:
        return {shorthand_key: item}
    return {} if item is None else item


def _name(part: Step | Output, old: Step | Output | None, raw: Raw, order: Sequence[str]) -> None:
    """Write ``label`` where the file has it, or where the id cannot serve: in a list, a number is no label."""
    is_number = isinstance(part, Step) and not part.is_input and (part.label or "").isdecimal()
    if part.label != (old and old.label) and ("label" in raw or is_number or part.label not in (part.key, None)):
        put(raw, "label", part.label, order)


def _input(step: Step, old: Step | None, item: Any) -> Any:
    is_shorthand = old is not None and not isinstance(item, dict)
    raw = _long_form(item, "type", is_shorthand)
    if old and raw.get("label") == old.label:
        _name(step, old, raw, _INPUT_ORDER)
    if step.annotation != (old.annotation if old else ""):
        put(raw, old.fields["annotation"][0] if old else "doc", step.annotation or None, _INPUT_ORDER)
    now, before = _input_fields(step), _input_fields(old) if old else {}
    for key in _INPUT_ORDER:
        if not same(now.get(key), before.get(key)):
            put(raw, key, now.get(key), _INPUT_ORDER)
    if old and not raw.get("type") and implied_type(raw, old.at().is_list_item) != step.definition["type"]:
        put(raw, "type", now["type"], _INPUT_ORDER)
    put_position(raw, step, old)
    return raw["type"] if is_shorthand and list(raw) == ["type"] else raw


def _input_fields(step: Step) -> Raw:
    fields = dict(step.definition)
    spelling = next((name for name, meant in INPUT_TYPES.items() if meant == fields["type"]), fields["type"])
    fields["type"] = [spelling] if fields.pop("multiple", False) else spelling
    validators = list(fields.pop("validators", ()))
    first = validators[0] if validators else None
    if isinstance(first, dict) and first == range_validator(first.get("min"), first.get("max")):
        fields |= {"min": first["min"], "max": first["max"]}
        del validators[0]
    return fields | {"validators": validators or None}


def _output(names: StepNames, output: Output, old: Output | None, item: Any) -> Any:
    is_shorthand = old is not None and not isinstance(item, dict)
    raw = _long_form(item, "outputSource", is_shorthand)
    _name(output, old, raw, ("id", "label"))
    key = old.fields["source"][0] if old else "outputSource"
    raw[key] = names.references([output.source], raw.get(key))
    if output.annotation != (old.annotation if old else ""):
        put(raw, "doc", output.annotation or None)
    return raw[key] if is_shorthand and len(raw) == 1 else raw
