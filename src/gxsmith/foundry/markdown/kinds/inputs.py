"""Read an add-input entry: its label, its type and its settings."""

import re
from typing import Any

from gxsmith.foundry.markdown.fields.new_label import new_label
from gxsmith.foundry.markdown.text.mentions import Clause, Mention
from gxsmith.foundry.markdown.text.names import anchor_for, keys_named
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields, Question, ticked
from gxsmith.foundry.markdown.text.values import as_number, as_truth, is_plain, is_same, typed, value_of
from gxsmith.foundry.markdown.words import is_one_of, pattern_of, says
from gxsmith.patterns import lazy_regex
from gxsmith.workflow.format2.terms import INPUT_TYPES

__all__ = ["add_input"]

_TYPE_WORDS = {
    "collection": r"collection|list of (?:datasets|pairs|paired)",
    "integer": r"integer|int|whole[- ]number",
    "float": r"float|floating[- ]point|decimal",
    "boolean": r"boolean|bool|yes/no|checkbox",
    "text": r"(?<!help )(?:text|string)(?! file| dataset)",
    "color": r"colou?r (?:input|parameter)",
    "data": r"dataset|data|file",
}
_COLLECTION_TYPE = lazy_regex(r"(?:list|paired|paired_or_unpaired)(?::(?:list|paired|paired_or_unpaired))*")
_DATA_NOUN = r"(?:dataset|file|input|collection)s?\b"
_SETTINGS = ("type", "collection_type", "format", "default", "optional", "doc", "annotation")
_NO_DEFAULT = lazy_regex(r"\b(?:no|without(?: a| any)?) default", re.IGNORECASE)
_OPTIONAL = lazy_regex(r"(?<!not )(?<!non-)\boptional\b", re.IGNORECASE)  # but not "non-optional"
_REQUIRED = lazy_regex(r"(?<!not )\b(?:required|mandatory)\b", re.IGNORECASE)  # but not "not required"
_BOUNDS = lazy_regex(
    r"\b(?:between §|restrict\w*+(?! to (?:the )?(?:format|datatype))"
    r"|choices|one of|allowed values|validator|(?:min|max)(?:imum)?:? (?:of )?§)",
    re.IGNORECASE,
)


def add_input(reading: EntryReading) -> list[Fields]:
    """A new workflow input."""
    fields = reading.known
    for mention in reading.free:
        if not mention.clause.is_reason and not mention.is_rejected:
            _take_setting(reading, mention, fields)
    labels = [mention for mention in reading.free if mention.follows("labels_it") or not _is_fed(mention)]
    fields["label"] = new_label(reading, labels, "the input's label", "label")
    said = [clause for clause in reading.request if not clause.is_reason]
    prose = " ".join(clause.text for clause in said if not clause.is_speech)
    if "type" not in fields:
        fields["type"] = _type_in_words(reading, prose, fields)
    if fields["type"] == "collection" and "collection_type" not in fields:
        fields["collection_type"] = _collection_in_words(prose)
    if fields["type"] in ("data", "collection") and "format" not in fields:
        _format_in_words(reading, said, fields)
    _optional_in_words(reading, prose, fields)
    _default_in_words(prose, fields)
    _check_expected_default(reading, fields)
    if bound := _BOUNDS.search(prose):
        raise Question(f'it limits the values ("{bound[0].strip(" §")}"): what are the `restrictions` or `validators`?')
    if len(fields.get("format", ())) == 1:
        fields["format"] = fields["format"][0]
    return [dict(fields), *_connections(reading, fields["label"])]


def _is_fed(mention: Mention) -> bool:
    return bool(says(mention.before, "goes_into"))


def _connections(reading: EntryReading, label: str) -> list[Fields]:
    """A rewire for each step that the entry connects the input to, unless a later entry rewires that step."""
    edits = []
    for clause in reading.intent if reading.entry.has_anchor_field else reading.request:
        if clause.is_reason or clause.is_speech or clause.is_handed_on:
            continue
        fed = [mention for mention in clause.mentions if mention not in reading.used and _is_fed(mention)]
        for mention in fed:
            steps = reading.names.steps(mention.text)
            if len(steps) != 1 or steps[0].is_input or reading.is_taken_up(mention, ["rewire"]):
                continue
            ports = [(key, other) for other in fed for key in keys_named(steps[0], other.text)]
            if len(ports) != 1:
                raise Question(f"which input of {steps[0].title} is it to feed?")
            reading.use(mention, ports[0][1])
            reading.steps.append(steps[0])
            edits.append(
                {"kind": "rewire", "step": anchor_for(steps[0]), "port": ports[0][0], "source": {"input": label}}
            )
    return edits


def _format_in_words(reading: EntryReading, clauses: list[Clause], fields: Fields) -> None:
    """Take the datatypes from the clause that gives the label, and from any that says "format".

    Where those have none, take the ones that describe the input: "a BED dataset", "a collection of BAM files".
    """
    label_clause = reading.decisive[-1].clause
    text = " ".join(clause.text for clause in clauses if clause is label_clause or "format" in clause.text)
    datatype = pattern_of("datatypes")
    formats = re.findall(f"({datatype})", text, re.IGNORECASE)
    if not formats:
        asking = " ".join(clause.text for clause in clauses if not (clause.is_speech or clause.keeps))
        formats = _formats_of_noun(asking, datatype)
    if formats:
        fields["format"] = list(dict.fromkeys(name.lower() for name in formats))


def _formats_of_noun(text: str, datatype: str) -> list[str]:
    """The datatypes that stand before a noun for data. Several such phrases may be about several things."""
    phrases = re.findall(rf"((?:{datatype}(?:,? or |, |/))*{datatype}) (?:{_DATA_NOUN})", text, re.IGNORECASE)
    if len({phrase.lower() for phrase in phrases}) > 1:
        raise Question(f"which of {ticked(phrases)} is the input's format?", "format")
    return re.findall(f"({datatype})", phrases[0], re.IGNORECASE) if phrases else []


def _optional_in_words(reading: EntryReading, prose: str, fields: Fields) -> None:
    text = f"{prose} {_expected(reading)}"
    if "optional" in fields or not (_OPTIONAL.search(text) or says(text, "may_be_left_out")):
        return
    if _REQUIRED.search(prose):
        raise Question("is the input optional or required?", "optional")
    fields["optional"] = True


def _expected(reading: EntryReading) -> str:
    return " ".join(clause.text for clause in reading.acceptance)


def _check_expected_default(reading: EntryReading, fields: Fields) -> None:
    for mention in reading.witnesses:
        key, value = _setting(mention)
        if key == "default" and value is not None and not is_same(value, fields.get("default")):
            raise Question(f"the acceptance note expects the default `{mention.text}`: what is it to be?", "default")


def _take_setting(reading: EntryReading, mention: Mention, fields: Fields) -> None:
    key, value = _setting(mention)
    if key in _SETTINGS:
        reading.use(mention)
    if key not in _SETTINGS or value is None:
        return
    key = "annotation" if key == "doc" else key
    if key == "format":
        names = value if isinstance(value, list) else re.split(r", ?", str(value))
        value = list(dict.fromkeys([*fields.get("format", []), *names]))
    elif fields.get(key, value) != value:
        raise Question(f"which of {ticked(map(str, (fields[key], value)))} is the input's `{key}`?", key)
    fields[key] = value


def _setting(mention: Mention) -> tuple[str, Any]:
    if (assigned := mention.assignment) and assigned[0] in _SETTINGS:
        return assigned[0], value_of(assigned[1])
    text, before = mention.text, mention.before.lower()
    if re.search(
        r"\bdefault(?:s|ing)?(?: value)?(?: is| of| to| should be| set to)?[ :=]*$", before
    ) or mention.after.startswith(" by default"):
        if not is_plain(mention):
            raise Question(f'what does "{mention.clause.shown}" come to?', "default")
        return "default", value_of(mention)
    if re.search(r"\boptional[ :=]*$", before) and as_truth(text) is not None:
        return "optional", as_truth(text)
    if mention.is_cited and mention.follows("describes"):
        return "annotation", text
    if mention.follows("labels_it"):
        return "", None
    if _COLLECTION_TYPE.fullmatch(text):
        return "collection_type", text
    if text in INPUT_TYPES:
        return "type", INPUT_TYPES[text]
    is_format = re.search(
        r"\b(?:formats?|datatypes?)[ :=]*(?:§(?:,| or| and|/) ?)*$", before
    ) or mention.after.startswith(" format")
    if is_format or (is_one_of(text, "datatypes") and mention.style != "quoted"):
        return "format", typed(text) if mention.is_cited else text.lower()
    return (text, None) if text in _SETTINGS else ("", None)


def _type_in_words(reading: EntryReading, prose: str, fields: Fields) -> str:
    if "collection_type" in fields:
        return "collection"
    own = reading.decisive[-1].clause.text
    for text in (own, prose, _expected(reading)):
        found = [name for name, words in _TYPE_WORDS.items() if re.search(rf"\b(?:{words})\b", text, re.IGNORECASE)]
        found = [name for name in found if name != "data"] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise Question(f"which of {ticked(found)} is the input's type?", "type")
    if "format" in fields or re.search(pattern_of("datatypes"), own, re.IGNORECASE):
        return "data"
    raise Question("what is the input's type: data, collection, text, integer, float or boolean?", "type")


def _collection_in_words(prose: str) -> str:
    if spelt := re.search(r"\b(?:list|paired)(?::(?:list|paired))+", prose):
        return spelt[0]
    is_list, is_paired = (bool(re.search(rf"\b{word}", prose, re.IGNORECASE)) for word in ("list", "pair"))
    if not (is_list or is_paired):
        raise Question("what is the collection's type, such as `list` or `list:paired`?", "collection_type")
    if is_list and is_paired:
        return "list:paired"
    return "list" if is_list else "paired"


def _default_in_words(prose: str, fields: Fields) -> None:
    if "default" not in fields and fields["type"] == "boolean":
        switch = re.search(
            r"default\w*(?: to| is| of|:)? (on|off|yes|no)\b|\b(on|off) by default", prose, re.IGNORECASE
        )
        if switch:
            fields["default"] = (switch[1] or switch[2]).lower() in ("on", "yes")
    if "default" not in fields and re.search(r"\bdefault", _NO_DEFAULT.sub("", prose), re.IGNORECASE):
        raise Question("what is the input's default?", "default")
    if fields["type"] in ("integer", "float") and "default" in fields and as_number(fields["default"]) is None:
        raise Question(f"`{fields['default']}` is no number: what is the input's default?", "default")
