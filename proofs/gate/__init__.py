"""The audit of the compiled proofs. It needs only Python's standard library."""
