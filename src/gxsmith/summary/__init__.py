"""The Foundry's first stage: a workflow's summary, and the starting workflow that later stages edit."""

from gxsmith.summary.rebuild import workflow_from_summary
from gxsmith.summary.record import summary_of
from gxsmith.summary.run import Summarized, summarize_workflow
from gxsmith.summary.starting import Starting, starting_workflow

__all__ = ["Starting", "Summarized", "starting_workflow", "summarize_workflow", "summary_of", "workflow_from_summary"]
