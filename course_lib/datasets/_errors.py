"""What is raised when data cannot be read."""


class DataError(OSError):
    """A set's files are missing, or are not the ones that the course was written for."""
