"""A quick sample of benchmarks/galaxy_runs.py, and the written cases: Galaxy fails just where we give an error."""

from contextlib import closing

import pytest

from gxsmith.tools.toolbox import Toolbox
from support.flow_cases import CASES
from support.flow_scores import score
from support.galaxy_runs import Runner
from support.random_workflows import random_workflows

pytestmark = pytest.mark.servers

SAMPLE = dict(enumerate(random_workflows(seed=1, count=15)))
WRITTEN = {name: builder for name, (builder, _, _) in CASES.items()}


@pytest.mark.parametrize("builders", [SAMPLE, WRITTEN], ids=["generated", "written"])
def test_galaxy_fails_just_where_validate_gives_an_error(galaxy, builders):
    with closing(Runner(galaxy.url, galaxy.key)) as runner:
        verdicts = runner.verdicts(builders.values())
    toolbox = Toolbox(tool_dirs=[galaxy.stock_tools], offline=True)
    scores = {name: score(builders[name], verdict, toolbox) for name, verdict in zip(builders, verdicts, strict=True)}
    assert {name: found for name, found in scores.items() if not found.agrees or found.wrong_shapes} == {}
    assert {found.outcome for found in scores.values()} == {"pass, ran", "error, failed"}
