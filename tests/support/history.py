"""A git repository with one workflow, to which tests commit edits."""

from support.editing import made, text_of
from support.folders import copy_of, git


class History:
    def __init__(self, example, folder):
        self.path = copy_of(example, folder)
        git(self.path.parent, "init", "-q")
        self.commit()

    def commit(self, *edits):
        """Make some edits in the file, commit it, and give the commit's id."""
        self.path.write_text(made(self.path, *edits).text)
        git(self.path.parent, "add", "-A")
        git(self.path.parent, "commit", "-qm", "Change", "--allow-empty")
        return git(self.path.parent, "rev-parse", "--short", "HEAD").strip()

    def export(self, *edits, start=None):
        """The file that Galaxy would give after these edits of the present version, or of the text `start`."""
        path = self.path.parents[1] / f"export{self.path.suffix}"
        path.write_text(made(start or text_of(self.path), *edits).text)
        return path
