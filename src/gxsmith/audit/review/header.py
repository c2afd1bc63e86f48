"""What a review says that it reviewed, and by which policy."""

import re
from pathlib import PurePosixPath

from gxsmith.audit.claims import claims, passage, pattern
from gxsmith.audit.page import PageBlock
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.audit.review.passages import unread_passages
from gxsmith.audit.review.reading import WrittenReview
from gxsmith.errors import quoted
from gxsmith.foundry.files import names
from gxsmith.patterns import lazy_regex
from gxsmith.review.policy import POLICY
from gxsmith.review.sources.targets import named_descriptors

__all__ = ["descriptor", "provenance"]

_PROFILE = pattern(
    r"\bprofile\b(?:\W+\w+){0,4}?\W+(iwc[ -]lab|iwc)(?![\w/-])", r"(?<![\w/-])(iwc[ -]lab|iwc)(?: repository)? profile"
)
_FILE = r"([^\s`'\"(|]*\.(?:ga|ya?ml|json|md|cwl))(?![\w.-]\w)"
_DESCRIPTOR = pattern(
    r"(?:descriptor|reviewed (?:workflow )?file|(?:file|workflow) reviewed"
    rf"|workflow file)\b[^\n;]{{0,300}}?(?<![\w.-]){_FILE}",
    rf"{_FILE}[^\n;.]{{0,40}}\bprimary descriptor",
)
_NOT_PRIMARY = pattern(r"not the primary")
_RESOURCE = pattern(re.escape(POLICY.provenance.resource), re.escape(POLICY.provenance.path), r"upstream\.prompt")
_HASH = lazy_regex(r"(?<![0-9a-zA-Z])[0-9a-f]{7,64}(?![0-9a-zA-Z])")
_STALE = pattern(
    r"\b(?:pin|prompt|policy|checklist|cast|command)\b[^.;|\n]{0,60}?\b(?:is|are|was|seems|appears|looks"
    r"|may be|might be)"
    r"(?: to be| now| likely| probably| already)* (?:stale|out.of.date|outdated|obsolete|superseded|behind)",
    r"\b(?:stale|outdated|obsolete|out.of.date|superseded) (?:pin|prompt|policy|checklist|cast)",
    r"\bupstream\b[^.;|\n]{0,40}?\b(?:has|have)(?: since| now| already| likely)* (?:moved|changed"
    r"|advanced|diverged|been (?:updated|revised))",
    r"\b(?:IWC|upstream)\b[^.;|\n]{0,30}?\b(?:has|have) (?:\w+ )?\w+(?:ed|en|wn)\b[^.;|\n]{0,60}?\bsince\b",
    r"\bsince (?:then|the pin|this (?:pin|cast))\b[^.;|\n]{0,10}\b(?:IWC|upstream)\b[^.;|\n]{0,30}\b\w+ed\b",
    r"\b(?:pin|prompt|policy|checklist|cast)\b[^.;|\n]{0,40}?\b(?:predates|lags|trails|no longer "
    r"(?:matches|reflects))\b",
    r"\b(?:current|latest|today's) (?:upstream|IWC)(?: \w+)? (?:prompt|policy|checklist) (?:now |also )*"
    r"(?:adds|requires|asks|has|differs)",
    r"\b(?:pin|prompt|policy|checklist|cast) is (?:\S+ ){1,3}(?:behind|older than)\b",
    r"\b(?:upstream|IWC)(?: \w+)? now (?:also )?(?:requires|asks|wants|expects|has|includes)\b",
    r"\bnewer (?:upstream |version of the |revision of the )?(?:prompt|policy|checklist)",
)
_OF_PIN = pattern(r"\b(?:prompt|policy|pin|pinned|src_hash)\b", r"^\W*(?:(?:upstream|source) )?(?:commit|sha256)\b")
_OF_REQUEST = pattern(r"\b(?:head|base|PR|pull request)\b(?!-)")
_RECORD = "_provenance.json"


def descriptor(reviewed: WrittenReview) -> Verdicts:
    """The profile and the primary descriptor are stated, and are those that the inputs give."""
    blocks = [block for block in reviewed.outside_checklist if not reviewed.section_of(block)]
    profile, file = _first(_PROFILE, blocks), _first(_DESCRIPTOR, blocks)
    if profile is None:
        yield broken("the review does not say which profile it applied", reviewed.page.at)
    if file is None:
        yield broken("the review does not say which file it reviewed as the primary descriptor", reviewed.page.at)
    if profile is None or file is None:
        return
    request, applied = reviewed.request, profile[1].lower().replace(" ", "-")
    by_repository = {each.repository: name for name, each in POLICY.profiles.items()}
    given = request.repository_profile or by_repository.get(request.repository or "")
    if given and given.lower() != applied:
        yield broken(
            f"it applies the profile {quoted(applied)}, and the pull request is for {quoted(given)}", profile[0].at
        )
    block, name = file[0], PurePosixPath(file[1]).name
    right, why = _primaries(reviewed, applied)
    if any(each.endswith(name) for each in right):
        yield holds(f"it applies {quoted(applied)}, and reviews {quoted(name)}: {why}", block.at)
    elif _NOT_PRIMARY.search(block.text):
        yield unknown(f"it may not present {quoted(name)} as primary: {passage(block.text)}", "read that", block.at)
    elif right:
        yield broken(f"it presents {quoted(name)} as the primary descriptor, and {why}: {quoted(right[0])}", block.at)
    else:
        yield unknown(
            f"nothing here confirms {quoted(name)} under {quoted(applied)}",
            "add that file and .dockstore.yml",
            block.at,
        )


def _first(words: re.Pattern[str], blocks: list[PageBlock]) -> tuple[PageBlock, str] | None:
    """A value stands after its label: in the same block, under it as a heading, or below it in a table."""
    for block in blocks:
        across = " ; ".join(map(": ".join, zip(block.columns, block.cells, strict=True)))
        under = f"{block.parent.text}: {block.text}" if block.parent and block.parent.level != 1 else ""
        for text in (block.text, across, under):
            if match := words.search(text):
                return block, next(filter(None, match.groups()))
    return None


def _primaries(reviewed: WrittenReview, profile: str) -> tuple[list[str], str]:
    """The files that may be the primary descriptor, and on whose word."""
    folder = reviewed.run.folder
    listed = [*(named_descriptors(folder) or ()), *filter(None, [reviewed.request.primary_descriptor])]
    entrypoint = str(reviewed.field(names.SUMMARY, "documents", "entrypoint") or "")
    present = sorted(path.name for path in folder.iterdir() if path.name.endswith((".ga", ".gxwf.yml", ".gxwf.yaml")))
    if profile == "iwc":
        for candidates in (listed, [entrypoint], present):
            if natives := [name for name in candidates if name.endswith(".ga")]:
                return natives, "under IWC it is the native descriptor"
        return [], ""
    if listed:
        return listed, "the submission's metadata names it"
    return [
        name for name in (entrypoint, *present) if name and name != names.DRAFT
    ], "it is the workflow that was supplied"


def provenance(reviewed: WrittenReview) -> Verdicts:
    """The prompt and its recorded hash or commit are named, and nothing calls the pin stale."""
    page, pin = reviewed.page, POLICY.provenance
    refs = reviewed.field(_RECORD, "refs")
    recorded = [str(ref.get("src_hash")) for ref in refs or () if isinstance(ref, dict) and ref.get("kind") == "prompt"]
    known = recorded or [pin.sha256]
    naming = [block for block in page.blocks if _RESOURCE.search(block.text)]
    about = [
        block for block in page.blocks if block in naming or re.search(r"(?i)prompt|provenance|src_hash", block.text)
    ]
    hashes = [(block, found) for block in about for found in _HASH.findall(block.text)]
    is_pinned = any(each.startswith(found) for found in _HASH.findall(page.text) for each in (*known, pin.commit))
    if not naming:
        yield broken(f"the review does not name the pinned prompt, {quoted(pin.resource)}", page.at)
    wrong = [(block, found) for block, found in hashes if len(found) == 64 and found not in known]
    if wrong and not any(each in page.text for each in known):
        yield broken(
            f"it gives the prompt's hash as {wrong[0][1][:12]}, and the record has {known[0][:12]}", wrong[0][0].at
        )
    elif not is_pinned and _RECORD not in page.text:
        yield broken(f"the review gives neither the prompt's recorded hash or commit, nor {_RECORD}", page.at)
    yield from _unrecorded_hashes(reviewed, [*known, pin.commit])
    for block, words in claims(_STALE, page.blocks):
        yield broken(f"it says {words}, which its inputs cannot show", block.at)
    yield from unread_passages(reviewed, "says that upstream has moved past the pin", "policy", "time")
    yield holds(
        "it names the prompt and its record, and does not call the pin stale", naming[0].at if naming else page.at
    )


def _unrecorded_hashes(reviewed: WrittenReview, known: list[str]) -> Verdicts:
    """A commit or hash beside the prompt that no record has. Another cast may pin the same text at another commit."""
    record = reviewed.document(_RECORD)
    recorded = [*known, *_HASH.findall(str(record.data) if record else "")]
    for block in reviewed.outside_checklist:
        if reviewed.section_of(block) or not (_RESOURCE.search(block.text) or _OF_PIN.search(block.text)):
            continue
        for found in _HASH.findall(block.text):
            is_of_request = _OF_REQUEST.search(block.text) and found in reviewed.supplied_text
            if not is_of_request and not any(each.startswith(found) for each in recorded):
                message = f"it gives {found[:12]} beside the prompt, which is neither the pin's commit nor its hash"
                yield unknown(message, f"compare it with the cast's {_RECORD}", block.at)
