- doc: Ten sightings of seven species, with the default length of the short list
  job:
    Field notes:
      class: File
      path: test-data/sightings.tsv
      filetype: tabular
    Rows to keep: c3>0
  outputs:
    Species totals:
      asserts:
        has_n_columns:
          n: 2
        not_has_text:
          text: kestrel # its only count is 0
        has_size: # gxsmith: weak
          min: 1
    Short list:
      asserts:
        has_n_lines:
          n: 2
        has_line:
          line: "mallard\t14"
    Table body:
      asserts:
        has_size: # gxsmith: weak
          min: 1
