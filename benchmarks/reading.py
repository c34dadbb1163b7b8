"""`read_data` on clean numeric tables, against `numpy.loadtxt` on the same files.

Run: python benchmarks/reading.py
"""

import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from svmref.formats import read_data

TARGET = 3.0
# Rows, features, the format of a feature, and the delimiter.
TABLES = [
    (300_000, 2, "%.4f", ","),
    (100_000, 20, "%.6g", ","),
    (100_000, 20, "%d", "\t"),
    (20_000, 50, "%.18e", " "),
    (2_000, 2_000, "%.4f", ","),
    (100, 20_000, "%.4f", ","),
]


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs."""
    return min(timeit.repeat(work, "import gc; gc.enable()", time.process_time, repeat=3, number=1))


def main() -> int:
    """Print the table, and return 1 if a ratio misses the target."""
    print("| Rows | Features | Format | `read_data` | `loadtxt` | Ratio |\n" + "|---" * 6 + "|")
    rng, ratios = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, features, form, delimiter in TABLES:
            table = np.column_stack([20 * rng.normal(size=(rows, features)), np.arange(rows) % 2])
            np.savetxt(path, table, [form] * features + ["%d"], delimiter)
            ours = seconds(partial(read_data, path))
            peer = seconds(partial(np.loadtxt, path, delimiter=delimiter))
            ratios.append(ours / peer)
            times = f"{1000 * ours:.0f} ms | {1000 * peer:.0f} ms | {ours / peer:.1f}×"
            print(f"| {rows:,} | {features:,} | `{form}` | {times} |")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
