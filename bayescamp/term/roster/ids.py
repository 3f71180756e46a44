"""Students' ids: the columns that hold them, and what spreadsheets do to those that look like numbers."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

NUMBER_TITLES = ("student number", "student no", "id number", "sis user id", "matriculation number", "candidate number")
USERNAME_TITLES = ("username", "login", "login id", "sis login id", "netid", "user id")
EMAIL_TITLES = ("email", "email address", "mail")
ID_TITLES = ("student id", "id", *USERNAME_TITLES, *NUMBER_TITLES, *EMAIL_TITLES)

EXPONENT = re.compile(r"\d(?:[.,](\d+)E\+?|E\+)(\d{1,2})", re.IGNORECASE)
POINTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")  # 4.101 is 4101 to a German spreadsheet, but may be an id as it stands


def plain_id(text: str) -> str:
    """The id that was meant, where a cell's form leaves no doubt: 4101.0, 4,101, 4.101E+03, '0041 or ="0041"."""
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\ufeff", "").strip()
    text = re.sub(r"""^(?:'(\d+)|="(.*)")$""", r"\1\2", text)
    if (found := EXPONENT.fullmatch(text)) and len(found[1] or "") >= int(found[2]):
        number = Decimal(text.replace(",", "."))
        return str(int(number)) if number == int(number) else text
    if found := re.fullmatch(r"(\d+|[1-9]\d{0,2}(?:[, '’]\d{3})+)(?:[.,]00?)?", text):
        return re.sub(r"\D", "", found[1])
    return text


@lru_cache(maxsize=100_000)
def id_key(text: str) -> str:
    """The same for two spellings of an id: in another case or, of a number, without its leading zeros."""
    text = plain_id(text).casefold()
    return text.replace(".", "").lstrip("0") or "0" if text.isdecimal() or POINTED.fullmatch(text) else text
