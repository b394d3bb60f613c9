"""The worked examples. Each also gives the starting values for any other model on its scale."""

from collections.abc import Mapping
from typing import NamedTuple

from priors import Exponential, Gamma, HalfNormal, Normal
from priors.regression.families import Family
from priors.scalar import Scalar

#: By the value of the control: the label, and the family.
FAMILIES = {
    "gaussian": ("Gaussian", Family("gaussian", "identity")),
    "student": ("Student t", Family("student", "identity")),
    "bernoulli": ("Bernoulli, logit", Family("bernoulli", "logit")),
    "bernoulli-probit": ("Bernoulli, probit", Family("bernoulli", "probit")),
    "binomial": ("Binomial, logit", Family("binomial", "logit")),
    "binomial-probit": ("Binomial, probit", Family("binomial", "probit")),
    "poisson": ("Poisson", Family("poisson", "log")),
    "negbinomial": ("Negative binomial", Family("negbinomial", "log")),
}
#: How the examples' variables are described: a kind, and its numbers.
VARIABLES: dict[str, tuple[str, *tuple[float, ...]]] = {
    "age": ("range", 20, 80),
    "smoker": ("binary", 0.3),
    "treated": ("binary", 0.5),
    "years": ("range", 0.5, 2),
}


class Example(NamedTuple):
    label: str
    family: str
    formula: str
    #: Starts the names of the controls for the plausible range, so that each scale keeps its own.
    prefix: str
    plausible: tuple[float, float]
    priors: Mapping[str, Scalar]


SHARED = {"nu": Gamma(2, 0.1), "shape": Gamma(2, 0.1), "sigma": Exponential(0.1)}
EXAMPLES = {
    "linear": Example(
        "Linear",
        "gaussian",
        "pressure ~ age + smoker",
        "",
        (70, 200),
        SHARED | {"Intercept": Normal(130, 10), "b": Normal(0, 3), "sd": HalfNormal(5), "sigma": HalfNormal(15)},
    ),
    "logistic": Example(
        "Logistic",
        "bernoulli",
        "recovery ~ severity + treated",
        "chance-",
        (0.05, 0.95),
        SHARED | {"Intercept": Normal(0, 1), "b": Normal(0, 2.5), "sd": HalfNormal(1)},
    ),
    "counts": Example(
        "Multilevel",
        "poisson",
        "visits ~ risk + (1 + risk | clinic)",
        "count-",
        (0, 50),
        SHARED | {"Intercept": Normal(1.5, 0.8), "b": Normal(0, 0.5), "sd": HalfNormal(1.5)},
    ),
}


def example_for(family: Family) -> Example:
    return EXAMPLES["logistic" if family.of_chances else "counts" if family.link == "log" else "linear"]
