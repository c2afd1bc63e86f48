"""Remove what is private from a ledger's text before it is written, searched for or sent."""

from gxsmith.feedback.redaction.quotations import squeezed, withhold_quotations
from gxsmith.feedback.redaction.redactor import PLACEHOLDER, Redactor, visible

__all__ = ["PLACEHOLDER", "Redactor", "squeezed", "visible", "withhold_quotations"]
