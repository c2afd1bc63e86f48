"""Validation: what is wrong with a workflow, its tests, a draft or a summary, each with a check id and a place."""

from gxsmith.validation.registry import Check, Diagnostic, Finding, Registry
from gxsmith.validation.rules.files import FILE_CHECKS
from gxsmith.validation.run import Validation, check_workflow, validate_file, validate_view, validate_workflows
from gxsmith.validation.subject import CHECKS, ERROR, WARNING

__all__ = [
    "CHECKS",
    "ERROR",
    "FILE_CHECKS",
    "WARNING",
    "Check",
    "Diagnostic",
    "Finding",
    "Registry",
    "Validation",
    "check_workflow",
    "validate_file",
    "validate_view",
    "validate_workflows",
]
