"""Write gxsmith's table of datatypes from Galaxy's own registry.

Run it with a Python that has Galaxy installed, such as the one that the tests with real servers set up:

    GALAXY_PYTHON scripts/write_datatypes.py > src/gxsmith/tools/datatypes.txt
"""

from collections.abc import Iterator
from importlib.metadata import version
from importlib.resources import files

from galaxy.datatypes.registry import Registry

HEADER = """\
# Written by scripts/write_datatypes.py from the registry of Galaxy {version}. Do not edit.
# DATATYPE: the other datatypes that it counts as > the datatypes that Galaxy converts it to"""
ANY = "data"


def load_registry() -> Registry:
    """The datatypes of a Galaxy with its default settings."""
    registry = Registry()
    settings = files("galaxy.config") / "sample" / "datatypes_conf.xml.sample"
    registry.load_datatypes(
        root_dir=str(files("galaxy.datatypes")),
        config=str(settings),
        use_display_applications=False,
        use_build_sites=False,
    )
    # A running Galaxy does this as it loads each converter's tool.
    for tool_file, source, target in registry.converters:
        registry.datatype_converters.setdefault(source, {})[target] = tool_file
    return registry


def rows(registry: Registry) -> Iterator[str]:
    """One line for each datatype."""
    datatypes = dict(sorted(registry.datatypes_by_extension.items()))
    for name, datatype in datatypes.items():
        others = [other for other in datatypes if other not in (name, ANY)]
        parents = [other for other in others if datatype.matches_any([datatypes[other]])]
        targets = [other for other in others if other in registry.get_converters_by_datatype(name)]
        conversions = [">", *targets] if targets else []
        yield " ".join([f"{name}:", *parents, *conversions])


if __name__ == "__main__":
    print(HEADER.format(version=version("galaxy-data")))
    print("\n".join(rows(load_registry())))
