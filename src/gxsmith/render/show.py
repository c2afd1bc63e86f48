"""What ``show`` found, as YAML in which each anchor and value stands on one line, ready to copy."""

from collections.abc import Iterator
from typing import Any

from gxsmith.document.yaml.style import YamlStyle

__all__ = ["show_lines"]

_TABLES = ("in", "parameters", "defaults", "choices")


def show_lines(shown: dict[str, Any]) -> Iterator[str]:
    """The lines of the text."""
    style = YamlStyle(quote='"')

    def inline(value: Any) -> str:
        return style.flow(value) if isinstance(value, dict | list) else style.scalar(value)

    for section, entries in shown.items():
        yield f"{section}:"
        for entry in entries:
            for position, (key, value) in enumerate(entry.items()):
                lead = f"  {' ' if position else '-'} {key}:"
                if key in _TABLES:
                    yield from (lead, *(f"      {inline(name)}: {inline(item)}" for name, item in value.items()))
                elif key == "actions":
                    yield from (lead, *(f"      - {inline(item)}" for item in value))
                else:
                    yield f"{lead} {inline(value)}"
