"""The search for a small input that an implementation gets wrong."""
