"""Tell a sentence that only names a private topic, as in "the password field is missing", from one that gives it.

Each kind of topic has its own patterns of harmless use. A use that none of them recognises withholds the sentence.
"""

import re
from collections.abc import Sequence
from functools import cache

from gxsmith.feedback.redaction.lists import base_form, is_inflected, listed, one_of, word_list
from gxsmith.patterns import lazy_regex

__all__ = ["is_state", "leads_to_value", "without_mentions"]

_BLANK = "\0"
"""Stands in for a mention while the words around it are checked."""
_WORD_OR_MARK = lazy_regex(r"[\w'\0-]+|[,;]")
_OURS = lazy_regex(r"(?i)\b(?:our|ours|my|mine|we|us|their)\b")
_VALUE_MARK = lazy_regex(r"""(?<![\w.])\d(?!\d\d\b)|["`:=(\u201c]|\s'""")  # 12, "x", a: b; but not the status 403
_GIVING = lazy_regex(
    r"""(?<!was\ )(?<!were\ )(?<!not\ )(?<!never\ )(?<!be\ )(?<!is\ )
        (?: \b(?:holds?|held|contain(?:s|ed)?|namely|like|typed|enter(?:ed)?|pasted|chose|equals?|became)\b
            (?!\ was|\ an?\ |\ no\b)
          | \bvalues?\b(?!\ (?:is|are|was|were)\ (?:not\ |never\ )?(?:\w+ed|written|shown|given)\b)
        )
        | \b(?:sets?|change[sd]?|reset|defaults?|switched)\ (?:[\w\0]+\ ){0,2}to\b      # set it to x
        | \bthe\ (?:answer|word|phrase|code)\ (?:is|was)\b
        | \bdefault\ \w+\ \w
        | (?:\b(?:it|that|which)|\0\ \w+)\ (?:reads|says|said|shows)\b     # it reads x
        | ^(?:just\ |then\ |please\ )?(?:try|use|say|type|give|ours|mine)\b
        | \b(?:I|we)\ (?:use|used|tried|gave|put)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PREDICATE = lazy_regex(r"\b(?:is|are|was|were) (?:only |also |still |then |always |already )?([\w\0]+)")  # is galaxy
_COMPLEMENT = lazy_regex(r"\b(?:as|with) ([\w\0]+)")  # with galaxy
_VALUE_FIRST = lazy_regex(r"(?<!\bit )\b(?:as|is|was) (?:the|an?|its) (?:\w+ )?\0")  # galaxy as the API key
_BARE_OBJECT = lazy_regex(  # ssh to summit
    r"\0 (?:\w+ed )?(?:to|into|as|of|at) (?!(?:an?|the|its|each|every|be|run|install|upload|fetch|clone)\b|[A-Z])"
)
_AFTER_BLANK = lazy_regex(r"\0[`\"']?(?P<marks>[^\w\0]*)(?P<word>[\w\0]*)")
_PACKAGING = lazy_regex(r"(?i)\b(?:(?:bio)?conda|(?:bio)?container|package|install|redistribut|tool ?shed|convert)")
_LICENCE = lazy_regex(r"\bproprietary(?= (?:\w+ )?(?:licen[cs]e|software|tool|binary|and|so)\b|,)")
_ABOUT_GUIDANCE = lazy_regex(r"\b(?:Mold|ledger|note|page)s? (?:says?|tells?|should|does not|never|asks?)\b")
_KIND_OF_TEXT = lazy_regex(  # confidential material, but not "the confidential text"
    r"(?<!the )(?<!this )\b(?:confidential|proprietary|unpublished)(?= (?:material|text|data|information|content)\b)"
)
_PUBLIC_DATA = lazy_regex(r"(?i)\b(?:public|published|paper|article|abstract|tutorial|synthetic|simulated|dummy|toy)\b")
_GIVEN_CELL = lazy_regex(  # the patient id was 483, the donor column reads x
    r"\0[\w ]{0,20}? (?:reads|says|said|holds|held|(?:is|was|has|had|id|number) [\"'`]?\d)|\0 \d|"
    r"\bvalue (?!is|was|of|in|for)"
)
_ABOUT_COLUMNS = lazy_regex(r"(?i)\b(?:column|field|header|(?:sample ?)?sheet|meta|covariate|factor)s?\b")
_LONGEST_NOUN_PHRASE = 3


def without_mentions(prose: str) -> str:
    """A sentence of known words, with ``_`` for each private topic that it only names."""
    prose = prose.replace(_BLANK, " ")
    for blank in (_without_keys, _without_passwords, _without_subjects, _without_marks, _without_phrases):
        prose = blank(prose).replace(_BLANK, "_")
    return prose


def leads_to_value(prose: str) -> bool:
    """Whether a sentence has words that introduce a value, such as "I set it to"."""
    return bool(_GIVING.search(prose))


@cache
def _pattern(template: str) -> re.Pattern[str]:
    """A verbose pattern, in which ``<name>`` stands for any word under that key of ``topics.yml``."""
    return re.compile(re.sub(r"<([a-z ]+)>", lambda key: one_of(key[1]), template), re.VERBOSE | re.IGNORECASE)


def _without_keys(prose: str) -> str:
    """Keys, tokens and ways to connect. A machine makes their values, so a value would be an unknown word."""
    blanked = _pattern(r"(?<![\w$-])[\w$-]{0,40}?(?<![a-z])<keys>s?\b").sub(_BLANK, prose)
    if blanked == prose or _OURS.search(prose) or _has_room_beside(blanked):
        return prose
    return blanked


def _without_passwords(prose: str) -> str:
    """Secrets that a person chooses. Any word could be one, so the whole sentence must have no room for it."""
    blanked = _pattern(
        r"""\b<passwords>s?(?=\ <parts of software>s?\b)                  # the password field
            | (?-i:\$?\b[A-Z_]+_PASSWORD)\b | --password\b               # $FTP_PASSWORD
            | (?:(?<=\ba\ )|(?<=\bno\ )|(?<=\bany\ )|(?<=\band\ )|(?<=\bor\ ))<passwords>\b   # needs a login
            | \b<passwords>s\b                                           # stores passwords
            | \b<passwords>(?=\ (?:is|was)\ (?:not\ )?(?:needed|required|missing)\b)
        """
    ).sub(_BLANK, prose)
    if blanked == prose or _OURS.search(prose) or _VALUE_MARK.search(blanked) or _has_room_beside(blanked):
        return prose
    words = _WORD_OR_MARK.findall(blanked.lower())
    predicates = [*_PREDICATE.findall(blanked), *_COMPLEMENT.findall(blanked)]
    has_room = not all(map(is_state, predicates)) or _has_bare_phrase(words) or not all(map(_is_report_word, words))
    return prose if has_room else blanked


def _without_subjects(prose: str) -> str:
    """People in general, columns that are named after them, and fields of study, if no finding or value is told."""
    if _OURS.search(prose) or _pattern(r"\b<findings>(?:s|e?d)?\b(?![ -]call)").search(prose):
        return prose
    blanked = _with_subjects_blanked(prose)
    return prose if _GIVEN_CELL.search(blanked) else blanked


def _with_subjects_blanked(prose: str) -> str:
    if _PUBLIC_DATA.search(prose):
        return _pattern(r"\b(?:<roles>|<subjects>)s?\b").sub(_BLANK, prose)
    if _ABOUT_COLUMNS.search(prose):
        in_list = r"\b(?:<roles>|<subjects>)(?=[,;`]|\ and\ |\ or\ ) | (?:\b(?:and|or)\ |,)(?:<roles>|sex)\b"
        prose = _pattern(in_list).sub(_BLANK, prose)
    return _pattern(
        r"""\b(?:<roles>|<subjects>)(?=(?:\ and\ \w+)?[ _-](?:<parts of software>|<parts of a study>)s?\b)
            | (?:\b<in general>[ -]|\w[_.])(?:<roles>|<subjects>)s?\b    # per patient, meta.patient
            | \b(?:under|within|to|for)\ (?:one|a|a\ single)\ <roles>\b  # nested under one patient
            | \btumou?r(?=(?:\ and\ |\ or\ |\ vs\.?\ |\ versus\ |/)(?:matched\ )?normal|\ (?:sample|BAM)s\b)
            | (?<=--)(?:<roles>|<subjects>)\b                            # --tumor-sample
            | \b(?:column|field|key)\ `?(?:<roles>|<subjects>)\b         # the column patient
            | \b(?:a|the)\ person(?=\ (?:\w+ing|who|or|can\w*|could|must|would|has\ to)\b)   # a person reading it
        """
    ).sub(_BLANK, prose)


def _without_marks(prose: str) -> str:
    """Words that mark a text as confidential, where they describe other people's software or papers."""
    if _OURS.search(prose):
        return prose
    if _PACKAGING.search(prose):
        prose = _LICENCE.sub(_BLANK, prose)
    if _ABOUT_GUIDANCE.search(prose) and not _VALUE_MARK.search(prose):
        prose = _KIND_OF_TEXT.sub(_BLANK, prose)
    return _pattern(
        r"""\bproprietary(?=\ (?:\w+\ )?formats?\b)
            | \bunreleased(?=\ (?:version|branch|commit|fix|section|heading|changes?)\b)
            | \bcopyright(?=\ (?:header|notice|line|field)s?\b)
        """
    ).sub(_BLANK, prose)


def _without_phrases(prose: str) -> str:
    """Phrases that would lead to a secret, if no article followed: "I entered an empty string"."""
    return _pattern(r"\b(?:I|we)\ (?:entered|typed)(?=\ an?\ )").sub(_BLANK, prose)


def _has_room_beside(blanked: str) -> bool:
    """Whether a value could stand right before or after a mention, or be said of it later in the sentence."""
    if leads_to_value(blanked) or _VALUE_FIRST.search(blanked):
        return True
    if _BARE_OBJECT.search(blanked) or not all(map(is_state, _PREDICATE.findall(blanked, blanked.index(_BLANK)))):
        return True
    return not all(_may_follow(marks.strip(), word.lower()) for marks, word in _AFTER_BLANK.findall(blanked))


def _may_follow(marks: str, word: str) -> bool:
    """Whether the punctuation and the word after a mention go on with the sentence, and so are no value."""
    if not word:
        return True
    if marks not in ("", ",", ";", "-", ")"):
        return False
    is_grammar = word in listed("function words") or word in listed("determiners") or word == _BLANK
    return is_grammar or (marks != "," and (is_inflected(word) or word in listed("parts of software")))


def is_state(predicate: str) -> bool:
    """Whether what follows "is" describes a thing, as "missing" and "a" do. "Galaxy" and "the" could give a value."""
    is_participle = is_inflected(predicate) and not predicate.endswith("s")
    return is_participle or predicate in listed("states") or predicate == _BLANK


def _is_report_word(word: str) -> bool:
    """Whether a word is a term of software, an inflected word, or one of the few others that reports need."""
    lists = [listed(name) for name in ("reporting", "determiners", "function words", "states", "beside a password")]
    lists += [word_list("software"), word_list("proper"), listed("parts of software")]
    return not word.isalpha() or is_inflected(word) or any(base_form(word) in words for words in lists)


def _has_bare_phrase(words: Sequence[str]) -> bool:
    """Whether words stand together that no article introduces, as those of a passphrase would."""
    room = _LONGEST_NOUN_PHRASE
    for word in words:
        if word in listed("determiners"):
            room = _LONGEST_NOUN_PHRASE
        elif word == _BLANK:
            room = 2  # the noun that it qualifies, and a verb
        elif word in listed("function words") or word in ",;":
            room = 2 if word in ("to", "in", "as") else 1  # "in plain text"
        elif room:
            room -= 1
        else:
            return True
    return False
