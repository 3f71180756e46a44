"""The SMS Spam Collection."""

import html
import re

from course_lib.datasets._dataset import Dataset, DataStatement
from course_lib.datasets._downloaded import Downloaded, github

FILE = Downloaded(
    "sms-spam/SMSSpamCollection",
    github("pratik-kale20/dataset", "3a3f2cb6fb79dedf2b7de64a2ba9f51ad8891a33", "smsspamcollection.zip"),
    "7d039a24a6083ed9ef0f806ebad56bbb976e3aeb8de05669173bfdc4996c239d",
    member="smsspamcollection/SMSSpamCollection",
)

STATEMENT = DataStatement(
    title="the SMS Spam Collection",
    source='5,574 English text messages, of which 747 are spam and the rest "ham", merged from several collections.',
    labelled_by="The collectors. Much of the spam was reported on a British forum, and much of the ham was given by "
    "volunteers in Singapore.",
    terms="Free to use, under the copyright, warranty and liability clauses of its readme. This is an unofficial copy.",
    flaws='Spam and ham come mostly from different places, so dialect gives the label away, as does the mask "<#>" '
    "for numbers. About 400 rows are repeats, and much spam follows a template. The spam holds real phone numbers, and "
    "some messages are sexual. HTML entities and wrongly encoded punctuation have been mended.",
    citation='Almeida, Gómez Hidalgo and Yamakami (2011), "Contributions to the Study of SMS Spam Filtering", DocEng.',
)


def load() -> Dataset[str]:
    labels, texts = zip(*(line.split("\t", 1) for line in FILE.read_lines()))  # not CSV: its quotes do not pair up
    return Dataset(map(_mend, texts), labels, name="sms_spam", statement=STATEMENT)


def _mend(text: str) -> str:
    r"""Decode entities, and the Windows punctuation that was taken for Latin-1.

    >>> _mend("that\x92s &lt;#&gt; m&notes")
    'that’s <#> m&notes'
    """
    text = re.sub(r"&\w+;", lambda entity: html.unescape(entity[0]), text)
    return re.sub("[\x80-\x9f]", lambda stray: stray[0].encode("latin-1").decode("cp1252", "ignore"), text)
