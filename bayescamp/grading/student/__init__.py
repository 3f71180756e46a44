"""The student's process. `handle` and `launch` run in the grader; `server` and `shell` across the pipe."""
