"""Writing files so that an interrupted command leaves the old one or the new one, never half of either."""

import os
from pathlib import Path


def write(path: Path, content: str | bytes) -> None:
    """Text is written as UTF-8 with its line ends as given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        if os.name == "nt" and path.exists():
            path.chmod(0o666)  # nbgrader leaves its output read-only, and Windows will not replace such a file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def update(path: Path, content: str | bytes) -> None:
    """Write the file unless it holds this already."""
    content = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != content:
        write(path, content)
