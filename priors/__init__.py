"""The distributions that make Bayesian computation work."""

from typing import Any

from . import gibbs as gibbs
from . import regression as regression
from .derived.affine import Affine as Affine
from .derived.mixture import Mixture as Mixture
from .derived.power import Power as Power
from .derived.scale_mixture import ScaleMixture as ScaleMixture
from .derived.scales import scale as scale
from .derived.transformed import Transformed as Transformed
from .derived.truncated import Truncated as Truncated
from .display import notebook
from .distribution import Distribution as Distribution
from .distribution import Moments as Moments
from .elicitation.experts import pool as pool
from .elicitation.fits import elicit as elicit
from .elicitation.judgements import roulette as roulette
from .inference.groups import Groups as Groups
from .inference.groups import scale_posterior as scale_posterior
from .inference.published import published_prior as published_prior
from .inference.scale_posterior import ImproperPosterior as ImproperPosterior
from .inference.sensitivity import sensitivity as sensitivity
from .inference.spread import prior_spread as prior_spread
from .inference.update.calls import posterior_mean as posterior_mean
from .inference.update.calls import predictive as predictive
from .inference.update.calls import prior_conflict as prior_conflict
from .inference.update.calls import prior_worth as prior_worth
from .inference.update.calls import update as update
from .law import Law as Law
from .laws.beta import Beta as Beta
from .laws.beta_binomial import BetaBinomial as BetaBinomial
from .laws.binomial import Binomial as Binomial
from .laws.cauchy import Cauchy as Cauchy
from .laws.dirichlet import Dirichlet as Dirichlet
from .laws.exponential import Exponential as Exponential
from .laws.gamma import Gamma as Gamma
from .laws.gig import GIG as GIG
from .laws.half_cauchy import HalfCauchy as HalfCauchy
from .laws.half_normal import HalfNormal as HalfNormal
from .laws.half_student_t import HalfStudentT as HalfStudentT
from .laws.inverse_gamma import InverseGamma as InverseGamma
from .laws.inverse_gaussian import InverseGaussian as InverseGaussian
from .laws.laplace import Laplace as Laplace
from .laws.lkj import LKJ as LKJ
from .laws.log_normal import LogNormal as LogNormal
from .laws.logistic import Logistic as Logistic
from .laws.logit_normal import LogitNormal as LogitNormal
from .laws.negative_binomial import NegativeBinomial as NegativeBinomial
from .laws.normal import Normal as Normal
from .laws.pareto import Pareto as Pareto
from .laws.poisson import Poisson as Poisson
from .laws.polya_gamma import PolyaGamma as PolyaGamma
from .laws.skew_normal import SkewNormal as SkewNormal
from .laws.student_t import StudentT as StudentT
from .laws.truncated_normal import TruncatedNormal as TruncatedNormal
from .laws.uniform import Uniform as Uniform
from .laws.weibull import Weibull as Weibull
from .reading import read_priors as read_priors
from .regression import Regression as Regression
from .snippets import snippet as snippet
from .tables.files import read_studies as read_studies
from .tables.files import read_table as read_table
from .tables.studies import Studies as Studies

#: Every family imported above, by name. The dashboard, the checks and the generic tests read these two.
FAMILIES: dict[str, type[Distribution]] = {
    name: family
    for name, family in list(vars().items())
    if isinstance(family, type) and issubclass(family, Distribution) and hasattr(family, "parameters")
}
#: Those that are continuous and scalar.
LAWS: dict[str, type[Law]] = {
    name: family for name, family in FAMILIES.items() if issubclass(family, Law) and not family.discrete
}


def __getattr__(name: str) -> Any:
    """`plots` and `app`, which load the plotting libraries when first asked for."""
    if name in ("plots", "app"):
        return getattr(notebook(), name)
    raise AttributeError(f"module 'priors' has no attribute {name!r}")
