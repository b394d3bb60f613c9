"""Three priors for a scale that agree near zero and part ways in the tail."""

import math

import numpy as np

from dashboard.controls.common import code_card, epsilon_control
from dashboard.controls.onward import onward_links
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Chart, Frame, Grid, Page, Table
from dashboard.kit.fields import PER_CENT
from dashboard.kit.form import Form, refit
from dashboard.kit.layers import curve, dots, upright
from dashboard.kit.palette import ink_of
from dashboard.kit.stops import log_stops
from dashboard.kit.summaries import QuantileSummary, density_axis
from dashboard.kit.words import chances, number, percent
from priors import HalfCauchy, HalfNormal, HalfStudentT, InverseGamma, Law, Power
from priors.parameters import POSITIVE
from priors.scalar import Scalar

QUANTILES = (0.5, 0.9, 0.99, 0.999)
CHANCES = (60, 70, 75, 80, 85, 90, 95, 97.5, 99, 99.5, 99.9)
OLD_DEFAULT = "Inverse Gamma on τ²"
FORBIDDEN = 1e-4  # the chance that “all but forbids” stands for
FINITE = {0: "none", 1: "mean", 2: "mean, variance"}
FORMULAS = (
    r"\text{Half-t: } p(\tau) \propto \left(1 + \frac{\tau^2}{\nu\sigma^2}\right)^{-(\nu+1)/2}, "
    r"\quad P(\tau > t) \propto t^{-\nu} \text{ for large } t",
    r"\text{Half-Normal: } p(\tau) \propto e^{-\tau^2/(2\sigma^2)}",
    r"\text{Half-Cauchy: } p(\tau) \propto \frac{1}{1 + \tau^2/\sigma^2}",
    r"\tau^2 \sim \text{Inverse Gamma}(\varepsilon, \varepsilon): \; "
    r"p(\tau) \propto \tau^{-1-2\varepsilon} e^{-\varepsilon/\tau^2}",
)
STORY = (
    "A hierarchical model needs a prior for τ, the spread between groups. The three half laws are all flat near zero, "
    "so they let the data say that the groups are alike. They differ in what they allow when the data say otherwise.",
    "On log-log axes a power tail is a straight line, of slope −ν. The Half-Cauchy, at ν = 1, can be overruled by a "
    "few surprising groups. The Half-Normal falls off a cliff: it will argue with the data.",
    "The inverse Gamma(ε, ε) on τ² was once the default, because it is conjugate and looks vague. It is not: it "
    "forbids τ below about √ε, peaks just above, and spends nearly all its mass on absurdly large values. The "
    "posterior then depends on ε, however small. Gelman (2006) proposed the Half-Cauchy in its place.",
)


def show(form: Form, axes: Axes) -> Frame:
    nu = form.parameter(HalfStudentT.nu, label="ν of the Half-t")
    halves = _matched(form, nu)
    t = form.number("t", "t, threshold", 4, log_stops(0.1, 1000), POSITIVE)
    priors: dict[str, Scalar] = {law.title: law for law in halves}

    form.section("The old default")
    if form.toggle("inverse-gamma", "Inverse Gamma(ε, ε) on τ²"):
        epsilon = epsilon_control(form)
        priors[OLD_DEFAULT] = Power(InverseGamma(epsilon, epsilon), 0.5)

    chosen = {type(law).__name__: law for law in halves}
    form.section("Take it away", aside=True)
    taken = chosen[form.choice("take", "Prior", {name: law.title for name, law in chosen.items()}, "HalfStudentT")]
    onward_links(form, taken, "tails")
    cards: dict[str, Card] = {**_charts(axes, priors, t), "table": _table(priors, t)}
    return Frame(
        _sentence(priors, t),
        cards,
        Grid(["density survival", "table table"], rows="1fr auto"),
        extras=code_card(form, taken, "tau"),
        formulas=FORMULAS,
        story=STORY,
        projected=Grid(["density survival"]),
    )


def _matched(form: Form, nu: float) -> list[Law]:
    """The three laws, alike in one respect. Which respect it is changes the lesson."""
    respects = {"scale": "Scale", "median": "Median", "quantile": "An upper quantile"}
    match = form.choice("match", "Match on", respects, then=refit)
    if match == "scale":
        sigma = form.parameter(HalfStudentT.sigma, label="σ, scale of all three")
        return [HalfNormal(sigma), HalfStudentT(sigma, nu), HalfCauchy(sigma)]
    if match == "median":
        belief = {0.5: form.number("median", "Median of τ", 1, log_stops(0.01, 100), POSITIVE)}
    else:
        value = form.number("below", "τ is below", 10, log_stops(0.1, 1000), POSITIVE)
        belief = {form.number("chance", "Chance of that, %", 95, CHANCES, PER_CENT) / 100: value}
    return [
        HalfNormal.from_quantiles(belief),
        HalfStudentT.from_quantiles(belief, nu=nu),
        HalfCauchy.from_quantiles(belief),
    ]


def _charts(axes: Axes, priors: dict[str, Scalar], t: float) -> dict[str, Chart]:
    summaries = {name: QuantileSummary(law) for name, law in priors.items()}
    # The axes follow the two laws that ν does not move.
    normal = summaries["Half-Normal"]
    cauchy = summaries["Half-Cauchy"]
    x = axes.fit("tau", "τ, the spread between groups", 0, 1.4 * normal.span()[1])
    y = density_axis(axes, "density", "p(τ)", [normal, cauchy])
    far = axes.fit("t", "t", min(cauchy.quantile[0.1], t), max(cauchy.quantile[0.995], t), log=True)
    rare = axes.fit("survival", "P(τ > t)", 1e-7, 1, log=True, within=(0, 2))

    densities = []
    survivals = []
    marks = []
    for name, law in priors.items():
        ink = ink_of(law)
        width = 3.5 if name == "Half-t" else 2.5
        near = summaries[name].grid(x)[1:]
        ts = summaries[name].grid(far)
        densities.append(curve(near, law.pdf(near), ink, name, width))
        survivals.append(curve(ts, law.sf(ts), ink, name, width))
        marks.append(dots(t, law.sf(t), ink, size=10))
    return {
        "density": Chart("Density", x, y, [upright(t, y), *densities]),
        "survival": Chart("Survival, on log-log axes", far, rare, [upright(t, rare), *survivals, *marks]),
    }


def _table(priors: dict[str, Scalar], t: float) -> Table:
    rows = []
    for name, law in priors.items():
        scale = number(next(iter(law.values.values()))) if isinstance(law, Law) else ""
        finite = _finite_moments(law)
        quantiles = ["over 10³⁰⁸" if np.isinf(x) else number(x, 3) for x in law.ppf(QUANTILES)]
        beyond = law.sf(t)
        rows.append([name, scale, number(beyond, 3) if beyond > 1e-300 else "below 10⁻³⁰⁰", *quantiles, finite])
    head = ["", "scale", f"P(τ > {number(t)})", "median", *map(percent, QUANTILES[1:]), "finite moments"]
    return Table("", head, rows, [ink_of(law) for law in priors.values()])


def _finite_moments(law: Scalar) -> str:
    """Those of order below the power at which the tail falls."""
    power = float(law.tail_indices[1])
    if power == math.inf:
        return "all"
    highest = math.ceil(power) - 1
    return FINITE.get(highest, f"up to order {number(highest, 6)}")


def _sentence(priors: dict[str, Scalar], t: float) -> str:
    beyond = [law.sf(t) for law in priors.values()]
    normal, student, cauchy = chances(beyond[:3])
    old = beyond[3:]
    said = (
        f"τ is how much groups differ. P(τ > {number(t)}) is {cauchy} under the Half-Cauchy, "
        f"{student} under the Half-t and {normal} under the Half-Normal."
    )
    if not old:
        return said
    wall = number(priors[OLD_DEFAULT].ppf(FORBIDDEN), 2)
    return f"{said} The “vague” inverse Gamma makes it {chances(old)[0]}, and all but forbids τ < {wall}."


PAGE = Page("tails", "Tails", "How much room does a prior leave for a surprise?", show)
