"""The parallel map gives what a loop would."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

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


def test_nothing_is_forked_beside_another_thread():
    with ThreadPoolExecutor(1) as threads:
        assert set(threads.submit(parallel_map, lambda _: os.getpid(), range(30)).result()) == {os.getpid()}


STALLED = """
import os, signal, sys, time
from gxsmith.parallel import parallel_map
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits an order to ignore it
os.sched_getaffinity = lambda _: {0, 1}
parent = os.getpid()
def job(_):
    if os.getpid() != parent:
        os.write(1, b"%d\\n" % os.getpid())
        time.sleep(600)
    os.read(0, 1)  # until the test closes standard input
try:
    parallel_map(job, range(30))
except KeyboardInterrupt:
    sys.exit(130)
except Exception:
    sys.exit(2)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
@pytest.mark.parametrize(("ending", "code"), [("Ctrl-C", 130), ("parent killed", -9), ("worker killed", 2)])
def test_no_worker_outlives_the_run(ending, code):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STALLED], start_new_session=True, **pipes) as run:
        worker = int(run.stdout.readline())
        if ending == "Ctrl-C":
            os.killpg(run.pid, signal.SIGINT)
        else:
            os.kill(run.pid if ending == "parent killed" else worker, signal.SIGKILL)
        _, errors = run.communicate(timeout=60)  # the pipes close only when every worker has gone
    assert (run.returncode, errors) == (code, b"")
