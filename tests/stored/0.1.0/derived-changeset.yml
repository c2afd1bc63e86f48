changeset: 1
edits:
  - kind: change-parameter
    input: Number of species
    value: 2
  - kind: expose-output
    step: Drop empty counts
    port: out_file1
    label: Cleaned table
