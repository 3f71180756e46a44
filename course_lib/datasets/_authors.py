"""Passages by three authors, with one book each for training and another for testing."""

import re
from functools import cache
from typing import NamedTuple

from course_lib.datasets._dataset import DataStatement, SplitDataset
from course_lib.datasets._downloaded import Downloaded, github


class Book(NamedTuple):
    author: str
    name: str  # of its file in a data folder
    repository: str  # GITenberg's, which ends in the book's number at Project Gutenberg
    commit: str
    checksum: str
    opening: str  # the first heading; what comes before it is not the author's


BOOKS = {
    "train": [
        Book(
            author="Austen",
            name="austen-pride-and-prejudice",
            repository="Pride-and-Prejudice_1342",
            commit="81db45c9c48c592f0b77f01fc59e677ad0a5634e",
            checksum="441e778a4297bfc944dc254810e8ded3134cfb0e36d73eef6bb312b4ffd74d6a",
            opening="Chapter 1",
        ),
        Book(
            author="Doyle",
            name="doyle-adventures-of-sherlock-holmes",
            repository="The-Adventures-of-Sherlock-Holmes_1661",
            commit="7e5dd2703fbf503c004063e96ab7c61262375e5f",
            checksum="2a0ce5568625a304f54fbb6bfdeeadf527a1437254b5f0e06b5a9e233d4784a2",
            opening="ADVENTURE I.",
        ),
        Book(
            author="Voltaire",
            name="voltaire-candide",
            repository="Candide_19942",
            commit="cc10677ec3d3a4a22a6a85b310836af191afbef0",
            checksum="d443c6696b8fe6307d2ec94b10811d55155d0b14c0eb0f58f691e83a43cb9b0d",
            opening="HOW CANDIDE WAS BROUGHT UP",
        ),
    ],
    "test": [
        Book(
            author="Austen",
            name="austen-persuasion",
            repository="Persuasion_105",
            commit="d408e95fc4098953e8dd8eb7cac6023802cb54f4",
            checksum="a773a0205cc090d3844408b157831a29263cc5207630c3a66b768216085ed91b",
            opening="Chapter 1",
        ),
        Book(
            author="Doyle",
            name="doyle-hound-of-the-baskervilles",
            repository="The-Hound-of-the-Baskervilles_2852",
            commit="bb11a2bd7e3cda991b7f83936e811a0f472c089c",
            checksum="f128d1476b176d1273da92aa0394dc55ad605995a914c83c3464a52f226f3b46",
            opening="Chapter 1.",
        ),
        Book(
            author="Voltaire",
            name="voltaire-letters-on-england",
            repository="Letters-on-England_2445",
            commit="bfce98466a3fb5a2625306018ab2ab3e3f3beb0d",
            checksum="655e2640862d678dfe5f94ed534467d7c45edb7ab475e92e6bf856e533b60a13",
            opening="LETTER I.",
        ),
    ],
}
ENDING = re.compile(r"^(FOOTNOTES:|End of .*Project Gutenberg|\*\*\* ?END OF)", re.MULTILINE)
WORDS = 200

STATEMENT = DataStatement(
    title="passages by Austen, Doyle and Voltaire",
    source="Six books from Project Gutenberg, cut into passages of 200 words. Training: Pride and Prejudice, The "
    "Adventures of Sherlock Holmes, and Candide. Test: Persuasion, The Hound of the Baskervilles, and Letters on "
    "England. Headers, editors' introductions and closing notes are left out.",
    labelled_by="Nobody had to: a passage's label is its book's author.",
    terms="The works are in the public domain in the United States.",
    flaws="Both Voltaire books are translations, and one is a book of essays, so translator and genre are mixed up "
    "with author. Holmes and Watson are in both Doyle books. Cross-validating the whole set leaks names and plots. "
    "The books hold the racism of their time, and Candide describes sexual violence.",
    citation="Project Gutenberg, texts 1342, 1661, 19942, 105, 2852 and 2445.",
)


def load() -> SplitDataset[str]:
    parts = {part: [(text, book.author) for book in books for text in _passages(book)] for part, books in BOOKS.items()}
    return SplitDataset(parts, name="authors", statement=STATEMENT)


@cache
def _passages(book: Book) -> list[str]:
    address = github(f"GITenberg/{book.repository}", book.commit, book.repository.rpartition("_")[2] + ".txt")
    text = Downloaded(f"authorship/{book.name}.txt", address, book.checksum).read_text()
    body = ENDING.split(text[text.index(f"\n{book.opening}") :], maxsplit=1)[0]
    words = re.sub(r"_|\[\d+\]", "", body).split()  # marks of italics and of footnotes are the edition's
    return [" ".join(words[start : start + WORDS]) for start in range(0, len(words) - WORDS + 1, WORDS)]
