"""The term's records, all in nbgrader's gradebook."""
