"""Certificates as JSON, and the codecs of the problems, kernels and numbers in them."""
