"""Turn the bytes of a user's table, lexicon or notebook into text."""

import math

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # in order of preference
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]  # these fill a table or a notebook with zero bytes
_MOST_MESS = 0.2  # charset_normalizer's own default limit on how garbled a reading may look


def decode(data: bytes, *, allow_garbled: bool = False) -> str:
    """Read UTF-8, UTF-16, UTF-32 or Windows-1252, and drop any byte-order mark.

    Bytes that are not marked or valid as Unicode are a ValueError if they look garbled, unless `allow_garbled` is true.

    >>> decode("café".encode("utf-16")), decode("café".encode("cp1252"))
    ('café', 'café')
    """
    from charset_normalizer import from_bytes

    # Left to itself, the library drops a reading that looks messy and ranks the others by looks, which would misread
    # valid UTF-8 that is full of symbols. So it is given no threshold, and the order of preference decides.
    wide = data.count(0) > len(data) / 20
    found = from_bytes(data, cp_isolation=_WIDE if wide else _ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    preferred = (match for name in _ENCODINGS for match in found if name in match.could_be_from_charset)
    match = next(preferred, found.best())
    certain = match is not None and (match.bom or match.encoding in ("ascii", "utf_8"))
    if match is None or not (certain or allow_garbled or match.chaos < _MOST_MESS):
        raise ValueError("not text in a known encoding")
    return str(match).removeprefix("\ufeff")
