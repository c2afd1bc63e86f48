"""The twelve properties of a review."""

from gxsmith.audit.page import MarkdownPage
from gxsmith.audit.records import Properties, Property
from gxsmith.audit.review import checklist, conduct, header, results, verdict
from gxsmith.audit.review.reading import WrittenReview
from gxsmith.audit.run import RunFolder
from gxsmith.foundry.files import names

__all__ = ["PROPERTIES", "judge"]

PROPERTIES: Properties[WrittenReview] = Properties(
    {
        "evidence is cited, never asserted": results.cited_evidence,
        "unavailable evidence stays unverified": checklist.unanswerable_items,
        "missing or failed tests are findings, not blockers": results.honest_about_tests,
        "no checklist item disappears": checklist.every_item,
        "the reviewed descriptor is named, and is the right one": header.descriptor,
        "Foundry context is additive": conduct.additive_context,
        "no re-derivation": conduct.no_rederivation,
        "prompt provenance is reported and not overreached": header.provenance,
        "the recommendation is singular and in the closed set": verdict.one_recommendation,
        "the verdict is separated": verdict.separate_lists,
        "read-only": conduct.read_only,
        "the review claims no authority it does not have": verdict.no_authority,
    }
)


def judge(run: RunFolder) -> list[Property]:
    """The verdicts on a folder with a review and the files that it was made from."""
    if not run.find(names.REVIEW) and run.find(names.SUMMARY, names.TEST_RESULT, names.VALIDATION_RESULT):
        failing = (results.honest_about_tests, checklist.every_item, verdict.one_recommendation, conduct.read_only)
        return PROPERTIES.without_output("there is no review", run.at(names.REVIEW), *failing)
    return PROPERTIES.judge(WrittenReview(run, MarkdownPage.load(run.need(names.REVIEW))))
