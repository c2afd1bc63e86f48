"""Move workflows to the newest versions of their tools, as change-sets through the same engine as any other edit.

``holds`` says which tools stay, ``choices`` what each step should run, ``moves`` edits one workflow,
``releasing`` gives each folder one release, and ``run`` is the whole job.
"""

from gxsmith.upgrade.choices import Choice, FolderUpgrade, ParameterChange, WorkflowUpgrade
from gxsmith.upgrade.run import Upgrade, upgrade_workflows

__all__ = ["Choice", "FolderUpgrade", "ParameterChange", "Upgrade", "WorkflowUpgrade", "upgrade_workflows"]
