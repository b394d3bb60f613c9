"""A few models that between them use every path of the exports. Their predictors' means are far from zero."""

import numpy as np

from priors import (
    LKJ,
    Exponential,
    Gamma,
    HalfNormal,
    Laplace,
    LogNormal,
    Mixture,
    Normal,
    StudentT,
    Truncated,
    Uniform,
)
from priors.regression import R2D2, Horseshoe, Regression, RegularisedHorseshoe, describe

ODD = 'dose "mg" $x {y}'
TABLE = describe(
    {"x1": Normal(20, 1), "x2": Uniform(-9, -6), ODD: Uniform(30, 33), "arm": ["b", "A", "c"], "time": Uniform(1, 3)},
    rows=4,
    groups={"site": 2, "clinic": 3},
)
TABLE |= {"size": np.ceil(TABLE["time"] * 20), "kind of": np.where(TABLE["time"] > 2, "it's -1", "é")}
NUMBERS = {name: TABLE[name] for name in ("x1", "x2", "time", "size")}
#: Those that the opt-in suite compiles for Stan and for brms.
COMPILED = {
    "student": Regression(
        "y ~ x1 * arm + x2 + (1 + x1 | clinic)",
        TABLE,
        "student",
        {
            "Intercept": Normal(30, 2),
            "b": Laplace(0.1, 0.3),
            "x2": Normal(3, 0.5),
            "armc": Normal(-6, 1),
            "sd": HalfNormal(2),
            "sd_clinic__x1": Exponential(8),
            "cor": LKJ(4, 2),
            "sigma": LogNormal(0, 0.3),
            "nu": Gamma(8, 4),
        },
    ),
    "probit": Regression(
        f"y | trials(size) ~ x1 + `{ODD}` + `kind of` + (1 + x2 || clinic)",
        TABLE,
        "binomial",
        {
            "Intercept": Normal(-0.5, 0.3),
            "b": RegularisedHorseshoe(0.3, 0.2, 6),
            "x1": Gamma(4, 10),
            "sd": Uniform(0, 0.05),
        },
        link="probit",
    ),
    "negbinomial": Regression(
        "y ~ x1 + x2 + offset(log(time)) + (1 | site/clinic)",
        TABLE,
        "negbinomial",
        {
            "Intercept": Normal(2.5, 0.5),
            "b": Truncated(StudentT(7, 0.1, 0.2), 0, 1),
            "sd": HalfNormal(0.5),
            "shape": Gamma(6, 2),
        },
    ),
    "r2d2": Regression(
        "y ~ .",
        NUMBERS,
        priors={"Intercept": Normal(9, 1), "b": R2D2(0.3, 5, 0.7), "x1": Normal(2, 1), "sigma": Gamma(9, 3)},
    ),
}
MODELS = COMPILED | {
    "bernoulli": Regression(
        "y ~ x1 + x2 + (1 + arm | clinic)",
        TABLE,
        "bernoulli",
        {"Intercept": Normal(1, 1), "b": Horseshoe(0.5), "sd": Normal(0, 2), "cor": LKJ(0.8, 3)},
    ),
    "poisson": Regression("y ~ 0 + factor(site) + x2:arm", TABLE, "poisson", {"b": Normal(-0.2, 0.1)}),
    "binomial": Regression(
        "y | trials(9) ~ x1 + x2",
        TABLE,
        "binomial",
        {"Intercept": Normal(1, 1), "b": Mixture([Normal(0, 0.1), Normal(1, 0.5)], [0.7, 0.3])},
    ),
}
