"""The Stanford Sentiment Treebank: sentences with five labels or two, and the training sentences' phrases."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from course_lib.datasets._dataset import DataStatement, SplitDataset
from course_lib.datasets._downloaded import Downloaded, github

ADDRESS = github("neubig/nn4nlp-code", "970d91a51664b3d91a9822b61cd76abea20218cb", "data")
SENTENCES = {
    part: Downloaded(f"sst/sentences-{part}.txt", f"{ADDRESS}/classes/{part}.txt", checksum)
    for part, checksum in {
        "train": "7aeac81f2a387f2ce7fab98ed8f40ef85cc9c8ad11bcbb63b122e95665cb1f35",
        "dev": "11963c76cd073e68006da0390620aadf5a4b8f775e2f900e92a50b3002e39b9b",
        "test": "bdcc8352d37bdc82113e4a4dd887b824144201539d5a1e49be566232d306a4ba",
    }.items()
}
TREES = Downloaded(
    "sst/trees-train.txt",
    f"{ADDRESS}/trees/train.txt",
    "e2f3f41b0b1e6d4dddc0effe3bfc2d27ed8928079aa9a03d652311614fc5feb7",
)
LABELS = {"0": "very negative", "1": "negative", "2": "neutral", "3": "positive", "4": "very positive"}
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "\\/": "/", "\\*": "*", "\xa0": " "}

SST5 = DataStatement(
    title="the Stanford Sentiment Treebank, five classes",
    source="11,855 English sentences from film critics' reviews on Rotten Tomatoes, in the published training, "
    "development and test parts.",
    labelled_by="Crowd workers, who rated each sentence and each phrase in it. Ratings are grouped in five classes.",
    terms="No licence is stated. The sentences belong to their writers and publishers. This is an unofficial copy.",
    flaws='The text is already tokenized, so "doesn\'t" is "does n\'t". A few training sentences are repeats, or occur '
    "in the other parts too. Most test sentences are also in rotten_tomatoes and sentence_polarity, so never train on "
    "those and test on this.",
    citation='Socher, Perelygin, Wu, Chuang, Manning, Ng and Potts (2013), "Recursive Deep Models for Semantic '
    'Compositionality Over a Sentiment Treebank", EMNLP.',
)
SST2 = replace(
    SST5,
    title="the Stanford Sentiment Treebank, two classes",
    source="The 9,613 English sentences that are not neutral, from film critics' reviews on Rotten Tomatoes, in the "
    "published training, development and test parts.",
    labelled_by=f"{SST5.labelled_by} Here the two negative classes are merged, and so are the two positive ones.",
    flaws=f"Leaving out neutral sentences makes the task easier than it is in life. {SST5.flaws}",
)
PHRASES = replace(
    SST5,
    title="the Stanford Sentiment Treebank, training phrases",
    source="Every different phrase in the parse trees of the 8,544 training sentences, from single words to whole "
    'sentences. It is for training only: test on `load("sst5").test`.',
    flaws="Phrases nest inside each other, so any split of them leaks. About half are neutral, far more than among "
    'sentences. Each was rated out of context. The text is already tokenized, so "doesn\'t" is "does n\'t".',
)


def load_sst5() -> SplitDataset[str]:
    return SplitDataset({part: _sentences(part) for part in SENTENCES}, name="sst5", statement=SST5)


def load_sst2() -> SplitDataset[str]:
    parts = {
        part: [(text, label.removeprefix("very ")) for text, label in _sentences(part) if label != "neutral"]
        for part in SENTENCES
    }
    return SplitDataset(parts, name="sst2", statement=SST2)


def load_phrases() -> SplitDataset[str]:
    return SplitDataset({"train": _phrases().items()}, name="sst_phrases", statement=PHRASES)


@cache
def _sentences(part: str) -> list[tuple[str, str]]:
    rows = (line.split(" ||| ", 1) for line in SENTENCES[part].read_lines())
    return [(_unescape(text), LABELS[label]) for label, text in rows]


@cache
def _phrases() -> dict[str, str]:
    return dict(phrase for tree in TREES.read_lines() for phrase in _nodes(tree))


def _nodes(tree: str) -> Iterator[tuple[str, str]]:
    """Each node's words and label, from the leaves up.

    >>> list(_nodes("(1 (2 not) (3 fun))"))
    [('not', 'neutral'), ('fun', 'positive'), ('not fun', 'negative')]
    """
    words: list[str] = []
    opened = []
    for label, word in re.findall(r"\((\d) ([^()]*)|\)", tree):
        if label:
            opened.append((len(words), LABELS[label]))
            if word:
                words.append(word if word.isalpha() else _unescape(word))
        else:
            start, name = opened.pop()
            yield " ".join(words[start:]), name


def _unescape(text: str) -> str:
    for escape, character in ESCAPES.items():
        text = text.replace(escape, character)
    return text
