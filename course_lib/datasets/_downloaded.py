"""Read a pinned file from the folder named by BAYESCAMP_DATA, or else the cache, or else its address."""

import csv
import gzip
import hashlib
import io
import os
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from course_lib.datasets._errors import DataError

_DAMAGE = (OSError, EOFError, KeyError, zipfile.BadZipFile, zlib.error)


def github(repository: str, commit: str, path: str) -> str:
    """The address of a file, or a folder of files, as it was at one commit."""
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{quote(path)}"


def nltk(archive: str) -> str:
    """The address of one of NLTK's corpora."""
    return github("nltk/nltk_data", "5db857e6f7df11eabb5e5665836db9ec8df07e28", f"packages/corpora/{archive}")


def cache_folder() -> Path:
    if folder := os.environ.get("BAYESCAMP_CACHE"):
        return Path(folder).expanduser()
    import pooch

    return Path(pooch.os_cache("bayescamp"))


@dataclass(frozen=True)
class Downloaded:
    """A file with its place in a data folder, its address and its checksum.

    If `member` is given, the address is a zip archive's, and the file and the checksum are that member's.
    """

    path: str
    url: str
    checksum: str
    member: str | None = None
    algorithm: str = "sha256"

    def read(self) -> bytes:
        """The file's verified bytes."""
        lack = ""
        if setting := os.environ.get("BAYESCAMP_DATA"):
            folder = Path(os.path.expanduser(setting)).absolute()
            lack = f", and BAYESCAMP_DATA names {folder}, which does not hold it"
            if not os.path.isdir(folder):
                lack = f", and BAYESCAMP_DATA names {folder}, which is not a folder"
                warnings.warn(
                    f"BAYESCAMP_DATA names {folder}, which is not a folder. Correct it or unset it: until then, data"
                    " comes from the cache or is downloaded.",
                    stacklevel=1,
                )
            for copy in self._copies(folder):
                if (content := self._verified(copy)) is None:
                    raise DataError(
                        f"{copy} is unreadable or differs from the copy that the course was written for: "
                        f"remove it, or get it again from {self.url}"
                    )
                return content
        cache = cache_folder()
        for copy in self._copies(cache):
            if (content := self._verified(copy)) is not None:
                return content
        return self._download(cache / self._saved_as, lack)

    def read_text(self) -> str:
        return self.read().decode("utf-8")

    def read_lines(self) -> list[str]:
        """The lines that are not blank, stripped. Only a line feed ends one: some texts hold other separators."""
        return [line for raw in self.read_text().split("\n") if (line := raw.strip())]

    def read_rows(self, separator: str = ",") -> Iterator[list[str]]:
        """The rows of a CSV file. A cell in quotes may span lines."""
        return csv.reader(io.StringIO(self.read_text(), newline=""), delimiter=separator)

    @property
    def _saved_as(self) -> str:
        """Where the download itself goes. An archive is kept whole, so that its members share one download."""
        return str(PurePosixPath(self.path).with_name(self.url.rpartition("/")[2])) if self.member else self.path

    def _copies(self, folder: Path) -> list[Path]:
        names = dict.fromkeys([self.path, f"{self.path}.gz", self._saved_as])
        return [folder / name for name in names if os.path.isfile(folder / name)]

    def _verified(self, copy: Path) -> bytes | None:
        try:
            return self._unpack(copy.read_bytes(), copy.name)
        except OSError:
            return None

    def _unpack(self, content: bytes, name: str) -> bytes | None:
        """The file out of its wrapping, or None if it is not the right one."""
        try:
            if name.endswith(".gz"):
                content = gzip.decompress(content)
            elif self.member and name.endswith(".zip"):
                content = zipfile.ZipFile(io.BytesIO(content)).read(self.member)
        except _DAMAGE:
            return None
        digest = hashlib.new(self.algorithm, content, usedforsecurity=False).hexdigest()
        return content if digest == self.checksum else None

    def _download(self, target: Path, lack: str) -> bytes:
        """`lack` says why the folder named by BAYESCAMP_DATA was of no use, if there is one."""
        from course_lib.datasets._transfer import fetch

        try:
            received = fetch(self.url, self._saved_as)
            if (content := self._unpack(received, target.name)) is None:
                raise ConnectionError("what arrived has the wrong checksum, as a network's sign-in page would")
        except ConnectionError as problem:
            raise DataError(
                f"Could not download {self._saved_as} ({problem}){lack}: in a lesson you can skip this cell, since no "
                f"exercise needs it; to run it, try again when you are online, or fetch {self.url} some other way and "
                f"save it as {target}"
            ) from None
        _store(received, target)
        return content


def nltk_member(path: str, corpus: str, checksum: str) -> Downloaded:
    """One file of one of NLTK's corpora. Its archive has it under the same name, in a folder named after the corpus."""
    return Downloaded(path, nltk(f"{corpus}.zip"), checksum, member=f"{corpus}/{PurePosixPath(path).name}")


def _store(content: bytes, target: Path) -> None:
    """Write the whole file or none of it, even if another notebook is doing the same."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            draft.write_bytes(content)
            draft.replace(target)
    except OSError as error:
        raise DataError(
            f"Could not save {target} ({error.strerror}): set BAYESCAMP_CACHE to a folder that you can write to."
        ) from None
