"""The one error that commands show without a traceback."""


class CourseError(Exception):
    """Something that the instructor can put right. The message names the cause and the way out."""
