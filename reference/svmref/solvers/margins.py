"""The margins of a given hyperplane ⟨w, x⟩ + b = 0 on a sample.

This path is released, so it stays. The code is in `svmref.verify.margins`.
"""

from svmref.verify.margins import functional_margin as functional_margin
from svmref.verify.margins import geometric_margin as geometric_margin
