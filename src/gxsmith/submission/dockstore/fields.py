"""Read fields that people write loosely."""

from typing import Any

from gxsmith.document import Place

__all__ = ["items_of", "text_of"]


def items_of(value: Any, place: Place) -> list[tuple[Any, Place]]:
    """A list's items with their places. A single value counts as a list of one."""
    if isinstance(value, list):
        return [(item, place / index) for index, item in enumerate(value)]
    return [(value, place)] if value else []


def text_of(mapping: dict[str, Any], key: str) -> str | None:
    """A field's text without the spaces around it. None if it is empty or no text."""
    value = mapping.get(key)
    if not isinstance(value, str):
        return None
    return value.strip() or None
