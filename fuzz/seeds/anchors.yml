base: &base
  class: File
  tags: &tags [a, b]
one:
  <<: *base
  path: &p !!str 12
two: *base
? three
: - *p
  - *tags
