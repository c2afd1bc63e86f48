# Which licences let anyone use a workflow, in teaching and for profit. Case does not matter.

# Families that do, by their SPDX identifier without its version.
free: [
  0BSD, AFL, AGPL, Apache, Artistic, BlueOak, BSD, BSD-1-Clause, BSD-2-Clause, BSD-2-Clause-Patent, BSD-3-Clause,
  BSD-3-Clause-Clear, BSD-4-Clause, BSL, CC-BY, CC-BY-SA, CC0, CDDL, CECILL, CECILL-B, CECILL-C, ECL, EPL, etalab, EUPL,
  GFDL, GPL, ISC, LGPL, MIT, MIT-0, MPL, MS-PL, MulanPSL, NCSA, NIST-PD, ODbL, ODC-By, OSL, PDDL, PostgreSQL, PSF,
  Public-Domain, Python, Unlicense, UPL, WTFPL, Zlib,
]

# Families that do not, by the start of their identifier.
restricted: [Aladdin, BUSL, Commons-Clause, Elastic, Hippocratic, NCGL, PolyForm, SSPL]

# Words that restrict use wherever they stand in a name. A hyphen stands for a space too.
restricting_words: [
  NC, non-commercial, noncommercial, proprietary, all-rights-reserved, no-nuclear, no-military, academic-only,
  academic-use-only, educational-only, educational-use-only, research-only, research-use-only,
]

# Whole names that grant nothing.
no_license: [none, UNLICENSED]
