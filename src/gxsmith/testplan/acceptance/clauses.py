"""Find a note's clauses, match each against the grammar, and hold back those that the rest of the note may qualify."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from gxsmith.testplan.acceptance.grammar import grammar
from gxsmith.testplan.acceptance.tokens import Token, tokenize
from gxsmith.testplan.interface import Labels
from gxsmith.workflow import Output

__all__ = ["ClauseSubject", "NoteClause", "read_clauses"]

_LONGEST_NOTE = 4000
"""In characters. A longer note is left to a person."""
_LONGEST_CLAUSE = 60
"""In tokens."""
_AUXILIARIES = ("will", "shall", "should", "must", "now", "still", "also", "then")
_MOST_FREE_WORDS = 2
"""Words that the grammar lacks in the name of a check, as "base" in "the base count asserted on"."""


class ClauseSubject(Struct):
    """What a clause is about. ``kind`` is one of the grammar's subjects, "checks", or "unknown"."""

    kind: str
    outputs: list[Output] = []
    families: set[str] = set()
    """The kinds of check that it names."""
    values: list[Token] = []
    """The values by which it names checks."""
    names_checks: bool = False
    """Whether it speaks of the test, as "the size check" does, and not of the output, as "the size" does."""
    is_plural: bool = False
    has_free_words: bool = False


class NoteClause(Struct):
    """Part of a sentence. ``means`` is a rule's meaning, or None if the clause is not understood."""

    tokens: list[Token]
    subject: ClauseSubject
    means: str | None = None
    parts: dict[str, list[Token]] = {}
    """What the rule captured, and the places where the clause holds."""
    text: str = ""
    sentence: str = ""
    is_held_back: bool = False

    @property
    def words(self) -> set[str]:
        """Its words, without labels and values."""
        return {token.text for token in self.tokens if token.kind == "word"}

    @property
    def named(self) -> list[Output]:
        """The outputs whose labels are in it."""
        return [token.output for token in self.tokens if token.output]

    @property
    def is_about_structure(self) -> bool:
        """Whether it is about steps, settings or wiring, which no test can see."""
        if self.means:
            return self.means == "structure"
        words = grammar().words
        is_concrete = self.words & words.structure_words or any(token.kind == "Q" for token in self.tokens)
        return (
            bool(is_concrete)
            and self.subject.kind == "unknown"
            and not self.named
            and not self.words & words.result_words
        )


def read_clauses(note: str, outputs: Labels[Output], own: list[Output]) -> list[NoteClause]:
    """The clauses in order. ``own`` holds the output that the edit adds or renames, which "the output" means."""
    if len(note) > _LONGEST_NOTE:
        return [NoteClause([], ClauseSubject("unknown"), text=note, sentence=note)]
    reader = _ClauseReader(own)
    runs = groupby(tokenize(note, outputs), key=lambda token: token.kind == "stop")
    sentences = [list(reader.sentence(list(tokens))) for is_stop, tokens in runs if not is_stop]
    clauses = [clause for sentence in sentences for clause in sentence]
    for sentence in sentences:
        whole = _written(note, [sentence[0].tokens[0], sentence[-1].tokens[-1]]) if sentence else ""
        for clause in sentence:
            clause.text, clause.sentence = _written(note, clause.tokens), whole
            if not clause.means:
                for other in _qualified_by(clause, sentence, clauses):
                    other.is_held_back = True
    return clauses


def _written(note: str, tokens: list[Token]) -> str:
    text = " ".join(note[tokens[0].start : tokens[-1].end].split())
    return text + ")" if text.count("(") > text.count(")") else text


def _qualified_by(unread: NoteClause, sentence: list[NoteClause], note: list[NoteClause]) -> list[NoteClause]:
    """The clauses that one which is not understood may deny, doubt or limit."""
    vocabulary, words = grammar().words, unread.words
    is_denial = bool(words & vocabulary.denials) and "longer" not in words
    is_doubt = bool(words & (vocabulary.hedges | vocabulary.conditions))
    is_concrete = words & (vocabulary.structure_words | vocabulary.result_words) or any(
        token.is_value for token in unread.tokens
    )
    is_statement = bool(words & vocabulary.verbs) and "that" not in words
    if not unread.named and not unread.is_about_structure and (is_doubt or is_denial or not is_concrete):
        return note
    if not unread.named and words & vocabulary.hedges:
        return note
    found = []
    if words & vocabulary.conditions or not is_statement:
        found += sentence
    elif is_denial or is_doubt:
        found += [clause for clause in sentence if clause.tokens[0].start > unread.tokens[0].start and not clause.named]
    if is_denial or is_doubt:
        found += [clause for clause in note if set(clause.subject.outputs) & {*unread.named, *unread.subject.outputs}]
    return found


def _is_joiner(token: Token) -> bool:
    return token.kind == "word" and token.text in grammar().words.joiners


class _ClauseReader:
    """Reads sentences in order, and remembers what "it" means."""

    def __init__(self, own: list[Output]) -> None:
        self._own = own
        self._previous: NoteClause | None = None
        self._last_named: list[Output] = []

    def sentence(self, tokens: list[Token]) -> Iterator[NoteClause]:
        """Each clause is the longest run of tokens, from one joiner to another, that a rule matches."""
        start, is_first = 0, True
        while start < len(tokens):
            if _is_joiner(tokens[start]):
                start += 1
                continue
            window = tokens[start : start + _LONGEST_CLAUSE]
            ends = [index for index, token in enumerate(window) if _is_joiner(token)]
            if start + len(window) == len(tokens):
                ends.append(len(window))
            runs = [window[:end] for end in ends if not _is_joiner(window[end - 1])] or [tokens[start:]]
            matches = (self._match(run, is_first) for run in reversed(runs) if len(run) <= _LONGEST_CLAUSE)
            clause = next(filter(None, matches), None) or self._unread(runs[0])
            self._previous, is_first = clause, False
            self._last_named = clause.subject.outputs or clause.named or self._last_named
            start += len(clause.tokens)
            yield clause

    def _unread(self, tokens: list[Token]) -> NoteClause:
        """Of "`X` is sorted and has 3 lines", the first clause still tells what the second is about.

        A clause with no subject of its own has that of the one before.
        """
        opening = [token for token in tokens if token.text not in ("the", "output", "workflow")][:2]
        if len(opening) > 1 and opening[0].output and opening[1].text in grammar().words.verbs:
            return NoteClause(tokens, ClauseSubject("outputs", [opening[0].output]))
        first = next((token.text for token in tokens if token.text not in _AUXILIARIES), "")
        if self._previous and (first in grammar().words.verbs or first in ("it", "they")):
            return NoteClause(tokens, self._previous.subject)
        return NoteClause(tokens, ClauseSubject("unknown"))

    def _match(self, tokens: list[Token], is_first: bool) -> NoteClause | None:
        symbols = {
            f"{token.kind}{index}" if token.is_value else token.text: token for index, token in enumerate(tokens)
        }
        text = "".join(
            f"{token.kind}{index} " if token.is_value else f"{token.text} "
            for index, token in enumerate(tokens)
            if not _is_joiner(token) or token.text.isalpha()
        )
        places: dict[str, list[str]] = {}
        for name, pattern in grammar().places.items():
            text, captured = pattern.take(text)
            if captured is not None:
                places[name] = captured.get(name, [])
        text = grammar().fillers.remove(text)
        for wording in dict.fromkeys((grammar().lead.strip(text), text)):
            for rule, pattern in grammar().rules:
                captured = pattern.match(wording)
                if captured is None or (rule.continues and rule.continues != (self._previous and self._previous.means)):
                    continue
                words = captured.pop("subject", [])
                subject = self._subject(words, symbols) if words or not is_first else None
                parts = {name: [symbols[word] for word in found] for name, found in (places | captured).items()}
                if subject and _fits(rule.means, subject, parts, set(wording.split())):
                    return NoteClause(tokens, subject, rule.means, self._inherited_places(words) | parts)
        return None

    def _inherited_places(self, subject: list[str]) -> dict[str, list[Token]]:
        """In "in test 2, `X` exists and has 3 lines", the count too is of test 2."""
        if self._previous is None or subject not in ([], ["it"], ["they"]):
            return {}
        places = grammar().places.keys() - {"now", "still"}
        return {name: found for name, found in self._previous.parts.items() if name in places}

    def _subject(self, words: list[str], symbols: dict[str, Token]) -> ClauseSubject | None:
        text = "".join(f"{word} " for word in words if word != "nor")
        tokens = [symbols[word] for word in words]
        outputs = [token.output for token in tokens if token.output]
        kind = next((name for name, pattern in grammar().subjects.items() if pattern.match(text) is not None), None)
        if kind == "earlier":
            is_known = self._previous and self._previous.subject.kind != "unknown"
            return self._previous.subject if self._previous and is_known else None
        if kind == "own" and self._own and not words[-1].endswith("s"):
            return ClauseSubject("outputs", self._own)
        if kind == "own":
            return ClauseSubject("everything") if words[-1] in ("output", "outputs") else None
        return ClauseSubject(kind, outputs) if kind else self._checks(tokens, outputs)

    def _checks(self, tokens: list[Token], outputs: list[Output]) -> ClauseSubject | None:
        """A subject such as "the `has_text` check on `X`" or "its line count"."""
        vocabulary = grammar().words
        words = [token.text for token in tokens if token.kind == "word"]
        known = vocabulary.check_nouns | vocabulary.check_links | vocabulary.aspects.keys()
        free = [word for word in words if word not in known]
        if len(free) > _MOST_FREE_WORDS or not all(map(_may_describe_a_check, free)):
            return None
        named = {token.text for token in tokens if token.kind == "A"}
        families = named or _families(words)
        names_checks = bool(named or vocabulary.check_nouns & set(words))
        is_measure = families or {"count", "number"} & set(words)
        has_owner = outputs or ({"its", "their"} & set(words) and self._previous and self._previous.subject.outputs)
        if not names_checks and not (is_measure and has_owner):
            return None
        values = [token for token in tokens if token.kind in ("Q", "N")]
        is_plural = bool(vocabulary.check_plurals & set(words))
        return ClauseSubject(
            "checks", outputs or self._last_named, families, values, names_checks, is_plural, bool(free)
        )


def _may_describe_a_check(word: str) -> bool:
    """A verb or a part of the workflow may not. "Read" is a noun here, as in "the read count"."""
    vocabulary = grammar().words
    is_barred = word in vocabulary.structure_words or (word in vocabulary.verbs and word not in ("read", "reads"))
    return word.replace("-", "").isalpha() and vocabulary.is_plain(word) and not is_barred


def _families(words: list[str]) -> set[str]:
    """The kinds of check that some words name. Without "and" they name one: a "file size" is a size."""
    aspects = grammar().words.aspects
    named = [word for word in words if word in aspects]
    if "and" not in words:
        named = ["size"] if "size" in named else named[:1]
    return {family for word in named for family in aspects[word]}


def _fits(means: str, subject: ClauseSubject, parts: dict[str, list[Token]], words: set[str]) -> bool:
    """Whether a rule's meaning can be said of a subject."""
    if "format" in parts and parts["format"][0].text not in grammar().words.formats:
        return False
    if means in ("same", "structure"):
        return means == "same" or subject.kind != "checks"
    if means == "changes":
        return subject.kind in ("outputs", "checks") and not words & grammar().words.trappings
    if means == "invalid":
        is_renewed = subject.kind == "outputs" and bool(words & grammar().words.renewals)
        return subject.names_checks or is_renewed
    if means == "replace":
        return subject.kind == "checks" or (subject.kind == "outputs" and "unit" in parts)
    return subject.kind == "outputs"
