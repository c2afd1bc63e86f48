"""Build the submission that a check's example describes. gxsmith.validation.engine explains the form."""

import shutil
from pathlib import Path

import yaml

from gxsmith.document import load, parse
from gxsmith.submission.discovery import expected_test_file
from support.folders import commit_all

__all__ = ["EXAMPLES", "build_example"]

EXAMPLES = Path(__file__).parents[2] / "examples"
_REMOVED = "<removed>"
_LARGE = "<large>"


def build_example(example, root, like=""):
    """Write an example under ``root``, and return the arguments that check it. ``like`` may choose the base too."""
    changes = yaml.safe_load(example) or {}
    files = {key.split(" > ")[0] for key in changes or yaml.safe_load(like) or {}}
    name, ending = ("top-species-lab", ".gxwf.yml") if "workflow" in files else ("top-species", ".ga")
    folder = root / changes.pop("folder", name)
    shutil.copytree(EXAMPLES / name, folder)
    shutil.copytree(EXAMPLES / ".github", root / ".github")
    descriptor = folder / f"top-species{ending}"
    aliases = {"workflow": descriptor, "ga": descriptor, "tests": expected_test_file(descriptor)}
    target, options = changes.pop("target", descriptor.name), changes.pop("options", [])

    def apply(changes):
        for key, value in changes.items():
            file, *route = key.split(" > ")
            _change(aliases.get(file, folder / file), route, value)

    if "base" in changes:
        apply(changes.pop("base"))
        commit_all(root)
        options = [*options, "--base", "HEAD"]
    apply(changes)
    return [folder / target, *(folder / option if (folder / option).exists() else option for option in options)]


def _change(path, route, value):
    if route:
        copy = load(path).edit()
        _set(copy.data, route, value)
        path.write_text(copy.text(), encoding="utf-8")
    elif value == _REMOVED:
        path.unlink()
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        text = "ACGT\n" * 250_000 if value == _LARGE else value if isinstance(value, str) else yaml.safe_dump(value)
        path.write_text(text, encoding="utf-8")


def _set(holder, route, value):
    key = int(route[0]) if isinstance(holder, list) else route[0]
    if len(route) > 1:
        inner = holder[key] if isinstance(holder, list) else holder.setdefault(key, {})
        if isinstance(inner, str):
            copy = parse(inner, "tool_state.json").edit()
            _set(copy.data, route[1:], value)
            holder[key] = copy.text()
        else:
            _set(inner, route[1:], value)
    elif value == _REMOVED:
        del holder[key]
    else:
        holder[key] = value
