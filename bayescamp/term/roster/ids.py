"""Students' ids: the columns that hold them, and what spreadsheets do to those that look like numbers."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

NUMBER_TITLES = ("student number", "student no", "id number", "sis user id", "matriculation number", "candidate number")
USERNAME_TITLES = ("username", "login", "login id", "sis login id", "netid", "user id")
EMAIL_TITLES = ("email", "email address", "mail")
ID_TITLES = ("student id", "id", *USERNAME_TITLES, *NUMBER_TITLES, *EMAIL_TITLES)

# An id as a spreadsheet shows a long number, such as 1.23E+11. The groups are its decimals and its exponent.
EXPONENT = re.compile(r"\d(?:[.,](\d+)E\+?|E\+)(\d{1,2})", re.IGNORECASE)
# An id such as 4.101, which is 4101 to a German spreadsheet, but may also be meant as it stands.
POINTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")


def plain_id(text: str) -> str:
    """The id that was meant, where a cell's form leaves no doubt: 4101.0, 4,101, 4.101E+03, '0041 or ="0041"."""
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\ufeff", "").strip()
    text = re.sub(r"""^(?:'(\d+)|="(.*)")$""", r"\1\2", text)
    if (found := EXPONENT.fullmatch(text)) and len(found[1] or "") >= int(found[2]):  # No digit was rounded away.
        number = Decimal(text.replace(",", "."))
        return str(int(number)) if number == int(number) else text
    if found := re.fullmatch(r"(\d+|[1-9]\d{0,2}(?:[, '’]\d{3})+)(?:[.,]00?)?", text):
        return re.sub(r"\D", "", found[1])
    return text


@lru_cache(maxsize=100_000)
def id_key(text: str) -> str:
    """A key under which two spellings of an id are equal: case is ignored, and so are a number's leading zeros."""
    text = plain_id(text).casefold()
    return text.replace(".", "").lstrip("0") or "0" if text.isdecimal() or POINTED.fullmatch(text) else text
