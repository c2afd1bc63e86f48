"""Tell a sentence that only names a private topic, as in "the password field is missing", from one that gives it."""

import re

from gxsmith.feedback.redaction.vocabulary import listed

__all__ = ["leads_to_value", "without_mentions"]

_SECRET = r"(?:(?:API|admin|user)\ key|password|credential|secret|username|login|hostname|ssh)s?"
_COLUMN = r"(?:patient|participant|donor|sex|gender)(?:_id)?"
_PART_OF_SOFTWARE = r"(?:field|parameter|column|flag|option|input|variable|page|prompt|form|remote|url|scanning)s?"
_MENTION = re.compile(
    rf"""\b(?:{_SECRET}|{_COLUMN})(?=\ {_PART_OF_SOFTWARE}\b)     # the password field
        | --\w+_key(?=\ {_PART_OF_SOFTWARE}\b)                    # the --shed_key option
        | (?-i:\$?\b[A-Z_]+_(?:KEY|TOKEN|PASSWORD))\b(?=\.?$|\ (?:from|but|and|in|variable)\b)   # $API_KEY from
        | (?<=\bcolumn\ ){_COLUMN}\b                              # the column patient_id
        | (?:(?<=\ban\ )|(?<=\ba\ )|(?<=\bno\ )|(?<=\bany\ )){_SECRET}   # needs an API key, but
          (?=\.?$|,?\ (?:but|and|so)\b|\ (?:is|are|was|for|in|to|when|before)\b)
        | \b{_SECRET}(?=\ (?:is|are|was|were)\ (?:not\ )?(?:needed|required|missing)\b)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COLUMN_LIST = re.compile(r"\bcolumns (?:\w+, )+\w+(?:,? and \w+)?")  # columns patient, sample and lane
_COLUMN_NAME = re.compile(rf"\b{_COLUMN}\b")
# A licence as the reason why a tool cannot be had: "it is proprietary software, so it has no container".
_LICENCE = re.compile(r"\bproprietary(?= (?:licen[cs]e|software)\b)")
_PACKAGING = re.compile(r"(?i)\b(?:(?:bio)?conda|(?:bio)?container|package|install|redistribut|tool ?shed)")
_VALUE_MARK = re.compile(r"""(?<![\w.])\d|["`:=(\u201c]|\s'""")  # 12, "x", a: b
_GIVING = re.compile(
    r"""\b(?:holds?|held|contain(?:s|ed)?|values?|namely|like|typed|enter(?:ed)?|pasted|chose|equals?|became)\b(?!\ was)
        | \b(?:set|changed?|reset|defaults?)\ (?:\w+\ ){0,2}to\b      # set it to x
        | \bthe\ (?:answer|word|phrase|code)\ (?:is|was)\b
        | \bdefault\ \w+\ \w
        | \b(?:it|that|which|_\ \w+)\ (?:reads|says|said|shows)\b     # it reads x
        | ^(?:just\ |then\ |please\ )?(?:try|use|say|type|give)\b
        | \b(?:I|we)\ (?:use|used|tried|gave|put)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
# "is galaxy" could give a value; "is missing" and "is a parameter" do not.
_BARE_PREDICATE = re.compile(
    r"\b(?:is|are|was|were|as|with) (?!(?:an?|not?|never|in|under|absent|missing|optional|mandatory|empty|shown|_"
    r"|\w{3,}ed)\b)"
)
_WORD_OR_COMMA = re.compile(r"[\w'-]+|[,;]")
_LONGEST_NOUN_PHRASE = 3


def without_mentions(prose: str) -> str:
    """A sentence with ``_`` for each topic that it only names. If it has room for a value, it is returned as it is."""
    blanked = _MENTION.sub("_", prose)
    blanked = _COLUMN_LIST.sub(lambda columns: _COLUMN_NAME.sub("_", columns[0]), blanked)
    if _PACKAGING.search(prose):
        blanked = _LICENCE.sub("_", blanked)
    if blanked == prose or leads_to_value(blanked):
        return prose
    has_room = _VALUE_MARK.search(blanked) or _BARE_PREDICATE.search(blanked) or _has_bare_phrase(blanked)
    return prose if has_room else blanked


def leads_to_value(prose: str) -> bool:
    """Whether a sentence has words that introduce a value, such as "I set it to"."""
    return bool(_GIVING.search(prose))


def _has_bare_phrase(prose: str) -> bool:
    """Whether words stand together that no article introduces, as those of a passphrase would."""
    room = _LONGEST_NOUN_PHRASE
    for word in _WORD_OR_COMMA.findall(prose.lower()):
        if word in listed("determiners"):
            room = _LONGEST_NOUN_PHRASE
        elif word == "_":
            room = 2  # the noun that it qualifies, and a verb
        elif word in listed("function words") or word in ",;":
            room = 1
        elif room:
            room -= 1
        else:
            return True
    return False
