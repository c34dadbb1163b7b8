"""Trained models, read from a fitted estimator or a model file, and their judge."""
