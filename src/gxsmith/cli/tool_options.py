"""The options that say where tool definitions come from, for every command that uses them."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from gxsmith.cli.options import PATH

__all__ = ["tool_options"]

_OPTIONS = [
    click.option(
        "--tool-shed", "sheds", metavar="URL", multiple=True, help="Take tool definitions from this Tool Shed."
    ),
    click.option("--galaxy-url", metavar="URL", help="Take them from this Galaxy. A key is read from GALAXY_API_KEY."),
    click.option(
        "--tool-dir",
        "folders",
        metavar="DIR",
        multiple=True,
        type=PATH,
        help="Take them from the tool XML in this folder. May be repeated.",
    ),
    click.option("--offline", is_flag=True, help="Contact no server; use what is cached."),
]


def tool_options(*, main_shed: bool) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add the options to a command, which gets one argument for them all: ``toolbox``, with a progress bar.

    When the user names no source, a command with ``main_shed`` asks the main Tool Shed, and one without reads the
    cache alone. Nothing is contacted until the toolbox is asked.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def run(
            *arguments: Any,
            sheds: tuple[str, ...],
            galaxy_url: str | None,
            folders: tuple[Path, ...],
            offline: bool,
            **others: Any,
        ) -> Any:
            from gxsmith.tools.toolbox import Toolbox

            if not (main_shed or sheds or galaxy_url or folders):  # the cache answers at once, and needs no bar
                return command(*arguments, toolbox=Toolbox(offline=True), **others)
            from gxsmith.cli.progress import progress_bar

            key = os.environ.get("GALAXY_API_KEY")
            with (
                progress_bar() as progress,
                Toolbox(sheds, galaxy_url, folders, galaxy_key=key, offline=offline, progress=progress) as toolbox,
            ):
                return command(*arguments, toolbox=toolbox, **others)

        for option in reversed(_OPTIONS):
            run = option(run)
        return run

    return decorate
