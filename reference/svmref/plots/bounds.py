"""What the theorems promise, beside what was measured."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from svmref.arithmetic.rationals import Number
from svmref.errors import InputError
from svmref.plots.style import BLUE, GREY, ORANGE, RED, SHADE, Stroke, finish
from svmref.theory.arguments import probability, whole
from svmref.theory.bounds import margin_bound, vc_bound
from svmref.theory.leave_one_out import expected_error_bound

_LINEAR_BELOW = 1e-3  # so that an error of 0 has a place on the axis


def plot_sample_bounds(
    ax: Axes,
    errors: Mapping[int, Sequence[Number]],
    *,
    dimension: int,
    margin: Number,
    radius: Number = 1,
    delta: Number = 0.05,
) -> None:
    """Draw the VC, margin and leave-one-out bounds on the error, beside measured errors.

    The first two hold with probability 1 − δ, and go with the measured 1 − δ quantile. The third
    bounds the hard SVM's expected error, and goes with the measured mean.

    Args:
        errors: for each sample size m, the true errors of classifiers trained on such samples.
        dimension: the VC dimension.
        margin, radius: the γ and R of the distribution's whole support, without bias.
    """
    if not errors or not all(len(trials) for trials in errors.values()):
        raise InputError("errors must hold at least one measurement for each sample size")
    sizes = sorted(whole(m, "a sample size", least=1) for m in errors)
    measured = [[float(probability(e, "an error")) for e in errors[m]] for m in sizes]
    grid = np.unique(np.geomspace(sizes[0], max(30 * sizes[-1], 10_000), 40).round())
    ms, ball = [int(m) for m in grid], {"margin": margin, "radius": radius}
    curves = {
        Stroke("margin bound", "dashed", colour=RED): [
            margin_bound(m, margin=margin, radius=radius, delta=delta) for m in ms
        ],
        Stroke("VC bound"): [vc_bound(m, dimension=dimension, delta=delta) for m in ms],
        Stroke("leave-one-out bound on the mean", "dashdot", colour=GREY): [
            float(expected_error_bound(m, **ball)) for m in ms
        ],
    }
    for stroke, values in curves.items():
        stroke.draw(ax, ms, values)
    level = 1 - float(delta)
    quantiles = [np.quantile(trials, level, method="higher") for trials in measured]
    ax.plot(sizes, quantiles, "o:", c=ORANGE, mfc="white", label=f"measured {level:g} quantile")
    ax.plot(sizes, [np.mean(trials) for trials in measured], "^:", c=BLUE, label="measured mean")
    top = 2 * max(1, *(values[0] for values in curves.values()))
    ax.axhspan(1, top, color=SHADE, label="above 1: says nothing")
    ax.set_xscale("log")
    ax.set_yscale("symlog", linthresh=_LINEAR_BELOW, linscale=0.4)
    ax.set_ylim(-_LINEAR_BELOW / 3, top)
    title = f"d = {dimension}, γ/R = {float(margin / radius):.3g}, δ = {float(delta):.3g}"
    finish(ax, title, "sample size m", "true error")
