"""One view of a workflow for both of Galaxy's formats, and of the files that go with it."""

from gxsmith.workflow.model import Comment, Connection, Fault, Output, Source, Step, Tool, Workflow
from gxsmith.workflow.reading import is_workflow, load_workflow, read_workflow

__all__ = [
    "Comment",
    "Connection",
    "Fault",
    "Output",
    "Source",
    "Step",
    "Tool",
    "Workflow",
    "is_workflow",
    "load_workflow",
    "read_workflow",
]
