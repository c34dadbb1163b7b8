"""Whether a matrix is positive semidefinite, and what may be done to one that is not."""
