changeset: 1
title: A shorter list, and the cleaned table as an output
edits:
  - kind: change-parameter
    input: Number of species
    value: 2
    expect:
      - {output: Top species, that: has_n_lines, n: 2}
  - {kind: expose-output, step: Drop empty counts, port: out_file1, label: Cleaned table}
