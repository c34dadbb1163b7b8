"""Problems in every formulation of the certificate format, and slight damage to certificates."""

import math
from copy import deepcopy
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csr_array

from svmref import InputError, Problem
from svmref.conformance.strategies import kernel_expressions, points, psd_matrices
from svmref.formats.certificates.problem_codec import problem_from_json
from svmref.kernels import Precomputed, SetIntersection, Subsets, Substrings

BIASES = ("free", "none", "penalized")
LOSSES = ("hinge", "squared_hinge")

_COSTS = st.sampled_from([1, Fraction(1, 3), 0.1, 50, math.inf, 0])
_NUDGES = st.sampled_from(
    [sign * size for size in (Fraction(1, 7), Fraction(1, 10**60)) for sign in (1, -1)]
)


def _rows(row):
    return st.lists(row, min_size=1, max_size=6)


def _thirds(table):
    return [[Fraction(value) / 3 for value in row] for row in table]


def float_data():
    """(kernel, X) in float64, dense or sparse."""
    tables = points(max_rows=7)
    return st.tuples(kernel_expressions(rational=True), tables | tables.map(csr_array))


def vector_data():
    """Also in Fractions that no float holds."""
    in_fractions = st.tuples(kernel_expressions(rational=True), points(max_rows=7).map(_thirds))
    return float_data() | in_fractions


def discrete_data():
    sets = _rows(st.frozensets(st.sampled_from([1, "1", 2, "é", -5])))
    set_kernels = [SetIntersection(), Subsets(), 2 * SetIntersection() * Subsets() + 1]
    strings = _rows(st.text('a"\\é😀\n', max_size=5))
    string_kernels = [Substrings(1), Substrings(2), Substrings(1) + Substrings(3) ** 2]
    return st.tuples(st.sampled_from(set_kernels), sets) | st.tuples(
        st.sampled_from(string_kernels), strings
    )


def gram_data():
    matrices = psd_matrices() | psd_matrices(definite=True) | psd_matrices().map(_thirds)
    return st.tuples(st.just(Precomputed()), matrices)


def labels(draw, X):
    n = X.shape[0] if hasattr(X, "shape") else len(X)
    return draw(st.lists(st.sampled_from([1, -1]), min_size=n, max_size=n))


@st.composite
def problems(draw, data=None, costs=_COSTS):
    """Any kernel, layout, bias and loss; one C or one a row, with 0 and inf."""
    kernel, X = draw(vector_data() | discrete_data() | gram_data() if data is None else data)
    y = labels(draw, X)
    C = draw(costs | st.lists(costs, min_size=len(y), max_size=len(y)))
    bias, loss = draw(st.sampled_from(BIASES)), draw(st.sampled_from(LOSSES))
    return Problem(X, y, kernel=kernel, C=C, bias=bias, loss=loss)


def _nudge(draw, holder, key):
    holder[key] = "1" if holder[key] == "inf" else str(Fraction(holder[key]) + draw(_NUDGES))


def _index(draw, values):
    return draw(st.integers(0, len(values) - 1))


def _multipliers(document):
    return document.get("alpha") or document["weights"]


def _one_multiplier(draw, document):
    _nudge(draw, _multipliers(document), _index(draw, _multipliers(document)))


def _two_multipliers(draw, document):
    """Keep Σαy, or for weights Σλ, so that a later condition has to object."""
    values, step = _multipliers(document), draw(_NUDGES)
    signs = document["problem"]["y"] if "alpha" in document else [1] * len(values)
    for direction in (1, -1):
        i = _index(draw, values)
        values[i] = str(Fraction(values[i]) + direction * signs[i] * step)


def _all_multipliers(draw, document):
    values, factor = _multipliers(document), draw(st.sampled_from([0, -1, 2]))
    values[:] = [str(factor * Fraction(value)) for value in values]


def _bias(draw, document):
    if "b" in document:
        _nudge(draw, document, "b")


def _objective(draw, document):
    if "objective" in document:
        step = draw(_NUDGES)
        for end in draw(st.sampled_from([["lo"], ["hi"], ["lo", "hi"]])):
            document["objective"][end] = str(Fraction(document["objective"][end]) + step)


def _label(draw, document):
    y = document["problem"]["y"]
    y[_index(draw, y)] *= -1


def _cost(draw, document):
    problem = document["problem"]
    if isinstance(problem["C"], str):
        problem["C"] = [problem["C"]] * len(problem["y"])
    i = _index(draw, problem["C"])
    if draw(st.booleans()):
        _nudge(draw, problem["C"], i)
    else:
        problem["C"][i] = draw(st.sampled_from(["0", "inf", "1/100", "1000"]))


def _formulation(draw, document):
    key, values = draw(st.sampled_from([("bias", BIASES), ("loss", LOSSES)]))
    others = [value for value in values if value != document["problem"][key]]
    document["problem"][key] = draw(st.sampled_from(others))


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


def _exact_gram(problem):
    if problem.kernel != Precomputed():
        return problem.kernel.exact_gram(problem.X)
    matrix = np.array([[Fraction(value) for value in row] for row in problem.X.tolist()])
    return (matrix + matrix.T) / 2 + problem.shift * np.eye(problem.n, dtype=object)


def _restate_objective(document, side):
    """Claim the primal or dual value of what is now there, so that it gives nothing away."""
    try:
        problem = problem_from_json(document["problem"])
    except InputError:
        return
    alpha, b = np.array([Fraction(a) for a in document["alpha"]]), Fraction(document["b"])
    signed, squared = alpha * problem.y, problem.loss == "squared_hinge"
    scores = _exact_gram(problem) @ signed
    regulariser = (signed @ scores + (b * b if problem.bias == "penalized" else 0)) / 2
    soft = [(i, Fraction(problem.costs[i])) for i in np.flatnonzero(problem.is_soft)]
    if side == "primal":
        slack = np.maximum(0, 1 - problem.y * (scores + b))
        value = regulariser + sum(C * slack[i] ** (1 + squared) for i, C in soft)
    else:
        value = alpha.sum() - regulariser - squared * sum(alpha[i] ** 2 / (4 * C) for i, C in soft)
    document["objective"] = {"lo": str(value), "hi": str(value)}


@st.composite
def damaged(draw, original, damage):
    """A copy with one small change. It may still be a true certificate."""
    document = deepcopy(original)
    damage(draw, document)
    if "objective" in document and damage is not _objective:
        _restate_objective(document, draw(st.sampled_from(["primal", "dual"])))
    return document
