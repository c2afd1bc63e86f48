# The wordings of an acceptance note that gxsmith acts on. A clause counts only if one rule matches all of it.
#
# In a pattern, (a | b) is a choice, [a] is optional, + and * repeat, <name> is a phrase and {name: ...} captures.
# A word also matches its form in -s or -es. O is an output's label, Q other quoted text, N a number, A the name of
# an assertion, W a word that is not among the `function_words`, and ANY any word.

spellings:
  {is: be, are: be, been: be, have: has, having: has, does: do, labeled: labelled, rerecorded: re-recorded,
   rerecord: re-record, nonempty: non-empty, behavior: behaviour, cannot: can not, "→": to, "->": to, "=": be, "==": be}
numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]

# Where a clause may end. The marks among them are then left out.
joiners: [and, but, so, while, whereas, because, since, therefore, hence, ",", ":", "(", ")", "—", "–", "-", "--"]

function_words:
  [and, or, but, so, be, has, do, in, "on", at, for, with, without, of, to, from, by, than, as, only, that, which, was,
   were, had, did, it, its, they, their, this, these, those, same, other, under, after, before, later, next, there]
denials: ["no", not, never, neither, nor, none, nothing, without, hardly, barely, scarcely]
# A condition holds back its whole sentence. A hedge holds back its clause, and the note if the clause names no output.
conditions:
  [if, unless, whether, when, whenever, once, until, assuming, assume, provided, providing, suppose, supposing, or,
   either, otherwise, except, depending, depends, although, though, case, "?"]
hedges:
  [may, might, could, would, can, perhaps, possibly, probably, likely, unlikely, maybe, presumably, hopefully, ideally,
   roughly, approximately, approx, about, around, "~", "≈", guess, guessed, estimate, estimated, think, thinks, believe,
   believes, doubt, doubts, unsure, sure, unknown, unclear, uncertain, unconfirmed, unverified, untested, confirmed,
   verified, tbd, tbc, todo, placeholder, example, e.g, illustrative, tentative, wrong, incorrect, mistaken, ignore,
   disregard, withdrawn, retracted, previously, formerly, today, currently, future, later, eventually, production,
   pin, pinning]

# Phrases that add nothing to a claim.
fillers: >-
  the | a | an | will | shall | should | must | also | all | both | then | thus | exactly | precisely | existing
  | baseline | current | be expected to | be going to | slightly | accordingly | intentionally | deliberately
  | by design | as (expected | intended) | as [a] (result | consequence) | literal | itself
  | (after | with) [this | the] (change | edit | update | change-set | swap | upgrade | bump)
  | (on | for | with | in) [the] [existing | current | bundled] test
    (data | dataset | input | fixture | run | read | sample | genome | image | job)
  | (on | for) the [existing | current | bundled] test W
  | on [the] [existing | current | bundled] test | somewhere | verbatim | at least once
  | (with | under | at) [the] (new | stricter | looser | higher | lower) [W] (threshold | cutoff | setting | value | key
    | parameter | filter | tool | version)
  | in [the] [existing | current | workflow] test [file | case]

# Phrases that say where a claim holds. They may stand anywhere in a clause.
places:
  test: "(in | for) test [case] {test: N}"
  every_test: "(in | for) (each | every) test [case]"
  element: "(in | for) [the] element {element: Q} | [the] element {element: Q} of | [the] {element: Q} element of"
  every_element: "(each | every) (element | dataset | file) (of | in) | (in | for) (each | every) (element | sample)"
  now: now
  still: still | continue to

phrases:
  value: Q | N
  values: <value> ([and | to] <value>)*
  texts: Q ([and] Q)*
  output: "[new | exposed] [workflow | top-level] [output] [named | labelled | called] O [<kind>]"
  kind: output | workflow output | collection | dataset | file | report | table
  lead: "[[new | updated] test | we] (assert | check | verify | confirm | ensure | expect) [that]"
  quotes: contain | include | show | mention | display | print | say | list | report | record | retain
  holds: <quotes> | has | keep | carry | carries
  counts: (has | contain | hold | be | keep | retain | exist with | come out (at | with) | end up with) [its | their]
  breakdown: >-
    (including | counting) [its] header [line | row] | [N] header [line | row] (plus | and) N <words> [per W]
    | N <words> (plus | and) [N] header [line | row] | N [line | row] (per | for each) W
  titled: named | called | titled | headed | reading | that read | for
  as_before: as before | as it (do | did) (today | now | before)
  text: text | string | substring | word | phrase | header | heading | title | marker | section | entry | tag
    | [header] field | column [name | header | heading] | header (text | word)
  lacks: (do not | no longer | not | never) (contain | include | show | mention | list) | contain no
  instead: "(instead of | rather than | not | was | previously | formerly | down from | up from)"
  unit: line | row | column | byte | element | dataset
  words: (W | Q | N) [W | Q | N] [W | Q] [W]
  reference: "(stored | old | previous | recorded | expected | test)* (file | output | one | result | value | version | image | run | original)"
  # "The baseline" is a filler, so nothing is left of it after "from".
  compared: >-
    (than [in] | from | to | as [in] | (compared | relative) (to | with) | against | versus) [before | <reference>]
    | than it (was | did) [before]
  redo: updated | regenerated | re-recorded | refreshed | loosened | relaxed | revised | replaced | adjusted | widened
    | re-baselined | rebaselined | recomputed | re-measured | changed | dropped | removed
  redoing: updating | regenerating | regeneration | re-recording | refreshing | loosening | relaxing | revising
    | adjusting | widening | re-baselining | update | new value
  same: unchanged | unaffected | untouched | unaltered | unmodified | identical | byte-identical | same | intact | valid
    | as before | as (it | they) (be | was | were)
  described: be [non-empty] (W | W W)
  part: header [line | row] | heading | title | first line
  source: "(ANY | ANY ANY | ANY ANY ANY | ANY ANY ANY ANY)"

# What a clause may be about.
subjects:
  outputs: "[content of] <output> ([and] <output>)* ['s content]"
  own: "[new | exposed | promoted | added | renamed] [workflow] (output | report | table | file | dataset)"
  earlier: "[it | they | (its | their) (content | html | text)]"
  everything: "[workflow | workflow 's | every] (output | result | behaviour)"
  others: "[every] (other | remaining) [N] [workflow] (output | result) | nothing else"
  setting: "[new] (value | box | checkbox | option | flag | switch)"
  tests: "[workflow] test [case | suite] | (its | test | test 's) (result | output) | [test] (run | job) | invocation"

# A subject that is some of an output's checks is made of these words, with labels, values and assertions' names.
check_nouns: [assertion, assertions, check, checks, bound, bounds, expectation, expectations, comparison, comparisons,
  asserted, expected, stored, golden, fixture, fixtures, tolerance, range, test, tests]
check_plurals: [assertions, checks, expectations]
check_links: ["on", of, for, in, against, its, their, "'s", old, output, outputs, and, to, value, values, count, counts,
  number, exact, exact-match, exact-file, content, recorded, reference]
aspects:
  size: [has_size]
  line: [has_n_lines]
  lines: [has_n_lines]
  row: [has_n_lines]
  rows: [has_n_lines]
  line-count: [has_n_lines]
  row-count: [has_n_lines]
  column: [has_n_columns]
  columns: [has_n_columns]
  column-count: [has_n_columns]
  text: [has_text, has_line, has_text_matching, has_line_matching]
  checksum: [checksum, md5]
  md5: [checksum, md5]
  hash: [checksum, md5]
  file: [file]
  files: [file]
  diff: [file]
  comparison: [file]
  image: [file]
  ftype: [ftype]
  datatype: [ftype]

# Only these, said of an output and not of its checks, mean that its content changes.
renewals: [regenerate, regenerated, regenerating, regeneration, re-record, re-recorded, re-recording, re-baselined,
  rebaselined, re-baselining]
# An output that gains or loses one of these keeps its content.
trappings: [tag, tags, name, names, label, labels, action, actions, annotation, annotations, description, source,
  consumer, consumers, flag, visibility]

units: {line: has_n_lines, column: has_n_columns, byte: has_size, element: element_count, dataset: element_count}
# Formats whose name is also Galaxy's one datatype for them.
formats: {png: png, svg: svg, pdf: pdf, jpg: jpg, jpeg: jpg}

# A clause that no rule matches is about the workflow's structure, and no matter for the tests, if it has a name or
# one of the `structure_words`, and none of the `result_words`.
structure_words:
  [step, steps, key, keys, parameter, parameters, input, inputs, default, port, ports, tool, tools, form, label,
   labelled, annotation, doc, connection, connections, connected, source, workflow, editor, version, selector, state,
   consumer, consumers, consumes, feeds, fed, subworkflow, pinned, setting, settings, wiring, validates, reach, reaches]
result_words:
  [test, tests, assertion, assertions, asserted, asserts, expected, checksum, result, results, report, reports, table,
   line, lines, row, rows, column, columns, contain, contains, bytes, size, change, changes, differ, differs, fewer,
   larger, smaller, file, files, plot, log]
# A clause that no rule matches is a statement of its own only if it has one of these.
verbs:
  [be, has, do, reads, read, runs, run, feeds, consumes, takes, uses, use, comes, shows, holds, keeps, keep, stays, stay,
   remains, remain, exists, exist, sets, receives, receive, carries, carry, points, offers, lists, appears, contains,
   contain, equals, matches, validates, passes, pass, produces, opens, gets, names, includes, reports, records, changes,
   change, differs, differ, completes, finishes, succeeds, goes, gains, loses, drops, accepts, emits, writes,
   reach, reaches]

# The first rule that matches, with a subject that is understood, gives a clause's meaning.
rules:
  - means: same
    example: "`Top rows` stays the same"
    pattern: >-
      <S> ((be | stay | remain) <same> [<compared>] | unchanged | [do] not (change | differ) [<compared>]
      | be not (changed | affected) | (pass | hold | apply | applies) [unchanged] | keep (its | their) content
      | need no (change | update) | do not need <redoing>)
  - means: same
    example: No change to `Top rows`
    pattern: "no (change | difference) (to | in) <S>"
  - means: same
    example: Neither `Top rows` nor `Names` changes
    pattern: "neither {subject: O (nor O)+} (change | differ | be affected)"
  - means: structure
    example: "`Top rows` is present"
    pattern: >-
      <S> (exist | remain | stay | appear | be [present | produced | there | exposed | visible | available | gone | absent]
      | be (non-empty | not empty) | non-empty | be not hidden | be no longer hidden
      | be [visible | top-level | labelled] [workflow] output | be (labelled | named | called) (O | Q)
      | (appear | be listed | be present) (among | in | as) [workflow | workflow 's] (output | history)
      | [be] (sourced | taken | fed) (from | by) <source> | come from <source> | keep its (source | label)
      | has (new (name | label) | same source) | succeed | finish | complete)
  - means: structure
    example: No output is called `Names`
    pattern: "no {subject: output} (be (labelled | named | called) (O | Q | W) | has (that | old) (name | label))"
  - means: structure
    example: The value is true
    pattern: >-
      {subject: [new] (value | box | checkbox | option | flag | switch)} (be | read)
      (true | false | on | off | ticked | unticked | enabled | disabled) [by default]
  - means: structure
    example: Nothing else changes
    pattern: "{subject: nothing else} (change | move | be touched)"
  - means: structure
    example: The workflow offers `Top rows`
    pattern: >-
      (workflow (has | offer | expose | gain | list | declare) | there be | test (address | use | refer to)
      | workflow output include) <S>
  - means: replace
    example: The line count asserted on `Top rows` goes from 3 to 2
    pattern: >-
      <S> (change | go | drop | fall | rise | grow | shrink | move | increase | decrease | [need to | has to] be <redo>)
      [from {old: <value>} [{unit: <unit>}]] to {new: <value>} [{unit: <unit>}]
  - means: replace
    example: The `wren` check on `Top rows` is replaced by `robin`
    pattern: "<S> [need to | has to] be replaced (by | with) {new: <value>}"
  - means: replace
    example: Update the `has_n_lines` assertion on `Top rows` from 3 to 2
    pattern: "(update | change | set) <S> [from {old: <value>}] to {new: <value>} [{unit: <unit>}]"
  - means: count
    example: "`Top rows` has 2 lines instead of 3"
    pattern: >-
      <S> (<counts> | [<described>] with | <described> of) {new: N} {unit: <unit>} [long] [<breakdown>]
      [<instead> {old: N} [<unit>] | <as_before>]
  - means: count
    example: The test yields 2 lines in `Top rows`
    pattern: "(test [run] (yield | give | produce) | there be | expect) {new: N} {unit: <unit>} in <S>"
  - means: count
    example: "`Top rows` has at least 4 lines"
    pattern: >-
      <S> (has | contain | hold | be) ((at least | no fewer than) {least: N} | (at most | no more than) {most: N}
      | more than {above: N} | (fewer | less) than {below: N} | between {least: N} and {most: N}) {unit: <unit>}
  - means: count
    example: "`Top rows` has 3 lines and 2 columns"
    pattern: "{new: N} {unit: <unit>}"
    continues: count
  - means: replace
    example: The line count of `Top rows` is 2
    pattern: "<S> (be | become | equal | expect) {new: <value>} [{unit: <unit>}] [<instead> {old: <value>}]"
  - means: line
    example: "`Top rows` has the line `wren 9`"
    pattern: "<S> (<holds> | gain) [header] line [reading | that read] {texts: <texts>}"
  - means: text
    example: "`Top rows` contains the text `robin`"
    pattern: >-
      <S> ((<holds> | gain) (<text> [<titled>] {texts: <texts> | O} | {texts: <texts>} (<text> | in [its] <part>)
      | (row | line) for {texts: <texts>}) | <quotes> {bare: <texts>}
      | [<described>] (containing | that contain) [<text>] {bare: <texts>}
      | (start | begin | open | end) with [<text> | line] {texts: Q}) [<instead> {old: Q} | <as_before>]
  - means: text
    example: "`robin` appears in `Top rows`"
    pattern: "[<text>] {bare: <texts>} (appear | occur | be found | be present) in <S>"
  - means: text
    example: The header of `Top rows` includes `count`
    pattern: "(<part> of <S> | {subject: O} 's <part>) (<quotes> | read | start with) [<text>] {texts: <texts>}"
  - means: text
    example: "`Top rows` contains `wren`, and its header includes `count`"
    pattern: "its <part> (<quotes> | read | start with) [<text>] {texts: <texts>}"
  - means: no_text
    example: "`Top rows` no longer contains `wren`"
    pattern: "<S> <lacks> [<text>] {texts: Q}"
  - means: no_text
    example: "`wren` no longer appears in `Top rows`"
    pattern: "[<text>] {texts: Q} ((no longer | do not) (appear | occur) in | be (absent | gone) from) <S>"
  - means: assertion
    example: "`Top rows` passes `has_text: robin`"
    pattern: "<S> (pass | satisfy | satisfies | get) {family: A} [assertion | check] [with | of | for] {new: <value>}"
  - means: assertion
    example: Assert `has_n_lines` 2 on `Top rows`
    pattern: "[add] {family: A} [assertion | check] [with | of | for] {new: <value>} (on | to | for) <S>"
  - means: format
    example: "`Top rows` is a PNG"
    pattern: >-
      <S> (be {format: W} [file | image | document] [<instead> W] | (has | be of | with) (datatype | ftype | format)
      {datatype: Q})
  - means: invalid
    example: The size bounds of `Top rows` no longer apply
    pattern: >-
      <S> (no longer (apply | applies | hold | pass | match | fit | be valid) | be no longer (valid | correct | right)
      | (do not | not) (apply | hold | pass) (any more | anymore | any longer) | fail | break
      | (be | become) (invalid | invalidated | stale | obsolete | outdated | out of date)
      | [need to | has to] be <redo> | (need | require) <redoing>)
  - means: invalid
    example: Regenerate the expected file of `Top rows`
    pattern: "(update | regenerate | re-record | refresh | loosen | relax | widen | [this | it] invalidate) <S>"
  - means: changes
    example: "`Top rows` has fewer lines than before"
    pattern: >-
      <S> ((change | differ | grow | shrink | shift | increase | decrease | drop | rise | fall | go (up | down)
      | (be | get | become) (different | longer | shorter | larger | bigger | smaller)
      | <holds> (fewer | more | less | different | extra | additional | N (more | fewer | extra | additional)) <words>
      | (gain | lose) <words>) [<compared>] | no longer match [<reference>]
      | no longer (<holds> | start with | end with) <words>)
  - means: changes
    example: There are fewer rows in `Top rows`
    pattern: "[there be] (fewer | more) <words> [appear | remain | be (reported | expected)] in <S>"
  - means: changes
    example: This changes `Top rows`
    pattern: "(this [edit] | edit) (change | alter) <S>"
