"""A verdict as the student sees it: HTML for a notebook or a feedback page, text for a terminal."""

import re
import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any

from course_lib.checking.verdict import DID_NOT_FINISH, PlayedLine, Verdict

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
LINES_MEAN = {
    "one edit": "One small change here makes the check pass.",
    "either edit": "One small change on either of these lines makes the check pass.",
    "two edits": "It takes two small changes here to make the check pass.",
    "one of two": "There are two mistakes, and one of them is here.",
    "partial": "A small change here helps, but something else is wrong too.",
    "stopped": "This is where it went on and on.",
    "unknown name": "This line has a name that Python does not know.",
    "discarded": "This line works out a value, and nothing keeps it.",
    "hides parameter": "This loop's variable has the name of a parameter, and so hides it.",
    "changes argument": "This changes a value that belongs to the caller.",
}
# Inline styles and translucent backgrounds: a notebook has no stylesheet of ours, and its theme may be dark.
_BOX = "border-left:4px solid {0};background:{0}14;padding:.6em .9em;margin:.3em 0;border-radius:3px;line-height:1.5"
_CODE = "font-family:var(--jp-code-font-family,monospace);font-size:.95em;white-space:pre-wrap;overflow-wrap:anywhere"
_STEP = (
    '<div style="display:flex;align-items:baseline;gap:1em;padding:.1em 0;border-top:1px solid #8884">'
    '<div style="flex:0 0 1.8em;text-align:right">{}</div> <div style="flex:1;min-width:0">{}</div> '
    '<div style="flex:1;min-width:0">{}</div></div>'
)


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


def _code(text: str) -> str:
    return f'<code style="{_CODE};background:none;padding:0;min-width:0">{escape(text)}</code>'


def _row(label: str, value: str) -> str:
    return (
        '<div style="display:flex;align-items:baseline;gap:.8em;margin-top:.25em">'
        f'<span style="flex:none;min-width:5.5em">{label}</span> <div style="min-width:0">{value}</div></div>'
    )


def line_row(verdict: Verdict) -> tuple[str, str, str]:
    """The label, the code and the meaning of the row that shows the lines at fault."""
    codes = [
        line["code"] + (f"    # in your {line['helper']}, which is in another cell" if line["helper"] else "")
        for line in verdict.lines
    ]
    numbers = " and ".join(str(line["number"]) for line in verdict.lines)
    return f"{'Lines' if codes[1:] else 'Line'}: {numbers}", "\n".join(codes), LINES_MEAN[verdict.lines_mean]


def _steps_fold(steps: list[PlayedLine]) -> str:
    """Rows of `div`s, since JupyterLab would stripe a table and set it to the right."""
    rows = [[f'<span style="opacity:.7">{title}</span>' for title in ("No.", "Your code", "What happens")]]
    for step in steps:
        code = f"{step['code']}    # in {step['helper']}" if step["helper"] else step["code"]
        rows.append([str(step["number"] or ""), _code(code), _code("\n".join(step["effects"]))])
    table = "".join(_STEP.format(*row) for row in rows)
    title = '<summary style="cursor:pointer">Follow this call through your code, step by step</summary>'
    return f'<details style="margin-top:.6em">{title}<div style="margin-top:.4em">{table}</div></details>'


def status_row(verdict: Verdict) -> str:
    """One line on an exercise. An answer that had to be stopped says where."""
    return _title(verdict) + f". {verdict.summary}" * (verdict.mistake == DID_NOT_FINISH)


def _title(verdict: Verdict) -> str:
    mark, words, _ = _LOOKS[verdict.status]
    return f"{mark} `{verdict.name}` {verdict.words or words}"


def fold(title: str, rows: list[str], is_open: bool = False) -> Card:
    """Sentences that the reader opens when they want them. As text, they simply follow their title."""
    body = "".join(f'<div style="margin:.35em 0 0 1.2em">{inline(row)}</div>' for row in rows)
    summary = f'<summary style="cursor:pointer">{inline(title)}</summary>'
    html = f'<details style="margin-top:.6em;line-height:1.5"{" open" * is_open}>{summary}{body}</details>'
    return Card("\n  ".join([f"{title}:", *rows]), html)


def list_card(title: str, rows: list[str], status: str) -> Card:
    """A title and some sentences, in the colour of a verdict with this status."""
    body = "".join(f'<div style="margin-top:.4em">{inline(row)}</div>' for row in rows)
    html = f'<div style="{_BOX.format(_LOOKS[status][2])}"><b>{inline(title)}</b>{body}</div>'
    return Card("\n".join([title, *rows]), html)


def not_run_text(name: str) -> str:
    """For an answer that the kernel does not know, though it may well be written and saved."""
    mark, words, _ = _LOOKS["not run"]
    return f"{mark} `{name}` {words}. {_RUN_IT}"


def verdict_card(verdict: Verdict, with_groups: bool = False) -> Card:
    """`with_groups` makes the card of graded work, which reaches a student only when the instructor returns it."""
    title, colour = f"{_title(verdict)}.", _LOOKS[verdict.status][2]
    text, html = [f"{title} {verdict.summary}"], [f"<div><b>{inline(title)}</b> {inline(verdict.summary)}</div>"]
    for label, value in verdict.evidence.items():
        text.append(f"  {label + ':':<10} " + value.replace("\n", "\n" + " " * 13))
        html.append(_row(f'<span style="opacity:.7">{label}</span>', _code(value)))
    if verdict.lines:
        label, code, meaning = line_row(verdict)
        text.append(f"  {label:<10} " + "\n".join([code, f"({meaning})"]).replace("\n", "\n" + " " * 13))
        html.append(_row(f"<b>{label}</b>", _code(code) + f'<div style="opacity:.75">{inline(meaning)}</div>'))
    if verdict.hint:
        label = "Hint" if verdict.certain else "Perhaps"
        text.append(textwrap.fill(f"{label}: {verdict.hint}", 80, initial_indent="  ", subsequent_indent="  "))
        html.append(
            f'<div style="{_BOX.format("#0072b2")};margin-top:.6em"><b>{label}.</b> {inline(verdict.hint)}</div>'
        )
    if verdict.steps:
        html.append(_steps_fold(verdict.steps))
    if with_groups and verdict.status == "failed":
        line = "   ".join(f"{'✓' if passed else '✗'}\u00a0{group}" for group, passed in verdict.groups.items())
        text.append(f"  {line}")
        html.append(f'<div style="margin-top:.4em;white-space:pre-wrap;opacity:.85">{escape(line)}</div>')
    if with_groups and verdict.key:
        key = fold("The answer", verdict.key, is_open=True)
        text.append(key.text)
        html.append(key.html)
    return Card("\n".join(text), f'<div style="{_BOX.format(colour)}">{"".join(html)}</div>')


def progress_card(verdicts: list[Verdict]) -> Card:
    statuses = [verdict.status for verdict in verdicts]
    passed = statuses.count("passed")
    title = f"{passed} of {len(statuses)} exercises pass"
    title += " or are recorded." if any(one.words and one.status == "passed" for one in verdicts) else "."
    rows = [*map(status_row, verdicts), *[_RUN_IT] * ("not run" in statuses)]
    closing = (
        "Written answers are read by a person, so look over them yourself. Then restart the kernel, run all cells, "
        "and save (Ctrl+S, or ⌘S on a Mac) before you hand the notebook in."
    )
    colour = _LOOKS["passed" if passed == len(statuses) else "unwritten"][2]
    body = "".join(f"<div>{inline(row)}</div>" for row in rows)
    html = f'<div style="{_BOX.format(colour)}"><b>{title}</b><div style="margin:.4em 0">{body}</div>{closing}</div>'
    return Card("\n".join([title, *rows, closing]), html)
