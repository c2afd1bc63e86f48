"""Merge three texts as files."""

import tempfile
from pathlib import Path

from gxsmith import merge_workflows


def merged(base, ours, theirs, **options):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("base", "ours", "theirs")]
        for path, text in zip(paths, (base, ours, theirs), strict=True):
            path.write_bytes(text.encode())
        merge = merge_workflows(*paths, **options)
        assert paths[1].read_bytes().decode() == merge.text
    return merge
