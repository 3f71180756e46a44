"""The files in a download, be it a zip or a folder. Nothing here writes, and no link is followed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from bayescamp.course import BOOKKEEPING
from bayescamp.errors import CourseError

MOST_FILES = 200  # of one submission
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages", "node_modules")
_DEEPEST_ZIP = 3
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


class Unfit(Exception):
    """Why a file cannot be filed."""


@dataclass(frozen=True)
class Entry:
    """A file in a download, not read yet."""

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


def _work(entries: Iterable[Entry]) -> list[Entry]:
    """Leave out hidden files, clutter and Python environments. An environment stays if it holds a notebook or PDF."""
    found = list(filter(_matters, entries))
    environments, with_work = set(), set[PurePosixPath]()
    for path in (entry.path for entry in found if not _escapes(entry.path)):
        for part in (path, *path.parents):
            if part.name in ("pyvenv.cfg", "conda-meta", "venv"):
                environments.add(part if part.name == "venv" else part.parent)
        if path.suffix.lower() in (".ipynb", ".pdf"):
            with_work.update(path.parents)
    environments -= with_work
    return [entry for entry in found if _escapes(entry.path) or environments.isdisjoint(entry.path.parents)]


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _zipped(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # This flag says UTF-8, but many programs write that without setting it.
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
        yield sorted(_work(_walked(source)), key=lambda entry: entry.path)
        return
    if not source.is_file():
        raise CourseError(f"There is no zip or folder at {source}. Check the name.")
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGE:
        raise CourseError(f"{source} is not a zip, or is cut short. Download it again, or give a folder.") from None
    with archive:
        yield _work(_zipped(archive))


class Unpacker:
    """Opens one zip of a student's own. The limits hold for it and the zips inside it together."""

    def __init__(self, megabytes: float) -> None:
        self.megabytes, self._bytes, self._files = megabytes, 0, 0

    def files(self, name: str, content: bytes, depth: int = 1) -> dict[str, bytes]:
        """The files in a zip, all or none, by their paths from where the zip was. Any other file is returned as it is.

        An inner zip stays packed if it cannot be unpacked, or if it holds no notebook and so may be data for one.
        """
        if not name.lower().endswith(".zip") or depth > _DEEPEST_ZIP:
            return {name: content}
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGE:
            return {name: content}
        found: dict[str, bytes] = {}
        with archive:
            entries = _work(_zipped(archive))
            if depth > 1 and not any(entry.path.suffix.lower() in (".ipynb", ".zip") for entry in entries):
                return {name: content}
            self._files += len(entries)
            if self._files > MOST_FILES:
                raise Unfit(f"it holds more than {MOST_FILES} files")
            read = [(str(PurePosixPath(name).parent / entry.path), self._read(entry)) for entry in entries]
        for path, member in sorted(read, key=lambda one: one[0].lower().endswith(".zip")):
            try:
                inside = self.files(path, member, depth + 1)
            except Unfit:
                inside = {path: member}
            add_files(found, path, inside)
        return found or {name: content}

    def _read(self, entry: Entry) -> bytes:
        try:
            content = entry.read(self.megabytes)
        except Unfit as why:
            raise Unfit(f"of {entry.path} inside it, {why}") from None
        self._bytes += len(content)
        if self._bytes > 2 * self.megabytes * 1_000_000:
            raise Unfit(f"it unpacks to more than {2 * self.megabytes:g} MB")
        return content


def add_files(contents: dict[str, bytes], source: str, new: dict[str, bytes]) -> None:
    """Add what came out of the file `source`, replacing nothing. A zip whose files clash gets a folder of its own."""
    new = {_safe_name(name): content for name, content in new.items()}
    if len(new) > 1 and any(contents.get(one) != new[one] and _free_name(one, contents) != one for one in new):
        folder = _free_name(_safe_name(str(PurePosixPath(source).with_suffix(""))), contents)
        depth = folder.count("/")
        new = {f"{folder}/{name.split('/', depth)[-1]}": content for name, content in new.items()}
    for name, content in new.items():
        if contents.get(name) != content:
            contents[_free_name(name, contents)] = content


def _free_name(name: str, taken: dict[str, bytes]) -> str:
    """The name, with (2) or (3) added to any part that would clash with what is `taken`, whatever the case."""
    files, path, parts = {other.casefold() for other in taken}, PurePosixPath(), PurePosixPath(name).parts

    def clashes(wanted: str, is_file: bool) -> bool:
        return wanted in files or (is_file and any(other.startswith(f"{wanted}/") for other in files))

    for depth, part in enumerate(map(PurePosixPath, parts), 1):
        free, copy = path / part, 1
        while clashes(str(free).casefold(), is_file=depth == len(parts)):
            copy += 1
            free = path / f"{part.stem} ({copy}){part.suffix}"
        path = free
    return str(path)


def _safe_name(name: str) -> str:
    """Change a file's name so that every operating system can hold it, and it cannot pass for one of nbgrader's."""
    parts = []
    for part in PurePosixPath(name).parts[-20:]:
        part = re.sub(r'[\x00-\x1f<>:"|?*]', "_", part).strip(". ") or "_"
        if part.casefold() in BOOKKEEPING or re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)|__MACOSX|__pyc", part):
            part = f"student-{part}"
        parts.append(part.encode()[-120:].decode(errors="ignore").lstrip("."))
    return "/".join(parts)
