"""The parallel map gives what a loop would."""

import os

import pytest

from gxsmith.errors import GxsmithError
from gxsmith.parallel import parallel_map


def test_order_is_kept_when_results_outgrow_a_pipe():
    assert parallel_map(lambda n: str(n) * 50_000, range(25)) == [str(n) * 50_000 for n in range(25)]


@pytest.mark.parametrize("bad", [0, 1])
def test_an_error_in_any_process_reaches_the_caller(bad):
    def job(number):
        if number == bad:
            raise GxsmithError("a bad job")

    with pytest.raises(GxsmithError, match="a bad job"):
        parallel_map(job, range(30))


def test_few_jobs_stay_in_this_process():
    assert parallel_map(lambda _: os.getpid(), range(3)) == [os.getpid()] * 3
