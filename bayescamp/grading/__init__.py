"""Grading: from `submitted/` to the gradebook, `autograded/` and `feedback/`."""
