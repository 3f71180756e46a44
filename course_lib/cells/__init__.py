"""A notebook's cells: their `roles`, `reading` a student's, their `statements`, and `matching` them to a lesson's.

The rules for what counts as an answer are here too, for the grader's repair and a student's `progress` alike: `code`
picks each definition, `needs` what that needs, and `prose` (with `wording`) what was written for each question.

Nothing here runs any code, and none of it is public.
"""

__all__: list[str] = []
