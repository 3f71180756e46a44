"""The files in a download, be it a zip or a folder. Nothing here writes, and no link is followed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from bayescamp.errors import CourseError
from bayescamp.grading.repair.reading import BOOKKEEPING

MOST_FILES = 200  # of one submission
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


class Unfit(Exception):
    """Why a file cannot be filed."""


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    is_link: bool
    packed: str = ""  # its date in the zip

    def check(self) -> None:
        if self.is_link:
            raise Unfit("it is a link, not a file")
        if _escapes(self.path):
            raise Unfit("its path leads out of the download")

    def read(self, megabytes: float) -> bytes:
        self.check()
        limit = int(megabytes * 1_000_000)
        try:
            with self.open() as file:
                content = file.read(limit + 1)
        except _DAMAGE:
            raise Unfit("it is damaged, locked with a password or unreadable") from None
        if len(content) > limit:
            raise Unfit(f"it is larger than the limit of {megabytes:g} MB")
        return content


def _escapes(path: PurePosixPath) -> bool:
    return path.is_absolute() or ".." in path.parts or bool(re.match(r"[A-Za-z]:/", str(path)))


def _matters(entry: Entry) -> bool:
    return _escapes(entry.path) or not any(part.startswith(".") or part in _CLUTTER for part in entry.path.parts)


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _zipped(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # many programs write UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if name and not name.endswith(("/", "\\")):
            packed = "".join(f"{part:02}" for part in member.date_time)
            yield Entry(_path(name), partial(archive.open, member), stat.S_ISLNK(member.external_attr >> 16), packed)


def _walked(root: Path) -> Iterator[Entry]:
    for folder, folders, names in os.walk(root):
        for path in (Path(folder, name) for name in (*folders, *names)):
            if path.is_symlink() or not path.is_dir():
                name = path.relative_to(root).as_posix().encode(errors="replace").decode()
                yield Entry(_path(name), partial(io.FileIO, path), path.is_symlink() or not path.is_file())


@contextmanager
def open_download(source: Path) -> Iterator[list[Entry]]:
    if source.is_dir():
        yield sorted(filter(_matters, _walked(source)), key=lambda entry: entry.path)
        return
    if not source.is_file():
        raise CourseError(f"There is no zip or folder at {source}. Check the name.")
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGE:
        raise CourseError(f"{source} is not a zip, or is cut short. Download it again, or give a folder.") from None
    with archive:
        yield list(filter(_matters, _zipped(archive)))


def unpacked(name: str, content: bytes, megabytes: float) -> list[tuple[str, bytes]]:
    """The files in a student's own zip, all or none. Any other file is left as it is."""
    if not name.lower().endswith(".zip") or not zipfile.is_zipfile(io.BytesIO(content)):
        return [(name, content)]
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > 2 * megabytes * 1_000_000:
                raise Unfit(f"it unpacks to more than {2 * megabytes:g} MB")
            entries, found = list(filter(_matters, _zipped(archive))), []
            if len(entries) > MOST_FILES:
                raise Unfit(f"it holds more than {MOST_FILES} files")
            for entry in entries:
                try:
                    found.append((str(entry.path), entry.read(megabytes)))
                except Unfit as why:
                    raise Unfit(f"of {entry.path} inside it, {why}") from None
    except _DAMAGE:
        found = []
    return found or [(name, content)]


def safe_name(name: str) -> str:
    """A student's name for a file, made one that every system can hold and that is none of nbgrader's own."""
    parts = []
    for part in PurePosixPath(name).parts[-6:]:
        part = re.sub(r'[\x00-\x1f<>:"|?*]', "_", part).strip(". ") or "_"
        if part.casefold() in BOOKKEEPING or re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)|__MACOSX|__pyc", part):
            part = f"student-{part}"
        parts.append(part.encode()[-120:].decode(errors="ignore").lstrip("."))
    return "/".join(parts)
