"""Slight damage to certificates: one small change each."""

from copy import deepcopy
from fractions import Fraction

from hypothesis import strategies as st

from proofs.bridge.by_hand import objectives
from proofs.bridge.generators import BIASES, LOSSES, REGRESSION_LOSSES
from proofs.bridge.programs import problem_in
from svmref import InputError

_NUDGES = st.sampled_from(
    [sign * size for size in (Fraction(1, 7), Fraction(1, 10**60)) for sign in (1, -1)]
)


def _nudge(draw, holder, key):
    holder[key] = "1" if holder[key] == "inf" else str(Fraction(holder[key]) + draw(_NUDGES))


def _index(draw, values):
    return draw(st.integers(0, len(values) - 1))


def _multipliers(document):
    return document.get("alpha") or document["weights"]


def _one_multiplier(draw, document):
    _nudge(draw, _multipliers(document), _index(draw, _multipliers(document)))


def _two_multipliers(draw, document):
    """Keep Σ sign·α, or for weights Σλ, so that a later condition has to object."""
    values, step = _multipliers(document), draw(_NUDGES)
    signs = (
        problem_in(document).program.signs.tolist() if "alpha" in document else [1] * len(values)
    )
    for direction in (1, -1):
        i = _index(draw, values)
        values[i] = str(Fraction(values[i]) + direction * signs[i] * step)


def _all_multipliers(draw, document):
    values, factor = _multipliers(document), draw(st.sampled_from([0, -1, 2]))
    values[:] = [str(factor * Fraction(value)) for value in values]


def _bias(draw, document):
    if keys := [key for key in ("b", "spread") if key in document]:
        _nudge(draw, document, draw(st.sampled_from(keys)))


def _own_weights(draw, document):
    if "w" in document:
        _nudge(draw, document["w"], _index(draw, document["w"]))


def _objective(draw, document):
    if "objective" in document:
        step = draw(_NUDGES)
        for end in draw(st.sampled_from([["lo"], ["hi"], ["lo", "hi"]])):
            document["objective"][end] = str(Fraction(document["objective"][end]) + step)


def _label(draw, document):
    if y := document["problem"].get("y"):
        i = _index(draw, y)
        if isinstance(y[i], int):
            y[i] *= -1
        else:
            _nudge(draw, y, i)


def _cost(draw, document):
    problem = document["problem"]
    key = "C" if "C" in problem else "weights"
    if isinstance(problem[key], str):
        problem[key] = [problem[key]] * len(problem["X"]["rows"])
    i = _index(draw, problem[key])
    if draw(st.booleans()):
        _nudge(draw, problem[key], i)
    else:
        problem[key][i] = draw(st.sampled_from(["0", "inf", "1/100", "1000"]))


def _formulation(draw, document):
    problem = document["problem"]
    key = draw(st.sampled_from([k for k in ("bias", "loss", "epsilon", "nu") if k in problem]))
    if key in ("epsilon", "nu"):
        _nudge(draw, problem, key)
        return
    values = next(kind for kind in (BIASES, LOSSES, REGRESSION_LOSSES) if problem[key] in kind)
    problem[key] = draw(st.sampled_from([value for value in values if value != problem[key]]))


def _data(draw, document):
    table = document["problem"]["X"]
    rows, i = table["rows"], _index(draw, table["rows"])
    if table["layout"] == "dense":
        _nudge(draw, rows[i], _index(draw, rows[i]))
    elif table["layout"] == "sparse" and rows[i]:
        _nudge(draw, rows[i][_index(draw, rows[i])], 1)
    else:
        rows[i] = rows[i][1:]


def _kernel(draw, document):
    problem, step = document["problem"], draw(_NUDGES)
    if problem["kernel"]["type"] == "precomputed":
        problem["shift"] = str(step)
    elif draw(st.booleans()):
        problem["kernel"] = {"type": "shifted", "kernel": problem["kernel"], "constant": str(step)}
    else:
        problem["kernel"] = {"type": "scaled", "factor": str(1 + step), "kernel": problem["kernel"]}


DAMAGES = (
    _one_multiplier,
    _two_multipliers,
    _all_multipliers,
    _bias,
    _objective,
    _label,
    _cost,
    _formulation,
    _data,
    _kernel,
)
DAMAGES_WITH_W = (_own_weights, _bias, *DAMAGES)


def _restate_objective(document, side):
    """Claim the primal or dual value of what is now there, so that it gives nothing away."""
    try:
        value = objectives(document)[side]
    except InputError:
        return
    document["objective"] = {"lo": str(value), "hi": str(value)}


@st.composite
def damaged(draw, original, damage):
    """A copy with one small change. It may still be a true certificate."""
    document = deepcopy(original)
    damage(draw, document)
    if document.get("arithmetic") == "exact" and damage is not _objective:
        _restate_objective(document, draw(st.sampled_from(["primal", "dual"])))
    return document
