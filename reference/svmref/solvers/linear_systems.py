"""Square systems in rationals or long floats, by flint.

flint hears neither Ctrl-C nor a time limit, so a large system is solved in a process that can
be killed. That process runs this file, which therefore imports nothing of svmref.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

_WORK_IN_PLACE = 2 * 10**7
"""In multiplications of words: about half a second."""
_PULSE_SECONDS = 0.05


def solution(
    rows: list[Any], right: list[Any], bits: int | None, pulse: Callable[[], None]
) -> list[fmpq]:
    """The x with rows·x = right: exact, or to so many bits. `pulse` is called meanwhile."""
    length = bits or max(fmpq(row[i]).height_bits() for i, row in enumerate(rows))
    if len(rows) ** 3 * (1 + length // 256) ** 2 <= _WORK_IN_PLACE:
        return _solved(rows, right, bits)
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            reply = pool.submit(child.communicate, pickle.dumps((rows, right, bits)))
            while not wait([reply], _PULSE_SECONDS).done:
                pulse()
        finally:
            child.kill()
    if not reply.result()[0].startswith(pickle.PROTO):
        raise MemoryError
    return list(pickle.loads(reply.result()[0]))


def midpoint(ball: arb) -> fmpq:
    """The centre of a ball that is neither huge nor tiny."""
    mantissa, exponent = ball.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _solved(rows: list[Any], right: list[Any], bits: int | None) -> list[fmpq]:
    column = [[value] for value in right]
    if bits is None:
        return list(fmpq_mat(rows).solve(fmpq_mat(column)).entries())
    with ctx.workprec(bits):
        return list(
            map(midpoint, arb_mat(rows).solve(arb_mat(column), algorithm="approx").entries())
        )


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(_solved(*pickle.load(sys.stdin.buffer))))
