"""AG News: headlines with their opening lines, on four topics."""

import csv
import html
import re
from dataclasses import replace
from functools import cache

from course_lib.datasets._dataset import Dataset, DataStatement, SplitDataset
from course_lib.datasets._downloaded import Downloaded, github

ADDRESS = github("mhjabreel/CharCnn_Keras", "555590db4219b1243abb1918effd6a7425a2d75f", "data/ag_news_csv")
TEST = Downloaded(
    "ag-news/test.csv", f"{ADDRESS}/test.csv", "521465c2428ed7f02f8d6db6ffdd4b5447c1c701962353eb2c40d548c3c85699"
)
# The checksum is the one that torchtext publishes.
TRAIN = Downloaded("ag-news/train.csv", f"{ADDRESS}/train.csv", "b1a00f826fdfbd249f79597b59e1dc12", algorithm="md5")
LABELS = {"1": "World", "2": "Sports", "3": "Business", "4": "Sci/Tech"}

FULL = DataStatement(
    title="AG News",
    source="English news items gathered by Antonio Gulli's news search engine, on four topics, in the official parts: "
    "120,000 for training and 7,600 for testing. Each is a headline and, on the next line, a short description.",
    labelled_by="Nobody labelled them for this task: a label is the item's category in the original collection.",
    terms="Research and other non-commercial use. The texts belong to their publishers. This is an unofficial copy.",
    flaws='Tags such as "(AP)" and "(SPACE.com)" can give the topic away. Business and Sci/Tech overlap. Several '
    "agencies may report one story. Broken HTML entities have been mended, and tags removed.",
    citation='Zhang, Zhao and LeCun (2015), "Character-level Convolutional Networks for Text Classification", NIPS.',
)
SMALL = replace(
    FULL,
    title="AG News, the official test file split in two",
    source="7,600 English news items gathered by Antonio Gulli's news search engine, 1,900 on each of four topics. "
    "Each is a headline and, on the next line, a short description. They are the benchmark's test file alone, split "
    "80/20, so scores are not comparable with published ones.",
)


def load() -> Dataset[str]:
    texts, labels = zip(*_read(TEST))
    return Dataset(texts, labels, name="ag_news", statement=SMALL)


def load_full() -> SplitDataset[str]:
    return SplitDataset({"train": _read(TRAIN), "test": _read(TEST)}, name="ag_news_full", statement=FULL)


@cache
def _read(file: Downloaded) -> list[tuple[str, str]]:
    rows = csv.reader(file.read_lines())
    return [(f"{_mend(title)}\n{_mend(description)}", LABELS[label]) for label, title, description in rows]


def _mend(text: str) -> str:
    r"""Undo the file's damage: a space for an entity's ampersand, a backslash for a line break, and escaped HTML.

    >>> _mend(r"It #39;s &lt;b&gt;up&lt;/b&gt; by\nearly \$5")
    "It's up by nearly $5"
    """
    if ";" in text:
        text = html.unescape(re.sub(r"(?:^| )(#\d+|quot|amp|lt|gt);", r"&\1;", text))
        text = re.sub(r"</?[A-Za-z][^<>]*>", " ", text)
    return " ".join(text.replace("\\$", "$").replace("\\", " ").split())
