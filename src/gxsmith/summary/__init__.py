"""The Foundry's first stage: a workflow's summary, and the starting workflow that later stages edit."""

from typing import TYPE_CHECKING

from gxsmith import _imported_on_use
from gxsmith.summary.rebuild import workflow_from_summary
from gxsmith.summary.record import summary_of
from gxsmith.summary.starting import Starting, starting_workflow

if TYPE_CHECKING:
    from gxsmith.summary.run import Summarized, summarize_workflow
else:
    __getattr__ = _imported_on_use("gxsmith.summary.run", ["Summarized", "summarize_workflow"])

__all__ = ["Starting", "Summarized", "starting_workflow", "summarize_workflow", "summary_of", "workflow_from_summary"]
