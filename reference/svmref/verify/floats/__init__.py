"""Kernel sums in floats, with every rounding error bounded."""
