"""Python's error messages, put into words that a beginner can act on."""

import re

from course_lib.checking.conditions import NO_POOL

_BY_MESSAGE = {
    NO_POOL: (
        "An answer cannot start a pool of processes, because the grader cannot. That rules out `ProcessPoolExecutor`"
        " and the pools, queues and locks of `multiprocessing`, its `ThreadPool` too. Use a plain loop: grading has one"
        " core, so it is as fast. `concurrent.futures.ThreadPoolExecutor` and scikit-learn's `n_jobs` also work."
    ),
    r"for \^:|bitwise_xor": "`^` is not a power in Python. Write `x ** 2`.",
    r"for \+: '(int|float)' and 'list'": (
        "You are adding a list to a number. `sum` of a list of lists does that: add up each inner list first."
    ),
    r"object is not callable": (
        "Something is called that is not a function. Is a `*` missing before a bracket, or has a variable taken a name"
        " such as `sum` or `max`, or that of a method?"
    ),
    r"unhashable type": (
        "A list cannot be a dict's key or a set's member. Are you using a whole document where you mean one of its"
        " tokens?"
    ),
    r"truth value of an array": (
        "`if`, `and`, `max` and `min` need one value, and got a whole array. NumPy's `np.where` and `np.maximum` work"
        " item by item."
    ),
    r"converted to Python scalars": (
        "The functions of `math` take one number. For an array, use NumPy's: `np.exp`, `np.log`."
    ),
    r"could not be broadcast|mismatch in its core dimension|not aligned": (
        "Two arrays have shapes that do not fit. Print each `.shape`: is a transpose missing, or `*` written for `@`?"
    ),
    r"math domain error|expected a positive input": (
        "You took the logarithm of zero or of a negative number. Is that value a logarithm already?"
    ),
    r"values to unpack": (
        "A line such as `for a, b in …` finds another number of items. For a dict, did you mean `.items()`? For two"
        " lists, `zip`?"
    ),
}

_BY_TYPE = {
    "NameError": (
        "Python does not know one of your names. Check its spelling, and that the cell that defines or imports it has"
        " been run."
    ),
    "ModuleNotFoundError": (
        "Python cannot find a module that you import. Check its spelling. The grader has the packages that came with"
        " the course and installs no others, so do without any that you installed yourself, even if they work on your"
        " computer. A `.py` file of your own must be handed in with the notebook."
    ),
    "UnboundLocalError": (
        "A variable is used before it has a value. Give it a starting value inside the function, before the loop or"
        " `if`."
    ),
    "KeyError": (
        "You looked up a key that this dict or table does not have. Find it in the input above: what should happen"
        " to it?"
    ),
    "IndexError": (
        "You asked for a position past the end of a list or array. Could it be empty, or shorter than you assume?"
    ),
    "ZeroDivisionError": (
        "For this input a denominator is zero. Should it be? If so, see what the exercise says to return then."
    ),
    **dict.fromkeys(
        ["FileNotFoundError", "PermissionError"],
        "Open a lesson's file by its bare name, with no folder in front. The grader has the files that lie beside the"
        " notebook, and nothing else of your computer.",
    ),
    "OverflowError": "A number grew too large for a float: `exp` overflows above about 709.",
    "NotImplementedError": (
        "This input still reaches the line `raise NotImplementedError()`. Delete it: it is only a placeholder."
    ),
}


def crash_hint(error: str, message: str, otherwise: str) -> str:
    for pattern, hint in _BY_MESSAGE.items():
        if re.search(pattern, message):
            return hint
    return _BY_TYPE.get(error, otherwise)
