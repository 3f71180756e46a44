"""From bytes to text: UTF-8, UTF-16, UTF-32 or Windows-1252, and a refusal where that would garble it."""

import codecs
import re

from course_lib._tables.errors import TableError

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# Read as Windows-1252, other scripts become runs of accented letters, and other Latin code pages put symbols in words.
GARBLED = re.compile(r"[\xa1-\xff]{4}|[a-z][ŽŠŸŒƒˆ‡†‰¹³¿¥£¯¾][a-z]|[a-z][Žˆ]|(?:[ƒ‚].){3}")
BINARY = re.compile(r"[\x01-\x08\x0e-\x19]")


def decode(name: str, data: bytes, encoding: str | None) -> str:
    encoding = encoding or _declared(data)
    try:
        text = data.decode(encoding) if encoding else _utf8_or_windows(name, data)
    except LookupError:
        raise TableError(f"There is no encoding called {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding or "cp1252", "replace").count("\n") + 1
        raise _unknown(f"{name}, line {line}, is not {encoding or 'UTF-8 or Windows-1252'} text") from None
    return text.removeprefix("\ufeff")


def _declared(data: bytes) -> str | None:
    """The encoding that a byte-order mark shows, or that UTF-16's zero in every other byte does."""
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[:4000:2].count(0), data[1:4000:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + len(data[:4000]) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _utf8_or_windows(name: str, data: bytes) -> str:
    start = data[:4000].decode("latin-1")
    if len(BINARY.findall(start)) > len(start) / 25 or (start and not start.strip("\0")):
        raise TableError(f"{name} is not a text file or a workbook. Save the table as CSV UTF-8 or .xlsx.")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if re.search(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]|[\xd0\xd1][\x80-\xbf][\xd0\xd1]", data):
        raise _unknown(f"{name} is partly UTF-8, but line {line} is in another encoding or is cut short")
    text = data.decode("cp1252")
    if GARBLED.search(text):
        raise _unknown(f"{name} is not in UTF-8 (see line {line}), and its encoding does not look like Windows-1252")
    return text


def _unknown(cause: str) -> TableError:
    return TableError(f"{cause}. Save it again as UTF-8.", option='its encoding, such as encoding="cp1251"')
