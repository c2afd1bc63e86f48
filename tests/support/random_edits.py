"""Seeded random edits of any workflow."""

import random

from msgspec import to_builtins

from gxsmith.edit.anchors import anchor_of
from gxsmith.workflow.outline import settings as values_of
from support.editing import CUT, view

LABELS = ["New", "a/b", "1", "no", " x: y #z ", "é😀", "it's", "Top species", "1e3", "[x]"]
LABELS += ["Count the sightings", "Sighting table"]  # labels that a removal or a rename may free


def any_edit(workflow, pick):
    """An edit of some part of the workflow. It need not be one that can be made."""
    step = pick(list(workflow.all_steps()))
    level, label = step.workflow, pick(LABELS)
    anchor = to_builtins(anchor_of(step, level))
    within = anchor[:-1] if isinstance(anchor, list) else None
    other = pick(level.steps)
    source = {"step": to_builtins(anchor_of(other, level)), "port": "output" if other.is_input else "out_file1"}
    source |= {"port": other.known_ports()[0]} if other.known_ports() else {}
    labelled = [output for output in level.outputs if output.label]
    output = to_builtins(anchor_of(pick(labelled), level)) if labelled else "absent"
    parameter = pick(sorted(values_of(step)) or ["absent"])
    return pick(
        [
            {"kind": "relabel", "step": anchor, "to": label},
            {"kind": "relabel", "output": output, "to": label},
            {"kind": "annotate", "step": anchor, "to": pick([label, "one\ntwo\n", None])},
            {"kind": "remove-step", "step": anchor},
            {"kind": "remove-output", "output": output},
            {"kind": "add-input", "label": label, "within": within, "optional": True},
            {"kind": "add-step", "label": label, "within": within, "pin": CUT, "in": {"input": source}},
            {"kind": "expose-output", "label": label, **source},
            {"kind": "rewire", "step": anchor, "port": pick(sorted(step.connections) or ["absent"]), "source": source},
            {"kind": "change-parameter", "step": anchor, "parameter": parameter, "value": pick([label, 7, True])},
            {"kind": "extract-input", "step": anchor, "parameter": parameter, "label": label},
            {"kind": "set-action", **source, "action": "rename", "value": pick([label, None])},
        ]
    )


def any_edits(text, seed, count=4):
    return [any_edit(view(text), random.Random(seed * count + number).choice) for number in range(count)]
