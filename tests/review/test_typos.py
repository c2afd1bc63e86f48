from simplemma.strategies import DefaultDictionaryFactory

from gxsmith.review.heuristics.typos import typos


def test_no_word_of_the_dictionary_is_a_typo():
    """If this fails after a change to the vocabulary, run scripts/write_near_words.py."""
    english = DefaultDictionaryFactory().get_dictionary("en")
    text = " ".join(word for word in english if word.isalpha())
    assert typos(f"{text} refrence") == [("refrence", "reference")]
