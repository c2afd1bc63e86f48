"""The six properties of a test plan."""

from gxsmith.audit.plan import assertions, form
from gxsmith.audit.plan.planning import Planning
from gxsmith.audit.records import Properties, Property
from gxsmith.audit.run import RunFolder
from gxsmith.document import load
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.foundry.files.test_plan import read_plan

__all__ = ["PROPERTIES", "judge"]

PROPERTIES: Properties[Planning] = Properties(
    {
        "schema-valid test plan": form.schema,
        "regression baseline carried forward": assertions.baseline,
        "mixed provenance marked honestly": assertions.provenance,
        "change coverage without over-reach": assertions.coverage,
        "label and fixture status explicit": form.labels_and_fixtures,
        "plan-not-final-tests boundary": form.boundary,
    }
)


def judge(run: RunFolder) -> list[Property]:
    """The verdicts on a folder with a summary or a workflow, a change-set and a plan."""
    changeset = run.changeset()
    source = run.workflow(names.SUMMARY)
    try:
        document = load(run.folder / names.TEST_PLAN)
        plan = read_plan(document)
    except GxsmithError as error:
        problem, at = f"the plan cannot be read: {error.message}", error.at or run.at(names.TEST_PLAN)
        return PROPERTIES.without_output(problem, at, form.schema, form.boundary)
    return PROPERTIES.judge(Planning(run, source, changeset, document, plan))
