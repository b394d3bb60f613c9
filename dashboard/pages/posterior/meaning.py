"""What each prior expects of the true effects before any data, in words and as a density."""

import math

import numpy as np

from dashboard.kit.axes import Axes
from dashboard.kit.cards import Chart
from dashboard.kit.form import Form
from dashboard.kit.layers import curve, labels
from dashboard.kit.memory import keep
from dashboard.kit.palette import TEXT
from dashboard.kit.words import number
from priors.arrays import Array
from priors.inference.sensitivity import at_unit_scale
from priors.inference.spread import PriorSpread
from priors.scalar import Scalar

from .choices import Prior
from .units import PLAIN, RATIO, Units

MASS = 0.95
HALF_GRID = np.geomspace(0.004, 1, 40)


def meaning(form: Form, units: Units, prior: Prior) -> str:
    plain = units.kind in (PLAIN, RATIO)
    effects = f"{units.members}' {units.name if plain else 'effect'}s"
    within = math.inf
    if prior.law:
        spread, scale = _spread(form, units, prior.law)
        within = spread.within * scale
    if not math.isfinite(size := np.exp(within) if units.kind is RATIO else within):
        return f"{effects} may lie any distance apart"
    reach = f"a factor of {number(size, 3, 10 * (size - 1))}" if units.kind is RATIO else number(size, 3)
    said = f"{MASS:.0%} of {effects} lie within {reach} of the pooled one"
    return said if plain else f"{said}, as {units.analysed_name}"


def predictive_chart(form: Form, axes: Axes, units: Units, priors: list[Prior]) -> Chart:
    """On the scale of the data, so that a prior is seen to be narrow or wide for them."""
    reach = 1.2 * units.spread
    x = axes.fit("deviation", "θ − μ", -reach, reach, room=0)
    grid = x.high * np.append(-HALF_GRID[::-1], HALF_GRID)
    layers = [
        curve(grid, keep(form, _density, *_spread(form, units, prior.law), x.high), prior.ink, prior.label, 2)
        for prior in priors
        if prior.law
    ]
    # The density has a pole at 0 under any prior that allows τ = 0, so its height is taken a little way out.
    top = max((np.interp(0.04 * x.high, grid, layer.data["y"]) for layer in layers), default=0)
    y = axes.fit("spread", "prior density", 0, max(top, 0.01 / x.high))
    improper = labels(0, y.high / 2, ["None: the prior is improper"], TEXT)
    return Chart("Prior spread of effects", x, y, layers or [improper])


def _spread(form: Form, units: Units, law: Scalar) -> tuple[PriorSpread, float]:
    """Of the law at unit scale, which a scale's slider then leaves alone; and that scale."""
    unit, scale = keep(form, at_unit_scale, law) or (law, 1.0)
    return keep(form, PriorSpread, unit, MASS, 10.0 ** round(math.log10(units.spread / scale))), scale


def _density(spread: PriorSpread, scale: float, reach: float) -> Array:
    half = spread.pdf(HALF_GRID * reach / scale) / scale
    return np.append(half[::-1], half)
