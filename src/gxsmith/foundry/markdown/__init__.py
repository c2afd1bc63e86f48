"""Read the Foundry's Markdown change-sets against a workflow, and ask about what is not understood.

``reader`` runs these in turn:

1. ``structure`` finds the entries.
2. ``text`` finds the names and values in each.
3. ``kinds`` builds the edits, from what ``fields`` finds.
4. ``doubts`` looks for reasons not to trust them.

``questions`` hands the rest to a person or an agent, and ``answers`` reads their reply. ``words.toml`` has the phrases.
"""
