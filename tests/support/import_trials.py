"""Compare ``validate`` with Galaxy's importer on damaged workflows."""

import copy
import itertools
import json
import random
from pathlib import Path
from typing import NamedTuple

import yaml
from gxformat2 import from_galaxy_native, python_to_workflow

from gxsmith.changesets import parse_changeset
from gxsmith.document import parse
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.errors import GxsmithError
from gxsmith.validation import check_workflow
from gxsmith.validation.older_galaxy import newer_features, newer_spellings
from gxsmith.workflow import load_workflow, read_workflow
from gxsmith.workflow.revision import Revision
from support.damage import damaged, text_of
from support.editing import changeset_text
from support.risky_edits import risky_edits

__all__ = [
    "Trial",
    "corpus_bases",
    "damage_trials",
    "edit_trials",
    "errors_in",
    "for_26_0",
    "objections_of_26_0",
    "own_bases",
]

_EXAMPLES = Path(__file__).parents[2] / "examples"
_MOST_STEPS = 10
"""Galaxy takes about 3 ms for each step, so small workflows keep the run short."""
_NATIVE_ONLY = {"doi": ["doi:10.1000/182"], "readme": "Joins.", "help": "Ask.", "logo_url": "https://example.org/a.png"}


class Trial(NamedTuple):
    """One workflow, why Galaxy refuses it (or None), and our errors as (check, message)."""

    name: str
    text: str
    refusal: str | None
    errors: list


def errors_in(text):
    """Our errors for a workflow's text."""
    try:
        workflow = read_workflow(parse(text, "w.ga" if text.startswith("{") else "w.gxwf.yml"))
    except GxsmithError as error:
        return [("file-unreadable", error.message)]
    return [(found.check, found.message) for found in check_workflow(workflow) if found.severity == "error"]


def objections_of_26_0(text):
    """Our errors or, if there are none, what we say that Galaxy 26.0 refuses."""
    if errors := errors_in(text):
        return errors
    workflow = read_workflow(parse(text, "w.ga" if text.startswith("{") else "w.gxwf.yml"))
    return [("26.0", found.message) for found in (*newer_features(workflow), *newer_spellings(workflow))]


def for_26_0(bases):
    """The bases without the features of Galaxy 26.1, and in the spelling that the older converter reads."""
    return {name: _in_older_form(copy.deepcopy(data)) for name, data in bases.items()}


def _in_older_form(workflow):
    if "class" in workflow:
        workflow["steps"] = _keyed(workflow["steps"])
        workflow["inputs"] = _keyed(workflow["inputs"])
        workflow["outputs"] = _keyed(workflow["outputs"])
    for comment in workflow.get("comments") or ():
        comment.setdefault("color", "none")
    for step in workflow["steps"].values():
        if step.get("type") == "pick_value":
            step.update(type="tool", tool_id="pick", tool_version="1.0")
            step.pop("outputs", None)
        if isinstance(step.get("in"), list):
            step["in"] = _keyed(step["in"])
        if "run" in step:
            step.pop("type", None)
        if inner := step.get("run") or step.get("subworkflow"):
            _in_older_form(inner)
    return workflow


def _keyed(section):
    """A section of gxformat2 as a mapping whose entries have no id or label of their own."""
    entries = (
        section.items() if isinstance(section, dict) else [(one.get("label") or one["id"], one) for one in section]
    )
    return {
        name: {key: value for key, value in entry.items() if key not in ("id", "label")}
        if isinstance(entry, dict)
        else entry
        for name, entry in entries
    }


def own_bases():
    """The example, and a workflow with every feature, each in both formats."""
    features = yaml.safe_load(Path(__file__).with_name("every_feature.gxwf.yml").read_text())
    native = python_to_workflow(features) | _NATIVE_ONLY
    del native["steps"]["14"]["subworkflow"]["uuid"]  # a random one, which would defeat the cache
    return {
        "every-feature.gxwf.yml": features,
        "every-feature.ga": native,
        "top-species.gxwf.yml": yaml.safe_load((_EXAMPLES / "top-species-lab/top-species.gxwf.yml").read_text()),
        "top-species.ga": json.loads((_EXAMPLES / "top-species/top-species.ga").read_text()),
    }


def corpus_bases(iwc):
    """The small workflows of IWC, as they are and as gxformat2 converts them."""
    bases = {}
    for path in sorted((iwc / "corpus").rglob("*.ga")):
        text = path.read_text()
        if len(list(load_workflow(path).all_steps())) <= _MOST_STEPS:
            bases[path.name] = json.loads(text)
            bases[f"{path.stem}.gxwf.yml"] = json.loads(json.dumps(from_galaxy_native(json.loads(text))))
    return bases


def damage_trials(bases, importer, seed, count, judge=errors_in):
    """Distinct variants of those bases that both sides pass. With any other, an error would prove nothing."""
    sound = _sound(bases, importer, judge)
    known = set(sound.values())
    seen = set()
    for attempt, name in enumerate(itertools.cycle(bases)):
        if len(seen) == count:
            return
        if name in sound:
            text, change = damaged(bases[name], f"{seed} {attempt}")
            if text not in seen and text not in known:
                seen.add(text)
                yield Trial(f"{name}: {change}", text, importer.refusal(text), judge(text))


def edit_trials(bases, importer, seed, count):
    """The distinct results of random change-sets. They carry no errors, since the edit engine has accepted them."""
    texts = _sound(bases, importer)
    seen = set(texts.values())
    for attempt, name in enumerate(itertools.cycle(texts)):
        if len(seen) == len(texts) + count:
            return
        document = parse(texts[name], name)
        edits = risky_edits(read_workflow(document), random.Random(f"{seed} {attempt}"))
        try:
            edited = edit_workflow(Revision(document), parse_changeset(changeset_text(*edits)))
        except GxsmithError:
            continue
        if edited.text not in seen:
            seen.add(edited.text)
            made = [edit for edit, outcome in zip(edits, edited.outcomes, strict=True) if outcome.status != "blocked"]
            yield Trial(f"{name}: {made}"[:600], edited.text, importer.refusal(edited.text), [])


def _sound(bases, importer, judge=errors_in):
    """The text of each base that both sides pass."""
    texts = {name: text_of(data) for name, data in bases.items()}
    sound = {name: text for name, text in texts.items() if not judge(text) and not importer.refusal(text)}
    if not sound:
        raise ValueError("no base passes on both sides")
    return sound
