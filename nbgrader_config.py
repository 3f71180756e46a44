"""nbgrader's settings for this course. Put your own below `configure`; nbgrader's manual lists them all."""

from bayescamp import configure

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "bayescamp"
configure(c, __file__)
