"""Reviews as JSON, for scripts."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from gxsmith.review.record import Review

__all__ = ["reviews_json"]


def reviews_json(reviews: Sequence[Review]) -> str:
    """One document, whatever the number of reviews. Each piece of evidence is a text that opens with its place."""
    entries = ",\n".join(_encoded(_review(review)) for review in reviews).replace("\n", "\n    ")
    return f'{{\n  "version": 1,\n  "reviews": [\n    {entries}\n  ]\n}}\n'


def _encoded(review: dict[str, Any]) -> str:
    """One review at a time, so that a large repository is never held twice."""
    try:
        return msgspec.json.format(msgspec.json.encode(review), indent=2).decode()
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can spell
        return json.dumps(msgspec.to_builtins(review), indent=2)


def _review(review: Review) -> dict[str, Any]:
    return {name: getattr(review, name) for name in Review.__struct_fields__} | {
        "notes": list(map(str, review.notes)),
        "validation": review.validation.status,
        "tests": review.tests.status,
        "validation_evidence": list(map(str, review.validation.evidence)),
        "test_evidence": list(map(str, review.tests.evidence)),
        "items": [msgspec.structs.asdict(item) | {"evidence": list(map(str, item.evidence))} for item in review.items],
        "unused_answers": list(map(str, review.unused_answers)),
        "questions": list(map(str, review.questions)),
        "missing": list(map(str, review.missing)),
        "foundry": {topic: list(map(str, entries)) for topic, entries in review.foundry.items()},
    }
