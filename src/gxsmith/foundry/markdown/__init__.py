"""Read the Foundry's Markdown change-sets against a workflow, and ask about what is not understood.

``blocks`` and ``entries`` find the structure. ``mentions`` and ``names`` find the names and values in an entry.
``kinds`` builds the edits, and ``leftovers``, ``acceptance`` and ``surroundings`` look for reasons not to trust them.
``reader`` runs these in turn. ``questions`` and ``answers`` hand the rest to a person or an agent.
"""
