"""Read data out of an installed package, without running any of that package's code."""

from dataclasses import dataclass
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from course_lib.datasets._errors import DataError


@dataclass(frozen=True)
class Installed:
    """A file or a folder inside a package, and the SHA-256 that it must have."""

    package: str
    version: str
    path: str
    checksum: str

    def read_file(self) -> bytes:
        """The file's verified bytes."""
        content = self._read(self._locate())
        self._verify(content)
        return content

    def read_folder(self, pattern: str) -> dict[str, bytes]:
        """The matching files, by sorted relative path. The checksum covers their names as well as their bytes."""
        folder = self._locate()
        names = sorted(path.relative_to(folder).as_posix() for path in folder.glob(pattern))
        files = {name: self._read(folder / name) for name in names}
        self._verify(b"".join(name.encode() + b"\0" + content for name, content in files.items()))
        return files

    def _locate(self) -> Path:
        try:
            return Path(str(metadata.distribution(self.package).locate_file(self.path)))
        except metadata.PackageNotFoundError:
            raise DataError(
                f"This data comes in the package {self.package}, which is not installed: "
                f"run `pip install {self.package}=={self.version}`."
            ) from None

    def _read(self, path: Path) -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise self._damaged(f"cannot be read ({error.strerror})") from None

    def _verify(self, content: bytes) -> None:
        if sha256(content).hexdigest() != self.checksum:
            raise self._damaged("differs from the copy that the course was written for")

    def _damaged(self, problem: str) -> DataError:
        return DataError(
            f"{self.path} {problem}: run `pip install --force-reinstall --no-deps {self.package}=={self.version}`."
        )
