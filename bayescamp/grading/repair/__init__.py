"""From whatever was handed in to a notebook that runs: `reading`, `choosing`, `retyping`, `matching`, `rebuilding`."""
