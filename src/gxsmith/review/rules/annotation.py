"""Items 10, 11 and 19: the annotation, and the grammar of names and prose."""

import re

from gxsmith.document import Place
from gxsmith.errors import Location, quoted
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import letters
from gxsmith.review.heuristics import wording
from gxsmith.review.rules.base import LONGEST_QUOTE, Results, check, lacking, passed, unknown
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.readme import README
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Output, Step, Workflow

__all__: list[str] = []

_ANNOTATION_HINT = 'write "This workflow runs ... to generate ..."'
_PLACEHOLDER = lazy_regex(r"\b(?:TODO|TBD|FIXME)\b")
_FEWEST_WORDS = 3
_FEWEST_SHARED_WORDS = 2
_MOST_WORDS = 150
_OPENING_WORDS_SHOWN = 5


@check("annotation-content")
def annotation_content(submission: ReviewSubject) -> Results:
    """The annotation says briefly what the workflow does and what it produces.

    A missing annotation, one of fewer than three words, or one with a TODO is required. One that only repeats the name,
    or runs past 150 words, is optional. The item passes when the text says what it generates, and has a word of an
    input's or output's label and a second of those or of the name. Any other text is for a person to judge.

    Fails:
        workflow > doc: <removed>
    """
    workflow = submission.workflow
    if workflow is None:
        yield lacking(submission, "workflow", (10, 11, 12, 13, 14))
        return
    text, at = _annotation(submission), workflow.at("annotation")
    if not text:
        yield Finding("the workflow has no annotation", at, hint=_ANNOTATION_HINT)
    elif len(text.split()) < _FEWEST_WORDS:
        message = f"the annotation {quoted(text)} is too short to give both what is done and what comes out"
        yield Finding(message, at, hint=_ANNOTATION_HINT)
    elif placeholder := _PLACEHOLDER.search(text):
        yield Finding(f"the annotation has the placeholder {quoted(placeholder[0])}", at, hint=_ANNOTATION_HINT)
    elif letters(text) == letters(workflow.name):
        yield Finding("the annotation only repeats the workflow's name", at, hint=_ANNOTATION_HINT, severity="optional")
    elif len(text.split()) > _MOST_WORDS:
        message = f"the annotation runs to {len(text.split())} words, and should be short"
        yield Finding(message, at, hint="move the details to the README", severity="optional")
    elif (product := wording.stated_product(text)) and _shares_words_with_labels(text, workflow):
        yield passed(f"it names an action, and as the product {quoted(_start(product))}", at)
    else:
        yield unknown(f"only a reader can tell whether it gives the action and the product: {quoted(_start(text))}", at)


def _shares_words_with_labels(annotation: str, workflow: Workflow) -> bool:
    parts: list[Step | Output] = [*workflow.inputs, *workflow.outputs]
    labels = " ".join(part.label or "" for part in parts)
    shared = wording.content_words(annotation) & wording.content_words(f"{labels} {workflow.name}")
    return len(shared) >= _FEWEST_SHARED_WORDS and bool(shared & wording.content_words(labels))


@check("annotation-opening")
def annotation_opening(submission: ReviewSubject) -> Results:
    """The annotation opens with "This workflow" and a verb.

    Fails:
        workflow > doc: Filters a table of counts to generate a list of the species that were seen.
    """
    if submission.workflow:
        text, at = _annotation(submission), submission.workflow.at("annotation")
        opening = quoted(" ".join(text.split()[:_OPENING_WORDS_SHOWN]))
        if wording.opens_in_style(text):
            yield passed(f"it opens with {opening}", at)
        else:
            start = f"the annotation opens with {opening}" if text else "the annotation is empty"
            yield Finding(f'{start}; IWC\'s style is "This workflow performs ..."', at)


def _annotation(submission: ReviewSubject) -> str:
    return str(submission.workflow.metadata.get("annotation") or "").strip() if submission.workflow else ""


def _start(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - len("...")].rstrip() + "..."


@check("plural-modifier")
def plural_modifier(submission: ReviewSubject) -> Results:
    """A term that modifies a noun is singular: "long-read assembly", but "assembly of long reads".

    Folder and file names, the workflow's name, annotation and labels, and the README are searched.

    Fails:
        workflow > label: Long-reads assembly
    """
    texts: list[tuple[str, Place | Location]] = [(submission.descriptor.name, Location(str(submission.descriptor)))]
    texts.append((submission.folder_name or "", submission.at("")))
    if workflow := submission.workflow:
        texts += [(workflow.name, workflow.at("name")), (_annotation(submission), workflow.at("annotation"))]
        parts: list[Step | Output] = [*workflow.inputs, *workflow.outputs]
        texts += [(part.label, part.at("label")) for part in parts if part.label]
    if (readme := submission.readme) and wording.plural_modifiers(readme.text):
        texts += [(re.sub(r"https?://\S+", "", line), readme.at(n)) for n, line in enumerate(readme.lines, 1)]
    for text, at in texts:
        for phrase, singular in wording.plural_modifiers(text):
            facts = {"text": phrase, "suggestion": singular}
            yield Finding(f"{quoted(phrase)} has a plural modifier", at, hint=f"write {quoted(singular)}", facts=facts)
    if workflow is None:
        yield lacking(submission, "workflow")
    elif readme is None and not submission.lacks(README):
        yield lacking(submission, "readme")
    else:
        where = "the names, the annotation and the labels" + (", and the README," if readme else "")
        yield passed(f'searched {where} for plurals such as "short-reads" before a noun', workflow.at("name"))
