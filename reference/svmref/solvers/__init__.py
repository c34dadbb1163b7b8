"""Searches for an answer. None is trusted: the checkers decide."""
