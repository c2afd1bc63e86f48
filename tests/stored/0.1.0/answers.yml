# Fill in "by", and a status and a reason for each item that you can judge. Then review again with --answers.
# A status is pass, needs attention or not applicable. With "severity: required", needs attention asks for a fix.
answers:
  - workflow: "flawed/Species_Counts.ga"
    by: The reviewer
    items:
      # Genericity: It can be run without a tutorial
      #   examples/flawed/Species_Counts.ga:15: neither help text nor the README explains "input_table"
      - item: 8
        status: pass
        reason: Read and found sufficient.
      # README: It links to tutorials or other material
      #   examples/flawed/README.md:1: it has no link, and whether a tutorial exists cannot be told offline
      - item: 23
        status: pass
        reason: Read and found sufficient.
    sha256:
      "Species_Counts.ga": "46edb6624f9fc38d98ea41dfa7b35080aa8e4ceb4723d465dfb0a50e9500e54b"
      "README.md": "e39154bd49c2774c156654616c78e8b2fc21cda0c14f1ae11fa219f0a8b9d132"
      "CHANGELOG.md": "f90cbff1afd80ad093d0e353ebfa56989f21642382b7e37eb7d9c736e81f0a63"
      "Species_Counts-tests.yml": "0f2bb3528586912807932fec1c7a80ca07ad73407653f11125413955f798e298"
