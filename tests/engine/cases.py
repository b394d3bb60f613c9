"""Parameter values drawn from each law's own declarations."""

import itertools

import numpy as np

from priors import GIG, LAWS, LKJ, BetaBinomial, Binomial, Dirichlet, NegativeBinomial, Poisson, TruncatedNormal
from priors.joint import JointLaw


def typical_values(law, rng, size=None):
    values = {}
    for parameter in law.parameters:
        warp, unwarp = (np.log, np.exp) if parameter.log else (np.positive, np.positive)
        values[parameter.name] = unwarp(rng.uniform(*warp(parameter.typical), size))
        if parameter.domain.whole:
            values[parameter.name] = np.round(values[parameter.name])
    if "lower" in values:
        values["lower"], values["upper"] = np.sort([values["lower"], values["upper"]], axis=0)
    return values


def example(law):
    return law.example()


#: Each law with values that differ from one another and from 1, so that no mix-up can cancel.
DISTINCT = [
    *(law(*[0.7, 2.3, 1.9][: len(law.parameters)]) for law in LAWS.values() if law is not TruncatedNormal),
    *(TruncatedNormal(-0.7, 2.3, *ends) for ends in [(-1.1, 1.9), (0, np.inf), (-np.inf, 0.4), (-np.inf, np.inf)]),
    GIG(1.7, 2.3, 0),
    GIG(-1.7, 0, 2.3),
    Dirichlet([0.7, 2.3, 1.9]),
    Poisson(2.3),
    Binomial(13, 0.7),
    NegativeBinomial(2.3, 1.9),
    BetaBinomial(13, 0.7, 2.3),
    LKJ(1.7, 4),
]
#: Every corner of each law's sliders. A Truncated Normal's bounds are open, far out, or a step apart.
AT_ENDS = [
    *(
        law(*corner)
        for law in LAWS.values()
        if law is not TruncatedNormal
        for corner in itertools.product(*(parameter.typical for parameter in law.parameters))
    ),
    *(
        TruncatedNormal(mu, sigma, *ends)
        for mu, sigma in itertools.product(TruncatedNormal.mu.typical, TruncatedNormal.sigma.typical)
        for ends in [(10, np.inf), (-np.inf, -10), (9.9, 10), (-10, 10)]
    ),
    TruncatedNormal(0, 1, 8.5),
    Dirichlet([1000, 0.05, 1000]),
    Dirichlet([1000] * 3),
    *(
        law(*corner)
        for law in (Poisson, Binomial, NegativeBinomial, BetaBinomial)
        for corner in itertools.product(*(parameter.typical for parameter in law.parameters))
    ),
    *(LKJ(*corner) for corner in itertools.product(LKJ.eta.typical, LKJ.size.typical)),
]


def points_of(law):
    if isinstance(law, JointLaw):
        return law.rvs(4, rng=0)
    return np.minimum(law.ppf([0.05, 0.3, 0.6, 0.95]), law.support[1] - 1e-9)  # short of a pole at a bound
