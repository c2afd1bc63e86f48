"""JSON and YAML text with lines and patches. This package knows nothing of Galaxy."""

from gxsmith.document.base import Document, Place, Route, WorkingCopy, dotted
from gxsmith.document.reading import load, parse
from gxsmith.document.yaml.style import dump_yaml

__all__ = ["Document", "Place", "Route", "WorkingCopy", "dotted", "dump_yaml", "load", "parse"]
