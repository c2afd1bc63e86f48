edits:
  - {kind: expose-output, step: Drop empty counts, port: out_file1, label: Cleaned table}
  - {kind: change-parameter, step: No such step, parameter: cond, value: c2>1}
  - {kind: add-step, label: Sieve, tool: sieve_added, in: {input: Drop empty counts/out_file1}}
