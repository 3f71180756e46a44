"""A written answer includes its pictures. Each is named after its content, so different pictures differ as text."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

Attachments = dict[str, dict[str, str]]

_SHOWN = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp", "image/bmp": "bmp"}
_INLINE = re.compile(r"data:(image/[\w.+-]+);base64,([\w+/=]+)")


def pinned(text: str, attachments: Attachments, files: Mapping[str, bytes]) -> tuple[str, Attachments]:
    """The text with every picture (pasted, inline or handed in beside it) as an attachment, and those attachments."""
    kept: Attachments = {}

    def attach(kind: str, data: str) -> str:
        data = re.sub(r"[^A-Za-z0-9+/=]", "", data)
        name = f"picture-{hashlib.sha256(data.encode()).hexdigest()[:12]}.{_SHOWN.get(kind, 'other')}"
        if kind in _SHOWN:  # an SVG could hold a script
            kept[name] = {kind: data}
        return f"attachment:{name}"

    def named(found: re.Match[str]) -> str:
        if (name := spellings[found[1]]) in files:
            return attach(mimetypes.guess_type(name)[0] or "", base64.b64encode(files[name]).decode())
        return attach(*max(attachments[name.removeprefix("attachment:")].items(), key=lambda form: form[0] in _SHOWN))

    names = [f"attachment:{name}" for name, forms in attachments.items() if forms]
    names += [name for name in files if mimetypes.guess_type(name)[0] in _SHOWN]
    spellings = {form: name for name in names for form in (name, quote(name, ":/()'"), name.replace(" ", "%20"))}
    if spellings:  # the description in `![image.png](…)` is not the picture
        longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        text = re.sub(rf"(?<![\w\[:-])(?:\./)?({longest_first})(?![\w\]])", named, text)
    return _INLINE.sub(lambda found: attach(found[1], found[2]), text), kept


def picture_files(attachments: Attachments) -> Iterator[tuple[str, bytes]]:
    """The name and content of each picture that `pinned` kept."""
    for name, forms in attachments.items():
        if re.fullmatch(r"picture-\w+\.\w+", name):
            data = next(iter(forms.values())).replace("=", "")
            yield name, base64.b64decode(data[: len(data) - (len(data) % 4 == 1)] + "==")
