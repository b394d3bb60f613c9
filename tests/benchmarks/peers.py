"""What SciPy and the `polyagamma` package answer for a reference row."""

import polyagamma

import priors
from priors.checks.peers import in_scipy

MOMENTS = {"mean": "m", "var": "v", "skew": "s", "exkurt": "k"}


def scipy_value(row):
    """None where SciPy has no named law or no such method."""
    if row["law"] == "HalfStudentT" or (row["law"] == "GIG" and not row["params"]["a"] * row["params"]["b"]):
        return None
    law, method = in_scipy(getattr(priors, row["law"])(**row["params"])), row["method"]
    if row["x"] is not None and law is not None:
        return getattr(law, method)(row["x"])
    if row["law"] == "Dirichlet":
        return getattr(law, method, lambda: None)()
    return law and law.stats(MOMENTS[method])


def polyagamma_value(row):
    """None where the package does not offer the law or the method."""
    if row["law"] != "PolyaGamma" or row["method"] not in ("logpdf", "cdf"):
        return None
    if row["method"] == "cdf":
        return polyagamma.polyagamma_cdf(row["x"], *row["params"].values())
    return polyagamma.polyagamma_pdf(row["x"], *row["params"].values(), return_log=True)
