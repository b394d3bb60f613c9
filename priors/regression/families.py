"""How an outcome scatters about its linear predictor, for each family and link."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from ..arrays import Array
from ..errors import InputError
from .counts import binomial_quantiles, poisson_quantiles
from .design import Design
from .noise import EDGE, Noise

#: Draws of parameters are held within this size, so that no sum of them is inf − inf.
HUGE = 1e100
#: No 64-bit integer holds a larger count, so other libraries fail there.
LARGEST_COUNT = 2.0**63
#: By brms's name: the links, the first being the default, and the family's own parameters.
FAMILIES = {
    "gaussian": (("identity",), ("sigma",)),
    "student": (("identity",), ("sigma", "nu")),
    "bernoulli": (("logit", "probit"), ()),
    "binomial": (("logit", "probit"), ()),
    "poisson": (("log",), ()),
    "negbinomial": (("log",), ("shape",)),
}
ALIASES = {"normal": "gaussian", "t": "student", "studentt": "student", "negativebinomial": "negbinomial"}
LINKS = {"identity": np.positive, "log": np.log, "logit": special.logit, "probit": special.ndtri}


class Family(NamedTuple):
    name: str
    link: str

    @classmethod
    def named(cls, name: str, link: str | None = None) -> "Family":
        plain = re.sub(r"[\W_]", "", str(name).casefold())
        if (plain := ALIASES.get(plain, plain)) not in FAMILIES:
            raise InputError(f"Regression: family must be one of {', '.join(FAMILIES)}, got {name!r}")
        links = FAMILIES[plain][0]
        if link is not None and link not in links:
            raise InputError(f"Regression: the link of a {plain} model must be {' or '.join(links)}, got {link!r}")
        return cls(plain, link or links[0])

    @property
    def parameters(self) -> tuple[str, ...]:
        return FAMILIES[self.name][1]

    @property
    def of_chances(self) -> bool:
        return self.link in ("logit", "probit")

    @np.errstate(all="ignore")
    def linked(self, mean: Array | float) -> Array:
        return LINKS[self.link](mean)

    @np.errstate(all="ignore")
    def inverse(self, eta: Array) -> Array:
        """The mean, or the chance of one success."""
        if self.link == "logit":  # several times as fast as SciPy's expit
            out = np.negative(eta)
            np.exp(out, out=out)
            out += 1
            return np.reciprocal(out, out=out)
        if self.link == "probit":
            return special.ndtr(eta)
        return np.exp(eta) if self.link == "log" else eta

    @np.errstate(all="ignore")
    def scatter(self, own: Mapping[str, Array], noise: Noise, rows: int) -> Array | None:
        """What its own parameters add on the link's scale: a residual, or the log of a Gamma with mean 1."""
        if "shape" in own:
            return np.maximum(noise.log_gamma("overdispersion", own["shape"], rows) - np.log(own["shape"]), -HUGE)
        if "sigma" not in own:
            return None
        residuals = own["sigma"] * noise.normal("residuals", rows)
        if "nu" in own:
            half = own["nu"] / 2
            residuals *= np.exp((np.log(half) - noise.log_gamma("outliers", half, rows)) / 2).clip(max=HUGE)
        return residuals

    def outcomes(self, centre: Array, trials: Array, noise: Noise) -> Array:
        """`centre` is the inverse link of the linear predictor plus the scatter."""
        if self.link == "identity":
            return centre
        u = self.uniforms(noise, centre.shape[1])
        if self.name == "bernoulli":
            return np.less(u, centre, out=u)
        return binomial_quantiles(u, trials, centre) if self.of_chances else poisson_quantiles(u, centre)

    def uniforms(self, noise: Noise, rows: int) -> Array:
        u = noise.stream("outcomes").random((noise.draws, rows))
        return np.maximum(u, EDGE, out=u)

    @np.errstate(all="ignore")
    def r2(self, mean: Array, design: Design, own: Mapping[str, Array]) -> Array:
        """var(fit) / (var(fit) + residual variance), by draw (Gelman et al. 2019). A log link passes log `mean`."""
        if self.link == "log":  # in units of the largest mean, which cannot overflow
            largest = mean.max(1, keepdims=True)
            mean = np.exp(mean - largest)
            residual = design.average(mean) * np.exp(-largest[:, 0])
            if "shape" in own:
                residual += design.average(mean * mean) / own["shape"][:, 0]
        elif self.of_chances:
            failing = 1 - mean if self.name == "bernoulli" else 1 - mean / np.maximum(design.trials, 1)
            residual = design.average(mean * failing)
        else:
            residual = own["sigma"][:, 0] ** 2
            if "nu" in own:
                nu = own["nu"][:, 0]
                residual = np.where(nu > 2, residual * nu / (nu - 2), np.inf)
        gaps = mean - mean[:, :1]  # so that a constant fit has a variance of exactly 0
        gaps -= design.average(gaps)[:, None]
        explained = np.square(gaps, out=gaps) @ design.weights / max(design.weights.sum() - 1, 1)
        return np.where(explained > 0, 1 / (1 + residual / explained), 0.0)
