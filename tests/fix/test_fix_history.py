"""IWC's real first submissions."""

import runpy
from pathlib import Path

import pytest


@pytest.mark.slow
def test_half_of_the_required_findings_go_and_nothing_else_changes(iwc, tmp_path):
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fix_accuracy.py"))
    result = benchmark["measure"](iwc / "reviews", tmp_path)
    assert result["after"].total() <= result["before"].total() / 2
    grown = result["after"] - result["before"]
    assert set(grown) <= {"readme-purpose"}  # only the author can give the purpose for a README that fix starts
    assert grown.total() <= result["before"]["readme-missing"]
    assert result["reported"] == result["after"]
    assert (result["behaviour"], result["second run"], result["broken promises"]) == ([], [], [])
