"""What checking needs from the rest of the library. `course_lib` passes it in, so that checking imports none of it."""

from collections import deque
from collections.abc import Callable, Collection
from typing import Any

# Gives a corpus or a lexicon by its name. Importing `course_lib` sets it.
load: Callable[[str], Any]
# Gives the card about the saved notebook, or None. Importing `course_lib` sets it too.
saved_card: Callable[..., Any]
# Each downloaded lexicon adds itself here, so that its words can be recognized in what an answer uses.
downloaded_lexicons: deque[Collection[str]] = deque(maxlen=10)


def is_corpus(value: object) -> bool:
    """Whether this is one of the corpora that `load` gives, or a part of one. Only those have a data statement."""
    return hasattr(type(value), "texts") and bool(getattr(value, "statement", None))
