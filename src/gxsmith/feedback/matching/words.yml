# The words by which entries and issues are compared. Every value is read as text.

# Words that are left out.
stop: [
  a, about, again, all, already, also, although, always, an, and, another, any, are, as, at, be, because, been, being,
  both, but, by, can, cannot, could, did, do, does, doesn, don, e, each, eg, either, etc, even, ever, every, for, from,
  g, had, has, have, how, however, i, ie, if, in, instead, into, is, isn, it, its, itself, just, like, may, might, more,
  most, much, must, my, neither, never, no, nor, not, nothing, of, on, once, one, only, onto, or, other, our, out, over,
  own, per, please, rather, s, same, shall, should, since, so, some, still, such, t, than, that, the, their, them, then,
  there, these, they, this, those, though, through, thus, to, too, until, up, us, very, via, was, we, were, what, when,
  whenever, where, whether, which, while, who, whose, why, will, with, within, without, would, yet, you, your,
]

# Words that any report about any Foundry asset may use. They count for little.
generic: [
  add, agent, asset, case, change, clear, clarify, correct, cover, currently, define, describe, detail, doc, document,
  documentation, example, expect, explain, explicit, file, fix, foundry, galaxy, gap, get, give, guidance, happen,
  include, index, instruction, issue, keep, know, lack, leave, list, make, manual, md, mention, missing, mold, name,
  need, new, note, omit, page, paragraph, phase, possible, problem, procedure, provide, put, reader, reference, report,
  run, say, section, see, sentence, set, show, silent, skill, specify, spell, state, take, tell, text, thing, time,
  undocumented, unclear, use, user, way, work, workflow, write, flag, value,
]

# Words that only say what was withheld, as in "the token [secret]".
about_secrets: [
  token, key, api, password, secret, patient, participant, id, url, path, home, host, at, log,
]

# Each word counts as the first of its row.
synonyms:
  - [remove, delete, drop, strip, discard]
  - [fail, failure, crash, die, abort]
  - [flag, option, switch]
  - [parameter, param, argument, arg]
  - [folder, directory, dir]
  - [repository, repo]
  - [reuse, cache, memoize]
  - [absent, unset]
  - [check, verify, validate, validator]
  - [warn, warning]
  - [link, url]
  - [stale, outdated, obsolete]
  - [identifier, id]
  - [config, configuration]
  - [emit, produce, print]
  - [large, big, huge]
  - [duplicate, repeat, twice, identical]
  - [choose, select, pick]
  - [reject, refuse]
  - [allow, permit, accept]
  - [begin, start]
  - [max, maximum]
  - [min, minimum]
  - [require, mandatory]
  - [overwrite, clobber]
  - [bundle, package, ship]

# An instruction that begins with one of these is against what follows.
refusing: [
  stop, avoid, cease, quit, refrain, forbid, prohibit, prevent, ban, disallow, disable, discourage, deprecate, remove,
  delete, drop, discard, skip, ignore, disregard, revert, undo, abandon, retire, resist, refuse, reject, forget, forgo,
  get rid, give up, turn off, switch off, leave out, do away, move away, roll back, back out, beware,
]

# One of these denies what follows.
denying: [
  not, never, no, cannot, without, neither, nor, none, nothing, nobody, nowhere, stops, stopped, avoids, fails to,
  failed to, refuses to, unable to, except, against, rarely, seldom, hardly,
]

# One of these speaks against its whole clause.
disapproving: [
  mistake, mistakes, mistaken, mistakenly, wrong, wrongly, incorrect, incorrectly, erroneously, bad, harmful, unsafe,
  dangerous, risky, unwise, unsound, unreliable, unnecessary, needless, pointless, useless, undesirable, unwanted,
  unacceptable, inadvisable, forbidden, prohibited, banned, disallowed, discouraged, deprecated, obsolete, unsupported,
  avoided, reverted, abandoned, withdrawn, superseded, anti-pattern, anti-patterns, antipattern, antipatterns, pitfall,
  pitfalls, don'ts, tempting, used to, formerly, an error to, is an error, is a bug, the opposite, decided against,
]

# After "this", one of these speaks against the sentence before.
harming: [breaks, break, broke, fails, corrupts, hurts, harms, wastes, spoils, causes, caused, loses]

# One of these speaks for its clause, unless it is denied.
approving: [
  good, better, best, safe, right, correct, wise, fine, ok, acceptable, allowed, permitted, recommended, advised,
  advisable, supported, needed, necessary, wanted, desirable, helpful, useful, nice, help, proposal, propose, suggest,
  suggestion, request, feature, prefer, remember, sure, ensure, important, idea, ought, let,
]

# Two reports that differ in one of these pairs ask for different things.
opposites:
  - [input, output]
  - [add, remove]
  - [keep, remove]
  - [include, exclude]
  - [optional, require]
  - [before, after]
  - [first, last]
  - [min, max]
  - [enable, disable]
  - [allow, reject]
  - [upper, lower]
  - [increase, decrease]
  - [raise, lower]
  - [true, false]
  - [single, paired]
  - [stdout, stderr]
  - [import, export]
  - [forward, reverse]
  - [warn, fail]
  - [open, closed]
  - [shorten, lengthen]
  - [relative, absolute]
  - [ascending, descending]
  - [earlier, later]
  - [oldest, newest]
  - [above, below]
  - [show, hide]
  - [merge, split]
  - [local, remote]
  - [public, private]
  - [explicit, implicit]
