"""The kernel that the options name."""

from svmref.arithmetic.rationals import Number
from svmref.cli.options import ProblemOptions, number
from svmref.cli.output import warn
from svmref.errors import InputError
from svmref.formats.conventions import named_gamma
from svmref.formats.data.dataset import Dataset
from svmref.formats.text import quoted
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed

_KERNEL_PARAMETERS = {
    "linear": (),
    "polynomial": ("gamma", "degree", "coef0"),
    "gaussian": ("gamma",),
    "precomputed": (),
}
_ALIASES = {
    "poly": "polynomial",
    "rbf": "gaussian",
    **dict(
        zip("01234", ("linear", "polynomial", "gaussian", "sigmoid", "precomputed"), strict=True)
    ),
}


def chosen_kernel(options: ProblemOptions, dataset: Dataset) -> Kernel:
    """The kernel with its constants. A constant that it does not have gets a warning."""
    name = kernel_name(options.kernel)
    for parameter in _KERNEL_PARAMETERS["polynomial"]:
        if getattr(options, parameter) is not None and parameter not in _KERNEL_PARAMETERS[name]:
            warn(f"warning: --{parameter} has no effect on the {name} kernel")
    if name == "gaussian":
        return Gaussian(gamma_value("auto" if options.gamma is None else options.gamma, dataset))
    if name == "polynomial":
        return Polynomial(
            3 if options.degree is None else options.degree,
            gamma=1.0 if options.gamma is None else gamma_value(options.gamma, dataset),
            coef0=0.0 if options.coef0 is None else number(options.coef0, "--coef0"),
        )
    return Linear() if name == "linear" else Precomputed()


def kernel_name(given: str) -> str:
    """The kernel's own name, for a name or an alias in any letter case."""
    name = _ALIASES.get(given.lower(), given.lower())
    if name not in _KERNEL_PARAMETERS:
        why = " (it is not positive semidefinite)" if name == "sigmoid" else ""
        raise InputError(
            "--kernel must be linear, polynomial (poly), gaussian (rbf) or precomputed, "
            f"not {quoted(given)}{why}"
        )
    return name


def gamma_value(text: str, dataset: Dataset) -> Number:
    """The number that --gamma stands for. LIBSVM's auto is 1/(largest index), even from index 0."""
    if text == "auto":
        return 1 / max(1, int(dataset.X.shape[1]) + dataset.first_index - 1)
    return named_gamma(text, dataset.X) if text == "scale" else number(text, "--gamma")
