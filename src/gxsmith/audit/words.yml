# The phrases that the audit knows. Each is a regular expression for whole words, in any case.
# A phrase that is missing from a list must lead to `unverified`, and never to `pass`.

# Change-sets

# In a heading or a status, these put an entry out of force: "Out of scope", "Status: superseded".
excluded:
  - out[ -]of[ -]scope|not[ -](?:in[ -]scope|included|requested|adopted|applied|approved|pursued|doing|now|wanted)
  - declined|rejected|withdrawn|superseded|retracted|cancell?ed|abandoned|deferred|postponed|parked|on hold
  - won['’]?t (?:do|fix)|non-?goals?|future (?:work|ideas?|changes?)|backlog|do not apply
# Under such a heading, a passage may or may not be a request: "Open questions".
undecided:
  - open (?:questions?|requirements?|items?|points?|issues?)|ledger|later|future|ideas?|considered|alternatives?|dropped
  - excluded|unresolved|undecided|pending|blocked|follow-?ups?|unchanged|left alone|kept|discussed
# A heading under which entries are requests: "Proposed edits".
edits_heading:
  - edits?|entries|changes?|change-?sets?|details|modifications?|requests?|parameters?|inputs?|outputs?|steps?|tools?
approved:
  - approved|accepted|agreed|confirmed|requested|proposed|active|ready|final|apply
# These put an entry in doubt, whatever its acceptance note says: "the user took this back".
retraction:
  - t(?:ook|akes?|aken) (?:\w+ ){1,2}back|withdr[ae]wn?s?|retract\w*|declined?|superseded|cancell?ed|revert\w*
  - changed (?:\w+ )?minds?|never ?mind|scratch that|on second thoughts?|decided (?:against|not)|no longer (?:want|need)\w*
  - not (?:\w+ ){0,2}(?:answered|decided|confirmed|agreed|settled)|undecided|on hold|postponed?|deferred|TBD
  - (?:skip|ignore|disregard|forget) (?:this|that|it|entry|edit)|do not apply|out of scope
  - (?:user|they|maintainer|this|it) (?:\w+ )?rejected
# These put it in doubt unless its acceptance note repeats the request: "Set to 7 if the facility agrees".
hedge:
  - do not|don['’]t|never|(?:should|must|will|shall) not|(?:must|should|has to) (?:stay|remain)|not yet|not now|not to
  - if|unless|until|once|whether|provided|pending|depending|maybe|perhaps|possibly|might|could|either|sorry|actually|wait
  - later|one day|eventually|for now|next (?:release|version|round|time)|leave|however
  - (?<=[`"”\d] )or(?= [`"“\d])|will (?:ask|check|decide|confirm)
# A clause with one of these says that something is to stay: "`min_cov` is unchanged".
keeping:
  - unchanged|untouched|unaffected|still|stays?|remains?|keeps?|kept|keeping|as before|as (?:it|they) (?:is|are|was|were)
  - le(?:ft|ave) (?:\S+ ){0,6}alone|(?:not|no) change[ds]?|same as (?:in )?(?:the start\w+|before)|no counterpart
# In an acceptance note, these say that an entry is to change nothing: "The step is the same as before".
sameness:
  - unchanged|untouched|as before|same as|(?:not|no) change[ds]?|as (?:it|they) (?:is|are|was|were)|still (?:reads|is|exists|present)
  - (?:stays?|remains?) (?:at|in|present|comparable)|(?:stays?|remains?)(?=\s*(?:$|[`"\d]))
negation:
  - not|no|never|neither|nor|none|nothing|without|\w+n['’]t
gone:
  - gone|absent|removed|disappears?|no longer (?:exists?|present|listed|appears?|offered|has|contains?)|neither|not present
  - (?:does|do) not (?:exist|appear)|no (?:step|input|output)
# The new value is worked out from the old one or from another: "by 10", "twice", "also require".
relative:
  - by(?= \W?\d)|times|twice|doubled?|tripled?|half|halved?|\w*fold|same|equal|match\w*|also|add|append|as well|too
  - current value(?!:)|present value|plus|minus|per ?cent
switched_on:
  - true|yes|enabled?|(?:turn|switch) (?:\S+ ){0,4}on
switched_off:
  - false|disabled?|(?:turn|switch) (?:\S+ ){0,4}off
action:
  - hid(?:e|es|ing|den)|unhid\w+|visible|renam\w+|tag\w*|datatype|delet\w+|post-job|actions?
# In an acceptance note, these say that an output's content changes: "the size bounds no longer apply".
output_changes:
  - will (?:all )?(?:change|differ)|differs?|changes|no longer (?:appl\w+|holds?|match\w*|valid)|re-?record\w*|regenerat\w+
