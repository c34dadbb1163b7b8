"""Choosing the steps of a run, and running them from Python or from pytest."""
