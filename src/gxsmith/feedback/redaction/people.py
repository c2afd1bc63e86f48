"""Find what identifies a person: addresses, numbers, and the codes that studies give their participants."""

import re

from gxsmith.feedback.redaction.rules import rule

__all__ = ["PARTICIPANT", "PEOPLE_RULES"]

PARTICIPANT = "participant"
_EMAIL = "e-mail address"
_PERSONAL = "personal detail"

_ROLE = "patient|participant|donor|proband|volunteer|subject|individual|specimen|biopsy|mrn|nhs|ssn|medical record"
_CODE = r"(?:[\w.-]{0,30}\d[\w-]*(?:[./]\w+)*)"
_NAME = r"[A-ZÀ-Þ][\w'-]+"
_SEPARATOR = r"""[\s:=#"'`(_-]{1,4}"""
_PUBLIC_CODE = re.compile(
    r"[SED]R[RXSP]\d|GS[EM]\d|PRJ|SAM[NED]|ENS|GC[AF]_|N[CMRPTWZGA]_?\d|X[MP]_|HG0|CVE|RFC|ISO|IEC|PMC|PMID|GO|EDAM|PF"
    r"|IPR|PXD|MTBLS|SHA|UTF|GH|PR\d|TS\d|MN9|MT\d|CP\d"
)


def _is_not_public(match: re.Match[str]) -> bool:
    return not _PUBLIC_CODE.match(match[0])


def _is_code(match: re.Match[str]) -> bool:
    """A bare small number counts things, a long hexadecimal one is a hash, and a word with one digit is a name."""
    return not re.fullmatch(r"\d{1,2}|[0-9a-f]{40,}|sha256|[^\W\d]{4,}\d[^\d]*", match["it"])


def _is_address(match: re.Match[str]) -> bool:
    """Not a repository at a commit or branch, and not a package at a version."""
    return not re.fullmatch(r"[0-9a-f]{7,64}|v?\d[\w.+-]*|main|master|dev|latest|next|HEAD|sha256", match["host"])


PEOPLE_RULES = [
    rule(
        _EMAIL, r"(?<![\w.+%'-])[\w.+%'-]+(?:@|%40)(?P<host>[\w-]+(?:\.[\w-]+)*)(?::[\w./~-]+)?", _is_address, "@|%40"
    ),
    rule(_EMAIL, r"(?i)(?<![\w.+-])[\w.+-]+ ?[\[(]at[\])] ?[\w-]+(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]+)+", cue=r"at[\])]"),
    rule(
        PARTICIPANT,
        rf"(?i)(?<![a-z])(?:{_ROLE}|(?:sample|case|family|study)(?=[ _-]?id))s?"
        rf"(?:[ _-]?(?:ids?|identifier|no\.?|number|code))?(?:{_SEPARATOR}(?:is |was )?|(?=\d))"
        rf"(?P<it>{_CODE}(?:(?:, ?| and | ){_CODE}(?<=\d\d\d)){{0,50}})",
        _is_code,
        f"{_ROLE}|id",
    ),
    rule(
        PARTICIPANT,
        rf"(?:(?i:(?:patient|participant|donor|proband)(?:[ _]?name| named)?){_SEPARATOR}|\b(?:Mrs?|Ms|Dr)\.? )"
        rf"(?!IDs?\b)(?P<it>{_NAME}(?:,? {_NAME}){{0,2}})",
        cue=r"patient|participant|donor|proband|[md]rs?\.? |ms\.? ",
    ),
    rule(PARTICIPANT, r"(?<![A-Za-z0-9])(?:TCGA|GTEX|TARGET)(?:-[A-Z0-9]{2,6}){1,6}", cue="tcga|gtex|target-"),
    rule(PARTICIPANT, r"(?i)(?<![a-z0-9])(?:sub|subj|pt|pat|pid)[-_]?\d{2,}(?![a-z0-9])", cue=r"\d\d"),
    rule(
        PARTICIPANT,
        r"(?<![A-Za-z0-9])[A-Z]{1,8}(?:[-_][A-Z]{1,8}|[-_]?\d{2}(?=-)){0,3}[-_]?\d{4,}(?:-[A-Z0-9]+)*(?![a-zA-Z0-9])",
        _is_not_public,
        r"\d{4}",
    ),
    rule(
        _PERSONAL,
        r"(?<![\w.-])(?:\d{3}-\d{2}-\d{4}|\d{3}[ .-]\d{3}[ .-]\d{4}|(?:\d{4}[ -]){3}\d{3}[\dX])(?![\w-])",
        cue=r"\d{4}",
    ),
    rule(
        _PERSONAL,
        r"(?<!\w)(?:\+\d{1,3}(?:[ .-]?\(?\d{1,5}\)?){2,5}(?<=\d{3})|\(\d{3}\) ?\d{3}[ -]\d{4})(?<=[\d ().-]{8})",
        cue=r"[+(]\d",
    ),
    rule(
        _PERSONAL,
        rf"(?i)\b(?:dob|date[ _]of[ _]birth|birth[ _]?date|born(?: on)?){_SEPARATOR}"
        r"(?P<it>\d{1,4}[./-]\w{1,3}[./-]\d{1,4}|\w+ \w+,? \d{4})",
        cue="dob|birth|born",
    ),
    rule(
        _PERSONAL,
        r"""(?i)\b(?:user(?:[ _]?name)?|login)["']?(?:=|(?<=name): ?)["']?(?P<it>[\w.-]+)""",
        cue="user|login",
    ),
]
