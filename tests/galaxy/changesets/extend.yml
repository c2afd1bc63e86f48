changeset: 1
title: A second table, new steps, and another tool
edits:
  - {kind: remove-comment, comment: Clean the table}
  - kind: add-input
    label: Late sightings
    format: [tabular]
    test_data: {class: File, filetype: tabular, contents: "pond\tteal\t8\n"}
  - kind: add-step
    label: Join the tables
    tool: cat1
    in: {input1: Drop the header/out_file1, queries_0|input2: Late sightings}
    expect:
      - {output: Sighting count, that: has_line, line: "8", negate: true}
      - {output: Sighting count, that: has_line, line: "9"}
      - {output: Species totals, that: has_n_lines, n: 7}
  - {kind: rewire, step: Drop empty counts, port: input, source: Join the tables/out_file1}
  - {kind: add-output, step: Join the tables, port: out_file1, label: All sightings}
  - {kind: add-input, label: Count them, type: boolean, default: false}
  - {kind: set-input, input: Count them, default: true}
  - {kind: set-when, step: Count the sightings, source: Count them}
  - {kind: rewire, step: Keep the top species, port: lineNum, source: null}
  - {kind: remove-input, input: Number of species}
  - {kind: change-parameter, step: Keep the top species, parameter: lineNum, value: 3}
  - {kind: remove-output, output: Top species}
  - kind: add-subworkflow
    label: Take the names
    in: {Totals: Keep the top species/out_file1}
    workflow:
      class: GalaxyWorkflow
      label: Names
      inputs: {Totals: data}
      outputs: {Names: {outputSource: First column/out_file1}}
      steps:
        First column: {tool_id: Cut1, tool_version: 1.0.2, in: {input: Totals}, state: {columnList: c1, delimiter: T}}
  - kind: add-output
    step: Take the names
    port: Names
    label: Top names
    expect: [{output: Top names, that: has_line, line: teal}, {output: Top names, that: has_n_lines, n: 3}]
  - kind: replace-tool
    step: Drop the header
    tool: Show tail1
    state: {lineNum: 10}
    drop: [num_lines]
  - kind: insert-step
    label: Pass the totals on
    tool: cat1
    before: Take the names
    port: Totals
    in_port: input1
    out_port: out_file1
  - kind: replace-subworkflow
    step: Take the names
    workflow:
      class: GalaxyWorkflow
      label: Names
      inputs: {Totals: data}
      outputs: {Names: {outputSource: Copy/out_file1}}
      steps:
        First column: {tool_id: Cut1, tool_version: 1.0.2, in: {input: Totals}, state: {columnList: c1, delimiter: T}}
        Copy: {tool_id: cat1, tool_version: 1.0.0, in: {input1: First column/out_file1}}
