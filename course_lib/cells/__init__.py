"""A notebook's cells: their `roles`, `reading` a student's, their `statements`, and `matching` them to a lesson's.

Nothing here runs any code, and none of it is public.
"""

__all__: list[str] = []
