"""A patch turns the old text into the new one, whichever way its runs were found."""

import subprocess
import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from gxsmith.document.patch import unified_diff

LINES = st.lists(st.sampled_from(["a\n", "b\n", "c\r\n", "d\re\n", "\x0c\n"]), max_size=12)
TEXTS = st.tuples(LINES, st.sampled_from(["", "z"])).map(lambda parts: "".join(parts[0]) + parts[1])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(TEXTS, TEXTS, TEXTS, TEXTS)
@example("a\n" * 9, "", "b\nc\n", "a\n" * 9)
@example("", "1\n" + "a\n" * 9 + "2\n3", "4\n" + "a\n" * 9 + "5\n6", "")
def test_git_applies_the_patch(start, old_middle, new_middle, end):
    old, new = start + old_middle + end, start + new_middle + end
    if old == new:
        return
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "text")
        file.write_bytes(old.encode())
        patch = "".join(unified_diff(Path("text"), old, new)).encode()
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=folder, check=True)
        assert file.read_bytes() == new.encode()


def test_a_moved_line_is_not_shown_as_a_change_of_all_between():
    lines = [f"{number}\n" for number in range(20)]
    patch = "".join(unified_diff(Path("text"), "".join(lines), "".join(lines[1:] + lines[:1])))
    assert [line for line in patch.splitlines()[2:] if line[0] in "+-"] == ["-0", "+0"]
