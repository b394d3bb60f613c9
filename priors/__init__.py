"""The distributions that make Bayesian computation work."""

from typing import Any

from . import gibbs as gibbs
from .display import notebook
from .derived.power import Power as Power
from .derived.scale_mixture import ScaleMixture as ScaleMixture
from .distribution import Moments as Moments
from .inference.groups import Groups as Groups
from .inference.groups import scale_posterior as scale_posterior
from .inference.scale_posterior import ImproperPosterior as ImproperPosterior
from .law import Law as Law
from .laws.beta import Beta as Beta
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
from .laws.log_normal import LogNormal as LogNormal
from .laws.normal import Normal as Normal
from .laws.polya_gamma import PolyaGamma as PolyaGamma
from .laws.truncated_normal import TruncatedNormal as TruncatedNormal
from .snippets import snippet as snippet

#: Every scalar law imported above, by name. The dashboard and the generic tests read this.
LAWS: dict[str, type[Law]] = {
    name: law for name, law in list(vars().items()) if isinstance(law, type) and Law in law.__mro__[1:]
}


def __getattr__(name: str) -> Any:
    """`plots` and `app`, which load the plotting libraries when first asked for."""
    if name in ("plots", "app"):
        return getattr(notebook(), name)
    raise AttributeError(f"module 'priors' has no attribute {name!r}")
