"""Fitted scikit-learn estimators and their look-alikes, read as trained models."""
