class: GalaxyWorkflow
label: Every kind of output
inputs:
  Table: data
  Note: data
  Pairs: {type: collection, collection_type: "list:paired"}
  Tables: {type: collection, collection_type: list}
  Count: {type: int, min: 1, max: 5}
outputs:
  Text: {outputSource: Table}
  Same: {outputSource: Copy Same/out_file1}
  Sized: {outputSource: Copy Sized/out_file1}
  Matched: {outputSource: Copy Matched/out_file1}
  Xml: {outputSource: Copy Xml/out_file1}
  Json: {outputSource: Copy Json/out_file1}
  Zip: {outputSource: Copy Zip/out_file1}
  Hdf: {outputSource: Copy Hdf/out_file1}
  Image: {outputSource: Copy Image/out_file1}
  Nested: {outputSource: Pairs}
  Flat: {outputSource: Tables}
  Number: {outputSource: Count}
steps:
  Copy Same: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
  Copy Sized: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
  Copy Matched: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
  Copy Xml: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
  Copy Json: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
  Copy Zip: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
  Copy Hdf: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
  Copy Image: {tool_id: cat1, tool_version: 1.0.0, in: {input1: Table}}
