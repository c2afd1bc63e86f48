"""The kinds of edit, from their docstrings."""

from inspect import cleandoc

from msgspec.structs import fields

from gxsmith.edit.kinds import KINDS, Edit

__all__ = ["kind_topics"]


def kind_topics() -> dict[str, tuple[str, str]]:
    """For each kind: its first line, and its whole entry as Markdown."""
    topics = {}
    for name, kind in sorted(KINDS.items()):
        text = cleandoc(kind.__doc__ or "")
        own = [field for field in fields(kind) if field.name not in Edit.__struct_fields__]
        keys = ", ".join(f"`{field.encode_name}`" + (" (required)" if field.required else "") for field in own)
        topics[name] = text.partition("\n")[0], f"### {name}\n\n{text}\n\nKeys: {keys}."
    return topics
