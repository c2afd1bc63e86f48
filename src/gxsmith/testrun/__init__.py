"""Run a workflow's tests on a real Galaxy, through Planemo."""

from gxsmith.testrun.run import TestRun, run_tests
from gxsmith.testrun.watcher import Watcher

__all__ = ["TestRun", "Watcher", "run_tests"]
