"""Carry a workflow's tests through a change-set: as a plan, and as the smallest edit of the test file."""

from gxsmith.testplan.carry import CarriedTests, carry_tests

__all__ = ["CarriedTests", "carry_tests"]
