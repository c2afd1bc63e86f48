"""Let answers settle the judgement items that a review left unverified, and credit them to whoever gave them."""

from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.files import read_text
from gxsmith.document.paths import path_from
from gxsmith.errors import Location, quoted
from gxsmith.phrases import listed
from gxsmith.review.assess import recommend
from gxsmith.review.judgement.answers import Answer, Answers
from gxsmith.review.policy import POLICY
from gxsmith.review.record import AnswerForm, Evidence, Item, Review, ReviewFinding
from gxsmith.review.rules.base import Note
from gxsmith.review.rules.releases import release_version
from gxsmith.review.subject import ReviewSubject

__all__ = ["with_answers"]

_EARLIER = "the earlier workflow"
_NEED_EARLIER = (25, 27)
"""The items that are about the change, so that an answer also rests on the earlier workflow."""
_CHECK = "judgement"


def with_answers(review: Review, submission: ReviewSubject, answers: Answers | None) -> Review:
    """The review with each usable answer in place, and a form for the items that are still open."""
    digests = _digests(submission)
    given = answers.about(submission.descriptor) if answers else []
    notes, unused, findings = list(review.notes), [], list(review.findings)
    if answers and not given:
        unused.append(Evidence(f"There is no answer about {quoted(_name(submission))}", Location(answers.name)))
    items, used = [], []
    for item in review.items:
        usable = []
        for answer in (answer for answer in given if answer.item == item.item):
            if objection := _why_closed(item, submission) or _why_stale(answer, digests):
                text = f"The answer of {quoted(answer.by)} to item {item.item} is not used: {objection}"
                unused.append(Evidence(text, answer.at))
            else:
                usable.append(answer)
        items.append(_answered(item, usable) if usable else item)
        used += usable
    findings += [_finding(answer, submission) for answer in used if answer.status == "needs attention"]
    findings.sort(key=lambda found: (found.severity != "required", found.item or 0))
    recommendation, reason = recommend(submission, items, findings)
    if used:
        numbers = ", ".join(dict.fromkeys(str(answer.item) for answer in used))
        credit = f"{listed(list(dict.fromkeys(answer.by for answer in used)))}, and not gxsmith, judged item {numbers}"
        reason += f"; {credit}"
        notes.append(Evidence(f"{credit}. The name is as the answers file gives it.", Location(used[0].at.file)))
    form = AnswerForm(_name(submission), digests, [item.item for item in items if not _why_closed(item, submission)])
    return replace(
        review,
        items=items,
        findings=findings,
        notes=notes,
        missing=review.missing + unused,
        unused_answers=unused,
        recommendation=recommendation,
        reason=reason,
        answer_form=form,
    )


def _why_closed(item: Item, submission: ReviewSubject) -> str | None:
    """Why no answer can settle an item."""
    if item.status != "unverified":
        return f"gxsmith's own checks give it the status {quoted(item.status)}"
    if item.item not in POLICY.judgement:
        return "it is a matter of fact, and not of judgement"
    needed = {"README": submission.readme, "Changelog": submission.changelog}.get(item.group, submission.workflow)
    if needed is None or submission.workflow is None:
        return "a file that it is about is missing or cannot be read"
    notes = release_version(submission) if item.item in POLICY.checks["release-version"].items else ()
    return next((note.text for note in notes if isinstance(note, Note) and note.status == "unverified"), None)


def _why_stale(answer: Answer, digests: dict[str, str]) -> str | None:
    names = {*answer.sha256, *digests}
    if answer.item not in _NEED_EARLIER:
        names.discard(_EARLIER)
    other = [name for name in sorted(names) if answer.sha256.get(name) != digests.get(name)]
    return f"it is stale, since it was given for other bytes of {listed(other)}" if other else None


def _answered(item: Item, answers: list[Answer]) -> Item:
    """Where answers disagree, the doubt stands. What gxsmith could not tell stays in the evidence."""
    stated = {answer.status for answer in answers}
    status = "needs attention" if "needs attention" in stated else answers[0].status
    evidence = [Evidence(f"{quoted(one.by)} answers {quoted(one.status)}: {one.reason}", one.at) for one in answers]
    evidence += [Evidence(f"gxsmith had left it open: {one.text}", one.at) for one in item.evidence]
    return replace(item, status=status, evidence=evidence, answered_by=list(dict.fromkeys(one.by for one in answers)))


def _finding(answer: Answer, submission: ReviewSubject) -> ReviewFinding:
    read = {"README": submission.readme and submission.readme.at(), "Changelog": _changelog(submission)}
    at = read.get(POLICY.items[answer.item][0]) or Location(str(submission.descriptor))
    message = f"in the judgement of {quoted(answer.by)}: {answer.reason}"
    return ReviewFinding(_CHECK, answer.item, answer.severity, message, at.file, at.line, facts={"by": answer.by})


def _changelog(submission: ReviewSubject) -> Location | None:
    return submission.changelog.locate(submission.changelog.latest) if submission.changelog else None


def _digests(submission: ReviewSubject) -> dict[str, str]:
    """The sha256 of each file that a judgement rests on, by its path from the folder."""
    views = [view for whole in (submission.workflow, submission.written) if whole for view in whole.walk()]
    texts = {view.document.name: view.document.text for view in views}
    places = (submission.readme and submission.readme.at(), _changelog(submission))
    others = [place.file for place in places if place]
    if submission.test_file and submission.tests_path:
        others.append(str(submission.tests_path))
    texts |= {path: read_text(Path(path)) for path in others}
    named = {path_from(submission.folder, path): text for path, text in texts.items()}
    if submission.base and submission.base.workflow:
        named[_EARLIER] = submission.base.workflow.document.text
    return {name: sha256(text.encode()).hexdigest() for name, text in named.items()}


def _name(submission: ReviewSubject) -> str:
    """The descriptor's path from the top of its repository or, outside one, from its folder's parent."""
    folder = (submission.home or "") if submission.repository else submission.folder.resolve().name
    return Path(folder, submission.relative_descriptor).as_posix()
