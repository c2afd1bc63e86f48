{a: 1, # one
  b: [x, {c: d}, "e\tf",],
  a: {},
}
