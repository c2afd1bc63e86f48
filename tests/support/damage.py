"""Seeded damage to a workflow's values. It knows the formats' words, and nothing of our checks.

A place is chosen by its pattern, such as ``steps.*.position.left``, so a rare field is hit as often as a common one.
"""

import copy
import json
import random
from collections import defaultdict
from typing import NamedTuple

import yaml

__all__ = ["Variant", "damaged", "text_of"]

ODD_VALUES = [None, None, "", "x", "1", "None", "true", 0, 1, -1, 7, 1.5, 2.0, True, False, [], {}]
ODD_VALUES += [["x"], [1], [None], [[]], [{}], [1, 2], [1, 2, 3], {"x": 1}, {"x": {}}, {"x": None}, "[]", "{}", "null"]
_WORDS = """
    data File collection text string int integer long float double boolean color directory_uri null tool subworkflow
    pause pick_value data_input data_collection_input parameter_input input list paired list:pair list:list: record
    sample_sheet sample_sheet:list list:sample_sheet paired_or_unpaired regex in_range length expression empty_field
    no_options ( [a- a{2,1} (?<x frame markdown freehand red purple #ff0000 first first_or_skip all_non_null Person
    Organization GalaxyWorkflow element_identifier doi:10.1000/1 10.1000/1 https://doi.org/10.1000/1 a/b #x $x 0:x
    99:x 1 99/out 0b6c1c1e-52f3-1a61-9d0e-3f1f4e7a2b10 0b6c1c1e52f34a619d0e3f1f4e7a2b10 $(inputs.when) url trs_id
"""
WORDS = _WORDS.split()
_KEYS = """
    id type label name doc annotation uuid position when in out run state tool_state tool_id tool_version tool_uuid
    content_id content_source trs_tool_id subworkflow subworkflows input_connections workflow_outputs
    post_job_actions runtime_inputs errors connect source outputSource default optional format collection_type
    column_definitions fields min max validators restrictions suggestions restrictOnConnections multiple
    parameter_type tag mode negate message exclude_min default_value description readme help doi logo_url license
    release creator report tags comments color size data child_steps child_comments contains_steps contains_comments
    text_size title text hide rename set_columns action_arguments output_name input_subworkflow_step_id class email
    inputs outputs steps tool_shed_repository
"""
KEYS = _KEYS.split()
LENGTHS = [201, 256, 20_001, 40_001]
NAMED_BY_USERS = {"steps", "inputs", "outputs", "in", "out", "input_connections", "post_job_actions"}
"""The mappings whose keys are labels or numbers, and not the format's own words."""
NESTING = {"subworkflow", "run"}


class Variant(NamedTuple):
    text: str
    change: str


class _EncodedState(dict):
    """A ``tool_state`` that the file holds as JSON text."""


def text_of(data):
    """A workflow's values as a file of its own format."""
    if ("class" in data and "a_galaxy_workflow" not in data) or "$graph" in data:
        return yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False)
    return json.dumps(data, indent=1)


def damaged(data, seed):
    """A copy of a workflow with one change."""
    chance = random.Random(seed)
    top = _decoded(data)
    places = defaultdict(list)
    _collect(top, (), (), places)
    holder, route = chance.choice(places[chance.choice(sorted(places))])
    change = chance.choice(_DAMAGES)(holder, route[-1], chance, places)
    return Variant(text_of(_encoded(top)), f"{'.'.join(map(str, route))}: {change}"[:200])


def _collect(value, route, pattern, places):
    """List each value by its pattern. A tool's own parameters are left out: the importer does not read them."""
    is_free = isinstance(value, list) or (route and route[-1] in NAMED_BY_USERS)
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        inner = (*pattern, "*" if is_free else str(key))
        places[inner].append((value, (*route, key)))
        is_tool_state = key in ("state", "tool_state") and value.get("tool_id")
        if isinstance(item, dict | list) and not is_tool_state:
            _collect(item, (*route, key), () if key in NESTING else inner, places)


def _remove(holder, key, *_):
    del holder[key]
    return "removed"


def _put(holder, key, value):
    holder[key] = copy.deepcopy(value)
    return f"{key} = {value!r}"


def _odd_value(holder, key, chance, _):
    return _put(holder, key, chance.choice(ODD_VALUES))


def _word(holder, key, chance, _):
    return _put(holder, key, chance.choice(WORDS))


def _borrowed(holder, key, chance, places):
    """The value that the same field has elsewhere, which repeats a label, an id or a uuid."""
    alike = [one[key] for found in places.values() for one, route in found if route[-1] == key and one is not holder]
    return _put(holder, key, chance.choice(alike or ODD_VALUES))


def _reshaped(holder, key, chance, _):
    value = holder[key]
    shapes = [[value], str(value)]
    if isinstance(value, dict):
        shapes += [list(value.values()), list(value), next(iter(value.values()), None)]
        shapes.append([item | {"id": name} for name, item in value.items() if isinstance(item, dict)])
    elif isinstance(value, list):
        shapes += [value * 2, value[:1], next(iter(value), None), {f"k{n}": item for n, item in enumerate(value)}]
    elif isinstance(value, str):
        shapes += [value[:-1], value.upper(), f"{value} ", (value + "x").ljust(chance.choice(LENGTHS), "x")]
    elif value is not None:
        shapes += [value + 1, value + 0.5, -value, value + 1000]
    return _put(holder, key, chance.choice(shapes))


def _renamed(holder, key, chance, _):
    if isinstance(holder, list):
        return _remove(holder, key)
    name = chance.choice([f"{key}x", chance.choice(KEYS), chance.choice(WORDS), 5])
    items = [(name if old == key else old, item) for old, item in holder.items()]
    holder.clear()
    holder.update(items)
    return f"renamed to {name!r}"


def _added(holder, key, chance, places):
    """Another key beside this one, with a value that it has elsewhere in the workflow, or an odd one."""
    if isinstance(holder, list):
        holder.append(copy.deepcopy(chance.choice(ODD_VALUES + WORDS)))
        return f"followed by {holder[-1]!r}"
    name = chance.choice(KEYS)
    return "beside it, " + chance.choice([_odd_value, _word, _borrowed])(holder, name, chance, places)


_DAMAGES = [_remove, _remove, _odd_value, _odd_value, _odd_value, _word, _borrowed, _reshaped, _reshaped]
_DAMAGES += [_renamed, _added, _added, _added]


def _decoded(value, key=None):
    if key == "tool_state" and isinstance(value, str):
        return _EncodedState(json.loads(value))
    if isinstance(value, dict):
        return {name: _decoded(item, name) for name, item in value.items()}
    return [_decoded(item) for item in value] if isinstance(value, list) else value


def _encoded(value):
    if isinstance(value, dict):
        plain = {name: _encoded(item) for name, item in value.items()}
        return json.dumps(plain) if isinstance(value, _EncodedState) else plain
    return [_encoded(item) for item in value] if isinstance(value, list) else value
