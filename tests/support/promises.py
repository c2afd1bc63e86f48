"""Hold a review's promises against what ``fix`` does on the disk."""

from collections import Counter

from gxsmith.errors import GxsmithError
from gxsmith.fix import fix_submissions
from gxsmith.review import review_submissions

__all__ = ["broken_promises"]


def _findings(path):
    return [finding for review in review_submissions([path]) for finding in review.findings]


def broken_promises(path):
    """Run ``fix``, and then ``fix --unsafe`` on the files as they were. Returns the promised findings that stay."""
    try:
        before = _findings(path)
    except GxsmithError:  # damage has left no workflow to review
        return []
    broken = []
    for kinds in (["safe"], ["safe", "unsafe"]):
        if not any(finding.fix == kinds[-1] for finding in before):
            continue
        folder = path if path.is_dir() else path.parent
        saved = {file: file.read_bytes() for file in folder.iterdir() if file.is_file()}
        [*_, result] = fix_submissions([path], unsafe="unsafe" in kinds).folders
        moved = [new for new in folder.iterdir() if new not in saved and new.suffixes[-1:] == path.suffixes[-1:]]
        target = path if path.exists() else next(new for new in moved if "test" not in new.name and new.name[0] != ".")
        after = Counter((finding.check, finding.message) for finding in _findings(target))
        may_stay = Counter((finding.check, finding.message) for finding in before if finding.fix not in kinds)
        promised = {(finding.check, finding.message) for finding in before if finding.fix in kinds}
        broken += [(kinds[-1], *one, result.warnings) for one in sorted(promised) if after[one] > may_stay[one]]
        _restore(folder, saved)
    return broken


def _restore(folder, saved):
    for file in folder.iterdir():
        if file.is_file() and file not in saved:
            file.unlink()
    for file, data in saved.items():
        file.write_bytes(data)
