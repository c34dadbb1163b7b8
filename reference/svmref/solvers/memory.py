"""How much memory is left. flint ends the process when it runs out, so searches ask first."""

import sys
from pathlib import Path

from svmref.errors import Undecided

_UNCHECKED = 2**24
"""A need of fewer bytes is within the reserve."""
_RESERVE = 2**27
"""Kept free for the checker, and for reporting what has been reached."""
_CONTROL_GROUP = Path("/sys/fs/cgroup")


def affordable_bytes(wanted: float) -> float:
    """`wanted`, or as much of it as the machine, a container and `ulimit -v` all leave."""
    if wanted < _UNCHECKED:
        return wanted
    import psutil  # small problems do without it

    process = psutil.Process()
    used, left = process.memory_info(), [psutil.virtual_memory().available]
    if sys.platform == "linux":
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            left.append(limit - used.vms)
        cap = _CONTROL_GROUP / "memory.max"
        if cap.exists() and (text := cap.read_text().strip()).isdigit():
            left.append(int(text) - used.rss)
    return float(min(wanted, max(min(left) - _RESERVE, 0)))


def require_memory(needed: float) -> None:
    """Raise Undecided unless so many bytes are left."""
    if (left := affordable_bytes(needed)) < needed:
        raise Undecided(
            f"going on needs {needed / 1e6:,.0f} MB of memory, and {left / 1e6:,.0f} MB are left"
        )
