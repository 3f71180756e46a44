"""A written answer includes its pictures. Each is named after its content, so different pictures differ as text."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

Attachments = dict[str, dict[str, str]]

_SHOWN = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp", "image/bmp": "bmp"}
_TARGET = re.compile(
    r"data:(?P<kind>image/[\w.+-]+);base64,(?P<data>[\w+/=]+)"
    r"""|(?:(?<=\]\()|(?<=\]: )|(?<=src=["']))(?P<name>(?:[^()<>"'\n]|\(\w*\)){1,300}?)(?= *["')\n]|$)"""
)


def pinned(text: str, attachments: Attachments, files: Mapping[str, bytes]) -> tuple[str, Attachments]:
    """The text with every picture (pasted, inline or handed in beside it) as an attachment, and those attachments."""
    kept: Attachments = {}

    def attach(found: re.Match[str]) -> str:
        name = unquote(found["name"] or "").removeprefix("./")
        if found["data"]:
            kind, data = found["kind"], found["data"]
        elif forms := attachments.get(name.removeprefix("attachment:")):
            kind, data = max(forms.items(), key=lambda form: form[0] in _SHOWN)
        elif name in files and (kind := mimetypes.guess_type(name)[0]) in _SHOWN:
            data = base64.b64encode(files[name]).decode()
        else:
            return found[0]
        data = re.sub(r"[^A-Za-z0-9+/=]", "", data)
        name = f"picture-{hashlib.sha256(data.encode()).hexdigest()[:12]}.{_SHOWN.get(kind, 'other')}"
        if kind in _SHOWN:  # an SVG could hold a script
            kept[name] = {kind: data}
        return f"attachment:{name}"

    return _TARGET.sub(attach, text), kept


def picture_files(attachments: Attachments) -> Iterator[tuple[str, bytes]]:
    """The name and content of each picture that `pinned` kept."""
    for name, forms in attachments.items():
        if re.fullmatch(r"picture-\w+\.\w+", name):
            data = next(iter(forms.values())).replace("=", "")
            yield name, base64.b64decode(data[: len(data) - (len(data) % 4 == 1)] + "==")
