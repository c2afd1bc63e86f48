"""Write docs/checks.md from the docstrings of the checks."""

from pathlib import Path

from gxsmith.render.checks import catalogue_markdown

if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "checks.md").write_text(catalogue_markdown(), encoding="utf-8")
