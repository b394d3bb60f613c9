"""The checks pass, and a broken law fails them."""

import pytest

from priors import GIG, Exponential, HalfStudentT, InverseGaussian, PolyaGamma
from priors.checks import all_checks
from priors.checks.laws import examples
from priors.cli import main


def failures():
    return {(check.group, check.name) for check in all_checks() if not check.run().passed}


def scale(monkeypatch, family, method, factor):
    original = getattr(family, method)
    monkeypatch.setattr(family, method, lambda *arguments, **named: original(*arguments, **named) * factor)


def test_every_check_passes():
    assert failures() == set()


@pytest.mark.parametrize("law", examples(), ids=repr)
def test_a_density_that_is_off_by_a_millionth_fails(monkeypatch, law):
    scale(monkeypatch, type(law), "pdf", 1 + 1e-6)
    assert law.title in {name for _, name in failures()}


@pytest.mark.parametrize(
    ("family", "method", "factor", "expected"),
    [
        (HalfStudentT, "rvs", 1.02, [("Draws, std errors", "Half-t")]),
        (PolyaGamma, "rvs", 0.98, [("Draws, std errors", "Pólya-Gamma"), ("Pólya-Gamma", "the same by draws")]),
        (
            PolyaGamma,
            "pdf",
            1 + 1e-8,
            [("Pólya-Gamma", name) for name in ("mean", "series density", "logistic identity")],
        ),
        (PolyaGamma, "laplace", 1 + 1e-8, [("Pólya-Gamma", "Laplace transform")]),
        (GIG, "cdf", 1 - 1e-11, [("GIG limits", "Gamma"), ("GIG limits", "inverse Gamma")]),
        (InverseGaussian, "sf", float("nan"), [("Against SciPy", "Inverse Gaussian")]),
        (Exponential, "logpdf", 1.0001, [("Laplace mixture", "density")]),
    ],
)
def test_each_kind_of_break_is_caught(monkeypatch, family, method, factor, expected):
    scale(monkeypatch, family, method, factor)
    assert failures() >= set(expected)


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (1.001, 1)])
def test_the_command_exits_with_the_verdict(monkeypatch, capsys, factor, status):
    scale(monkeypatch, GIG, "pdf", factor)
    with pytest.raises(SystemExit) as stop:
        main(["check"])
    printed = capsys.readouterr().out
    assert (stop.value.code, "FAILED" in printed, "200 Gammas" in printed) == (status, bool(status), True)
