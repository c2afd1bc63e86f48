"""``gxsmith test --init``."""

import json
import shlex
from pathlib import Path

import pytest
import yaml
from galaxy.tool_util_models import Tests as Schema
from gxformat2 import python_to_workflow

from support.json_server import json_server

COLUMNS = [
    {"name": "site", "type": "string", "optional": False, "restrictions": ["pond", "wood"]},
    {"name": "visits", "type": "int", "optional": False, "default_value": 1},
    {"name": "note", "type": "string", "optional": True},
]


def collection(collection_type, **settings):
    return {"type": "collection", "collection_type": collection_type, **settings}


@pytest.fixture(params=["ga", "gxwf.yml"])
def init(request, gxsmith, tmp_path):
    """Run --init on a workflow with these inputs. The files that the options name lie in ``w/d``."""

    def init(inputs, *options, files=(), arguments=()):
        workflow = {"class": "GalaxyWorkflow", "label": "Birds", "inputs": inputs, "steps": {}}
        workflow["outputs"] = {"Same": {"outputSource": next(iter(inputs))}}
        path = tmp_path / "w" / f"birds.{request.param}"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(python_to_workflow(workflow)) if request.param == "ga" else yaml.safe_dump(workflow))
        for name in files:
            (file := path.parent / "d" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{name}\n")
        done = gxsmith("test", path, "--init", *(f"--input={option}" for option in options), *arguments)
        done.workflow, done.tests = path, path.with_name(f"{path.stem}-tests.yml")
        if done.exit_code == 0:
            Schema.model_validate(yaml.safe_load(done.tests.read_text()))
            assert "[test-" not in gxsmith("validate", path, "--offline").stdout
        if done.tests.exists():
            done.job = yaml.safe_load(done.tests.read_text())[0]["job"]
        return done

    return init


def outline_of(entry):
    if entry["class"] == "File":
        return entry.get("path") or entry["location"]
    return {element["identifier"]: outline_of(element) for element in entry["elements"]}


def test_each_value_gets_the_type_of_its_input(init):
    inputs = {"Table": {"type": "data", "format": ["tabular"]}, "Remote": "data", "n": "int", "x": "float"}
    inputs |= {"Flag": "boolean", "a=b: c": "text", "Day": "text"}
    options = ["Table=d/a.tsv", "Remote=https://example.org/a,b.txt?x=1", "n=0", "x=1e-3", "Flag=no"]
    done = init(inputs, *options, "a=b: c=007", "Day=2024-03-01", files=["a.tsv"])
    assert done.job == {
        "Table": {"class": "File", "path": "d/a.tsv", "filetype": "tabular"},
        "Remote": {"class": "File", "location": "https://example.org/a,b.txt?x=1"},
        "n": 0,
        "x": 0.001,
        "Flag": False,
        "a=b: c": "007",
        "Day": "2024-03-01",
    }


PAIR = {"forward": "d/s_R1.fq", "reverse": "d/s_R2.fq"}


@pytest.mark.parametrize(
    ("collection_type", "options", "files", "expected"),
    [
        ("list", ["=d"], ["b.txt", "a.fq.gz", ".hidden"], {"a": "d/a.fq.gz", "b": "d/b.txt"}),
        ("list", ["=d/b.txt,d/1.txt"], ["b.txt", "1.txt"], {"b": "d/b.txt", "1": "d/1.txt"}),
        ("list", ["/x y=d/a.txt"], ["a.txt"], {"x y": "d/a.txt"}),
        ("list", ["=https://example.org/f/a.txt/content"], [], {"a": "https://example.org/f/a.txt/content"}),
        ("paired", ["=d/s_R2.fq", "=d/s_R1.fq"], ["s_R1.fq", "s_R2.fq"], PAIR),
        ("paired", ["=d/b.fq,d/a.fq"], ["a.fq", "b.fq"], {"forward": "d/b.fq", "reverse": "d/a.fq"}),
        ("list:paired", ["=d"], ["s_R1.fq", "s_R2.fq"], {"s": PAIR}),
        ("list:paired", ["/t/forward=d/s_R1.fq", "/t/reverse=d/s_R2.fq"], ["s_R1.fq", "s_R2.fq"], {"t": PAIR}),
        ("list:paired_or_unpaired", ["=d"], ["s_R1.fq", "s_R2.fq", "u.fq"], {"s": PAIR, "u": {"unpaired": "d/u.fq"}}),
        ("list:list", ["=d"], ["e/a.txt", "w/a.txt"], {"e": {"a": "d/e/a.txt"}, "w": {"a": "d/w/a.txt"}}),
    ],
)
def test_files_are_arranged_as_the_input_asks(init, collection_type, options, files, expected):
    done = init({"In": collection(collection_type)}, *(f"In{option}" for option in options), files=files)
    assert (done.exit_code, done.job["In"]["collection_type"]) == (0, collection_type)
    assert outline_of(done.job["In"]) == expected


def test_named_elements_for_a_dataset_make_a_list(init):
    entry = init({"In": "data"}, "In/x=d/a.txt", files=["a.txt"]).job["In"]
    assert (entry["collection_type"], outline_of(entry)) == ("list", {"x": "d/a.txt"})


def test_a_sample_sheet_gets_its_rows(init):
    inputs = {"In": collection("sample_sheet", column_definitions=COLUMNS)}
    options = ["In=d", "In:site=pond", "In/b:site=wood", "In/b:visits=3", "In/b:filetype=csv"]
    sheet = init(inputs, *options, files=["a.txt", "b.txt"]).job["In"]
    assert sheet["rows"] == {"a": ["pond", 1, None], "b": ["wood", 3, None]}
    assert [element.get("filetype") for element in sheet["elements"]] == [None, "csv"]


@pytest.mark.parametrize(
    ("definition", "options", "words"),
    [
        ("data", ["in=d/a.txt"], 'did you mean "In"'),
        ("data", ["In"], "has no value"),
        ("data", ["In=nowhere.txt"], "there is no file"),
        ("data", ["In=d"], "is not a file"),
        ("data", ["In=d/a.txt", "In=d/b.txt"], "would be the same dataset"),
        ("data", ["In=d/a.txt", "In:type=txt"], "names no setting"),
        ("int", ["In=2.5"], "not a whole number"),
        ("boolean", ["In=maybe"], "not true or false"),
        ({"type": "text", "restrictions": ["a"]}, ["In=b"], 'with one of "a"'),
        (collection("paired"), ["In=d/a.txt"], "hint: --input In/forward=FILE and the same with /reverse"),
        (collection("paired"), ["In/forward=d/a.txt"], 'and was given "forward"'),
        (collection("paired"), ["In=d/a.txt,d/c.txt"], 'there is no file "d/c.txt"'),
        ("data", ["In="], "it was given no file"),
        (collection("paired"), ["In/left=d/a.txt", "In/right=d/b.txt"], '"forward" and "reverse"'),
        (collection("paired"), ["In=d/a.txt"], "a pair needs two files"),
        (collection("list:paired"), ["In=d"], "does not tell which element"),
        (collection("sample_sheet", column_definitions=COLUMNS), ["In=d"], 'no value in the column "site"'),
        (collection("sample_sheet", column_definitions=COLUMNS), ["In=d", "In:site=sea"], 'and not "sea"'),
    ],
)
def test_what_is_not_understood_writes_nothing(init, definition, options, words):
    done = init({"In": definition}, *options, files=["a.txt", "b.txt"])
    assert (done.exit_code, done.tests.exists()) == (2, False)
    assert words in done.stderr


def test_an_input_without_a_label_is_named_with_the_edit_that_gives_it_one(gxsmith, init):
    done = init({"_unlabeled_input_0": "data"}, "0=")
    assert "input 0 (data) has no label" in done.stderr
    words = shlex.split(done.stderr.partition("gxsmith edit WORKFLOW ")[2])
    assert gxsmith("edit", done.workflow, *words, "--offline").exit_code == 0
    assert "--input LABEL=FILE" in gxsmith("test", done.workflow, "--init").stdout


def test_what_is_missing_is_named_and_can_be_added(init):
    inputs = {
        "Table": "data",
        "n": "int",
        "m": {"type": "int", "default": 3},
        "More": {"type": "data", "optional": True},
    }
    done = init(inputs, "n=2")
    assert (done.exit_code, done.job) == (1, {"n": 2})
    assert 'missing: input "Table": --input Table=FILE' in done.stdout
    assert "keeps its default, 3" in done.stdout
    assert "never changes a value" in init(inputs, "n=5").stderr
    done = init(inputs, "Table=d/a.txt", files=["a.txt"])
    assert (done.exit_code, done.job) == (0, {"n": 2, "Table": {"class": "File", "path": "d/a.txt"}})


def test_tests_are_never_overwritten(init):
    tests = init({"n": "int", "m": "int"}, "n=1").tests
    tests.write_text(text := "- job: {n: 1}\n  outputs: {Same: 1}\n")
    done = init({"n": "int", "m": "int"}, "m=2")
    assert (done.exit_code, tests.read_text()) == (2, text)


def test_a_file_from_elsewhere_is_copied_in_and_replaces_none(init, tmp_path):
    (tmp_path / "w/test-data").mkdir(parents=True)
    (tmp_path / "w/test-data/a.txt").write_text("older")
    Path("a.txt").write_text("newer")
    done = init({"A": "data", "B": "data"}, "A=a.txt", "B=a.txt")
    assert [entry["path"] for entry in done.job.values()] == ["test-data/2-a.txt"] * 2
    assert {path.name: path.read_text() for path in Path("w/test-data").iterdir()} == {
        "a.txt": "older",
        "2-a.txt": "newer",
    }


@pytest.mark.parametrize(
    "outputs", ["{}", "{Same: {class: ''}}", "{Same: {ftype: txt}}", "{Same: {asserts: {has_size: {}}}}"]
)
def test_an_outline_is_never_approved(init, gxsmith, outputs):
    done = init({"A": "data"}, "A=d/a.txt", files=["a.txt"])
    done.tests.write_text(done.tests.read_text().replace("outputs: {}", f"outputs: {outputs}"))
    review = gxsmith("review", done.workflow, "--format", "text", "--offline")
    assert (review.exit_code, "test-checks-nothing" in review.stdout) == (1, True)


def test_an_invocation_gives_what_it_can_and_names_the_rest(init):
    def dataset(**fields):
        return {"name": "../a b", "extension": "tabular", "state": "ok", "file_size": 4} | fields

    elements = [{"element_identifier": "a", "columns": ["pond", 2, None], "object": {"id": "1"}}]
    given = {"Sheet": ("hdca", "9"), "Remote": ("hda", "2"), "Secret": ("hda", "3"), "Gone": ("hda", "4")}
    values = {"n": "3", "m": 1, "Old": 2, "Unset": {"__class__": "NoReplacement"}}
    answers = {
        "/api/invocations/0123456789abcdef": {
            "state": "scheduled",
            "inputs": {label: {"label": label, "src": src, "id": id} for label, (src, id) in given.items()},
            "input_step_parameters": {key: {"label": key, "parameter_value": value} for key, value in values.items()},
        },
        "/api/dataset_collections/9": {"collection_type": "sample_sheet", "elements": elements},
        "/api/datasets/1": dataset(genome_build="hg38"),
        "/api/datasets/2": dataset(sources=[{"source_uri": "https://example.org/a.tsv"}]),
        "/api/datasets/3": dataset(sources=[{"source_uri": "https://example.org/a.tsv?token=abc"}]),
        "/api/datasets/4": dataset(purged=True),
    }

    def answer(path):
        return 200, path.encode() if "/display" in path else answers.get(path, [])

    inputs = {"Sheet": collection("sample_sheet", column_definitions=COLUMNS), "n": "int", "m": "int"}
    inputs |= {"Remote": "data", "Secret": "data", "Gone": "data", "Unset": {"type": "int", "optional": True}}
    with json_server(answer) as server:
        page = "https://example.org/workflows/invocations/0123456789abcdef/inputs"
        done = init(inputs, "m=5", arguments=["--from-invocation", page, "--galaxy-url", server.url])
    file = {"class": "File", "filetype": "tabular"}
    assert done.job == {
        "Sheet": {
            "class": "Collection",
            "collection_type": "sample_sheet",
            "elements": [file | {"identifier": "a", "path": "test-data/a_b.tabular", "dbkey": "hg38"}],
            "rows": {"a": ["pond", 2, None]},
        },
        "n": 3,
        "m": 5,
        "Remote": file | {"location": "https://example.org/a.tsv"},
        "Secret": file | {"path": "test-data/2-a_b.tabular"},
    }
    assert (done.exit_code, "is purged" in done.stdout, '"Old" was not taken' in done.stdout) == (1, True, True)


def test_a_folders_indexes_are_no_elements(init):
    done = init({"Reads": collection("list", format="bam")}, "Reads=d", files=["a.bam", "a.bam.bai", "b.bam", "b.bai"])
    assert [element["path"] for element in done.job["Reads"]["elements"]] == ["d/a.bam", "d/b.bam"]


@pytest.mark.parametrize(("name", "datatype"), [("a.csv", None), ("a.tsv", "tabular"), ("a.txt", "tabular")])
def test_an_ending_that_names_another_datatype_is_left_to_galaxy(init, name, datatype):
    done = init({"Table": {"type": "data", "format": "tabular"}}, f"Table=d/{name}", files=[name])
    assert done.job["Table"].get("filetype") == datatype


def test_a_misspelt_datatype_is_refused(init):
    done = init({"Table": "data"}, "Table=d/a.txt", "Table:filetype=tabluar", files=["a.txt"])
    assert (done.exit_code, done.tests.exists()) == (2, False)
    assert 'did you mean "tabular"' in done.stderr
