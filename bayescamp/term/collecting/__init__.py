"""From an LMS's download to `submitted/`. `collector.collect` is where it starts."""
