"""The rules of Galaxy's importer. tests/galaxy/test_importer.py holds the same cases against the importer itself."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.document import parse
from gxsmith.validation import check_workflow, validate_file
from gxsmith.workflow import read_workflow
from support.damage import damaged, text_of
from support.import_cases import DROPPED, REFUSED, SOUND, text_with
from support.import_trials import errors_in, own_bases

BASES = own_bases()


def ids(cases):
    return [f"{route}-{number}" for number, (_, route, _) in enumerate(cases)]


@pytest.mark.parametrize(("check", "route", "value"), REFUSED + DROPPED, ids=ids(REFUSED + DROPPED))
def test_what_galaxy_refuses_or_drops_is_an_error(check, route, value):
    assert check in dict(errors_in(text_with(route, value)))


@pytest.mark.parametrize(("check", "route", "value"), SOUND, ids=ids(SOUND))
def test_what_galaxy_takes_is_no_error(check, route, value):
    assert errors_in(text_with(route, value)) == []


@pytest.mark.parametrize("name", BASES)
def test_the_bases_are_sound(name):
    assert errors_in(text_of(BASES[name])) == []


@given(st.sampled_from(sorted(BASES)), st.integers(0, 10**6))
def test_every_error_in_a_damaged_file_has_a_message(name, seed):
    assert all(message for _, message in errors_in(damaged(BASES[name], seed).text))


def test_a_setting_that_only_a_ga_file_holds_is_a_warning():
    findings = check_workflow(read_workflow(parse(text_with("yml.readme", "Joins."), "w.gxwf.yml")))
    assert [found.severity for found in findings if found.check == "setting-dropped"] == ["warning"]


def test_a_label_must_fit_the_database():
    assert errors_in(text_with("ga.steps.13.label", "x" * 255)) == []
    assert list(dict(errors_in(text_with("ga.steps.13.label", "x" * 256)))) == ["text-too-long"]


def test_only_the_main_workflow_of_a_graph_refers_to_others():
    def graph(inner_run):
        def entry(name, run):
            steps = {"S": {"run": run, "in": {"A": "A"}}} if run else {}
            return {"id": name, "class": "GalaxyWorkflow", "inputs": {"A": "data"}, "steps": steps}

        return text_of({"$graph": [entry("main", "#one"), entry("one", inner_run), entry("two", None)]})

    assert list(dict(errors_in(graph("#two")))) == ["subworkflow-reference"]
    assert list(dict(errors_in(graph(None)))) == ["subworkflow-unused"]


def test_the_shared_files_that_galaxy_refuses_fail(shared):
    folder = shared / "faults/galaxy"
    paths = [*folder.glob("import-refused/*.g*"), folder / "no-annotation-key/w.ga"]
    paths += [folder / name / "w.gxwf.yml" for name in ("collection-type-typo", "connect-ignored")]
    assert len(paths) > 3
    assert [path.name for path in paths if validate_file(path).status == "pass"] == []
