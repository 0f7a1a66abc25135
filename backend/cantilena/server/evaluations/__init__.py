"""Evaluations: cross-validations and tests of generation, run as jobs and kept."""
