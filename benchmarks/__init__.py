"""Scripts that measure the project. docs/benchmarks.md has their results."""
