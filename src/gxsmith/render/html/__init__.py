"""Reviews and comparisons as self-contained pages, with the workflow's graph."""

from gxsmith.render.html.pages import diff_html, index_html, reviews_html

__all__ = ["diff_html", "index_html", "reviews_html"]
