"""The running example of lessons 01 to 03: four invented sentences to learn from, and one to classify.

The sarcastic sentences have 27 tokens and the sincere ones 21, with 34 distinct words between them.

>>> len(TEXTS), len(TEST_SENTENCE.split())
(4, 10)
"""

__all__ = [
    "LABELS",
    "TEST_CONTENT_WORDS",
    "TEST_SENTENCE",
    "TEST_STOP_WORDS",
    "TEST_UNKNOWN_WORDS",
    "TEXTS",
]

TEXTS = (
    "Wonderful, I just love waiting in the rain while my bus drives past again.",
    "Oh, great news: the printer ate my homework; I just love starting over.",
    "I love my quiet morning walk past the bakery.",
    "Good news: the kind bus driver says my lost umbrella is safe.",
)
LABELS = ("sarcastic", "sarcastic", "sincere", "sincere")

TEST_SENTENCE = "Wonderful news: the morning bus is stuck in traffic again."

# The test sentence's ten words, with their counts in the (sarcastic, sincere) sentences.
TEST_CONTENT_WORDS = ("news", "bus", "wonderful", "again", "morning")  # (1, 1) (1, 1) (1, 0) (1, 0) (0, 1)
TEST_STOP_WORDS = ("in", "the", "is")  # (1, 0) (2, 2) (0, 1)
TEST_UNKNOWN_WORDS = ("stuck", "traffic")
