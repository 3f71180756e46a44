"""How an answer is judged. The visible check and the grader both use this code, so they cannot disagree.

    spec ──request──▶ stand-in (beside the student's code) ──reply──▶ verdict ──▶ card

`kinds/` has a class for each kind of exercise, which makes the request, replies to it and judges the reply. Nothing
here imports the rest of `course_lib`. Only `properties` is public, for the authors of exercises.
"""

__all__: list[str] = []
