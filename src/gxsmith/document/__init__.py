"""JSON and YAML text with lines and patches. This package knows nothing of Galaxy."""

from gxsmith.document.base import Document, Place, RepeatedKey, Route, WorkingCopy
from gxsmith.document.reading import load, parse
from gxsmith.document.yaml_style import dump_yaml

__all__ = ["Document", "Place", "RepeatedKey", "Route", "WorkingCopy", "dump_yaml", "load", "parse"]
