"""From a submission's bytes to its result. Nothing here knows of the gradebook."""
