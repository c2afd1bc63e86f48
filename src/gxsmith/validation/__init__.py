"""Validation: what is wrong with a workflow, its tests, a draft or a summary, each with a check id and a place."""

from typing import TYPE_CHECKING

from gxsmith import _imported_on_use
from gxsmith.validation.engine import CHECKS, Check
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import Fix
from gxsmith.validation.rules import check_workflow
from gxsmith.validation.subject import ERROR, WARNING

if TYPE_CHECKING:
    from gxsmith.validation.run import Validation, validate_file, validate_view, validate_workflows
else:
    __getattr__ = _imported_on_use(
        "gxsmith.validation.run", ["Validation", "validate_file", "validate_view", "validate_workflows"]
    )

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
