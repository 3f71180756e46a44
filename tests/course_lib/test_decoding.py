import json
import random

import pytest

from course_lib._decoding import decode
from course_lib.cells.reading import parse

PIECES = [*"aZ09 ,;\n\t!?#$%éÉÈßЖ中กא╔═║€“”😀\x1b\x01\x7f\x85\u0301\u200b\ufffd", "Ã©", "coding: cp1252", "+/v8"]
WESTERN = ["blasé\n", "id;name\r\n007;Zoë García Núñez\r\n", "text,label\n“Très bien…” – 5 €,größer\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_exactly_however_odd_its_text(encoding):
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(rng.sample(PIECES, rng.randint(1, 5)), k=rng.choice([0, 1, 2, 7, 60, 3000])))
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize("copies", [1, 2, 1000])
def test_western_text_needs_no_byte_order_mark(text, copies, encoding):
    assert decode((text * copies).encode(encoding)) == text * copies


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_large_file_decides(encoding):
    text = "a plain row,good\n" * 700_000 + "“café”,good\n"
    assert decode(text.encode(encoding)) == text


def test_a_stray_zero_does_not_make_utf8_into_utf16():
    text = "╔═╗║é" * 9 + "\0\n"
    assert decode(text.encode()) == text


def test_another_script_in_its_old_code_page_is_refused():
    with pytest.raises(ValueError, match="known encoding"):
        decode("text,label\nочень скучный фильм,плохо\n".encode("cp1251"))


@pytest.mark.parametrize("damage", [b"\x81", "очень скучный фильм".encode("cp1251") * 9])
def test_a_notebook_with_unreadable_prose_keeps_its_code(damage):
    cells = [{"cell_type": "markdown", "source": "HERE"}, {"cell_type": "code", "source": "x = 1"}]
    assert parse(json.dumps({"cells": cells}).encode().replace(b"HERE", damage))[1].source == "x = 1"
