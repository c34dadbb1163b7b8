"""An estimator as its users call it, held to what scikit-learn's contract promises of results.

A promise is a function that calls the estimator, in the worker process, and yields observations.
The judge weighs those in this process.
"""
