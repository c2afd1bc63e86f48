changeset: 1
title: Other steps and inputs
edits:
  - {kind: remove-comment, comment: Clean the table}
  - {kind: add-input, label: Stop words, format: [tabular], optional: true}
  - {kind: add-input, label: Count them, type: boolean, default: false}
  - {kind: set-input, input: Count them, default: true}
  - {kind: set-when, step: Count the sightings, source: Count them}
  - kind: add-step
    label: Sieve
    tool: sieve_moved
    version: "1.0"
    in: {input: Drop the header/out_file1, stop_words: {input: Stop words}}
    state: {min_length: 4}
  - {kind: rewire, step: Keep the top species, port: lineNum, source: null}
  - {kind: remove-input, input: Number of species}
  - {kind: change-parameter, step: Keep the top species, parameter: lineNum, value: 3}
  - {kind: remove-output, output: Species totals}
  - {kind: add-output, step: Sieve, port: kept, label: Long lines}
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
  - {kind: add-output, step: Take the names, port: Names, label: Top names}
  - kind: replace-tool
    step: Drop the header
    pin: {id: Show tail1, version: 1.0.1, state: {lineNum: "10", header: false}, outputs: [{name: out_file1, type: input}]}
