"""iSarcasmEval, task A in English: tweets that their own writers call sarcastic or not."""

import csv
import io

from course_lib.datasets._dataset import DataStatement, SplitDataset
from course_lib.datasets._downloaded import Downloaded, github

REPOSITORY = "iabufarha/iSarcasmEval", "dfc708b53bde1bb571abfb5692f63231c2232195"
TRAIN = Downloaded(
    "isarcasmeval/train.En.csv",
    github(*REPOSITORY, "train/train.En.csv"),
    "fde737b69caffbcf81ebe79858ad16ac21881573c308343cd5219c4f7a800ae7",
)
TEST = Downloaded(
    "isarcasmeval/task_A_En_test.csv",
    github(*REPOSITORY, "test/task_A_En_test.csv"),
    "0ea25619ca3358ecc8440daac1b9bba4d18455bf5b76d874d8dd6a959e72fc49",
)
LABELS = {"0": "not sarcastic", "1": "sarcastic"}

STATEMENT = DataStatement(
    title="iSarcasmEval",
    source="English tweets, in the published parts: 3,467 to train on (an empty one is left out) and 1,400 to test.",
    labelled_by="Each tweet's own writer, so a label records what was meant, not how it reads.",
    terms="MIT licence, from its authors' repository.",
    flaws="A quarter of the training tweets are sarcastic, but only a seventh of the test tweets. The context is "
    "missing: the majority of five outside readers reaches an F1 of only 0.61 on the sarcastic test tweets. A few rows "
    "are repeats. Includes handles, links and profanity.",
    citation='Abu Farha, Oprea, Wilson and Magdy (2022), "SemEval-2022 Task 6: iSarcasmEval, Intended Sarcasm '
    'Detection in English and Arabic", SemEval.',
)


def load() -> SplitDataset[str]:
    parts = {"train": _read(TRAIN, "tweet"), "test": _read(TEST, "text")}
    return SplitDataset(parts, name="isarcasm", statement=STATEMENT)


def _read(file: Downloaded, column: str) -> list[tuple[str, str]]:
    rows = csv.DictReader(io.StringIO(file.read_text(), newline=""))
    return [(row[column], LABELS[row["sarcastic"]]) for row in rows if row[column].strip()]
