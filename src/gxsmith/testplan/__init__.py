"""Carry a workflow's tests through a change-set: as a plan, and as the smallest edit of the test file."""

from gxsmith.testplan.carry import CarriedTests, carry_tests
from gxsmith.testplan.run import Planned, plan_tests

__all__ = ["CarriedTests", "Planned", "carry_tests", "plan_tests"]
