"""Tool definitions, and what follows from them for a step. All of it works on plain data.

``toolbox``     Toolbox: search, versions and definitions, from servers, folders or the cache
``sources``     which of those a run has, and which to ask about a tool
``source``      what ``servers`` and a ``folder`` answer; ``xml`` reads a tool, and ``cache`` keeps answers
``definition``  the records; ``versions`` orders versions
``state``       slots, find_parameter, every_parameter: a step's parameters by flat path
``check``       check_state, check_setting, port_names; ``values`` checks and compares one value
``feed``        can_feed: whether a connection suits a parameter
``outputs``     output_exists, listed_outputs, settled_output: what a tool makes under a step's settings
``build``       new_state, set_value: states as Galaxy exports them
``migrate``     migrate: a step's settings, connections and outputs at another version
"""
