"""The tool and version that a drafty step plans for."""

from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step

__all__ = ["said_about_tool", "versions_in"]

# "3.0.4+galaxy0", "2.5.5" or "version 1.3". A bare "1.3" is more often a parameter's value.
_VERSION = lazy_regex(
    r"(?<![\w.])v?(\d[\w.]*\+galaxy\d+|\d+\.\d+\.\d[\w.]*(?<!\.))|(?i:version) \W?(\d+\.\d+)(?![\w+]|\.\d)"
)


def versions_in(text: str) -> set[str]:
    """The tool versions that stand in a text."""
    return {first or second for first, second in _VERSION.findall(text)}


def said_about_tool(step: Step) -> str:
    """A step's tool id and version, and its whole plan."""
    tool = [step.tool.id, step.tool.version] if step.tool else []
    return " ".join(str(each) for each in [*tool, *step.plan.values()] if each)
