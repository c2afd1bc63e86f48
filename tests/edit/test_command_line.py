"""An edit that is given as words keeps their text, and a mistake is named by its argument."""

import pytest

from gxsmith.edit.changeset.command_line import changeset_from_words
from gxsmith.errors import GxsmithError
from support.editing import WORKFLOWS


@pytest.mark.parametrize(
    ("words", "start"),
    [
        (("relable", "to=a"), '"relable" is not a kind of edit'),
        (("relabel", "step=a"), "relabel: it needs `to`"),
        (("relabel", "to=a\u2028b", "stepp=a"), 'argument "stepp=a": relabel: it has no key "stepp"'),
        (("relabel", "step=a", "to=b", "to=c"), 'argument "to=b": "to" is given twice'),
        (("relabel", "step={tool: a, tool: b}", "to=c"), 'argument "step={tool: a, tool: b}": "tool" is given twice'),
        (("add-input", "label=a", "optional=perhaps"), 'argument "optional=perhaps": add-input: `optional`'),
        (("relabel", "=a"), '"=a" is not KEY=VALUE'),
    ],
)
def test_a_mistake_names_its_argument(words, start):
    with pytest.raises(GxsmithError) as error:
        changeset_from_words(words[0], words[1:])
    assert str(error.value).startswith(start)


def test_a_blocked_edit_has_no_line(gxsmith):
    result = gxsmith("edit", WORKFLOWS["ga"], "relabel", "step=Absent", "to=b", "--dry-run", "--offline")
    assert "command line: no " in result.output


@pytest.mark.parametrize(
    "value", ["a \u2028 b", "a\x85b", "a\x7f", "a\r\nb", "😀", "[a] #b", '"a" # b', "[a], [b]", "[a]\n"]
)
def test_text_is_kept_whole(value):
    [entry] = changeset_from_words("change-parameter", ["step=a", "parameter=b", f"value={value}"]).entries
    assert entry.edit.value == value
