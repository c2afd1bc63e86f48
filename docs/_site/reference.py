"""A Sphinx extension that writes the reference from the code, each time that the site is built.

A page marks the place with ``<!-- generated: NAME -->`` and ``<!-- end -->``. The text between the two marks is for
readers of the plain repository, and the site has the reference in its place.
"""

import inspect
import re

import click

import gxsmith
from gxsmith.cli.main import cli
from gxsmith.document.markdown import fence
from gxsmith.render.kinds import kind_topics

MARKED_PLACE = re.compile(r"<!-- generated: (\w+) -->.*?<!-- end -->", re.DOTALL)
HELP_WIDTH = 88


def commands_reference():
    """The help of every command."""
    root = click.Context(cli, info_name="gxsmith", terminal_width=HELP_WIDTH)
    return "\n\n".join(_subcommand_entries(root))


def _subcommand_entries(group):
    for name in group.command.list_commands(group):
        command = group.command.get_command(group, name)
        context = click.Context(command, group, info_name=name)
        yield f"### {context.command_path}\n\n{fence(command.get_help(context), 'text')}"
        if isinstance(command, click.Group):
            yield from _subcommand_entries(context)


def edits_reference():
    """What ``gxsmith explain`` says of every kind of edit."""
    return "\n\n".join(entry for _title, entry in kind_topics().values())


def python_reference():
    """Directives that make Sphinx describe every public function and type."""
    functions, types = [], []
    for name in gxsmith.__all__:
        value = getattr(gxsmith, name)
        if inspect.isfunction(value):
            functions.append(f".. autofunction:: gxsmith.{name}")
        elif inspect.isclass(value):
            options = [":members:", ":undoc-members:", ":show-inheritance:", ":exclude-members: __init__, __new__"]
            types.append("\n   ".join([f".. autoclass:: gxsmith.{name}", *options]))
        else:
            types.append(f".. autodata:: gxsmith.{name}")
    sections = {"Functions": functions, "Types": types}
    return "\n\n".join(
        f"### {title}\n\n" + fence("\n\n".join(directives), "{eval-rst}") for title, directives in sections.items()
    )


REFERENCES = {"commands": commands_reference, "edits": edits_reference, "python": python_reference}


def fill_in(app, page, source):
    """Put the reference into each marked place of a page."""
    source[0] = MARKED_PLACE.sub(lambda mark: REFERENCES[mark[1]](), source[0])


def setup(app):
    app.connect("source-read", fill_in)
    return {"parallel_read_safe": True}
