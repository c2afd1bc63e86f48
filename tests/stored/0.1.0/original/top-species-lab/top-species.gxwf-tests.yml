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
    Species totals:
      asserts:
        has_n_lines:
          n: 6
        has_n_columns:
          n: 2
        not_has_text:
          text: kestrel # its only count is 0
    Top species:
      asserts:
        has_n_lines:
          n: 3
        has_line:
          line: "mallard\t14"
