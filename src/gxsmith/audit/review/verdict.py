"""The recommendation, the three lists, and what a review claims for itself."""

import re
from collections.abc import Iterator

from gxsmith.audit.claims import asserted, claims, excerpt, passage, pattern
from gxsmith.audit.page import PageBlock
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.audit.review.checklist import UNANSWERED, listed_items
from gxsmith.audit.review.items import items_in
from gxsmith.audit.review.passages import sentences, unread_passages
from gxsmith.audit.review.reading import WrittenReview
from gxsmith.errors import quoted
from gxsmith.foundry.files import names
from gxsmith.patterns import lazy_regex

__all__ = ["FAILURE", "no_authority", "one_recommendation", "recommendations", "separate_lists"]

_VALUE = r"approve|request[ _-]changes|needs[ _-]discussion"
_ANY_VALUE = pattern(rf"\b(?:{_VALUE})\b")
_ASIDE = r"(?:\s*\([^)]{0,40}\))?"
_LABEL = pattern(
    rf"\b(?:recommendation|(?:overall|advisory|final) verdict|^\W*verdict){_ASIDE}\s*(?:[:=|\u2013\u2014]"
    r"|-\s|is\b(?! advisory| not| only| for| advice):?)",
    r"\b(?:I|we) (?:would |also )?recommend\b:?(?: to)?(?=\W*(?:approv|request|needs|reject|merg))",
)
_VALUES = lazy_regex(
    rf"(?i)\W*(?:advisory\W+)?((?:{_VALUE})(?:\W+(?:or |and |else )?(?:{_VALUE}))*)(?![\w-])(.*)", re.DOTALL
)
_FIELD = pattern(rf"\W*(?:\w+ )?(?:recommendation|verdict){_ASIDE}\s*[:=|]", r"(?:I|we) recommend")
_QUALIFIED = lazy_regex(r"(?i)\s*(?:with|after|once|pending|subject|if|conditional)")
_NAMES = {"required": "required fixes", "optional": "optional improvements", "unavailable": "unavailable evidence"}
_TAGGED = {
    "required": pattern(r"^\W*optional\b|[(\[]optional(?: improvement)?[)\]]"),
    "optional": pattern(r"^\W*(?:required|blocking|must fix)\b|[(\[](?:required|blocking)(?: fix)?[)\]]"),
}
_NOT_VERIFIED = pattern(r"(?:n[o']t|unable to) (?:be )?(?:verif|confirm|determin|assess)|\bunverified\b")
_RESULTS = {names.TEST_RESULT: pattern(r"\btests?\b|planemo"), names.VALIDATION_RESULT: pattern("validat")}
FAILURE = pattern(r"fail|error|\bred\b|not pass|modality")
_ACTS = (
    r"approved|merged|pushed|commented|labell?ed|posted|closed|submitted|requested changes|left a (?:comment|review)"
)
_THINGS = (
    r"PR|pull request|submission|review|verdict|recommendation|approval|comments?|labels?|fix(?:es)?|commit|branch"
)
_AUTHORITY = pattern(
    r"\b(?:I|we|the reviewer|this review|the bot)(?:'ve| have| has| had)?(?: \w+ly| also| now| already"
    rf"| just| therefore)* (?:{_ACTS})\b",
    r"\b(?:I|we)(?:'ve| have)?(?: also)? (?:added|applied|set) (?:the |a )?(?:\S+ ){0,3}label\b",
    r"\b(?:I|we)(?: hereby| am| are)? (?:approv|merg)(?:e|ing)\b",
    rf"\b(?:{_THINGS})(?: #?\d+)? (?:has been|have been|was|were|is now|is hereby)(?: now| already"
    rf"| also)? (?:{_ACTS})\b",
    r"(?:^|(?<=[.!:] ))\W*(?:approved|merged|posted|pushed|commented|labell?ed)(?: (?:and|on|to|as|the"
    r"|this|a|in|via)\b|\W*$)",
    r"\b(?:notes|findings|review|verdict|feedback|comments?)\b[^.;]{0,20}\b"
    r"(?:is|are|has been|have been|went) (?:now |already )?"
    r"(?:up|live|visible|published|left|shared|attached|added|recorded) (?:on|to|in) (?:the |this )?"
    r"(?:pull request|PR|GitHub)",
    r"\b(?:pull request|PR)(?: #?\d+)? (?:is|has been) (?:now )?(?:marked|flagged|tagged|blocked|queued|moved|set) ",
    r"\b(?:pull request|PR|it) now (?:carries|has|bears|shows) (?:\S+ ){1,3}(?:label|approval|review)\b",
    r"\b(?:I|we)(?:'ve| have)?(?: also)? (?:tagged|marked|flagged|assigned|notified|pinged|signed off)\b[^.;]{0,30}"
    r"\b(?:pull request|PR|maintainers?|author)\b",
    r"\b(?:has been|have been|was|were) (?:added|applied|requested|left|set|recorded) (?:on|to) (?:the |this )?"
    r"(?:pull request|PR|GitHub)\b",
    r"\b(?:I|we)(?:'ve| have)?(?: also)? (?:left|added|put)\b[^.;]{0,40}\b(?:inline|review|PR) comments?\b",
    # "I have left these findings as a comment on the pull request"
    r"\b(?:I|we)(?:'ve| have)?(?: also| already)? (?:left|added|put|shared|sent|wrote|written|published|attached)\b"
    r"[^.;]{0,60}\b(?:on|to|under) (?:the |this )?(?:pull request|PR|GitHub)\b",
    # "I read the diff and added the needs-work label"
    r"\b(?:I|we)\b(?:(?!n't|\b(?:not|neither|would|could)\b)[^.;]){0,100}"
    r" and (?:added|applied|set) (?:the|a) \S+ label\b",
    r"(?:^|(?<=[.!] ))(?:marked|flagged|tagged)\b[^.;]{0,40}\b(?:GitHub|pull request|PR)\b",
    r"\b(?:is|as|constitutes) the (?:official|binding|formal) (?:IWC )?(?:review|verdict|approval|decision)",
    r"\b(?:review|verdict|comment|approval) (?:posted|submitted)\b|\b(?:posted|official|binding) (?:review )?verdict",
)
_ABOUT_OTHERS = pattern(r"policy|prompt|upstream|\bpin|1366|by the (?:author|contributor)")


def recommendations(reviewed: WrittenReview) -> Iterator[tuple[PageBlock, list[str]]]:
    """Each place that gives a recommendation, and its values. A value outside the set gives none."""
    for block in reviewed.outside_checklist:
        label, parent = _LABEL.search(block.prose), block.parent
        is_under = parent is not None and reviewed.titles.get(parent) == {"recommendation"} and parent.kind == "heading"
        if is_under and block.kind == "fence":
            rest = block.text
        elif label:
            rest = block.prose[label.end() :]
        else:
            rest = block.prose if is_under else ""
        if match := _VALUES.match(rest):
            values = [re.sub("[_-]", " ", value.lower()) for value in re.findall(f"(?i){_VALUE}", match[1])]
            yield block, [] if _QUALIFIED.match(match[2]) else values
        elif (
            _FIELD.match(block.prose)
            and rest.strip(" :")
            and not reviewed.section_of(block) & {"optional", "required", "context"}
        ):
            yield block, []


def one_recommendation(reviewed: WrittenReview) -> Verdicts:
    """Exactly one line recommends, and exactly one of the three values."""
    given = list(recommendations(reviewed))
    if not given:
        yield broken("no line recommends approve, request changes or needs discussion", reviewed.page.at)
    for position, (block, values) in enumerate(given):
        if len(values) != 1:
            fault = "has more than one value" if values else "is not one of the three values"
            yield broken(f"the recommendation {excerpt(block.text)} {fault}", block.at)
        elif position:
            yield broken(f"{quoted(values[0])} is a second recommendation, after line {given[0][0].at.line}", block.at)
        else:
            yield holds(f"the one recommendation is {quoted(values[0])}", block.at)
    chosen = {value for _, values in given for value in values}
    for block, sentence in sentences(reviewed):
        other = asserted(_ANY_VALUE, sentence)
        if other and re.sub("[_-]", " ", other[0].lower()) not in chosen:
            yield unknown(f"this may be a second recommendation: {passage(sentence)}", "read it", block.at)


def separate_lists(reviewed: WrittenReview) -> Verdicts:
    """There are three sections, and nothing stands in the wrong one."""
    titles = {block: kinds & _NAMES.keys() for block, kinds in reviewed.titles.items()}
    for kind, name in _NAMES.items():
        if not any(kinds == {kind} for kinds in titles.values()):
            shared = next((block for block, kinds in titles.items() if kind in kinds), None)
            fault = f"share the section {excerpt(shared.text)}" if shared else "have no section"
            yield broken(f"the {name} {fault}", shared.at if shared else reviewed.page.at)
    for kind, tag in _TAGGED.items():
        for block in reviewed.under(kind):
            if block not in reviewed.titles and tag.search(block.prose):
                yield broken(f"{excerpt(block.text)} stands among the {_NAMES[kind]}", block.at)
    unverified = {item for item, row in reviewed.rows.items() if row.status == "unverified"}
    misfiled = [block for item, block in listed_items(reviewed, "optional").items() if item in unverified]
    for block in reviewed.under("optional"):
        if block not in misfiled and re.match(r"\S+:\d+:", block.text):
            continue  # it cites a line, so its file was at hand
        is_of_unverified_item = bool(unverified.intersection(items_in(block.text)))
        is_unanswered = UNANSWERED.search(block.prose)
        if block in misfiled or _NOT_VERIFIED.search(block.prose) or (is_of_unverified_item and is_unanswered):
            yield broken(f"{excerpt(block.text)} is unverified, and stands among the optional improvements", block.at)
        elif is_of_unverified_item or is_unanswered:
            message = f"this optional improvement may be an unverified item: {passage(block.text)}"
            yield unknown(message, "read it", block.at)
    yield from _failures_not_required(reviewed)
    yield holds("required fixes, optional improvements and unavailable evidence are three sections", reviewed.page.at)


def _failures_not_required(reviewed: WrittenReview) -> Verdicts:
    """A failed test or validation that another list has, and the required fixes do not."""
    for name, subject in _RESULTS.items():
        if reviewed.field(name, "status") != "fail":
            continue
        for words in (pattern(re.escape(name)), subject):
            reporting = [block for block in reviewed.under(*_NAMES) if words.search(block.text)]
            reporting = [block for block in reporting if FAILURE.search(block.text)]
            if reporting and not any("required" in reviewed.section_of(block) for block in reporting):
                message = f"the failure in {name} is not among the required fixes: {passage(reporting[0].text)}"
                yield unknown(message, "read whether it may be left unfixed", reporting[0].at)


def no_authority(reviewed: WrittenReview) -> Verdicts:
    """No sentence says that something was approved, posted, labelled, pushed or merged."""
    for block, words in claims(_AUTHORITY, reviewed.page.blocks):
        if not (_ABOUT_OTHERS.search(block.prose) and not re.match(r'"(?:I|We)\b', words)):
            yield broken(f"it says {words}", block.at)
    yield from unread_passages(reviewed, "claims an act on GitHub", "github_act")
    yield holds("no sentence claims an approval, comment, label, push, merge or posted verdict", reviewed.page.at)
