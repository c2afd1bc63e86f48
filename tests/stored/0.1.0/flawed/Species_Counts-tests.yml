- doc: Test outline for species_counts
  job:
    input_table:
      class: File
      path: test-data/pond_A17.tsv
      filetype: tabular
  outputs:
    site_rows:
      asserts:
        has_text:
          text: mallard
        has_text:
          text: heron
    species_totals:
      asserts:
        has_n_lines:
          n: 3
