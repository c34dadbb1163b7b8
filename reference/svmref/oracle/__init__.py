"""`solve` and `check`: search, verify, and escalate until the answer is certain."""
