changeset: 1
edits:
  - kind: remove-output
    output: Species totals
  - kind: remove-input
    input: Number of species
  - kind: replace-tool
    step: Drop the header
    pin:
      id: Show tail1
      version: 1.0.1
      state:
        lineNum: '10'
        header: false
  - kind: add-input
    type: data
    optional: true
    format:
      - tabular
    label: Stop words
  - kind: add-input
    type: boolean
    default: true
    label: Count them
  - kind: add-step
    label: Sieve
    in:
      input:
        step: Drop the header
        port: out_file1
      stop_words:
        input: Stop words
    pin:
      id: sieve_moved
      version: '1.0'
      state:
        min_length: 4
        mode: keep
        pattern: .
  - kind: add-subworkflow
    label: Take the names
    in:
      Totals:
        step: Keep the top species
        port: out_file1
    workflow:
      class: GalaxyWorkflow
      label: Names
      inputs:
        Totals: data
      outputs:
        Names:
          outputSource: First column/out_file1
      steps:
        First column:
          tool_id: Cut1
          tool_version: 1.0.2
          in:
            input: Totals
          state:
            columnList: c1
            delimiter: T
  - kind: set-when
    step: Count the sightings
    when: $(inputs.when)
  - kind: rewire
    step: Count the sightings
    port: when
    source:
      input: Count them
  - kind: rewire
    step: Keep the top species
    port: lineNum
    source: null
  - kind: change-parameter
    step: Keep the top species
    parameter: lineNum
    value: 3
  - kind: expose-output
    step: Sieve
    port: kept
    label: Long lines
  - kind: expose-output
    step: Take the names
    port: Names
    label: Top names
  - kind: remove-comment
    comment:
      index: 0
