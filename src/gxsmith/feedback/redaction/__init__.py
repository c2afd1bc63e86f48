"""Let through only the text that is known to be public, and say what was withheld."""

from gxsmith.feedback.redaction.findings import PLACEHOLDER, Kind, Withheld
from gxsmith.feedback.redaction.redactor import Redactor
from gxsmith.feedback.redaction.text import sentence_spans, squeezed, visible
from gxsmith.feedback.redaction.vocabulary import unlisted_words

__all__ = ["PLACEHOLDER", "Kind", "Redactor", "Withheld", "sentence_spans", "squeezed", "unlisted_words", "visible"]
