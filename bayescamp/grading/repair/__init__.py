"""From whatever was handed in to a notebook that can be run: `reading`, then `matching`, then `rebuilding`."""
