"""Find the kinds of edit that a block names, as in "3. rewire" or "Kind: add step"."""

import re

from gxsmith.edit.kinds import KINDS
from gxsmith.foundry.markdown.structure.blocks import Block
from gxsmith.patterns import lazy_regex

__all__ = ["ANY_KIND", "TITLE_KIND", "is_yaml_edit", "kinds_in", "title_kinds"]

_KIND = "|".join(sorted((kind.replace("-", "[-_ \u2011]") for kind in KINDS), key=len, reverse=True))
ANY_KIND = lazy_regex(rf"(?<![\w-])(?:{_KIND})(?![\w-])", re.IGNORECASE)
TITLE_KIND = lazy_regex(
    rf"""(?:^|[\[(`*]|[:·|/+\u2013\u2014-]\ )[\[(`*~_]{{0,8}}     # at the start, or set off
    (?P<kind>{_KIND})
    (?:[\])`*~_]+|$|(?=\ ?[:.,(`"“·|/+\u2013\u2014]|\ -\ |\ (?:step|input|output|new|on)\b))""",
    re.VERBOSE | re.IGNORECASE,
)
_YAML_EDIT = lazy_regex(r"^[\s{\[-]*\"?kind\"?:", re.MULTILINE)


def kinds_in(text: str) -> list[str]:
    """The kinds that a text names anywhere."""
    if not text:
        return []  # the pattern is slow to compile
    return [_kind_name(kind) for kind in ANY_KIND.findall(text)]


def title_kinds(block: Block) -> list[str]:
    """The kinds that a block's title opens with or sets off."""
    if block.role not in ("section", "item"):
        found = [match for match in [TITLE_KIND.match(block.title)] if match and block.title[0] in "*["]
    else:
        found = list(TITLE_KIND.finditer(block.title))
    if block.role == "item" and block.number is None and found and found[0].start() and block.title[0] != "*":
        return []
    return [_kind_name(match["kind"]) for match in found if " " not in match["kind"] or match.start() == 0]


def _kind_name(written: str) -> str:
    return re.sub("[_ \u2011]", "-", written.lower())


def is_yaml_edit(block: Block) -> bool:
    """Whether a block is a fence with an edit in YAML."""
    return block.role == "fence" and bool(_YAML_EDIT.search(block.text))
