"""How an answer is judged. The visible check and the grader both use this code, so they cannot disagree.

    spec ──request──▶ stand-in (calls the student's function) ──reply──▶ verdict ──▶ card

Only `properties` is public, for the authors of exercises; students use `course_lib.check`.
"""

__all__: list[str] = []
