"""Write the table of what Galaxy's own tools take and give, so that data can be followed with no definition at hand.

Usage: python scripts/write_stock_ports.py FOLDER

FOLDER is the ``tools`` folder of an installed ``galaxy`` package. Only names, kinds and collection types are kept.
"""

import sys
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gxsmith.errors import GxsmithError
from gxsmith.flow.signatures import STOCK_PORTS, StockPorts
from gxsmith.tools.definition import Parameter, ToolOutput
from gxsmith.tools.state import every_parameter
from gxsmith.tools.xml import from_xml, load_file, reading
from gxsmith.workflow.tool_ids import ToolId

NOT_FOR_WORKFLOWS = {"data_source", "interactive", "data_export", "imp_exp"}


def definitions(folder):
    for path in sorted(folder.rglob("*.xml")):
        if NOT_FOR_WORKFLOWS & set(path.relative_to(folder).parts) or b"<tool " not in path.read_bytes():
            continue
        try:
            with reading(str(path)):
                root, _ = load_file(str(path))
                yield from_xml(ToolId(root.get("id")), root.get("version") or "1.0.0", root)
        except GxsmithError as error:
            print(f"left out: {error}", file=sys.stderr)


def agreed(records):
    """Those that are the same in every version of a tool, and in every case of its conditionals."""
    by_name = defaultdict(set)
    for record in records:
        by_name[record.name].add(record)
    return tuple(next(iter(variants)) for variants in by_name.values() if len(variants) == 1)


def stock_ports(versions):
    inputs = (
        Parameter(path, p.type, optional=p.optional, multiple=p.multiple, collection_types=p.collection_types)
        for definition in versions
        for path, p, _ in every_parameter(definition)
    )
    outputs = (
        replace(
            ToolOutput(output.name, output.type),
            collection_type=output.collection_type,
            collection_source=output.collection_source,
            format_source=output.format_source,
        )
        for definition in versions
        for output in definition.outputs
    )
    return StockPorts(tuple(parameter for parameter in agreed(inputs) if parameter.is_data), agreed(outputs))


def main(folder):
    tools = defaultdict(list)
    for definition in definitions(Path(folder)):
        tools[definition.id].append(definition)
    encode = msgspec.json.encode
    lines = [encode(tool_id) + b": " + encode(stock_ports(tools[tool_id])) for tool_id in sorted(tools)]
    STOCK_PORTS.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
