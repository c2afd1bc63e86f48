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
    Top species:
      asserts:
        - that: has_n_lines
          n: 3
        - that: has_line
          line: "mallard\t14"
    Long lines:
      asserts:
        - that: has_size # gxsmith: weak
          min: 1
    Top names:
      asserts:
        - that: has_size # gxsmith: weak
          min: 1
