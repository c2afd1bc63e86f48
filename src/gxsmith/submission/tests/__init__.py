"""A workflow's test file, which is read and written only here.

``parser`` reads a file into the view of ``model``, and ``ignored`` adds the checks that Planemo never runs.
``statements`` lists all checks in one form. ``editor`` makes every change, with ``list_form`` and ``marks``.
"""
