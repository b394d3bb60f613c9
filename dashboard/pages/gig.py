"""The GIG walks to each of the four laws on the edges of its family."""

from functools import lru_cache

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart, Frame, Grid, Page
from dashboard.kit.fields import between
from dashboard.kit.form import Form, refit
from dashboard.kit.layers import band, curve, dots, level
from dashboard.kit.palette import TEXT, ink_of
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops, log_stops
from dashboard.kit.summaries import QuantileSummary, density_axis, value_axis
from dashboard.kit.words import law_name, number
from priors import GIG
from priors.arrays import Array
from priors.identities.gig_limits import LIMITS, Limit, cdf_distance
from priors.parameters import POSITIVE

CHOICES = {key: limit.title[0].upper() + limit.title[1:] for key, limit in LIMITS.items()}
PATH = np.array([*np.arange(0, 0.9, 0.1), 0.9, 0.94, 0.97, 0.99, 1.0])
WALK = Axis("share of the walk", -0.02, 1.02)
FLOOR = 1e-12  # the smallest gap that gets an axis of its own
WIDE = 8  # a ratio of quartiles, beyond which a law lies along the axes unless x is on a log scale
FORMULAS = (
    GIG.formula,
    r"\mathrm{GIG}(-\tfrac12, a, b) = \text{Inverse Gaussian}\left(\sqrt{b/a},\, b\right)",
    r"\mathrm{GIG}(p, a, 0) = \mathrm{Gamma}(p, \text{rate } a/2), \quad p > 0",
    r"\mathrm{GIG}(p, 0, b) = \text{Inverse Gamma}(-p, \text{scale } b/2), \quad p < 0",
    r"X \sim \mathrm{GIG}(p, a, b) \iff 1/X \sim \mathrm{GIG}(-p, b, a)",
)
STORY = (
    GIG.story,
    "Take away b and nothing holds the mass off zero except the power, so the Gamma limit needs p > 0. Take away a "
    "and only the power tames the tail, so the inverse Gamma needs p < 0. One sampler for the GIG thus serves them "
    "all.",
    "The two laws are computed by separate formulas, which agree to a dozen digits when the walk ends. "
    "The distance is the largest gap between the CDFs, over 40 quantiles of the limit.",
)


def show(form: Form, axes: Axes) -> Frame:
    limit = LIMITS[form.choice("limit", "Limit", CHOICES, then=refit)]
    goal = f"{limit.parameter}\u00a0=\u00a0{number(limit.target)}"
    walk = form.number("walk", f"Walk, towards {goal}", 0, linear_stops(0, 1, 0.01), between(0, 1))
    form.section("Start from")
    p = form.parameter(GIG.p)
    a, b = (
        form.number(w.name, f"{w.symbol}, {w.meaning}", w.example, log_stops(*w.typical), POSITIVE)
        for w in (GIG.a, GIG.b)
    )
    if not limit.exists(p):
        valid = 1.5 * limit.sign_of_p
        form.button("mend", f"Set p = {number(valid)}", Change({"p": valid}, refit=True))
        return _without_limit(axes, limit, p, a, b, walk)

    law = limit.walk(p, a, b, walk)
    target = limit.law(p, a, b)
    # The axes cover the whole walk, so that they stay still during it.
    ends = [QuantileSummary(GIG(p, a, b)), QuantileSummary(target)]
    wide = any(end.quantile[0.75] > WIDE * end.quantile[0.25] for end in ends)
    log = "log-x" in axes.held if axes.locked and axes.held else wide
    x = value_axis(axes, "x", "x", ends, log)
    y = density_axis(axes, "density", "p(log x)" if log else "p(x)", ends, logx=log)
    grid = np.union1d(ends[0].grid(x), ends[1].grid(x))[1:]
    density = law.pdf(grid) * (grid if log else 1)
    aim = ends[1].height(grid, log)
    ink = ink_of(law)
    gap = density - aim
    distance = cdf_distance(law, target)
    widest = max(min(np.abs([gap, ends[0].height(grid, log) - aim]).max(), y.high), FLOOR)
    difference = axes.fit("difference", "GIG − limit", -widest, widest, room=0.1)
    distances = _distances(limit, p, a, b)
    farthest = max(distances.max(), FLOOR)
    path = [curve(PATH, distances, ink, "distance"), dots(walk, distance, TEXT, "now", size=12)]
    both = [
        band(grid, 0, aim, ink_of(target), alpha=0.15),
        curve(grid, density, ink, "GIG", 3),
        curve(grid, aim, ink_of(target), limit.title),
    ]
    cards = {
        "density": Chart("The GIG over its limit", x, y, both),
        "difference": Chart("Pointwise difference", x, difference, [level(0, x), curve(grid, gap, ink, "difference")]),
        "distance": Chart("Distance along the walk", WALK, Axis("CDF gap", -0.08 * farthest, 1.1 * farthest), path),
    }
    if law.values[limit.parameter] == limit.target:
        sentence = f"{law_name(law)} is exactly the {limit.title} law: the two curves are one."
    else:
        gap_words = f"up to {number(distance, 2)}" if distance > FLOOR else "too little to see"
        sentence = f"{law_name(law)} is not yet the {limit.title} law: their CDFs differ by {gap_words}."
    return Frame(
        sentence,
        cards,
        Grid(["density difference", "density distance"], "4fr 3fr", "1fr 1fr"),
        formulas=FORMULAS,
        story=STORY,
    )


@lru_cache(64)
def _distances(limit: Limit, p: float, a: float, b: float) -> Array:
    return cdf_distance(limit.walk(p, a, b, PATH[:, None]), limit.law(p, a, b))


def _without_limit(axes: Axes, limit: Limit, p: float, a: float, b: float, walk: float) -> Frame:
    """Show where the mass goes instead. The end of the walk is no law, so stop just short of it."""
    walk = min(walk, PATH[-2])
    law = limit.walk(p, a, b, walk)
    medians = limit.walk(p, a, b, PATH[:-1]).ppf(0.5)
    summary = QuantileSummary(law)
    ink = ink_of(law)
    x = value_axis(axes, "x", "x", [QuantileSummary(limit.walk(p, a, b, end)) for end in (0, PATH[-2])], log=True)
    grid = summary.grid(x)
    median = summary.median
    density = summary.height(grid, log=True)
    y = axes.fit("mass", "p(log x)", 0, density.max())
    track = [curve(PATH[:-1], medians, ink, "median"), dots(walk, median, TEXT, "now", size=12)]
    cards = {
        "density": Chart("The mass runs away", x, y, [curve(grid, density, ink, "GIG", 3)]),
        "median": Chart("The median along the walk", WALK, x.named("median"), track),
    }
    needs, where = ("p > 0", "zero") if limit.sign_of_p > 0 else ("p < 0", "infinity")
    sentence = (
        f"There is no {limit.title} limit at p = {number(p)}: it needs {needs}. As {limit.parameter} → 0 the mass "
        f"escapes to {where}; {law_name(law)} has median {summary.spell(median)}."
    )
    return Frame(sentence, cards, Grid(["density median"], "4fr 3fr"), formulas=FORMULAS, story=STORY)


PAGE = Page("gig", "GIG", "Which familiar laws hide inside the GIG?", show)
