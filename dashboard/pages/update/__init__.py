"""Prior times likelihood: what data do to a prior, and what it expected of them."""

import math
from dataclasses import replace
from functools import partial

from dashboard.controls.common import code_card
from dashboard.controls.notation import law_label
from dashboard.controls.onward import onward_links
from dashboard.controls.pins import Pin, pin_controls
from dashboard.kit.axes import Axes
from dashboard.kit.cards import Card, Frame, Grid, Page, Table
from dashboard.kit.form import Form, refit
from dashboard.kit.palette import Ink, ink_of
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import chances, moment, number

from .axes import observation_axis
from .charts import predictive_chart, prior_chart, product_chart, pull_chart, sweep
from .controls import Evidence, data_controls, kind_control, prior_controls
from .kinds import Kind
from .updates import HIGH, LOW, Update, updated

COLUMNS = "5fr 4fr"
BAYES = (
    r"p(\theta \mid y) = \frac{p(\theta)\, p(y \mid \theta)}{p(y)}, \quad "
    r"p(y) = \int p(\theta)\, p(y \mid \theta)\, d\theta"
)
STORY = (
    "The posterior is the prior times the likelihood, scaled to an area of 1. The likelihood is drawn with an area of "
    "1 too, so it is also the posterior under a flat prior. A conjugate prior gives a posterior of a named family. Any "
    "other is integrated numerically, with no sampling.",
    "The prior predictive p(y) is what the prior expected of the data. If they fall far out in its tail, prior and "
    "data conflict, and the posterior is a compromise that neither supports. The posterior predictive is what to "
    "expect if the study is repeated at the same size.",
    "A Beta(a, b) is worth a + b trials, a Gamma its rate in exposure, and a Normal (se / σ)² estimates. Any other "
    "prior is given the worth of the one of those with its spread: its mean and variance for a proportion, and else "
    "its quartiles. That holds while the data agree with it. In a conflict a Normal prior keeps its full pull, while "
    "a heavy tail, such as Student's t, gives way.",
)


def show(form: Form, axes: Axes) -> Frame:
    kind = kind_control(form)
    evidence = data_controls(form, kind)
    law = prior_controls(form, kind)
    pins = pin_controls(form, law)
    unsuited = [pin for pin in pins if pin.summary.law.discrete or not kind.model.suits(pin.summary.law)]
    if unsuited:
        names = ", ".join(pin.label for pin in unsuited)
        form.note("unsuited", f"Left out, as no prior for this {kind.parameter}: {names}.")
    form.section("View", folded=True)
    zoom = form.toggle("zoom", "Zoom to the posterior", then=refit)

    summary = form.cached(law, partial(QuantileSummary, law, (LOW, HIGH)))
    current = Pin(summary, Ink(ink_of(law).color, "dashed"), law_label(law))
    priors = [current, *(pin for pin in pins if pin not in unsuited and pin.summary.law != law)]
    frame = _after(form, axes, kind, evidence, priors, zoom) if evidence else _before(axes, kind, priors)
    onward_links(form, law, "update")
    return replace(frame, extras=code_card(form, law, "theta"), formulas=[kind.formula, BAYES], story=STORY)


def _before(axes: Axes, kind: Kind, priors: list[Pin]) -> Frame:
    summary = priors[0].summary
    low, high = (summary.spell(summary.quantile[q]) for q in (LOW, HIGH))
    sentence = f"Nothing has been seen yet. The prior is 95% sure that the {kind.parameter} is from {low} to {high}."
    return Frame(sentence, {"product": prior_chart(axes, kind, priors)}, Grid(["product ."], COLUMNS))


def _after(form: Form, axes: Axes, kind: Kind, evidence: Evidence, priors: list[Pin], zoom: bool) -> Frame:
    updates = [updated(form, prior, evidence) for prior in priors]
    y = observation_axis(axes, kind, evidence.latest, updates)
    sweeps = [sweep(form, update, y) for update in updates]
    cards: dict[str, Card] = {
        "product": product_chart(axes, kind, evidence, updates, zoom),
        "predictive": predictive_chart(axes, y, updates, sweeps),
        "pull": pull_chart(axes, y, updates, sweeps),
        "table": _table(updates),
    }
    return Frame(
        _sentence(kind, evidence, updates[0]),
        cards,
        Grid(["product predictive", "product pull", "table table"], COLUMNS, "1fr 1fr auto"),
        projected=Grid(["product predictive"], COLUMNS),
    )


def _table(updates: list[Update]) -> Table:
    rows: list[list[str]] = []
    for update in updates:
        prior, posterior = update.prior, update.posterior
        mean, var, *_ = update.moments
        interval = f"{update.spell(posterior.quantile[LOW])} to {update.spell(posterior.quantile[HIGH])}"
        before = [moment(update.prior_mean, 3, prior.resolution), number(update.worth, 3)]
        after = [update.spell(mean), moment(var**0.5, 3), interval]
        chance = update.conflict.chance
        check = [number(chance, 3) if chance > 1e-300 else "below 10⁻³⁰⁰", _chance(update.tail)]
        rows.append([update.label if rows else "This prior", *before, *after, *check])
    of_data = "density of data" if updates[0].data.model.keyword == "normal" else "chance of data"
    head = ["", "prior mean", "worth", "posterior mean", "sd", "95% interval", of_data, "as extreme"]
    return Table("", head, rows, [update.ink for update in updates])


def _sentence(kind: Kind, evidence: Evidence, update: Update) -> str:
    data = evidence.latest
    seen = kind.data(data)
    opening = f"Observation {evidence.place} is {seen}, and" if evidence.place else f"With {seen},"
    measure, before, after = "expected", update.prior_mean, update.moments.mean
    if not math.isfinite(before):
        measure, before, after = "median", update.prior.median, update.posterior.median
    start, end = update.spell(before), update.spell(after)
    move = f"stays near {end}" if start == end else f"moves from {start} to {end}"
    alone = "" if evidence.place else f"; the data alone say {update.spell(data.estimate)}"
    holder = "What came before" if evidence.earlier else "The prior"
    tail = kind.tail(data, update.conflict.above < update.conflict.below)
    chance = _chance(update.tail)
    return (
        f"{opening} the {measure} {kind.parameter} {move}{alone}. {holder} is worth {kind.worth(update.worth)}, "
        f"and gave {tail} a chance {chance if chance.startswith('below') else f'of {chance}'}."
    )


def _chance(probability: float) -> str:
    return chances([probability])[0]


PAGE = Page("update", "Update", "How far do the data move this prior?", show)
