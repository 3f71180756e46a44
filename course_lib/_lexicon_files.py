"""The entries of four kinds of lexicon file, however the file was saved."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from course_lib._decoding import decode

Source = str | os.PathLike[str] | bytes  # a file's path, or its content
RatedEntry = tuple[str, float, tuple[int, ...]]  # word, mean valence, ratings

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_RATINGS = r"\[ *([-+]?\d+(?: *, *[-+]?\d+)*) *\]"
_VADER = re.compile(rf"([^\t]+?)\s+({_NUMBER})(?:\s+{_NUMBER}(?:\s+{_RATINGS})?)?")
_POLARITIES = {name: name for name in ("positive", "negative", "neutral", "both")} | {
    strength + name[:3]: name for strength in ("weak", "strong") for name in ("positive", "negative")
}
_LIWC_CATEGORY = re.compile(r"(\d+)\s+(.+?)(?:\s+\(.*\))?")
_LIWC_ENTRY = re.compile(r"([^\t]+?)((?:\s+\d+)+)")
_LIWC_CONDITION = re.compile(r"(?<=\s)[(<][^)>]*[)>]\d+(?:/|\b)")  # in "<of>3/7", 3 applies only before "of"


def vader_entries(source: Source) -> Iterator[RatedEntry]:
    """Each line is a word, its mean valence and, optionally, the deviation and the ratings."""
    file = _File(source, "a VADER lexicon")
    for number, line in file.lines:
        if not (match := _VADER.fullmatch(line)):
            raise file.error(number, "a word, a tab and a valence such as -1.5, and at most a deviation and [ratings]")
        word, valence, ratings = match.groups()
        yield word, float(valence), tuple(map(int, ratings.split(","))) if ratings else ()


def mpqa_entries(source: Source) -> Iterator[tuple[str, str]]:
    """Each line is key=value fields. The published file has stray and extra ones, which are passed over."""
    file = _File(source, "an MPQA lexicon")
    for number, line in file.lines:
        fields = dict(re.findall(r"(\w+)=(\S+)", line.lower()))
        if "word1" not in fields or "priorpolarity" not in fields:
            raise file.error(number, "the fields word1=... and priorpolarity=...")
        if line.lower().count("word1=") > 1 or "word2" in fields:
            raise file.error(number, "one entry, of one word")
        if fields["priorpolarity"] not in _POLARITIES:
            raise file.error(number, "a priorpolarity of positive, negative, neutral or both")
        yield fields["word1"], _POLARITIES[fields["priorpolarity"]]


def listed_words(source: Source) -> Iterator[str]:
    """Each line is one word, or a comment that begins with a semicolon."""
    file = _File(source, "a word list of the Opinion Lexicon", comment=";")
    for number, line in file.lines:
        if re.search(r"[\s,;]", line) or not any(map(str.isalnum, line)):
            raise file.error(number, "one word, or a comment that begins with ;")
        yield line


def liwc_entries(source: Source) -> Iterator[tuple[str, str]]:
    """Numbered categories stand between two lines of %. Each later line is a word and its categories' numbers."""
    file = _File(source, "a LIWC .dic file")
    lines = iter(file.lines)
    number, line = next(lines)
    if line != "%":
        raise file.error(number, "a % alone, which opens the list of categories")
    names: dict[int, str] = {}
    for number, line in lines:
        if line == "%":
            break
        if not (match := _LIWC_CATEGORY.fullmatch(line)) or int(match[1]) in names:
            raise file.error(number, "a new category number and its name, or the % that closes the list")
        names[int(match[1])] = match[2]
    if number == file.lines[-1][0]:
        raise file.error(number, "the categories to be followed by a % and then by words, but the file ends here")
    for number, line in lines:
        unconditional = _LIWC_CONDITION.sub("", line).rstrip()
        if not (match := _LIWC_ENTRY.fullmatch(unconditional)):
            if unconditional != line and len(unconditional.split()) == 1:
                continue  # every category of this word depends on its neighbours
            raise file.error(number, "a word and then the numbers of its categories")
        for category in map(int, match[2].split()):
            if category not in names:
                raise file.error(number, f"only categories that are listed at the top, and {category} is not")
            yield match[1], names[category]


class _File:
    """The numbered lines of a file that say something, without their outer spaces."""

    def __init__(self, source: Source, kind: str, comment: str | tuple[()] = ()) -> None:
        if not isinstance(source, str | os.PathLike | bytes):
            raise TypeError(f"Give the path of {kind}, or its bytes, not {type(source).__name__}.")
        self.name = "The content given" if isinstance(source, bytes) else os.fspath(source)
        self.kind = kind
        content = source if isinstance(source, bytes) else Path(source).expanduser().read_bytes()
        try:
            text = decode(gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content)
            if re.search(r"[\x00-\x08]", text):
                raise ValueError("no lexicon holds control characters")
        except (ValueError, EOFError, gzip.BadGzipFile, zlib.error):
            raise ValueError(
                f"{self.name} is damaged or is not plain text, so it is not {kind}. Unpack it, or save it as UTF-8."
            ) from None
        stripped = (line.strip("\ufeff\u200b\x1a").strip() for line in re.split(r"\r*\n|\r", text))
        self.lines = [(n, line) for n, line in enumerate(stripped, 1) if line and not line.startswith(comment)]
        if not self.lines:
            raise ValueError(f"{self.name} has no entries. Check that it is {kind}.")

    def error(self, number: int, expected: str) -> ValueError:
        return ValueError(
            f"{self.name}, line {number}: expected {expected}. The line is {dict(self.lines)[number][:100]!r}. "
            f"Mend it, or check that this is {self.kind}."
        )
