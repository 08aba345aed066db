"""Measures the journal against its peers. Run it with `python -m benchmarks`."""
