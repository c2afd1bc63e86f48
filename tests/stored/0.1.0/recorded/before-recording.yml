- doc: Ten sightings of seven species, with the default length of the short list
  job:
    Sighting table:
      class: File
      path: test-data/sightings.tsv
      filetype: tabular
  outputs:
    Sighting count:
      asserts:
        - that: has_line
          line: "8"
    Species totals:
      asserts:
        - that: has_n_lines
          n: 6
        - that: has_n_columns
          n: 2
        - that: not_has_text
          text: kestrel
    Top species:
      asserts:
        - that: has_n_lines
          n: 2
        - that: has_line
          line: "mallard\t14"
    Cleaned table:
      asserts:
        - that: has_size # gxsmith: weak
          min: 1
