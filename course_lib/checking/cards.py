"""A verdict as the student sees it: HTML for a notebook or a feedback page, text for a terminal."""

import re
import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any

from course_lib.checking.verdict import Verdict

_LOOKS = {
    "passed": ("✓", "passes", "#009e73"),
    "failed": ("✗", "is not right yet", "#d55e00"),
    "unwritten": ("○", "is not written yet", "#888888"),
    "not run": ("○", "has not been run yet", "#888888"),
}
_RUN_IT = (
    "Python knows an answer only once its cell has run without an error, and forgets it when the kernel restarts. Run"
    " that cell, or all cells, and keep the names that the exercise gives."
)
# Inline styles and translucent backgrounds: a notebook has no stylesheet of ours, and its theme may be dark.
_BOX = "border-left:4px solid {0};background:{0}14;padding:.6em .9em;margin:.3em 0;border-radius:3px;line-height:1.5"
_CODE = "font-family:var(--jp-code-font-family,monospace);font-size:.95em;white-space:pre-wrap;overflow-wrap:anywhere"


@dataclass(frozen=True)
class Card:
    text: str
    html: str

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": self.text, "text/html": self.html}


def inline(text: str) -> str:
    """Escaped text, with `backticks` as code. A dollar sign is fenced off so that it starts no formula."""
    marked = re.sub(r"`([^`]+)`", rf'<code style="{_CODE};background:none;padding:0">\1</code>', escape(text))
    return marked.replace("$", "<span>$</span>")


def not_run_text(name: str) -> str:
    """For an answer that the kernel does not know, though it may well be written and saved."""
    mark, words, _ = _LOOKS["not run"]
    return f"{mark} `{name}` {words}. {_RUN_IT}"


def verdict_card(verdict: Verdict, with_groups: bool = False) -> Card:
    mark, words, colour = _LOOKS[verdict.status]
    title = f"{mark} `{verdict.name}` {words}."
    text, html = [f"{title} {verdict.summary}"], [f"<div><b>{inline(title)}</b> {inline(verdict.summary)}</div>"]
    for label, value in verdict.evidence.items():
        text.append(f"  {label + ':':<10} " + value.replace("\n", "\n" + " " * 13))
        html.append(
            '<div style="display:flex;align-items:baseline;gap:.8em;margin-top:.25em"><span style="flex:0 0'
            f' 5.5em;opacity:.7">{label}</span><code'
            f' style="{_CODE};background:none;padding:0;min-width:0">{escape(value)}</code></div>'
        )
    if verdict.hint:
        label = "Hint" if verdict.certain else "Perhaps"
        text.append(textwrap.fill(f"{label}: {verdict.hint}", 80, initial_indent="  ", subsequent_indent="  "))
        html.append(
            f'<div style="{_BOX.format("#0072b2")};margin-top:.6em"><b>{label}.</b> {inline(verdict.hint)}</div>'
        )
    if with_groups and verdict.status == "failed":
        line = "   ".join(f"{'✓' if passed else '✗'}\u00a0{group}" for group, passed in verdict.groups.items())
        text.append(f"  {line}")
        html.append(f'<div style="margin-top:.4em;white-space:pre-wrap;opacity:.85">{escape(line)}</div>')
    return Card("\n".join(text), f'<div style="{_BOX.format(colour)}">{"".join(html)}</div>')


def progress_card(statuses: dict[str, str]) -> Card:
    """`statuses` gives each exercise's name the status of its verdict, or "not run"."""
    passed = sum(status == "passed" for status in statuses.values())
    title = f"{passed} of {len(statuses)} exercises pass."
    rows = [f"{_LOOKS[status][0]} `{name}` {_LOOKS[status][1]}" for name, status in statuses.items()]
    rows += [_RUN_IT] if "not run" in statuses.values() else []
    closing = (
        "Written answers are read by a person, so look over them yourself. Then restart the kernel, run all cells, "
        "and save (Ctrl+S, or ⌘S on a Mac) before you hand the notebook in."
    )
    colour = _LOOKS["passed" if passed == len(statuses) else "unwritten"][2]
    body = "".join(f"<div>{inline(row)}</div>" for row in rows)
    html = f'<div style="{_BOX.format(colour)}"><b>{title}</b><div style="margin:.4em 0">{body}</div>{closing}</div>'
    return Card("\n".join([title, *rows, closing]), html)
