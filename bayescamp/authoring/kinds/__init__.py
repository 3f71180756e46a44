"""The kinds of exercise, as they are declared, compiled and proved. No other code asks which kind it has.

A new kind is a subclass of `Exercise` with its decorator, in a module here. The decorator is listed in
`bayescamp/__init__.py`, and the class compiles to its partner in `course_lib.checking.kinds`.
"""
