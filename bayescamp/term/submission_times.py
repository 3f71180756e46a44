"""When work was handed in, for downloads that do not say: from a table, or from Moodle's worksheet."""

import re
from datetime import datetime, tzinfo
from pathlib import Path

from dateutil import parser

from bayescamp.errors import CourseError
from bayescamp.lms import moodle
from bayescamp.lms.shapes import cell, squeezed
from bayescamp.term.clock import parse_time, to_utc
from bayescamp.term.downloads import Unfit
from bayescamp.term.input_tables import Table, read_table
from bayescamp.term.owners import Owners
from bayescamp.term.roster import ID_TITLES

_WHO = (*ID_TITLES, "student")
_WHEN = ("time", "timestamp", "submitted", "submitted at", "submission time", "submission date", "handed in", "date")


def read_times(path: Path) -> Table:
    def is_header(header: list[str]) -> bool:
        has = set(map(squeezed, header))
        return moodle.is_roster(header) or all(has & set(map(squeezed, titles)) for titles in (_WHO, _WHEN))

    return read_table(path, is_header, "the columns student and time, unless it is Moodle's grading worksheet")


def times_in(table: Table, owners: Owners, zone: tzinfo) -> tuple[dict[str, datetime], list[str]]:
    """Each student's latest time, in UTC, and the rows that are nobody's."""
    times: dict[str, datetime] = {}
    strays, is_worksheet = [], moodle.is_roster(table.header)
    for where, row in table.rows.items():
        text = moodle.submitted_at(row) if is_worksheet else cell(row, *_WHEN)
        if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text):
            text = f"{cell(row, 'date')} {text}"
        if not text:
            continue
        time, who = _time(where, text, zone), cell(row, *_WHO)
        try:
            if is_worksheet:
                student = owners.of_row(row)
            else:
                found = owners.by_id(who) or owners.by_id(who, ("canvas", "lms"))
                student = found or (who if owners.is_open else owners.by_name(who, "Give their id"))
        except Unfit:
            strays.append(where)
        else:
            times[student] = max(time, times.get(student, time))
    return times, strays


def _time(where: str, text: str, zone: tzinfo) -> datetime:
    """ISO, or with the month in words as Moodle writes it. 01/02/2027 could be two days, so it is refused."""
    try:
        in_words = re.search(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", text)
        if in_words and re.search(r"\d{4}.*\d:\d\d(\s?[AaPp][Mm])?$", text):
            return to_utc(parser.parse(" ".join(text.split())), zone)
        return parse_time(text, zone)
    except (ValueError, OverflowError, CourseError):
        raise CourseError(f'{where}: {text!r} is not a time that can be read. Write "2027-03-01 17:00".') from None
