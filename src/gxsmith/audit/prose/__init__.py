"""The audit's own reading of a Markdown change-set.

It shares no code with the reader that ``apply`` and ``plan`` use, so one misreading cannot be made twice. It derives no
edits. It answers narrower questions: does this name or value stand in this entry, and in what role?
"""
