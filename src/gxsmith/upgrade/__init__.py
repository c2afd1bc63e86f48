"""Move workflows to the newest versions of their tools, as change-sets through the same engine as any other edit."""

from gxsmith.upgrade.choices import Choice
from gxsmith.upgrade.run import Upgrade, WorkflowUpgrade, upgrade_workflows

__all__ = ["Choice", "Upgrade", "WorkflowUpgrade", "upgrade_workflows"]
