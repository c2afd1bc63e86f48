"""The tool that writes a workflow's first test. Running tests needs a server and a key, and is left to the command."""

from typing import Annotated

from msgspec import Meta

from gxsmith.errors import GxsmithError
from gxsmith.mcp.calls import Call, Session, WorkflowPath, Written
from gxsmith.testrun.authoring.outline import MissingInput, init_tests

__all__ = ["InitTestsTool"]


class InitTestsResult(Written, kw_only=True):
    inputs: Annotated[list[str], Meta(description="The labels that the job sets.")]
    missing: Annotated[list[MissingInput], Meta(description="The required inputs that it does not set yet.")]


class InitTestsTool(Call, kw_only=True):
    """Write a workflow's first test: a job with the inputs that you give, and no checks yet. No test is overwritten.

    The person then runs `gxsmith test --record` on a Galaxy server, which adds checks from the real outputs.
    """

    name = "init_tests"
    writes = True

    workflow: WorkflowPath
    inputs: Annotated[list[str], Meta(description="Each is LABEL=VALUE. For a dataset, give a path or a URL.")] = []

    @property
    def wants_to_write(self) -> bool:
        return True

    def run(self, session: Session) -> InitTestsResult:
        if not session.allow_writes:
            raise GxsmithError("this tool writes a file, and the server was started without --allow-writes")
        outline = init_tests(session.path(self.workflow), self.inputs)
        written = [outline.tests_path, *outline.copied]
        return InitTestsResult(inputs=outline.inputs, missing=outline.missing, notes=outline.notes, written=written)
