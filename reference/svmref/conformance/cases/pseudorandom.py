"""Pseudo-random integers that are the same on every machine and in every version of numpy."""

import math
import zlib

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def splitmix64(seed: int, count: int) -> NDArray[np.uint64]:
    """The first outputs of the SplitMix64 generator. All arithmetic is modulo 2⁶⁴."""
    z = np.uint64(seed) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(z ^ (z >> np.uint64(31)))


def uniform(name: str, low: int, high: int, *shape: int) -> Integers:
    """Integers from `low` to `high` inclusive, decided by `name` alone."""
    words = splitmix64(zlib.crc32(name.encode()), math.prod(shape))
    return (words % np.uint64(high - low + 1)).astype(np.int64).reshape(shape) + low


def bell(name: str, deviation: int, *shape: int) -> Integers:
    """A sum of three uniform integers: nearly normal, with mean 0 and about this deviation."""
    return np.asarray(uniform(name, -deviation, deviation, 3, *shape).sum(axis=0))


def shuffled(name: str, n: int) -> Integers:
    """A permutation of 0, ..., n − 1."""
    return np.argsort(uniform(name, 0, 1 << 62, n), kind="stable").astype(np.int64)
