"""A Sphinx extension that makes a site of pages which are written to be read in the repository."""

import re
import shutil
from pathlib import Path

from sphinx import addnodes

from gxsmith.document.markdown import fence

GROUP_ROW = re.compile(r"^\| \*\*(.+)\*\* \|.*$", re.MULTILINE)
"""A row of the README's table that opens a group of pages, such as ``| **Learn** | |``."""
PAGE_LINK = re.compile(r"\]\(([\w/-]+)\.md\)")
"""The end of a link to a whole page, such as ``](docs/fix.md)``."""


def add_menu(app, page, source):
    """Make the site's menu from the README's table of pages. A page that the table leaves out fails the build."""
    if page != app.config.root_doc:
        return
    _introduction, *groups = GROUP_ROW.split(source[0])
    for caption, rows in zip(groups[::2], groups[1::2], strict=True):
        lines = [":hidden:", f":caption: {caption}", "", *PAGE_LINK.findall(rows)]
        source[0] += "\n\n" + fence("\n".join(lines), "{toctree}")


def unlink_folders(app, doctree):
    """Keep only the text of a link to a folder of the repository, since the site has no page for a folder."""
    page_folder = Path(app.env.doc2path(app.env.docname)).parent
    for link in list(doctree.findall(addnodes.pending_xref)):
        is_path = link["reftype"] == "myst" and link["refdomain"] != "doc"  # a page may share a folder's name
        if is_path and (page_folder / link["reftarget"]).is_dir():
            link.replace_self(link.children)


def add_index_file(app, failure):
    """Give the README the name that web servers look for."""
    if failure is None:
        shutil.copy(app.outdir / f"{app.config.root_doc}.html", app.outdir / "index.html")


def setup(app):
    app.connect("source-read", add_menu)
    app.connect("doctree-read", unlink_folders)
    app.connect("build-finished", add_index_file)
    return {"parallel_read_safe": True}
