"""The instructor's side of Bayescamp. These names and the `bayescamp` command are public; the modules are not."""

from bayescamp.exercises.award import award
from bayescamp.exercises.declare import challenge, exercise, pencil
from bayescamp.settings import configure

__all__ = ["award", "challenge", "configure", "exercise", "pencil"]
