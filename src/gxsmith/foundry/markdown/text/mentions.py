"""Split a field into clauses, and find the names and values in them, however they are quoted."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from gxsmith.foundry.markdown.text.names import WorkflowNames, is_tool_of
from gxsmith.foundry.markdown.words import HOLE, ends_with, is_one_of, pattern_of, says, starts_with
from gxsmith.patterns import lazy_regex

__all__ = ["REFERENCE", "Clause", "Mention", "read_clauses"]

Style = Literal["code", "quoted", "label", "number", "word"]

REFERENCE = lazy_regex(
    r"""(?:\b(?:edits?|entry|entries|changes?|items?|rows?)\s+\#?|(?<![\w\#])(?-i:E|C|CS-|\#(?=\d\d?\b)))
    (?P<numbers>\d{1,3}(?:(?:,\ |,?\ and\ |\ to\ |[-\u2013])\#?\d{1,3})*)\b(?![.,]\d|%)""",
    re.VERBOSE | re.IGNORECASE,
)
"""Matches "edits 2 and 3", "E4" and "CS-01"."""
_MARKED_OFF = lazy_regex(
    r"""
      ``\s?(?P<long_code>.+?)\s?`` | `(?P<code>[^`]+)`
    | "(?P<straight>(?:[^"]++|(?<=[\s(])"\w[^"]*+(?<=\S)")*)"  # "The "raw" reads"
    | “(?P<curly>(?:[^“”]++|“[^“”]*+”)*+)” | «\s?(?P<angled>[^«»]*?)\s?» | ^>\ (?P<block>[^\n]+)
    | (?<![\w'])['\u2018](?P<single>[^\s'\u2019](?:[^'\u2019\n]|['\u2019](?=\w)|(?<=\b[35])['\u2019])*)
      ['\u2019](?!\w)  # 'The 3' ends' is one text
    | (?<![\w*])\*{1,2}(?P<stressed>[^\s*`"“][^*\n`]*)\*{1,2}(?!\w)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
"""Text in backticks, quotation marks or emphasis, or a quoted line."""
_BARE = lazy_regex(
    r"""
      (?P<list>\[[^\[\]\n]*\])(?![(\w])
    | (?<![\w.])(?P<number>-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?)(?=(?:[kMG]b?p?|bp|x)?(?![\w+]|\.\d))
    | (?<![\w-])(?P<word>(?:--?(?=[a-z])|\#)[\w-]+ | (?:true|false|True|False|null)\b
        | (?=[\w.+/-]{0,200}?(?:\d|_|\w\\?\||\w\w\.\w\w))\w(?:[\w+-]|\[\d+\]|(?:[./]|\\?\|)(?=\w))*)
    """,
    re.VERBOSE,
)
"""A list, a number, or a word that is written like code: [a, b], 1,000, --strict, min_length."""
_MARK = lazy_regex("\0(\\d+)\0")
_SENTENCE_END = lazy_regex(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!]{1,3}(?:\s|$)|(?<=\?)\s|\n")
_SPEECH_START, _SPEECH_END = "\1", "\2"
_SHORTEST_SPEECH = 3
_CONTEXT = 200
"""So many characters on each side tell what a token is."""
_AMOUNT = lazy_regex(r"-?\d{1,20}(?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d{1,3})?")
_ASSIGNMENT = lazy_regex(r"([\w|.\[\]-]+) ?(?::\s|=(?!=))\s*(.*)", re.DOTALL)
_GOES_ON = lazy_regex(r"\W*(?:so (?!that)|which (?:runs|should|must|reads|takes|consumes)\b)", re.IGNORECASE)
"""A clause that opens like a reason, and carries the request on."""
_STEP_NUMBERS = lazy_regex(r"\b(?:steps?|steps(?: \d+(?: \([^()]*\))?(?:,? and|,))+|step \(id)$", re.IGNORECASE)
"""Leads up to each number of "steps 5 (Sort), 8 and 9", and to that of "the Sort step (id 5)"."""
_NUMBER_AND_TOOL = lazy_regex(r"(?:step )?(?P<number>\d{1,4})(?:: ?| - | \(| )(?P<tool>[^()]+)\)?")  # 4: fastp
_TOOL_AND_STEP = lazy_regex(r"`(?P<tool>[^`\n]+)` \(step (?P<number>\d{1,4})(?=[,)])")
_ASIDE = lazy_regex(r" \([^()]*\)")
_ARROW = lazy_regex(r" ?(?:-{1,3}>|=>|⟶|⇒|➜) ?")


class Clause(Struct, eq=False):
    """A part of a sentence. In ``text`` each mention is a ``HOLE``."""

    field: str
    text: str
    sentence: str
    is_speech: bool
    """It is inside a quotation of the user's words."""
    is_reason: bool
    is_question: bool
    mentions: "list[Mention]" = []

    @property
    def shown(self) -> str:
        """The clause for a question."""
        names = iter(self.mentions)
        return re.sub(HOLE, lambda _: f"`{next(names).text}`", self.text).strip(" ,")

    @property
    def order(self) -> str:
        """The verb with which it asks for something, or the empty text."""
        return _order_in(self.text)

    @property
    def keeps(self) -> bool:
        """Whether it only says that something stays as it is."""
        return starts_with(self.text, "keeps", "negations") or (bool(says(self.text, "keeps")) and not self.order)

    @property
    def is_handed_on(self) -> bool:
        """Whether it speaks of another entry's work."""
        is_reference = REFERENCE.search(self.text) or says(self.text, "other_entry")
        return bool(is_reference) and not says(self.text, "extends")


@lru_cache(maxsize=1024)
def _order_in(text: str) -> str:
    verbs = pattern_of("orders", "other_orders")
    found = re.search(rf"(?:^\W*|[:,] |\b(?:and|but|then|also|please|so) )({verbs})(?!:)", text, re.IGNORECASE)
    return found[1].lower() if found else ""


class Mention(Struct, eq=False):
    """A name or value, with the words before and after it in its clause."""

    text: str
    style: Style
    clause: Clause
    before: str
    after: str
    is_aside: bool
    """It stands in parentheses."""

    @property
    def is_cited(self) -> bool:
        """Whether the author marked it with backticks or quotes."""
        return self.style in ("code", "quoted")

    @property
    def amount(self) -> Decimal | None:
        """The number that it is, if it is one."""
        text = self.text.strip("\"'")
        return Decimal(text.replace(",", "")) if _AMOUNT.fullmatch(text) else None

    @property
    def assignment(self) -> "tuple[str, Mention] | None":
        """The key and the value of ``key: value`` or ``key = value`` within one pair of backticks."""
        found = _ASSIGNMENT.fullmatch(self.text) if self.style == "code" else None
        if found is None or found[1].isdecimal():  # no key is a number
            return None
        return found[1], Mention(found[2], "code", self.clause, f"{self.before}{HOLE} = ", self.after, self.is_aside)

    @property
    def is_preferred(self) -> bool:
        """Whether it is set against what follows: "`a` instead of `b`", "80, up from 70"."""
        return starts_with(self.after, "contrasts") and not self.follows("present")

    @property
    def noun(self) -> str:
        """What the author says that it is: step, input, output, port, key, tool, frame, or nothing."""
        before = re.search(r"(\w+?)(?:s|\(s\))?:?(?: (?:labell?ed|named|called|id))?:? *$", self.before.lower())
        after = re.match(r" \(?(?:the )?(?:workflow )?(\w+)(?:\)|$|[,.]| (?!§))", self.after.lower())
        nouns = {"parameter": "key", "param": "key", "tool_state": "key", "comment": "frame", "subworkflow": "step"}
        for found in (before, after):
            noun = nouns.get(found[1], found[1]) if found else ""
            if noun in ("step", "input", "output", "port", "key", "tool", "frame"):
                return noun
        return ""

    def follows(self, *lists: str) -> bool:
        """Whether a phrase of these lists leads up to it."""
        return ends_with(_ASIDE.sub("", self.before), *lists)

    @property
    def is_rejected(self) -> bool:
        """Whether it is named as what is not wanted, or as what is replaced."""
        is_replaced = self.after.lstrip().startswith("→") and self.clause.field != "anchor"
        return self.follows("rejected") or is_replaced

    @property
    def is_kept(self) -> bool:
        """Whether it is named as something that stays."""
        nearest = re.split(r"[,(]| and (?!§)", self.before)[-1]
        if self.after.startswith((" to stay", " to remain")):
            return True
        return self.clause.keeps or bool(says(nearest, "keeps") and not self.follows("new"))


def read_clauses(field: str, text: str, names: WorkflowNames, is_value: Callable[[str], bool]) -> list[Clause]:
    """The clauses of one field. ``is_value`` tells a quotation that is a value from one that is the user's words."""
    tokens = _Tokens(field, names, is_value)
    marked = _ARROW.sub(" → ", tokens.mark(_with_steps_first(re.sub("[\0\1\2§]", "", text), names)))
    marked = re.sub(" {2,}", " ", marked)
    marked = re.sub(r"[*~]{2}|\*|(?<!\w)_|_(?!\w)", "", marked).replace("\u2019", "'")
    clauses: list[Clause] = []
    for position, stretch in enumerate(re.split(f"[{_SPEECH_START}{_SPEECH_END}]", marked)):
        for sentence in _SENTENCE_END.split(stretch):
            clauses += _clauses(field, sentence, position % 2 == 1, tokens.found)
    return clauses


def _with_steps_first(text: str, names: WorkflowNames) -> str:
    """Turn "`fastp` (step 2)" into "step 2 (`fastp`)", so that the step is what the sentence is about."""

    def turned(match: re.Match[str]) -> str:
        steps = [] if match["tool"] in names else names.steps(f"_unlabeled_step_{match['number']}")
        is_its_tool = any(is_tool_of(step, match["tool"]) for step in steps)
        return f"step {match['number']} (`{match['tool']}`" if is_its_tool else match[0]

    return _TOOL_AND_STEP.sub(turned, text) if "` (step " in text else text


class _Tokens:
    """Replaces each name and value of a text by a numbered mark."""

    def __init__(self, field: str, names: WorkflowNames, is_value: Callable[[str], bool]) -> None:
        self.field, self.names, self.is_value = field, names, is_value
        self.found: list[tuple[str, Style]] = []

    def mark(self, text: str, in_speech: bool = False) -> str:
        references = [match.span() for match in REFERENCE.finditer(text)]
        pieces, end = [], 0
        for match in _first_matches(self._patterns(text), text):
            group = match.lastgroup or ""
            is_reference = any(start <= match.start() < stop for start, stop in references)
            if group in ("number", "word") and is_reference and not re.search(r"change \d+ to", text, re.IGNORECASE):
                continue
            before = text[max(match.start() - _CONTEXT, 0) : match.start()]
            after = text[match.end() : match.end() + _CONTEXT]
            pieces += [text[end : match.start()], self._token(group, match[group], before, after, in_speech)]
            end = match.end()
        return "".join([*pieces, text[end:]])

    def _patterns(self, text: str) -> list[re.Pattern[str]]:
        """The patterns of tokens. That of the labels stands apart, since it is compiled anew for each text."""
        labels = "|".join(re.escape(label) for label in filter(text.__contains__, self.names.labels) if label)
        if not labels:
            return [_MARKED_OFF, _BARE]
        return [_MARKED_OFF, re.compile(rf"(?<![\w-])(?P<label>{labels})(?![\w-]|[|.]\w)"), _BARE]

    def _token(self, group: str, text: str, before: str, after: str, in_speech: bool) -> str:
        before = before.rstrip("*_ \n>")
        if group == "list" and re.fullmatch(r"\[[A-Za-z][^,]*\]", text) and not ends_with(before, "new"):
            return f"({self.mark(text[1:-1], in_speech)})"  # an aside in square brackets
        if group == "code" and (step := self._numbered_step(text)):
            return self._add(step, "code")
        if group in ("code", "long_code", "list"):
            return self._add(text.replace("\n", " ") if group == "code" else text, "code")
        if group == "number" and _STEP_NUMBERS.search(before) and f"_unlabeled_step_{text}" in self.names:
            return self._add(f"_unlabeled_step_{text}", "code")
        if group in ("number", "word"):
            return self._add(text.replace("\\", ""), "number" if group == "number" else "word")
        if group == "label":
            return self._add(text, "label") if self._is_meant_as_label(text, before) else text
        if group == "stressed":
            is_name = text in self.names or (ends_with(before, "names_it") and not says(text, "negations", "gone"))
            return self._add(text, "quoted") if is_name else self.mark(text, in_speech)
        if in_speech or not self._is_speech(text, before, after):
            ends_sentence = text.endswith((".", "!", "?")) and re.match(r"\s+[A-Z]", after)
            is_code = re.fullmatch("`[^`]+`", text)
            return self._add(text[1:-1] if is_code else text.replace("\n", " "), "quoted") + (
                "." if ends_sentence else ""
            )
        return _SPEECH_START + self.mark(text, in_speech=True) + _SPEECH_END

    def _numbered_step(self, text: str) -> str | None:
        """The name of the unlabelled step that a number and its tool stand for, if the two agree."""
        found = None if text in self.names else _NUMBER_AND_TOOL.fullmatch(text)
        if found is None:
            return None
        name = f"_unlabeled_step_{found['number']}"
        return name if any(is_tool_of(step, found["tool"]) for step in self.names.steps(name)) else None

    def _add(self, text: str, style: Style) -> str:
        self.found.append((text, style))
        return f"\0{len(self.found) - 1}\0"

    def _is_meant_as_label(self, text: str, before: str) -> bool:
        """A label such as "Count" or "reads" may be an ordinary word."""
        if is_one_of(text, "filler", "anchor_terms"):
            return False
        if self.field == "anchor" or re.search(r"\b(?:step|input|output):?$", before, re.IGNORECASE):
            return True
        is_plain = bool(re.fullmatch("[A-Za-z][a-z ]*", text))
        opens_sentence = not before or before[-1] in '.!?:"'
        return not is_plain or (text[0].isupper() and (" " in text or not opens_sentence))

    def _is_speech(self, text: str, before: str, after: str) -> bool:
        if (
            text in self.names
            or self.is_value(text)
            or self.field == "anchor"
            or _ARROW.match(after.replace("→", "->"))
        ):
            return False
        is_sentence = text.endswith((".", "!", "?", ","))
        if len(text.split()) < _SHORTEST_SPEECH and not is_sentence:
            return False
        if ends_with(before, "quotes_speech") or not before or before[-1] in ".!?":
            return True
        return not ends_with(before, "gives_text") and (is_sentence or before[-1] in ":(\u2014")


def _first_matches(patterns: list[re.Pattern[str]], text: str) -> Iterator[re.Match[str]]:
    """The matches of some patterns from left to right, without overlap. At one place, the earlier pattern wins."""
    upcoming = [pattern.search(text) for pattern in patterns]
    while first := min(filter(None, upcoming), key=lambda match: match.start(), default=None):
        yield first
        for index, match in enumerate(upcoming):
            if match and match.start() < first.end():
                upcoming[index] = match.re.search(text, first.end())


def _clauses(field: str, sentence: str, is_speech: bool, found: list[tuple[str, Style]]) -> Iterator[Clause]:
    breaks = rf";|\s[\u2013\u2014-]\s|,(?= (?:and|but|then|while)\b)|(?<!has )(?<!have )(?={pattern_of('reasons')})"
    whole, depth = _MARK.sub(HOLE, sentence), 0
    for piece in re.split(breaks, sentence):
        text = _MARK.sub(HOLE, piece)
        is_reason = starts_with(text, "reasons") and not _GOES_ON.match(text)
        clause = Clause(field, text, whole, is_speech, is_reason, sentence.rstrip().endswith("?"))
        for mark in _MARK.finditer(piece):
            before, after = _MARK.sub(HOLE, piece[: mark.start()]), _MARK.sub(HOLE, piece[mark.end() :])
            is_aside = depth + before.count("(") > before.count(")")
            clause.mentions.append(Mention(*found[int(mark[1])], clause, before, after, is_aside))
        depth += text.count("(") - text.count(")")
        if re.search(rf"[\w{HOLE}]", text):
            yield clause
