---
# A comment
label: Two words # why
doc: >-
  Folded text
  on two lines.

steps:
- id: first
  in: {input: "a/b", n: [1, 2]}
  state:
    text: |
      one
      two
    empty:
    n: 0x1F
-   'it''s': yes
    out:
      - - x
...
