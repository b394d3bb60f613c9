"""What SciPy and the `polyagamma` package answer for a reference row."""

import numpy as np
import polyagamma
from scipy import stats

MOMENTS = {"mean": "m", "var": "v", "skew": "s", "exkurt": "k"}
SCIPY = {
    "TruncatedNormal": lambda mu, sigma, lower, upper: stats.truncnorm(
        (lower - mu) / sigma, (upper - mu) / sigma, mu, sigma
    ),
    "HalfNormal": lambda sigma: stats.halfnorm(scale=sigma),
    "HalfCauchy": lambda scale: stats.halfcauchy(scale=scale),
    "InverseGaussian": lambda mu, lam: stats.invgauss(mu / lam, scale=lam),
    "GIG": lambda p, a, b: stats.geninvgauss(p, np.sqrt(a * b), scale=np.sqrt(b / a)) if a * b else None,
    "Dirichlet": stats.dirichlet,
}


def scipy_value(row):
    """None where SciPy does not offer the law or the method."""
    law, method = SCIPY.get(row["law"], lambda **_: None)(**row["params"]), row["method"]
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
