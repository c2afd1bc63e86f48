- doc: Ten sightings of seven species, with the default length of the short list
  job:
    Sighting table:
      class: File
      path: test-data/sightings.tsv
      filetype: tabular
  outputs:
    Sighting count:
      asserts:
        has_line:
          line: "8"
    Top species:
      asserts:
        has_n_lines:
          n: 3
        has_line:
          line: "mallard\t14"
    Long lines:
      asserts:
        has_size: # gxsmith: weak
          min: 1
    Top names:
      asserts:
        has_size: # gxsmith: weak
          min: 1
