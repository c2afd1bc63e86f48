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
        - that: has_n_columns
          n: 2
        - that: not_has_text
          text: kestrel
        - that: has_size # gxsmith: weak
          min: 1
    Short list:
      asserts:
        - that: has_n_lines
          n: 2
        - that: has_line
          line: "mallard\t14"
    Table body:
      asserts:
        - that: has_size # gxsmith: weak
          min: 1
