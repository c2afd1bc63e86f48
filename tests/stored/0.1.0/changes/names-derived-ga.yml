changeset: 1
edits:
  - kind: remove-output
    output: Sighting count
  - kind: remove-step
    step: Count the sightings
  - kind: relabel
    input: Sighting table
    to: Field notes
  - kind: relabel
    step: Drop the header
    to: Cut the header
  - kind: relabel
    output: Top species
    to: Short list
  - kind: relabel
    input:
      - Rank the species
      - Sightings
    to: Rows to rank
  - kind: relabel
    output:
      - Rank the species
      - Ranked totals
    to: Totals in order
  - kind: change-parameter
    step:
      - Rank the species
      - Sum the counts
    parameter: operations_0|opround
    value: 'no'
  - kind: change-parameter
    input: Number of species
    value: 2
  - kind: add-input
    type: text
    default: c3>0
    label: Rows to keep
    uuid: 95424e80-a3e6-4ed4-9ed1-98dfd36c01b4
  - kind: rewire
    step: Drop empty counts
    port: cond
    source:
      input: Rows to keep
  - kind: expose-output
    step: Cut the header
    port: out_file1
    label: Table body
  - kind: annotate
    step: Cut the header
    to: The header is one line.
  - kind: set-comment
    comment:
      index: 0
    text: Tidy the table
  - kind: add-comment
    text: Counts of 0 are dropped.
    style:
      position:
        - 0
        - 560
      size:
        - 400
        - 160
      color: none
    type: markdown
  - kind: set-metadata
    field: annotation
    value: This workflow sums sightings to generate a short list of species.
  - kind: set-metadata
    field: license
    value: Apache-2.0
  - kind: set-metadata
    field: tags
    value:
      - ecology
      - birds
  - kind: set-action
    step: Keep the top species
    port: out_file1
    action: rename
    value: The short list
