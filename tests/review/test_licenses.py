"""SPDX expressions are judged by their structure."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.review.heuristics.licenses import allows_any_use


@pytest.mark.parametrize(
    ("expression", "allowed"),
    [
        ("CC-BY-NC-4.0 AND (MIT OR Apache-2.0)", False),
        ("(MIT OR Apache-2.0) AND CC-BY-NC-4.0", False),
        ("CC-BY-NC-4.0 AND MIT OR Apache-2.0", True),
        ("MIT AND(CC-BY-NC-4.0 OR GPL-2.0+)", True),
        ("MIT or CC-BY-NC-4.0", True),
        ("MIT AND LicenseRef-ours", None),
        ("CC-BY-NC-4.0 OR LicenseRef-ours", None),
        ("GPL-2.0-only WITH Classpath-exception-2.0", True),
        ("Apache-2.0 WITH Commons-Clause", False),
        ("Free for academic or non-commercial use", False),
        ("Ours, and all rights reserved.", False),
        ("MIT AND (Apache-2.0", None),
        ("MIT License", True),
    ],
)
def test_expressions(expression, allowed):
    assert allows_any_use(expression) is allowed


@settings(max_examples=500)
@given(st.lists(st.sampled_from(["CC-BY-NC-4.0", "ours", "AND", "OR", "WITH", "(", ")", ",", "é"]), max_size=8))
def test_nothing_is_free_without_a_free_licence(words):
    assert allows_any_use(" ".join(words)) is not True


def test_a_single_identifier_does_not_import_the_parser():
    program = f"import sys, {allows_any_use.__module__} as m; m.allows_any_use('GPL-3.0-or-later'); print(*sys.modules)"
    assert "license_expression" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
