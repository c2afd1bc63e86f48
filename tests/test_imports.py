"""What import-linter's layers do not see: circles within a layer, and packages that no layer lists."""

import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("gxsmith", cache_dir=None)


def test_no_modules_import_each_other_in_a_circle(graph):
    """Imports inside functions and for type checking count too. A circle raises an error that names its modules."""
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_every_top_level_package_has_a_layer(graph):
    settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())
    [contract] = [each for each in settings["tool"]["importlinter"]["contracts"] if each["type"] == "layers"]
    listed = {f"gxsmith.{name.strip()}" for layer in contract["layers"] for name in layer.split("|")}
    packages = graph.find_children("gxsmith") - {"gxsmith.foundry", "gxsmith.__main__"}
    assert packages | graph.find_children("gxsmith.foundry") == listed
    assert "ignore_imports" not in contract
