"""Building lessons: from a notebook in `solutions/` to the one that students get."""
