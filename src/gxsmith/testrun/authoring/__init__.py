"""Write a workflow's tests, and say how much they notice.

``outline`` writes a first test file. Its job comes from ``job`` and ``invocation``. ``record`` runs the tests, has
``choose`` pick checks for the outputs, and has ``targets`` put them into the file. ``strength`` tries the checks on the
outputs as ``damage`` spoils them.
"""
