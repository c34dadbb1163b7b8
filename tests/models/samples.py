import subprocess

import numpy as np

from tests.conformance.support import tool


def blobs(classes=2, n=30, d=3, seed=0):
    """Overlapping classes with labels 0, 1, …, in doubles that 8 digits do not hold."""
    labels = np.arange(n) % classes
    X = np.random.default_rng(seed).normal(size=(n, d)) + 1.5 * np.eye(max(classes, d))[labels, :d]
    return X, labels


def run_tool(line):
    program, *words = line.split()
    subprocess.run([tool(program), *words], check=True, capture_output=True, timeout=120)
