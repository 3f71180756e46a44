"""Properties judge the exercises that have many right answers.

A property is a function `(arguments, expected, received, tolerance)` in a module of this package, where the visible
check can find it by name. `arguments` is a dict by parameter, `expected` is what the exercise's reference returned,
and `received` is the student's answer as plain data of any type. It returns None, or a `Flaw`.
"""

from course_lib.checking.compare import Flaw
from course_lib.checking.properties.general import any_order, one_of, zeros_optional

__all__ = ["Flaw", "any_order", "one_of", "zeros_optional"]
