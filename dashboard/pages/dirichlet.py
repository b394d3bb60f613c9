"""Shares that sum to one: on a triangle, one at a time, and as stacked bars."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import numpy as np
from scipy import special

from dashboard.controls.beliefs import dirichlet_belief
from dashboard.controls.common import alpha_controls, code_card, draw_controls
from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart, Frame, Grid, Page
from dashboard.kit.contours import shaded_levels
from dashboard.kit.fields import FieldError
from dashboard.kit.form import Form
from dashboard.kit.layers import Layer, bars, curve, dots, histogram, labels, strokes
from dashboard.kit.palette import CYCLE, GUIDE, ROSE, TEAL, TEXT, Ink
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops, log_stops
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import from_text, law_name, number, rounded, subscript
from priors import Beta, Dirichlet
from priors.arrays import Array
from priors.errors import InputError
from priors.parameters import NON_NEGATIVE, POSITIVE, Domain

MOST_COMPONENTS, BARS = 20, 30
PRESETS = {"sparse": 0.1, "flat": 1.0, "concentrated": 30.0}
CORNERS = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])
CORNER_LABELS = ((0.5, 0.92, "center"), (-0.02, -0.06, "left"), (1.02, -0.06, "right"))
UNIT = Axis("share", 0, 1)
SHARE = Domain(1e-30, 1 - 1e-15, "between 0 and 1")
ROUNDING = 1e-4  # in a sum of means that have six digits each
#: Log densities that are shaded, relative to that at the mean or, if it is higher, that of the flat law.
LEVELS = np.array([-4, -2.2, -1.1, -0.4, 0.15, 0.8, 1.8])
GRID_LEVELS = special.ndtr(np.linspace(-3.6, 3.6, 25))
FORMULAS = (
    Dirichlet.formula,
    r"x_i \sim \mathrm{Beta}(\alpha_i,\, \alpha_0 - \alpha_i), \quad \mathbb{E}\, x_i = \alpha_i / \alpha_0, "
    r"\quad \alpha_0 = \textstyle\sum_i \alpha_i",
    r"x \mid \text{counts } n \sim \mathrm{Dirichlet}(\alpha + n)",
)
STORY = (
    Dirichlet.story,
    "The sum of the α sets the concentration. Below 1 each, draws flee to the edges and corners, and one share takes "
    "nearly everything. At 1 each the law is flat. Above, the draws gather round the mean.",
    "Adding shares together adds their α and gives another Dirichlet. So with more than three shares, the triangle is "
    "still exact: its third corner is the sum of all but the first two.",
)


def show(form: Form, axes: Axes) -> Frame:
    prior = _prior(form)
    k = prior.alpha.size
    dirichlet_belief(form, prior, _values_for)
    form.section("Data and draws")
    counts = form.numbers("counts", "Counts seen", NON_NEGATIVE, "such as 8 3 1")
    if counts and len(counts) != k:
        raise FieldError("counts", f"Give {k} counts, one for each share; got {len(counts)}")
    law = prior.update(counts) if counts else prior
    n, seed = draw_controls(form, 500, most=3000)

    rng = np.random.default_rng(seed)
    three = _first_two_and_rest(law)
    stacked = law.from_uniforms(rng.random((MOST_COMPONENTS, BARS))[:k].T)
    draws = three.from_uniforms(rng.random((n, 3)))
    names = ["x₁", "x₂", "x₃" if k == 3 else "the rest"]
    before = _first_two_and_rest(prior) if counts else None
    cards = {
        "triangle": _triangle(three, before, draws, names),
        "bars": _stacked(stacked),
        **_marginals(axes, names, three, before, draws),
    }

    first = law.marginal(0)
    ends = first.ppf([0.05, 0.95])
    width = max(np.ptp(ends), 1e-6)
    low, high = (number(x, 2, width) if x > 1e-9 else "almost 0" for x in ends)
    opening = f"After {number(sum(counts), 12)} counts, the" if counts else "The"
    was = f" (from {_means(before, width)})" if before else ""
    whose = "" if k == 3 else " of x₁, x₂ and the rest together"
    sentence = (
        f"{opening} mean shares{whose} are {_means(three, width)}{was}. "
        f"Nine times in ten, x₁ lies between {low} and {high}. "
        f"The α sum to {number(law.alpha.sum())}, which is what this law is worth in observations."
    )
    layout = Grid(["triangle share1", "triangle share2", "bars share3"], "4fr 5fr", "1fr 1fr 1fr")
    projected = Grid(["triangle share1", "triangle bars"], "5fr 4fr", "1fr 1fr")
    extras = code_card(form, law, "x")
    columns = dict(zip(names, draws.T, strict=True))
    return Frame(
        sentence, cards, layout, extras=extras, formulas=FORMULAS, story=STORY, draws=columns, projected=projected
    )


def _means(law: Dirichlet, width: float) -> str:
    first, second, rest = (number(mean, 2, width) for mean in law.mean())
    return f"{first}, {second} and {rest}"


def _prior(form: Form) -> Dirichlet:
    def carry_over(size: int) -> Change:
        """New shares copy the last α, and have seen no counts."""
        seen = form.texts["counts"].split()
        counts = " ".join((seen + ["0"] * size)[:size]) if seen else ""
        values = _values_for(np.pad(law.alpha, (0, size), "edge")[:size])
        return Change({**values, "counts": counts}, forget=["share"] if size < k else [], refit=True)

    for name, value in PRESETS.items():
        alphas = {f"alpha{i + 1}": value for i in range(MOST_COMPONENTS)}
        form.button(name, name.capitalize(), Change({**alphas, "by": "component"}, refit=True))
    ways = {"component": "α for each share", "mean": "Means and α₀"}
    way = form.choice("by", "Set by", ways, then=lambda _: carry_over(k))
    sizes = {str(size): str(size) for size in range(3, MOST_COMPONENTS + 1)}
    k = int(form.choice("k", "K, shares", sizes, then=lambda size: carry_over(int(size))))
    law = _from_means(form, k) if way == "mean" else alpha_controls(form, k)
    return law


def _from_means(form: Form, k: int) -> Dirichlet:
    total = form.number("concentration", "α₀, concentration", 9, log_stops(0.01, 1000), POSITIVE)
    stops = linear_stops(0.01, 0.99, 0.01)
    means: dict[str, float] = {}
    spare = _spare_share(form.state.texts, k)
    for i in range(1, k + 1):
        room = partial(_make_room, means, form.state.edited, f"mean{i}")
        means[f"mean{i}"] = form.number(f"mean{i}", f"mean of x{subscript(i)}", spare, stops, SHARE, room)
    mean = np.array(list(means.values()))
    if abs(mean.sum() - 1) < ROUNDING:
        form.note("room", "The means sum to 1, so those that you set longest ago make room.")
    else:
        form.note("room", f"These means sum to {number(mean.sum(), 6)}, so each is divided by that.")
    return Dirichlet(total * mean / mean.sum())


def _spare_share(texts: Mapping[str, str], k: int) -> float:
    """For each mean that a link does not name: an equal part of what the others leave, if they leave any."""
    named = [texts[name] for i in range(1, k + 1) if (name := f"mean{i}") in texts]
    with suppress(InputError):  # which that mean's own control reports
        if len(named) < k and (rest := 1 - sum(map(from_text, named))) > 0:
            return _short_share(rest / (k - len(named)))
    return _short_share(1 / k)


def _make_room(means: dict[str, float], edited: tuple[str, ...], moved: str, value: float) -> Change:
    """The means that were never set give way, in proportion. If they cannot, so do others, the oldest first."""
    kept = [name for name in edited if name in means and name != moved]
    while len(kept) == len(means) - 1 or value + sum(means[name] for name in kept) > SHARE.high:
        kept.pop(0)
    free = {name: mean for name, mean in means.items() if name != moved and name not in kept}
    scale = (1 - value - sum(means[name] for name in kept)) / sum(free.values())
    return Change({name: _short_share(mean * scale) for name, mean in free.items()})


def _short_share(share: float) -> float:
    return min(max(rounded(share, 6), SHARE.low), 0.999999)


def _values_for(alpha: Array) -> dict[str, float]:
    """The same law in both ways of setting it."""
    texts = {"concentration": rounded(alpha.sum(), 6)}
    for i, value in enumerate(alpha, start=1):
        texts |= {f"alpha{i}": rounded(value, 5), f"mean{i}": _short_share(value / alpha.sum())}
    return texts


def _first_two_and_rest(law: Dirichlet) -> Dirichlet:
    return Dirichlet([*law.alpha[:2], law.alpha[2:].sum()])


def _triangle(law: Dirichlet, prior: Dirichlet | None, draws: Array, names: list[str]) -> Chart:
    # A grid in the two stick-breaking fractions, each refined where its own Beta has mass.
    u, v = (
        np.union1d(np.linspace(0, 1, 25)[1:-1], np.clip([0, 1, *beta.ppf(GRID_LEVELS)], 1e-4, 1 - 1e-4))
        for beta in (law.marginal(0), Beta(*law.alpha[1:]))
    )
    u, v = np.meshgrid(u, v)
    shares = np.stack([u, (1 - u) * v, (1 - u) * (1 - v)], -1)
    x, y = np.moveaxis(shares @ CORNERS, -1, 0)
    levels = max(law.logpdf(law.alpha / law.alpha.sum()), np.log(2)) + LEVELS
    # On an edge or in a corner draws pile up, and need the larger dot to be seen.
    piled = draws.min(1) < 1e-3
    across, up = (draws @ CORNERS).T
    before = prior.mean() @ CORNERS if prior else np.empty(0)
    now = law.mean() @ CORNERS
    tips = [dict(zip(names, draws[which].T, strict=True)) for which in (~piled, piled)]
    layers = [
        *shaded_levels(x, y, law.logpdf(shares), levels, Ink(TEAL), "density", 0.17),
        strokes([(CORNERS[[0, 1, 2, 0], 0], CORNERS[[0, 1, 2, 0], 1])], Ink(GUIDE.color)),
        dots(across[~piled], up[~piled], TEXT, "draws", 3.5, 0.55, tips[0]),
        dots(across[piled], up[piled], TEXT, "on an edge", 8, 0.3, tips[1]),
        dots(before[:1], before[1:], Ink(GUIDE.color), "prior mean", 12),
        dots(now[0], now[1], Ink(ROSE), "posterior mean" if prior else "mean", 12),
    ]
    for name, share, (left, top, align) in zip(names, (draws > 0.995).mean(0), CORNER_LABELS, strict=True):
        layers.append(labels(left, top, [f"{name} ≈ 1: {share:.0%}" if share > 0.05 else f"{name} = 1"], TEXT, align))
    x_axis = Axis("", -0.04, 1.04, ticks=False)
    y_axis = Axis("", -0.11, 0.97, ticks=False)
    return Chart("Draws on the triangle", x_axis, y_axis, layers, aspect=1.0)


def _marginals(axes: Axes, names: list[str], law: Dirichlet, prior: Dirichlet | None, draws: Array) -> dict[str, Chart]:
    """All to one height, so that they can be compared."""
    shares = [law.marginal(i) for i in range(3)]
    drawn = [_share(shares[i], prior.marginal(i) if prior else None, draws[:, i], Ink(CYCLE[i])) for i in range(3)]
    tallest = max(peak for _, peak in drawn)
    alike = len({axes.held.get(f"share{i}") for i in (1, 2, 3)}) == 1  # unless a link gives each its own
    charts = {}
    for i, (name, share, (layers, peak)) in enumerate(zip(names, shares, drawn, strict=True), start=1):
        y = axes.fit(f"share{i}", "density", 0, tallest if alike else peak)
        title = f"{name}: {law_name(share)}" + (", over its dashed prior" if prior else "")
        charts[f"share{i}"] = Chart(title, Axis(name, 0, 1), y, layers, legend=False)
    return charts


def _share(law: Beta, prior: Beta | None, draws: Array, ink: Ink) -> tuple[list[Layer], float]:
    """Its layers, with a dot at each mean, and the height that they need."""
    grid = QuantileSummary(law).grid(UNIT)
    density = law.pdf(grid)
    counted = histogram(draws, UNIT, ink)
    layers = [
        counted,
        curve(grid if prior else [], prior.pdf(grid) if prior else [], GUIDE, "prior", 2),
        curve(grid, density, ink, "posterior" if prior else "exact"),
        dots(prior.mean() if prior else [], 0, Ink(GUIDE.color), "prior mean", 14),
        dots(law.mean(), 0, Ink(ROSE), "posterior mean" if prior else "mean", 14),
    ]
    # Where the density has a pole, the tallest bar sets the height instead.
    return layers, density.max() if min(law.a, law.b) >= 1 else counted.data["top"].max()


def _stacked(draws: Array) -> Chart:
    tops = draws.cumsum(1)
    places = np.arange(1, BARS + 1)[:, None]
    k = draws.shape[1]
    layers = []
    for i, color in enumerate(CYCLE):
        these = np.s_[:, i :: len(CYCLE)]
        label = f"x{subscript(i + 1)}" if k <= 4 else ""
        layers.append(bars(places - 0.42, places + 0.42, (tops - draws)[these], tops[these], Ink(color), label, 1))
    return Chart(f"{BARS} draws of all {k} shares", Axis("draw", 0, BARS + 1), UNIT, layers)


PAGE = Page("dirichlet", "Dirichlet", "How are shares of a whole spread out?", show)
