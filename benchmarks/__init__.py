"""What measures docs/results.md. `python -m benchmarks --help` says how to run it."""
