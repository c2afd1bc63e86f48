"""A sample of the comparison with Galaxy's own importer. benchmarks/import_accuracy.py makes the long run."""

import re
from pathlib import Path

import pytest

from support.damage import text_of
from support.import_cases import DROPPED, REFUSED, SOUND, text_with
from support.import_trials import corpus_bases, damage_trials, edit_trials, for_26_0, objections_of_26_0, own_bases
from support.importer import GalaxyImporter

pytestmark = pytest.mark.servers

SEED = 1
MANUAL = Path(__file__).parents[2] / "docs/validate.md"


@pytest.fixture(scope="module")
def importer():
    with GalaxyImporter() as running:
        yield running


def assert_agreement(trials):
    """We pass nothing that Galaxy refuses, and the manual gives the harm of each error that goes beyond it."""
    trials = list(trials)
    assert len(trials) / 5 < sum(bool(trial.refusal) for trial in trials) < len(trials) / 2
    assert [(trial.name, trial.refusal) for trial in trials if trial.refusal and not trial.errors] == []
    section = MANUAL.read_text().partition("### Errors in files that Galaxy or")[2].partition("The remaining")[0]
    stricter = {check for trial in trials if not trial.refusal for check, _ in trial.errors}
    assert stricter - set(re.findall(r"`([a-z-]+)`", section)) == set()


def test_galaxy_agrees_with_each_case(importer):
    assert [route for _, route, value in REFUSED if not importer.refusal(text_with(route, value))] == []
    assert [route for _, route, value in SOUND + DROPPED if importer.refusal(text_with(route, value))] == []


def test_damage_to_our_own_workflows(importer):
    assert_agreement(damage_trials(own_bases(), importer, SEED, 300))


def test_damage_to_real_workflows(importer, iwc):
    assert_agreement(damage_trials(corpus_bases(iwc), importer, SEED, 200))


def test_what_the_edit_engine_accepts_imports(importer):
    trials = edit_trials(own_bases(), importer, SEED, 100)
    assert [(trial.name, trial.refusal) for trial in trials if trial.refusal] == []


def test_what_galaxy_26_0_refuses_is_named():
    with GalaxyImporter(release="26.0.2") as older:
        trials = list(damage_trials(for_26_0(own_bases()), older, SEED, 100, objections_of_26_0))
        texts = {name: text_of(data) for name, data in own_bases().items()}
        refused = {name for name, text in texts.items() if older.refusal(text)}
    assert refused == {"every-feature.ga", "every-feature.gxwf.yml"}
    assert refused == {name for name, text in texts.items() if objections_of_26_0(text)}
    assert [(trial.name, trial.refusal) for trial in trials if trial.refusal and not trial.errors] == []
