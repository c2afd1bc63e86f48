"""Sphinx's settings. The source folder is the top of the repository, so that links work here as they do on GitHub."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_site"))

project = html_title = "gxsmith"
extensions = ["myst_parser", "sphinx.ext.autodoc", "reference", "repository_pages"]

root_doc = "README"
include_patterns = ["*.md", "docs/*.md"]
exclude_patterns = [".*", "site", "galaxy-workflow-review.md"]
myst_heading_anchors = 4
smartquotes = False  # it would turn the two dashes of an option into one long dash

default_role = "code"
add_module_names = False
autodoc_class_signature = "separated"
autodoc_member_order = "bysource"
autodoc_typehints_format = "short"
python_maximum_signature_line_length = 100
python_use_unqualified_type_names = True

html_theme = "furo"
html_static_path = ["_site/style.css"]
html_css_files = ["style.css"]
html_copy_source = False
html_show_copyright = False
