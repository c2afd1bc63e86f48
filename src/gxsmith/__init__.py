"""Review, change and test Galaxy workflows.

Each command is one function here. A name is imported when it is first used, so ``import gxsmith`` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gxsmith.audit import audit_run as audit_run
    from gxsmith.changesets import load_changeset as load_changeset
    from gxsmith.changesets import parse_changeset as parse_changeset
    from gxsmith.diff import diff_workflows as diff_workflows
    from gxsmith.edit.changeset.model import ChangeSet as ChangeSet
    from gxsmith.edit.derive.run import derive_changeset as derive_changeset
    from gxsmith.edit.show import show_workflow as show_workflow
    from gxsmith.errors import GxsmithError as GxsmithError
    from gxsmith.feedback import post_feedback as post_feedback
    from gxsmith.feedback import report_feedback as report_feedback
    from gxsmith.fix import fix_submissions as fix_submissions
    from gxsmith.foundry.stages.apply import apply_changeset as apply_changeset
    from gxsmith.foundry.stages.drafts import extract_workflow as extract_workflow
    from gxsmith.foundry.stages.drafts import next_step as next_step
    from gxsmith.foundry.stages.drafts import resolve_draft as resolve_draft
    from gxsmith.review import review_submissions as review_submissions
    from gxsmith.review.pull_request import review_pull_request as review_pull_request
    from gxsmith.summary import summarize_workflow as summarize_workflow
    from gxsmith.testplan import plan_tests as plan_tests
    from gxsmith.testrun import run_tests as run_tests
    from gxsmith.tools.toolbox import Toolbox as Toolbox
    from gxsmith.update import update_workflow as update_workflow
    from gxsmith.upgrade import upgrade_workflows as upgrade_workflows
    from gxsmith.validation import validate_workflows as validate_workflows
    from gxsmith.workflow import load_workflow as load_workflow

_NAMES = {
    "audit": ["audit_run"],
    "diff": ["diff_workflows"],
    "foundry.stages.apply": ["apply_changeset"],
    "changesets": ["load_changeset", "parse_changeset"],
    "edit.changeset.model": ["ChangeSet"],
    "foundry.stages.drafts": ["extract_workflow", "next_step", "resolve_draft"],
    "edit.derive.run": ["derive_changeset"],
    "edit.show": ["show_workflow"],
    "errors": ["GxsmithError"],
    "feedback": ["post_feedback", "report_feedback"],
    "fix": ["fix_submissions"],
    "review": ["review_submissions"],
    "review.pull_request": ["review_pull_request"],
    "summary": ["summarize_workflow"],
    "testplan": ["plan_tests"],
    "testrun": ["run_tests"],
    "tools.toolbox": ["Toolbox"],
    "update": ["update_workflow"],
    "upgrade": ["upgrade_workflows"],
    "validation": ["validate_workflows"],
    "workflow": ["load_workflow"],
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'gxsmith' has no attribute {name!r}")
    return getattr(import_module(f"gxsmith.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
