"""When work is due (`due_dates`), when it came in (`timestamps`), and what lateness costs (`late_penalty`)."""
