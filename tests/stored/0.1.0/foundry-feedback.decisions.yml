redact: [Project Heron]
public: [github.com/my-lab]
decisions:
  - {entries: [wrapper-searched-twice], decision: duplicate, issue: 17, reason: The same loop.}
  - {entries: [parallel-runs-share-a-port], decision: meanwhile, advice: Give each run its own port.}
