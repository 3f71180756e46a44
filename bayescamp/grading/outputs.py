"""Cell outputs that come from a student, rebuilt so that they are well formed and hold only text and PNG pictures."""

from typing import Any

from course_lib.cells.reading import text_of
from course_lib.checking.plain import Json

_MOST_TEXT = 25_000
_MOST_IMAGE = 2_000_000
_MOST_OUTPUTS = 110


def error_output(name: str, message: str, lines: list[str] | None = None) -> Json:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines or [f"{name}: {message}"]}


def errors_in(outputs: list[Json]) -> list[str]:
    return [f"{one['ename']}: {one['evalue']}".removesuffix(": ") for one in outputs if one["output_type"] == "error"]


def result_output(text: str) -> Json:
    return {"output_type": "execute_result", "data": {"text/plain": text}, "metadata": {}, "execution_count": None}


def clean_outputs(outputs: Any) -> list[Json]:
    cleaned = []
    for output in outputs[:_MOST_OUTPUTS] if isinstance(outputs, list) else []:
        match output:
            case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": text}:
                cleaned.append({"output_type": "stream", "name": name, "text": text_of(text)[:_MOST_TEXT]})
            case {"output_type": "error", "ename": name, "evalue": message, "traceback": list(lines)}:
                lines = [text_of(line)[:500] for line in lines[-20:]]
                cleaned.append(error_output(text_of(name)[:100], text_of(message)[:500], lines))
            case {"output_type": "execute_result" | "display_data" as kind, "data": dict(data)}:
                shown = result_output(text_of(data.get("text/plain"))[:_MOST_TEXT] or "…") | {"output_type": kind}
                image = "".join(text_of(data.get("image/png")).split())
                if len(image) <= _MOST_IMAGE and image.translate(_BASE64).isalnum():
                    shown["data"]["image/png"] = image
                if kind == "display_data":
                    del shown["execution_count"]
                cleaned.append(shown)
    return cleaned


_BASE64 = str.maketrans("", "", "+/=")
