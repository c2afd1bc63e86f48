"""Run workflows' tests on a real Galaxy, keep their outputs, and check those again."""

from gxsmith.testrun.result import TestRun
from gxsmith.testrun.run import run_all_tests, run_tests
from gxsmith.testrun.watcher import Watcher

__all__ = ["TestRun", "Watcher", "run_all_tests", "run_tests"]
