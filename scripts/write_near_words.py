"""Write the list of English words that the typo check would otherwise take for slips."""

import textwrap

from simplemma.strategies import DefaultDictionaryFactory

from gxsmith.review.heuristics.typos import NEAR_WORDS, suspects

HEADER = """\
# English words that are one slip away from a word of vocabulary.txt, and so are no typos.
# Written by scripts/write_near_words.py, which asks simplemma's dictionary whether a word is English.
"""

if __name__ == "__main__":
    english = " ".join(DefaultDictionaryFactory().get_dictionary("en"))
    known = set(english.split())
    words = {word.lower() for word, _ in suspects(english) if word in known}
    NEAR_WORDS.write_text(HEADER + textwrap.fill(" ".join(sorted(words)), 120) + "\n", encoding="utf-8")
