"""From a string to its tokens or character n-grams, negation marking, and lists of words to leave out."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from course_lib._inputs import check_list, check_text, check_whole_number, iter_texts

__all__ = ["STOP_WORDS", "character_ngrams", "mark_negation", "most_frequent", "tokenize", "tokenize_with_negation"]

# Negators, personal pronouns and "but" are left off on purpose: they say a lot about sentiment and style.
STOP_WORDS = frozenset(
    {"a", "an", "the", "this", "that", "these", "those", "it", "its", "there", "which"}
    | {"am", "is", "are", "was", "were", "be", "been", "being", "has", "have", "had"}
    | {"and", "or", "as", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with"}
)


class _Spacing(dict[int, str]):
    """A table for `str.translate` that leaves spaces between tokens. It fills in as it meets new characters."""

    def __init__(self, keep_punctuation: bool) -> None:
        self.keep_punctuation = keep_punctuation

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in "'’":
            replacement = "'"
        elif character in "\u00ad\u200c\u200d" or "\ufe00" <= character <= "\ufe0f":
            replacement = ""  # soft hyphen, joiners and variation selectors change only how text is drawn
        elif category[0] in "LN" or category in ("Mn", "Mc"):  # letters, numbers, accents and vowel signs
            replacement = character
        elif category[0] in "PS" and self.keep_punctuation:  # punctuation and symbols
            replacement = f" {character} "
        else:
            replacement = " "
        self[code] = replacement
        return replacement


_WORDS = _Spacing(keep_punctuation=False)
_WORDS_AND_MARKS = _Spacing(keep_punctuation=True)
_ASCII_WORDS = bytes(range(128)).decode().lower().translate(_WORDS).encode().ljust(256)
_QUOTE = re.compile(r"'(?:(?![^ '])|(?<![^ ']'))")  # an apostrophe that lacks a word on one side or the other


def tokenize(text: str, keep_punctuation: bool = False) -> list[str]:
    """Split a text into lower-case tokens: runs of letters and digits, in any script, with contractions whole.

    A curly apostrophe becomes a straight one, and an accent counts the same however it is encoded. With
    `keep_punctuation`, each punctuation mark or symbol is a token too. Scripts written without spaces are not split.

    >>> tokenize("I don’t want 2 'free' cafés!")
    ['i', "don't", 'want', '2', 'free', 'cafés']
    >>> tokenize("No, really?!", keep_punctuation=True)
    ['no', ',', 'really', '?', '!']
    """
    check_text(text, "tokenize")
    if text.isascii() and not keep_punctuation:  # the same result, sooner
        spaced = text.encode().translate(_ASCII_WORDS).decode()
    else:
        spaced = unicodedata.normalize("NFC", text.lower()).translate(_WORDS_AND_MARKS if keep_punctuation else _WORDS)
    return _QUOTE.sub(" ' " if keep_punctuation else " ", spaced).split()


def character_ngrams(text: str, shortest: int = 1, longest: int = 3) -> list[str]:
    """Return every run of `shortest` to `longest` characters. Use it as `BagOfWords(tokenizer=character_ngrams)`.

    The text is lower-cased, its white space is squeezed to single spaces, and a space is put at each end, so that
    n-grams show where words begin and end. Punctuation stays. A blank text has no n-grams. For other lengths in a
    `BagOfWords`, give it `functools.partial(character_ngrams, shortest=2, longest=4)`.

    >>> character_ngrams("Ja!", 2, 3)
    [' j', 'ja', 'a!', '! ', ' ja', 'ja!', 'a! ']
    """
    check_text(text, "character_ngrams")
    shortest = check_whole_number(shortest, "shortest", least=1)
    longest = check_whole_number(longest, "longest", least=shortest)
    words = unicodedata.normalize("NFC", text.lower()).split()
    padded = f" {' '.join(words)} " if words else ""
    lengths = range(shortest, min(longest, len(padded)) + 1)
    return [padded[start : start + n] for n in lengths for start in range(len(padded) - n + 1)]


def mark_negation(tokens: Iterable[str]) -> list[str]:
    """Put `NOT_` before each word that follows a negator, up to the next punctuation mark.

    The negators are "not", "no", "never" and any token that ends in "n't", a separate "n't" included, in either case
    and with either apostrophe. They are never marked themselves. Punctuation is any token with no letter or digit, a
    hyphen too. It must be among the tokens, and it stays there.

    >>> mark_negation(["didn't", "like", "it", ",", "you", "know", "why"])
    ["didn't", 'NOT_like', 'NOT_it', ',', 'you', 'know', 'why']
    """
    if isinstance(tokens, str):
        raise TypeError("mark_negation takes a list of tokens. For a whole text, use tokenize_with_negation.")
    marked, negated = [], False
    for token in iter_texts(tokens, "tokens"):
        lowered = token.lower()
        if lowered in ("not", "no", "never") or lowered.endswith(("n't", "n’t")):
            negated = True
        elif negated and _is_word(token):
            token = "NOT_" + token
        else:
            negated = False
        marked.append(token)
    return marked


def tokenize_with_negation(text: str) -> list[str]:
    """Tokenize, mark negation, and then drop the punctuation. Use it as `BagOfWords(tokenizer=tokenize_with_negation)`.

    >>> tokenize_with_negation("Never dull, always fun.")
    ['never', 'NOT_dull', 'always', 'fun']
    """
    return list(filter(_is_word, mark_negation(tokenize(text, keep_punctuation=True))))


def _is_word(token: str) -> bool:
    return token.isalnum() or any(map(str.isalnum, token))


def most_frequent(documents: Iterable[str | Iterable[str]], n: int) -> list[str]:
    """Return the `n` words that occur most often, for use as a stop list. Ties go in sorted order.

    Each document is a text or a list of tokens.

    >>> most_frequent(["the cat saw the dog", "a dog"], 3)
    ['dog', 'the', 'a']
    """
    check_list(documents, "documents")
    n = check_whole_number(n, "n")
    counts: Counter[str] = Counter()
    for position, document in enumerate(documents):
        name = f"The tokens of document {position}"
        counts.update(tokenize(document) if isinstance(document, str) else iter_texts(document, name))
    return sorted(counts, key=lambda word: (-counts[word], word))[:n]
