"""`solve`, `verify` and `plot` for regression, one class and ν, with LIBSVM's options."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn import svm

from svmref.formats.data.libsvm_data import libsvm_text

RNG = np.random.default_rng(0)
X = RNG.normal(size=(24, 2)).round(2)
TARGETS = (X @ [1, -2] + RNG.normal(size=24)).round(2)
SIGNS = np.where(TARGETS > 0, 1, -1)
FIXTURES = Path(__file__).parents[1] / "fixtures" / "released" / "certificates"


@pytest.mark.parametrize(
    ("options", "name", "peer", "y"),
    [
        ("-s 1 -n 0.4", "nu_classification", svm.NuSVC(nu=0.4), SIGNS),
        ("--type one-class --nu 0.3", "one_class", svm.OneClassSVM(nu=0.3), TARGETS),
        ("-s 3 -p 0.5 -c 2", "regression", svm.SVR(epsilon=0.5, C=2), TARGETS),
        ("--svm-type nu_svr -C 3", "nu_regression", svm.NuSVR(C=3), TARGETS),
    ],
)
def test_the_model_is_libsvms_and_its_certificate_verifies(svmref, options, name, peer, y):
    Path("data").write_text(libsvm_text(X, y))
    solved = svmref(f"solve data -t 2 -g 0.7 {options} --json --certificate c.json").json
    peer.set_params(gamma=0.7, tol=1e-9).fit(X, y)
    coefficients = np.bincount(peer.support_, peer.dual_coef_[0], len(X))
    assert solved["problem"]["formulation"] == name
    assert solved["dual_coef"] == pytest.approx(coefficients, abs=1e-3)
    assert solved["b"] == pytest.approx(peer.intercept_[0], abs=1e-4)

    verified = svmref("verify c.json --json").json
    assert verified["status"] == "valid"
    assert (verified["problem"], verified["objective"]) == (solved["problem"], solved["objective"])
    assert svmref(f"plot data -t 2 {options} -o picture.svg").code == 0


@pytest.mark.parametrize(
    ("table", "options", "lines"),
    [
        # w = 1/2 is the flattest line within 1/2 of both targets.
        ("x,y\n0,0\n2,2\n", "-s 3 -p 0.5", ["targets from 0 to 2", "exactly 1/8", "epsilon = 0.5"]),
        # Each side's multipliers sum to 1/4, so w = 1/2, which leaves errors of ±1/2.
        ("x,y\n0,0\n2,2\n", "-s 4 -n 0.25", ["epsilon [0.5, 0.5], exactly 1/2"]),
        # α = (1, 0), so w = 1.
        ("1.0\n2.5\n", "-s 2", ["labels play no part", "objective [-0.5, -0.5]"]),
        ("x,label\n1,a\n2.5,a\n0,b\n", "-s 2 --classes a", ["2 rows", "objective [-0.5, -0.5]"]),
        # α = (1/2, 1/2), so w = 2 and r = 4.
        ("x,label\n-2,a\n2,b\n", "-s 1", ["r [4, 4]", "w about (0.5)", "margin [2, 2]"]),
        ("x,label\n-2,a\n2,b\n", "-s 1 -w b=3", ["weights from 1 to 3", "w about (0.5)"]),
        ("x,label\n0,a\n0,b\n", "-s 1", ["objective [0, 0]", "classifier none"]),
    ],
)
def test_the_summary_has_the_values_worked_out_on_paper(svmref, table, options, lines):
    Path("data").write_text(table)
    outcome = svmref(f"solve data {options}")
    assert (outcome.code, outcome.err) == (0, "")
    for line in lines:
        assert line in " ".join(outcome.out.split())


def test_without_a_classifier_there_is_no_model_and_no_picture(svmref):
    Path("data").write_text("1 1:1\n-1 1:1\n")
    document = svmref("solve data -s 1 --json").json
    assert (document["b"], document["w"], document["dual_coef"]) == (None, None, None)
    assert document["functional_margin"]["lo"] == 0
    assert "no classifier" in svmref("plot data -s 1 -o p.png").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-s 5", "--type must be one of"),
        ("-t 3", "not positive semidefinite"),
        ("-s 1 -n 0", "--nu must be above 0"),
        ("-s 2 -n 1.5", "--nu must be above 0 and at most 1"),
        ("-s 4 -n nan", "--nu must be a number"),
        ("-s 1 -n 0.9", "largest feasible nu is 0.5"),
        ("-s 3 -p -1", "--epsilon must be at least 0"),
        ("-s 3 -p inf", "--epsilon must be finite"),
        ("-s 3 -C inf", "-C must be finite"),
        ("-s 3", "line 2, column 2 ('label'): 'a' is not a number"),
        ("-n 0.5", "--nu is not for classification, but for --type nu_classification or"),
        ("-s 4 -p 1", "--epsilon is not for nu_regression"),
        ("-s 2 --bias none", "--bias is not for one_class"),
        ("-s 3 -w a=2", "--weight is not for regression"),
        ("--loss epsilon_insensitive", "loss must be one of hinge, squared_hinge"),
    ],
)
def test_a_bad_option_or_target_is_named(svmref, options, message):
    Path("data").write_text("x,label\n0.5,a\n1,b\n4,b\n3,b\n")
    outcome = svmref(f"solve data {options}")
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_what_may_be_a_slip_gets_a_warning(svmref):
    Path("data").write_text("1,0.5\n2,0.7\n3,0.1\n")
    outcome = svmref("solve data -s 2 -c 5")
    assert outcome.code == 0
    assert "-C has no effect" in outcome.err
    assert "column 1 looks like row numbers" in outcome.err


def test_gamma_auto_is_one_over_the_largest_index_even_from_index_0(svmref):
    Path("data").write_text("1 0:1 4:1\n-1 1:2\n")
    assert "gamma 0.25" in svmref("solve data -t 2").out


def test_verify_is_inconclusive_past_its_time_limit(svmref):
    outcome = svmref("verify --json --time-limit 1e-9", FIXTURES / "balls.json")
    assert (outcome.code, outcome.json["status"]) == (3, "inconclusive")
    assert svmref("verify --time-limit 60", FIXTURES / "balls.json").code == 0


@pytest.mark.parametrize("line", ["solve", "verify certificate", "check data model"])
@pytest.mark.parametrize("seconds", ["0", "-1", "nan"])
def test_a_bad_time_limit_is_refused_before_any_file_is_read(svmref, line, seconds):
    outcome = svmref(f"{line} --time-limit={seconds}")
    assert outcome.code == 2
    assert f"--time-limit must be a positive number of seconds, not {seconds}" in outcome.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["--help", "solve --json"])
def test_a_full_disk_on_standard_output_is_an_error(line):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "svmref", *line.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=120)
    assert done.returncode == 2
    assert (
        done.stderr == "svmref: error: cannot write to standard output: No space left on device\n"
    )
