"""Checks of a hosted server under load and abuse: `python -m benchmarks.hosting --help`.

Each starts its own servers, workers and Postgres on loopback, and touches no others.
"""
