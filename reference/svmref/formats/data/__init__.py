"""Labelled examples: tables, LIBSVM rows and labelled text."""
