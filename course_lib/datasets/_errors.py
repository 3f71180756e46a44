"""What is raised when data cannot be read."""


class DataError(OSError):
    """A set's files are missing, or are not the ones that the course was written for."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback."""
        return [str(self)]
