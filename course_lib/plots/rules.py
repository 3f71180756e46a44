"""A review as a keyword rule sees it."""

from collections.abc import Collection, Iterable, Mapping
from html import escape

from course_lib.plots._base import NEGATIVE, POSITIVE

__all__ = ["marked_cues"]


def marked_cues(
    tokens: Iterable[str], positive_words: Collection[str], negative_words: Collection[str], verdicts: Mapping[str, str]
) -> str:
    """HTML for a text box: the tokens with each cue word marked + or −, then what each classifier says.

    >>> marked_cues(["a", "film"], {"good"}, {"bad"}, {"The rule": "negative"})
    '<div>a film</div><div>The rule says <b>negative</b></div>'
    """

    def marked(token: str) -> str:
        signs = "+" * (token in positive_words) + "−" * (token in negative_words)
        if not signs:
            return escape(token)
        colour = POSITIVE if signs == "+" else NEGATIVE
        return f'<b style="background:{colour}33;padding:.1em .3em;border-radius:3px">{signs}{escape(token)}</b>'

    lines = [" ".join(map(marked, tokens)) or "(no words)"]
    lines += [f"{escape(name)} says <b>{escape(label)}</b>" for name, label in verdicts.items()]
    return "".join(f"<div>{line}</div>" for line in lines)
