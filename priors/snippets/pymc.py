"""PyMC."""

from ..distribution import Distribution
from .spelling import fill, finite_bounds, named_form

CALLS = {
    "TruncatedNormal": 'TruncatedNormal("$name", mu=$mu, sigma=$sigma{bounds})',
    "HalfNormal": 'HalfNormal("$name", sigma=$sigma)',
    "HalfCauchy": 'HalfCauchy("$name", beta=$scale)',
    "HalfStudentT": 'HalfStudentT("$name", nu=$nu, sigma=$sigma)',
    "InverseGaussian": 'Wald("$name", mu=$mu, lam=$lam)',
    "GIG": 'HalfFlat("$name")  # PyMC has no GIG, so add its log density, up to a constant\n'
    '    pm.Potential("${{name}}_gig", ($p - 1) * pm.math.log($name) - ($a * $name + $b / $name) / 2)',
    "PolyaGamma": 'PolyaGamma("$name", h=$b, z=$c)  # needs the polyagamma package',
    "Dirichlet": 'Dirichlet("$name", a=$alpha)',
    "Gamma": 'Gamma("$name", alpha=$shape, beta=$rate)',
    "InverseGamma": 'InverseGamma("$name", alpha=$shape, beta=$scale)',
    "Exponential": 'Exponential("$name", lam=$rate)',
    "LogNormal": 'LogNormal("$name", mu=$mu, sigma=$sigma)',
    "Beta": 'Beta("$name", alpha=$a, beta=$b)',
    "Laplace": 'Laplace("$name", mu=$mu, b=$scale)',
    "Normal": 'Normal("$name", mu=$mu, sigma=$sigma)',
}


def write(law: Distribution, name: str) -> str:
    law = named_form(law)
    if (call := CALLS.get(type(law).__name__)) is None:
        return ""
    call = call.format(bounds=", ".join(["", *finite_bounds(law, "lower", "upper")]))
    return fill(f"import pymc as pm\n\nwith pm.Model() as model:\n    $name = pm.{call}", law, name)
