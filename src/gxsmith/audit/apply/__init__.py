"""The six properties of an applied change-set."""

from gxsmith.audit.apply import checks
from gxsmith.audit.apply.application import Application
from gxsmith.audit.apply.whole import contract
from gxsmith.audit.records import Properties, Property
from gxsmith.audit.requested import RequestedEdits
from gxsmith.audit.run import RunFolder
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.workflow import load_workflow

__all__ = ["PROPERTIES", "judge"]

PROPERTIES: Properties[Application] = Properties(
    {
        "the emitted draft conforms to the draft contract": contract,
        "untouched regions are byte-stable": checks.byte_stability,
        "each change-set entry is realized at the right tier": checks.realisation,
        "no change beyond the change-set": checks.no_extras,
        "uncomputable edits go to the ledger, not a fabricated wire": checks.ledger,
        "no-tool change-sets produce a concrete workflow": checks.concreteness,
    }
)


def judge(run: RunFolder) -> list[Property]:
    """The verdicts on a folder with a starting workflow, a change-set and a draft."""
    changeset, source = run.changeset(), run.workflow()
    try:
        draft = load_workflow(run.folder / names.DRAFT)
    except GxsmithError as error:
        problem = f"the draft cannot be read: {error.message}"
        return PROPERTIES.without_output(problem, error.at or run.at(names.DRAFT), contract)
    if changeset.suffix == ".md":
        from gxsmith.audit.apply.prose.attribution import Attribution
        from gxsmith.audit.apply.prose.checks import CHECKS

        return PROPERTIES.checked_by(*CHECKS).judge(Attribution(run, source, changeset, draft))
    return PROPERTIES.judge(Application(run, source, RequestedEdits(changeset), draft))
