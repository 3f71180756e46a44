"""Files: listing what was handed in, and writing so that an interrupted command never leaves half of one."""

import contextlib
import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path


def write(path: Path, content: str | bytes) -> None:
    """Write to a hidden file, and rename that into place. Text is written as UTF-8, with its line ends as given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        if os.name == "nt" and path.exists():
            path.chmod(0o666)  # nbgrader leaves its output read-only, and Windows will not replace such a file
        partial.replace(path)
    except OSError as error:  # As it is, the error would name the hidden file, or no file at all.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def clear_partials(root: Path, folders: str) -> None:
    """Remove what a killed command was writing in the folders that match. No other command may be writing there."""
    for path in root.glob(f"{folders}/.*.partial"):
        path.unlink()


def update(path: Path, content: str | bytes) -> None:
    """Write the file unless it holds this already."""
    content = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != content:
        write(path, content)


def zipped(members: Iterable[tuple[str, bytes]], comment: bytes = b"") -> bytes:
    """A zip of these names and contents. It holds no dates, so the same members always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for name, content in members:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # an ordinary file that anyone may read
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def visible_files(folder: Path) -> Iterator[Path]:
    """The files in a submission. Links are not followed: one could point at the solutions, or at a classmate's work."""
    for path in sorted(folder.iterdir()):
        if not path.is_symlink() and not path.name.startswith((".", "__MACOSX", "__pycache__")):
            yield from visible_files(path) if path.is_dir() else [path] if path.is_file() else []


def folder_digest(folder: Path) -> str:
    """Changes whenever a file's name or content does. Of a huge file, only the size and the start count."""
    digest = hashlib.sha256()
    for path in visible_files(folder):
        digest.update(f"{path.relative_to(folder).as_posix()} {path.stat().st_size}\n".encode(errors="replace"))
        with path.open("rb") as file:
            digest.update(file.read(100_000_000))
    return digest.hexdigest()
