"""Files as people and their editors save them give the same results as clean ones, and keep their form."""

import json
import re
import unicodedata

import pytest
import yaml

from gxsmith.document import dump_yaml, load
from support.whole_jobs import CHANGES, EXAMPLES, copy_example, outcome

TEXT_FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 3),
    "no last line end": lambda text: text if text.endswith("```\n") else text.removesuffix("\n"),
    "blank lines first": lambda text: "\n\n" + text,
    "blank lines last": lambda text: text + "\n\n",
}


def dumped(**options):
    return lambda data: yaml.safe_dump(data, **{"sort_keys": False} | options)


def shared(value, seen):
    """Equal lists and mappings become one object, which PyYAML writes as an anchor and aliases."""
    if isinstance(value, dict):
        value = {key: shared(item, seen) for key, item in value.items()}
    elif isinstance(value, list):
        value = [shared(item, seen) for item in value]
    return seen.setdefault(repr(value), value)


YAML_FORMS = {
    "flow": dumped(default_flow_style=True),
    "flow leaves": dumped(default_flow_style=None),
    "narrow": dumped(width=20, indent=4),
    "sorted": dumped(sort_keys=True),
    "markers": dumped(explicit_start=True, explicit_end=True, version=(1, 1)),
    "all quoted and tagged": dumped(default_style='"'),
    "canonical": dumped(canonical=True),
    "anchors": lambda data: yaml.safe_dump(shared(data, {}), sort_keys=False),
    "indented whole": lambda data: re.sub(r"(?m)^(?=.)", "  ", dump_yaml(data)),
    "comments": lambda data: re.sub(r"(?m)^( *(?:- )?\w+:)$", r"\1  # note", dump_yaml(data)) + "# end",
    "empty second document": lambda data: dump_yaml(data) + "---\n",
    "json": lambda data: json.dumps(data, indent=2),
}


def states(encode):
    def form(data):
        for step in data["steps"].values():
            if step.get("subworkflow"):
                form(step["subworkflow"])
            elif step["type"] == "tool":
                step["tool_state"] = encode(json.loads(step["tool_state"]))
        return json.dumps(data, indent=4)

    return form


JSON_FORMS = {
    "tabs": lambda data: json.dumps(data, indent="\t"),
    "minified": lambda data: json.dumps(data, separators=(",", ":"), ensure_ascii=False),
    "spaced colons": lambda data: json.dumps(data, indent=1, separators=(",", " : ")),
    "escaped slashes": lambda data: json.dumps(data, indent=2).replace("/", "\\/"),
    "steps in reverse": lambda data: json.dumps(data | {"steps": dict(reversed(data["steps"].items()))}, indent=2),
    "state encoded twice": states(lambda state: json.dumps({key: json.dumps(value) for key, value in state.items()})),
    "state as an object": states(lambda state: state),
    "state indented": states(lambda state: json.dumps(state, indent=2)),
    "as yaml": dump_yaml,
}


@pytest.fixture(params=EXAMPLES)
def form(request):
    return request.param


@pytest.fixture
def check(gxsmith, examples, tmp_path):
    """Compare the jobs on an example with the jobs on a copy that ``reshape`` has changed.

    ``breaks_ci`` names the finding for a form that gxsmith reads, but Planemo or IWC's scripts do not.
    """

    def compare(form, reshape, folder="other", breaks_ci=None):
        clean, other = (copy_example(examples, form, tmp_path / name) for name in ("clean", folder))
        other = reshape(other) or other
        expected = outcome(gxsmith, clean)
        expected["findings"] = sorted(expected["findings"] + ([breaks_ci] if breaks_ci else []))
        assert outcome(gxsmith, other) == expected
        assert gxsmith("diff", clean, other).exit_code == 0
        return other

    return compare


def texts_of(workflow):
    return [workflow.parent.parent / "changes.yml", *(path for path in workflow.parent.iterdir() if path.is_file())]


def rewrite(path, write):
    path.write_bytes(write(load(path).data).encode())


def replace_in(paths, old, new):
    for path in paths:
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.mark.parametrize("name", TEXT_FORMS)
def test_line_ends_and_marks(check, form, name):
    def marks(path):
        data = path.read_bytes()
        return data.startswith(b"\xef\xbb\xbf"), set(re.findall(rb"\r\n|\r|\n", data))

    before = {}

    def reshape(workflow):
        for path in texts_of(workflow):
            path.write_bytes(TEXT_FORMS[name](path.read_text(encoding="utf-8")).encode())
            before[path] = marks(path)

    check(form, reshape, breaks_ci="ci-files" if (form, name) == ("ga", "bom and crlf") else None)
    assert {path: marks(path) for path in before} == before


@pytest.mark.parametrize("name", YAML_FORMS)
def test_yaml_layouts(check, form, name):
    def reshape(workflow):
        for path in texts_of(workflow):
            if path.suffix == ".yml":
                rewrite(path, YAML_FORMS[name])

    check(form, reshape)


@pytest.mark.parametrize("name", JSON_FORMS)
def test_json_layouts(check, name):
    check("ga", lambda workflow: rewrite(workflow, JSON_FORMS[name]), breaks_ci="ci-files" if name == "tabs" else None)


def test_an_unlabelled_inner_output_when_the_steps_are_in_another_order(gxsmith, examples, tmp_path):
    def reshape(data):
        [outer] = [step for step in data["steps"].values() if step["type"] == "subworkflow"]
        inner = outer["subworkflow"]
        table, summing, sorting = inner["steps"].values()
        summing["id"], sorting["id"] = 7, 5
        sorting["input_connections"]["input"]["id"] = 7
        sorting["workflow_outputs"][0]["label"] = None
        inner["steps"] = {"7": summing, "5": sorting, "0": table}
        return json.dumps(data).replace('"output_name": "Ranked totals"', '"output_name": "5:out_file1"')

    rewrite(workflow := copy_example(examples, "ga", tmp_path), reshape)
    assert gxsmith("apply", workflow, "changes.yml").exit_code == 0
    draft = load(tmp_path / "galaxy-workflow-draft.gxwf.yml").data
    assert list(draft["steps"]["Rank the species"]["run"]["steps"]) == ["Sort by total", "Sum the counts"]
    assert draft["outputs"]["Species totals"]["outputSource"] == "Rank the species/1:out_file1"


def test_lists_in_the_place_of_mappings(check):
    def listed(data):
        for step in data["steps"].values():
            step["in"] = [{"id": name, "source": source} for name, source in step["in"].items()]
            step["out"] = [{"id": name} | port for name, port in step.get("out", {}).items()]
            if "run" in step:
                listed(step["run"])
        for key in ("inputs", "outputs", "steps"):
            data[key] = [{"id": name} | part for name, part in data[key].items()]
        return dump_yaml(data)

    check("gxformat2", lambda workflow: rewrite(workflow, listed))


@pytest.mark.parametrize("ending", ["_tests.yml", "-test.yaml", "-tests.json"])
def test_other_names_for_the_tests(check, form, ending):
    def reshape(workflow):
        old, new = workflow.stem + "-tests.yml", workflow.stem + ending
        rewrite(workflow.with_name(old).rename(workflow.with_name(new)), json.dumps)
        replace_in([workflow.with_name(".dockstore.yml")], old, new)

    check(form, reshape)


def test_a_job_file(check, form):
    def reshape(workflow):
        [case] = load(tests := workflow.with_name(workflow.stem + "-tests.yml")).data
        workflow.with_name("job.yml").write_bytes(TEXT_FORMS["bom and crlf"](dump_yaml(case["job"])).encode())
        tests.write_text(dump_yaml([case | {"job": "job.yml"}]))

    workflow = check(form, reshape, breaks_ci="ci-tests" if form == "ga" else None)
    assert "Survey table" in load(workflow.with_name("job.yml")).data


def test_an_upper_case_extension(check):
    def reshape(workflow):
        replace_in([workflow.with_name(".dockstore.yml")], ".ga", ".GA")
        return workflow.rename(workflow.with_suffix(".GA"))

    check("ga", reshape)


@pytest.mark.parametrize("folder", ["with spaces & [marks] #1", "données", "donne\u0301es", "数据", "-a%20"])
def test_folder_names(check, form, folder):
    check(form, lambda _: None, folder)


def test_links_inside_the_repository_stay_links(check, form):
    def reshape(workflow):
        store = workflow.parent.parent / ".git" / "annex"
        store.mkdir(parents=True)
        for path in [*texts_of(workflow), workflow.parent / "test-data" / "sightings.tsv"]:
            path.symlink_to(path.rename(store / path.name))

    assert all(path.is_symlink() for path in texts_of(check(form, reshape)))


def test_a_link_to_the_folder(check, form):
    def reshape(workflow):
        workflow.parent.symlink_to(workflow.parent.rename(workflow.parent.with_name("stored")))

    check(form, reshape)


def test_a_link_that_is_named_is_followed(gxsmith, examples, form, tmp_path):
    workflow = copy_example(examples, form, tmp_path / "away")
    (tmp_path / "here").mkdir()
    (link := tmp_path / "here" / workflow.name).symlink_to(workflow)
    assert gxsmith("review", link, "-o", "-").stdout == gxsmith("review", workflow, "-o", "-").stdout


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_labels_that_look_alike(gxsmith, examples, form, tmp_path, space):
    """An anchor finds a label whose accents are composed differently. Any other unseen difference is named."""
    workflow = copy_example(examples, form, tmp_path)
    for old, new in (("Top species", "Top espèces"), ("Drop the header", "Ôte le titre")):
        replace_in(texts_of(workflow)[1:], old, unicodedata.normalize("NFD", new))
        replace_in([tmp_path / "changes.yml"], old, new.replace(" ", space))
    result = gxsmith("update", workflow, "changes.yml")
    assert result.exit_code == (space != " "), result.stderr
    assert ("no-break space" in result.stderr) == (space != " ")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("top-species-tests.yml", "test-data/", "test-data\\", "backslash"),
        ("top-species-tests.yml", "test-data/", "C:\\Users\\me\\", "outside the submission"),
        ("top-species-tests.yml", "path: ", "path:\xa0", "no-break space"),
        ("top-species-tests.yml", "- doc", "```yaml\n- doc", "code fence"),
        ("top-species.ga", "{", "// Exported\n{", "comment"),
        ("top-species.ga", '"annotation"', '// Exported\n"annotation"', "comment"),
        (".dockstore.yml", "/top-species.ga", "\\top-species.ga", "backslash"),
        (".dockstore.yml", "/top-species-tests", ".\\top-species-tests", "backslash"),
    ],
)
def test_a_form_that_fails_elsewhere_has_its_cause_named(gxsmith, examples, tmp_path, name, old, new, cause):
    path = copy_example(examples, "ga", tmp_path).with_name(name)
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))
    result = gxsmith("review", path.parent, "-o", "-")
    assert result.exit_code == 1
    assert cause in result.stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("changes.JSON", json.dumps(yaml.safe_load(CHANGES) | {"changeset": 1.0}, indent="\t")),
        ("changes.txt", CHANGES),
    ],
    ids=["json", "txt"],
)
def test_change_sets_by_other_names(gxsmith, examples, tmp_path, name, text):
    clean, other = (copy_example(examples, "ga", tmp_path / folder) for folder in "ab")
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert outcome(gxsmith, other, tmp_path / name) == outcome(gxsmith, clean)


def test_a_markdown_change_set_in_two_layouts_loses_no_edit(gxsmith, examples, tmp_path):
    workflow = copy_example(examples, "gxformat2", tmp_path)
    (tmp_path / "Changes.MD").write_text(
        "Changes: a class: GalaxyWorkflow\n\n### 1. remove-output `Sighting count`\n- Nobody reads it.\n\n"
        "| kind | anchor | decision |\n|---|---|---|\n| relabel | output `Top species` | to `Leaders` |\n"
    )
    assert gxsmith("update", workflow, "Changes.MD").exit_code == 0
    assert list(load(workflow).data["outputs"]) == ["Species totals", "Leaders"]
