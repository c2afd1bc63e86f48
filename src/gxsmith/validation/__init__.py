"""Validation: what is wrong with a workflow, its tests, a draft or a summary, each with a check id and a place."""

from gxsmith.validation.engine import CHECKS, Check
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import Fix
from gxsmith.validation.run import Validation, check_workflow, validate_file, validate_view, validate_workflows
from gxsmith.validation.subject import ERROR, WARNING

__all__ = [
    "CHECKS",
    "ERROR",
    "WARNING",
    "Check",
    "Finding",
    "Fix",
    "Validation",
    "check_workflow",
    "validate_file",
    "validate_view",
    "validate_workflows",
]
