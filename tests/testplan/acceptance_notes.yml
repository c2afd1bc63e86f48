# Acceptance notes on an edit of the step Sort, which reaches "Top rows" and not "Names", grouped by their effect.
# The test checks "Top rows" for 3 lines, the texts "wren" and "total 59230", 2 columns and a size of 30k to 50k.
# `loosened` and `pinned` are all that may happen to the checks. `left` is whether some words are listed as unresolved.
- loosened: [has_n_lines 3, has_size None]
  left: false
  notes:
    - "`Top rows` changes."
    - "`Top rows` differs from the baseline."
    - "`Top rows` is shorter than in the baseline; `Names` is identical to the baseline."
    - "`Top rows` changes compared with the previous run, but `Names` does not differ from the baseline."
    - "`Top rows` no longer matches the baseline."
    - "Top rows has fewer lines, but `Names` is unchanged."
    - "“Top rows” will differ from the stored expected file."
    - "**Top rows** is expected to shrink."
    - "`column` reads `1`, so `Top rows` changes accordingly."
    - "The number of birds in `Top rows` decreases."
    - "`Top rows` no longer starts with the header."
    - "The contents of `Top rows` are different; `Names` is not affected."
    - "There are fewer rows in `Top rows`."
    - "The output 'Top rows' gains rare species."
    - "The key reads `1`. The `Top rows` output will be shorter than before."
    - "`Top rows` and `Names` will both change."
    - "`Top rows` changes; all other outputs are unchanged."
    - "This changes `Top rows`."
    - "`Top rows` exists. It is larger."
    - "- `column` is `1`\n- `Top rows` changes"
- loosened: [has_size None]
  left: false
  notes:
    - "The existing size bounds (30k–50k) no longer apply."
    - "The size check on `Top rows` must be loosened."
    - "The `has_size` assertion on `Top rows` needs updating."
    - "`Top rows` differs, but still has 3 lines."
    - "`Top rows` changes; its `has_n_lines` assertion still holds."
    - "Widen the size bounds on `Top rows`."
    - "The file size assertion for `Top rows` is stale."
- loosened: [has_text total 59230]
  left: false
  notes:
    - "The base count asserted on `Top rows` (`59230`) will change and needs to be re-recorded."
    - "The `total 59230` check on `Top rows` no longer holds."
    - "The assertion `has_text: total 59230` will fail."
- loosened: [has_n_lines 3]
  left: false
  notes:
    - "The line-count assertion on `Top rows` has to be updated."
    - "`has_n_lines` on `Top rows` won't hold any more."
    - "The expected number of lines (3) in `Top rows` is obsolete."
- loosened: [has_n_lines 3, has_text wren, has_text total 59230, has_n_columns 2, has_size None]
  left: false
  notes:
    - "`Names` stays the same; the assertions on `Top rows` must be updated."
    - "The existing checks of `Top rows` no longer apply."
- loosened: [has_text wren, has_text total 59230]
  left: false
  notes:
    - "The `has_text` assertions on `Top rows` need to be re-recorded."
- pinned: [has_n_lines 2]
  left: false
  notes:
    - "`Top rows` has 2 lines."
    - "`Top rows` has 2 lines for the test molecule."
    - "`Top rows` has exactly two lines on the test data."
    - "The test asserts that `Top rows` has 2 lines."
    - "The line count of `Top rows` is 2."
    - "The `has_n_lines` assertion on `Top rows` goes from 3 to 2."
    - "Update the `has_n_lines` assertion on `Top rows` from `3` to `2`."
    - "The expected line count for `Top rows` becomes 2 (was 3)."
    - "In test 1, `Top rows` has 2 lines."
    - "`Top rows` passes `has_n_lines: 2`."
    - "`column` reads `1`; `Top rows` is present and has 2 lines and 2 columns."
    - "`Top rows` should contain 2 lines."
    - "`Top rows` is a tabular file with 2 lines."
    - "With the new sort key, `Top rows` has 2 lines."
    - "A test run yields 2 lines in `Top rows`."
- pinned: [has_n_lines 2]
  loosened: [has_size None]
  left: false
  notes:
    - "`Top rows` now has 2 lines."
    - "`Top rows` has 2 lines instead of 3."
    - "`Top rows` has 2 rows (was 3)."
    - "`Top rows` drops from 3 to 2 lines."
    - "`Top rows` has 2 lines, not 3."
- pinned: [has_n_lines 1200]
  left: false
  notes: ["`Top rows` has 1,200 lines."]
- pinned: [has_text robin]
  left: false
  notes:
    - "`Top rows` contains `robin`."
    - "The value is true. `Top rows` still contains the text `robin`."
    - "The sightings still reach the sorter, and `Top rows` contains `robin`."
    - "The box is unticked by default. `Top rows` contains `robin`."
    - "`Top rows` is non-empty and contains the text \"robin\"."
    - "`robin` appears in `Top rows`."
    - "Verify that `Top rows` includes the string `robin`."
    - "`Top rows` contains `wren` and `robin`."
    - "`Top rows` contains `robin` and `column` reads `1`."
    - "Assert `has_text` `robin` on `Top rows`."
    - "`Top rows` starts with `robin`."
    - "The `has_text: wren` assertion on `Top rows` no longer holds and should be replaced by `robin`."
    - "`Top rows` is an HTML file containing `robin`."
    - "`Top rows` appears among the workflow outputs and its header includes `robin`."
    - "The test should assert that `Top rows` contains `robin`."
- pinned: [has_text Names]
  left: false
  notes: ["`Top rows` contains the text `Names`."]
- pinned: [has_text may change. Not really]
  left: false
  notes: ["`Top rows` contains `may change. Not really`."]
- pinned: [has_text total 61000]
  left: false
  notes: ["The value asserted on `Top rows` changes from `59230` to `61000`."]
- pinned: [has_text robin]
  loosened: [has_n_lines 3, has_size None]
  left: false
  notes: ["`Top rows` contains `robin` instead of `wren`.", "`Top rows` now contains `robin`."]
- pinned: [not_has_text wren]
  loosened: [has_n_lines 3, has_size None]
  left: false
  notes: ["`Top rows` no longer contains `wren`.", "`wren` no longer appears in `Top rows`."]
- pinned: [not_has_text crow]
  left: false
  notes: ["`Top rows` does not contain `crow`.", "`Top rows` contains no `crow`.", "`Top rows` doesn't include the word `crow`."]
- pinned: [has_line robin 9]
  left: false
  notes: ["`Top rows` has the line `robin 9`."]
- loosened: [has_size None]
  left: true
  notes: ["`Top rows` is a PNG; the existing size bounds (30k–50k) no longer apply."]
- pinned: [has_n_lines None]
  left: false
  notes: ["`Top rows` has at least 4 lines.", "`Top rows` has between 10 and 20 lines."]
- left: false
  notes:
    - "`Top rows` is unchanged."
    - "`Top rows` does not change."
    - "`Top rows` won't differ."
    - "No change to `Top rows`."
    - "Neither `Top rows` nor `Names` changes."
    - "`Top rows` still passes after the change."
    - "After this change, `Top rows` is produced."
    - "`Top rows` still has 3 lines."
    - "`Top rows` has at least 1 line."
    - "`Top rows` remains byte-identical."
    - "The existing assertions on `Top rows` still pass."
    - "The size bounds on `Top rows` do not need updating."
    - "The existing tests still pass."
    - "`column` reads `1` and is no longer connected."
    - "The step `Top rows` is labelled `Order`."
    - "The run form has two inputs."
- left: true
  notes:
    - "`Top rows` may change."
    - "`Top rows` probably has 2 lines."
    - "`Top rows` has about 2 lines."
    - "`Top rows` has ~2 lines."
    - "`Top rows` has 2 lines or 4."
    - "`Top rows` has 2 lines?"
    - "`Top rows` has 2 lines (to be confirmed)."
    - "`Top rows` has 2 lines. That is only a guess."
    - "`Top rows` has 2 lines; nobody has checked."
    - "`Top rows` has 2 lines. Scratch that."
    - "`Top rows` has 2 lines per sample."
    - "`Top rows` has 2 lines, plus a header."
    - "`Top rows` has 2 lines on the full data set."
    - "On real data, `Top rows` has 2 lines."
    - "`Top rows` has 2 rows."
    - "`Top rows` had 2 lines."
    - "`Top rows` used to contain `robin`."
    - "`Top rows` does not have 2 lines."
    - "`Top rows` still has 2 lines."
    - "`Top rows` is unchanged and has 2 lines."
    - "`Top rows` must not shrink."
    - "`Top rows` does not have fewer lines."
    - "`Top rows` changes, but not on the test data."
    - "`Top rows` changes only for unsorted tables."
    - "`Top rows` changes. `Top rows` is unchanged."
    - "`Top rows` changes; on the test data, however, `Top rows` is not expected to."
    - "If the counts tie, `Top rows` changes."
    - "When `Length` is 2, `Top rows` has 2 lines."
    - "With `Length` set to 2, `Top rows` has 2 lines."
    - "Check whether `Top rows` changes."
    - "Do not assert that `Top rows` contains `robin`."
    - "Do not loosen the size bounds on `Top rows`."
    - "It is not true that `Names` exists and `Top rows` changes."
    - "Nothing in `Names` and `Top rows` changes."
    - "No row of `Top rows` contains `robin`."
    - "`Top rows` has the same lines, and the log changes."
    - "`Top rows` is produced and the log changes."
    - "`Top rows` is now listed in the report."
    - "The output changes."
    - "The label of `Top rows` changes."
    - "The step that feeds `Top rows` changes."
    - "`Top rws` has 2 lines."
    - "`Names` has 2 lines instead of 3 in test 4."
    - "The size bounds (10k–20k) no longer apply."
    - "The `has_text` assertion on `Top rows` must be updated."
    - "The checksum assertion on `Top rows` is stale."
    - "The line count asserted on `Top rows` goes from 7 to 2."
    - "`Top rows` contains `chr1...`."
    - "`Top rows` contains `Names`."
    - "Birds in `Top rows` are sorted by name."
    - "`Top rows` is fine without 2 lines."
    - "`Top rows` is unlikely to contain `robin`."
    - "The report contains `robin`."
    - "The table is unchanged or has 2 lines."
    - "`Top rows` gains a tag."
    - "`Top rows` is removed."
    - "`Top rows` fails."
    - "`Top rows` has 2 lines. `Top rows` has 4 lines."
    - "`Top rows` contains `<sample name>`."
    - "`Top rows` exists and is sorted by `name`."
    - "~~`Top rows` has 2 lines.~~"
    - "`Top rows` ändert sich."
- pinned: [has_text robin]
  left: false
  notes:
    - "`Top rows` has the header field `robin`."
    - "`Top rows` has a column named `robin`."
    - "`Top rows` has `robin` in its header."
    - "`Top rows` includes a row for `robin`."
    - "The run succeeds and `Top rows` lists `robin`."
    - "No output is called `old`; on the existing test, `Top rows` contains `robin` at least once."
- pinned: [has_n_lines 4]
  left: false
  notes:
    - "`Top rows` has 4 lines (header plus 3 birds)."
    - "`Top rows` ends up with 4 lines including the header."
    - "`Top rows` has 4 lines, one per bird."
- left: true
  notes:
    - "`Top rows` has 4 lines plus the header."
    - "`Top rows` has 4 lines per bird."
