"""``gxsmith schema``."""

import json

import click

__all__ = ["command"]


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of change-sets, for editors.

    \b
    Examples:
      gxsmith schema > changeset.schema.json
    """
    from gxsmith.edit.changeset.model import changeset_schema

    click.echo(json.dumps(changeset_schema(), indent=2))
