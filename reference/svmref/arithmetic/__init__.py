"""Rationals, intervals and rounding-error bounds."""
