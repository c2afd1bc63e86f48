"""Writing several files loses nothing, whatever fails."""

import errno
import itertools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from gxsmith.document.files import read_text
from gxsmith.document.paths import inside
from gxsmith.document.writing import write_files
from gxsmith.errors import GxsmithError
from support.folders import snapshot


def no_hard_links(*_, **__):
    raise OSError(errno.EPERM, "Operation not permitted")


@pytest.mark.parametrize("link", [os.link, no_hard_links])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()], ids=repr)
def test_a_failure_at_any_point_leaves_every_file_as_it_was(tmp_path, monkeypatch, failure, link):
    monkeypatch.setattr(os, "link", link)
    for name in ("a", "b", "gone"):
        (tmp_path / name).write_text(f"old {name}")
    before = snapshot(tmp_path)
    texts = {tmp_path / "a": "new", tmp_path / "gone": None, tmp_path / "fresh": "new", tmp_path / "b": "new"}
    for fatal in itertools.count():
        calls = itertools.count()

        def failing(function, calls=calls, fatal=fatal):
            def call(*arguments, **options):
                if next(calls) == fatal:
                    raise failure
                result = function(*arguments, **options)
                if next(calls) == fatal:
                    raise failure
                return result

            return call

        with monkeypatch.context() as patch:
            for module, name in ((os, "replace"), (os, "fsync"), (os, "chmod"), (shutil, "copy2")):
                patch.setattr(module, name, failing(getattr(module, name)))
            try:
                write_files(texts)
                break
            except (GxsmithError, KeyboardInterrupt):
                pass
        assert snapshot(tmp_path) == before, fatal
    assert fatal > (15 if link is no_hard_links else 13)
    assert {path.name: text for path, text in snapshot(tmp_path).items()} == dict.fromkeys(("a", "b", "fresh"), b"new")


def test_of_runs_at_once_none_overwrites_another(tmp_path):
    path = tmp_path / "count"
    path.write_text("")

    def append(_):
        text = read_text(path)
        try:
            write_files({path: text + "x"}, expected={path: text})
        except GxsmithError:
            return 0
        return 1

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(append, range(60))) == len(path.read_text()) > 0


def test_a_written_path_cannot_leave_its_folder(tmp_path):
    root = tmp_path / "submission"
    root.mkdir()
    (root / "link").symlink_to(tmp_path)
    assert [inside(root, path) for path in ("../x", "/x", "link/x", "..\\x")] == [None] * 4
    assert inside(root, "test-data\\a.txt") == root / "test-data" / "a.txt"


def test_many_files_in_more_folders_than_may_be_open(tmp_path):
    resource = pytest.importorskip("resource")
    paths = [tmp_path / str(number) / "file" for number in range(300)]
    for path in paths:
        path.parent.mkdir()
        path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        paths[200].chmod(0o444)
        with pytest.raises(GxsmithError, match="read-only"):
            write_files(dict.fromkeys(paths, "new"), expected=dict.fromkeys(paths, "old"))
        assert [path.read_text() for path in tmp_path.glob("*/*")] == ["old"] * len(paths)
        paths[200].chmod(0o644)
        write_files(dict.fromkeys(paths, "new"), expected=dict.fromkeys(paths, "old"))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert [path.read_text() for path in tmp_path.glob("*/*")] == ["new"] * len(paths)
