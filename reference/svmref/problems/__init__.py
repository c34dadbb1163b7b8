"""Problems, candidate answers and certificates: data and its validation, nothing else."""
