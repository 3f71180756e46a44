"""Times as people and programs write them, to and from UTC, in which nbgrader stores them.

A text that leaves anything open is refused, never completed. dateutil's parser will not do: it fills what is missing
from today's date, takes 17.45 for 17:00, and drops a zone that it does not know.
"""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser, tz

from bayescamp.errors import CourseError

_WRITE = 'Write it as "2027-03-01 17:00"'
_YEAR_LAST = r"(?P<one>\d\d?)[-/.] ?(?P<other>\d\d?)[-/.] ?(?P<year>\d{4})"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<iso>\d{8}|\d{4}-?W\d\d-?\d)",
    _YEAR_LAST,
    rf"{_DAY}[-/. ]*(?:of )?{_MONTH}[-/., ]*(?P<year>\d{{4}})",
    rf"{_MONTH}[-/. ]*{_DAY}[-/, ]+(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}",
)
_WEEKDAY = r"(?:(?P<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?"
_CLOCK = (
    r"(?:T|_|,? (?:at |- )?|,)(?P<hour>\d\d|\d(?=[:.h]| ?[ap]|\d\d ?[ap]))"
    r"(?:(?P<mark>[:.h]?)(?P<minute>\d\d)(?:(?P=mark)(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?)?"
    r"(?: ?(?P<half>[ap])\.? ?m\b\.?)?"
)
# A minus sign starts an offset only after minutes or a space, since 09-10 may well mean ten past nine.
_OFFSET = r"(?:(?:UTC|GMT) ?)?(?P<sign>\+|(?<=[ CT])-|(?(minute)-|(?!)))(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?"
_ZONE = rf" ?\(?(?:{_OFFSET}(?: \([a-z ]+\))?|(?P<zone>[a-z]{{1,5}}|[a-z]+/[\w/+-]+))\)?"
_FORMS = [re.compile(rf"{_WEEKDAY}{day}(?:{_CLOCK})?(?:{_ZONE})?", re.IGNORECASE) for day in _DATES]
_NAMES = parser.parserinfo()


class _Unclear(Exception):
    """What is wrong with a time, and the way out."""


def read_time(
    text: str,
    zone: tzinfo,
    *,
    whole_day: bool = False,
    day_first: bool | None = None,
    abbreviations_of: Iterable[Iterable[tzinfo]] = (),
) -> datetime:
    """The time in UTC. It is in `zone`, unless it names another.

    With `whole_day`, a date by itself means the end of that day. An abbreviation such as CST has several meanings, so
    it must be that of `zone`, or have one meaning in the first group of `abbreviations_of` that knows it.
    """
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("\u2212", "-").split())
    try:
        found = next(filter(None, (form.fullmatch(_date_first(plain)) for form in _FORMS)), None)
        if found is None:
            raise _Unclear(_why_no_form(plain))
        parts = found.groupdict()
        day = _date(parts, day_first)
        if parts["weekday"] and _NAMES.weekday(parts["weekday"]) != day.weekday():
            raise _Unclear(f"names the wrong day of the week, since {day} is a {day:%A}. Correct the one or the other")
        moment = _on_the_clock(day, parts, whole_day)
        moment = moment.replace(tzinfo=_zone(parts, moment, zone, abbreviations_of))
        if parts["hour"] and not tz.datetime_exists(moment):
            raise _Unclear("does not exist, since the clocks go forward then. Give a time an hour later")
        if parts["hour"] and tz.datetime_ambiguous(moment):
            first, second = (moment.replace(fold=fold).strftime("%z") for fold in (0, 1))
            raise _Unclear(f"happens twice, since the clocks go back then. Add {first} or, for the second, {second}")
        return to_utc(moment, zone)
    except _Unclear as why:
        raise CourseError(f"{plain[:80]!r} {why}.") from None
    except ValueError:
        raise CourseError(f"{plain[:80]!r} is not a time that can be read. {_WRITE}.") from None


def read_duration(text: str) -> timedelta:
    """A number with m, h or d after it. A number alone is minutes."""
    if not (found := re.fullmatch(r"(\d{1,5}(?:\.\d+)?) *([mhd]?)", text.strip().lower())):
        raise CourseError(f"{text!r} is not a length of time. Write it as 15m, 2h or 1d.")
    return timedelta(minutes=float(found[1]) * {"": 1, "m": 1, "h": 60, "d": 24 * 60}[found[2]])


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether a column's dates put the day first, as 14/03/2027 shows. None if none shows it, or they differ."""
    dates = filter(None, (re.search(rf"(?<!\d){_YEAR_LAST}", text) for text in texts))
    shown = {int(one["one"]) > 12 for one in dates if max(int(one["one"]), int(one["other"])) > 12}
    return shown.pop() if len(shown) == 1 else None


def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CourseError(f"There is no time zone {name!r}. Use a name such as Europe/London or UTC.") from None


def to_utc(moment: datetime, zone: tzinfo) -> datetime:
    """A time on the clock of `zone`, as it is stored. If the clocks go back and it happens twice, it is the first."""
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def to_local(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=UTC).astimezone(zone)


def show_time(moment: datetime, zone: tzinfo | None = None) -> str:
    """A stored time on the clock of `zone`. Without one, the time must be a local one already."""
    return (to_local(moment, zone) if zone else moment).strftime("%Y-%m-%d %H:%M %Z")


def _date_first(plain: str) -> str:
    """Reorder "17:00, 1 March 2027", and the "Mon Mar 1 17:00:00 UTC 2027" that the `date` command prints."""
    plain = re.sub(r"(?i)^(\d\d?:[\d:]+(?: ?[ap]\.?m\.?)?),? (?:on )?(.+)", r"\2 \1", plain)
    return re.sub(r"(?i)^([a-z ]+ \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$", r"\1 \3 \2", plain)


def _why_no_form(plain: str) -> str:
    if re.match(r"\d{5}([.,]\d+)?( |$)", plain):
        return "is a spreadsheet's count of days. Give its column the format yyyy-mm-dd hh:mm, and save it again"
    return f"is not a whole date and time that can be read. {_WRITE}"


def _date(parts: dict[str, str], day_first: bool | None) -> date:
    if "iso" in parts:
        return date.fromisoformat(parts["iso"].upper())
    if "one" in parts:
        one, other = int(parts["one"]), int(parts["other"])
        if day_first is None and one != other and max(one, other) <= 12:
            raise _Unclear(f"could have the day or the month first. {_WRITE}, with the year first")
        day, month = (one, other) if one > 12 or (day_first and other <= 12) else (other, one)
    else:
        day, month = int(parts["day"]), _NAMES.month(parts["month"]) or int(parts["month"])
    return date(int(parts["year"]), month, day)


def _on_the_clock(day: date, parts: dict[str, str], whole_day: bool) -> datetime:
    if not 1971 <= day.year < 9000:
        raise ValueError
    if not parts["hour"]:
        if not whole_day:
            raise _Unclear(f"has no time of day, and none is assumed. {_WRITE}")
        return datetime.combine(day, time(23, 59, 59, fold=1))
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if half := (parts["half"] or "").lower():
        if hour > 23 or (hour > 12 if half == "a" else hour == 0):
            raise ValueError
        hour = hour % 12 + 12 * (half == "p")
    if (parts["hour"], parts["mark"]) == ("0", "."):  # a spreadsheet's 0.25 is a quarter of a day
        raise ValueError
    if (hour, minute, second) == (24, 0, 0):
        return datetime.combine(day + timedelta(days=1), time())
    return datetime.combine(day, time(hour, minute, second, int((parts["fraction"] or "")[:6].ljust(6, "0"))))


def _zone(parts: dict[str, str], moment: datetime, usual: tzinfo, others: Iterable[Iterable[tzinfo]]) -> tzinfo:
    if parts["sign"]:
        offset = timedelta(hours=int(parts["hours"]), minutes=int(parts["minutes"] or 0))
        if offset > timedelta(hours=14):
            raise ValueError
        return timezone(-offset if parts["sign"] == "-" else offset)
    if not (name := parts["zone"]):
        return usual
    if name.upper() in ("Z", "UT", "UTC", "GMT"):
        return UTC
    if "/" in name:
        try:
            return ZoneInfo(name)
        except (ZoneInfoNotFoundError, OSError):
            raise _Unclear("names no known time zone. Use a name such as Europe/London, or an offset") from None
    for zones in ([usual], *others):
        readings = (moment.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
        offsets = {one.utcoffset() or timedelta() for one in readings if one.tzname() == name.upper()}
        if len(offsets) == 1:
            return timezone(offsets.pop())
    raise _Unclear(f"ends in {name}, which is not the course's time zone on that day. {_WRITE}, or end it like +01:00")
