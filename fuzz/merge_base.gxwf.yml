# Small, so that a merge is quick and two random edits often meet. The target adds uuids and converts it to .ga.
class: GalaxyWorkflow
label: Base
release: "0.1"
inputs:
  Table: {type: data}
  Rows: {type: int, default: 3}
  Spare: {type: data}
outputs:
  Top species: {outputSource: Head/out_file1}
  Kept: {outputSource: Inner/Sorted}
steps:
  Head:
    tool_id: head
    tool_version: "1.0"
    in: {input: Table, lines: Rows}
    tool_state:
      header: false
      choice: {mode: default, __current_case__: 1, fallback: "no"}
      rules: [{from: a}, {from: b}]
    out: {out_file1: {rename: "${Rows} rows"}}
  Count the sightings:
    tool_id: count
    tool_version: "1.0"
    in: {input: Head/out_file1}
    tool_state: {unit: lines}
    out: {out_file1: {hide: true}}
  Inner:
    in: {Source: Head/out_file1}
    run:
      class: GalaxyWorkflow
      label: Inner
      inputs:
        Source: {type: data}
        More: {type: data, optional: true}
      outputs:
        Sorted: {outputSource: Sort/out_file1}
      steps:
        Sort:
          tool_id: sort
          tool_version: "1.0"
          in: {input: Source}
          tool_state: {order: DESC}
          out: {out_file1: {rename: Sorted rows}}
comments:
  - {type: frame, title: Start, contains_steps: [Head], position: [0, 0], size: [500, 300]}
report:
  markdown: |
    ```galaxy
    history_dataset_peek(output="Top species")
    ```
