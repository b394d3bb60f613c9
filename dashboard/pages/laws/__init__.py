"""Any one prior: its curve and its interval on the scale that matters, and for those who ask, its draws."""

from collections.abc import Collection
from functools import partial

import numpy as np

from dashboard.controls.beliefs import Believed, joint_belief, law_belief
from dashboard.controls.common import code_card, draw_controls, seed_control
from dashboard.controls.notation import law_label
from dashboard.controls.onward import onward_links
from dashboard.controls.pins import pin_controls
from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Card, Frame, Grid, Page
from dashboard.kit.fields import one_of
from dashboard.kit.form import Form
from dashboard.kit.palette import Ink, ink_of
from dashboard.kit.summaries import QuantileSummary, density_axis, summary_on, value_axis
from dashboard.kit.words import law_title, rounded
from priors import Law
from priors.joint import JointLaw
from priors.scalar import Scalar
from priors.supports import CorrelationMatrices

from .charts import Scene, cdf_chart, density_chart
from .facts import QUANTILES, Facts, moments_table, quantiles_table, summary_table
from .matrices import MOST_SIZE, matrices_chart, sizes_chart
from .paste import paste_controls
from .shading import USUAL_MASS, shading_controls
from .subject import Subject, entries, subject_controls

#: Solved for with the rest, which is cheaper than one by one.
LEVELS = (*QUANTILES, *(q for mass in (0.9, USUAL_MASS) for q in ((1 - mass) / 2, 1 - (1 - mass) / 2)))
#: A link that names one of these wants to see the draws.
DRAW_NAMES = {"draws", "seed"}
#: The tracks that each card of a row takes, by how many share it. Two tables share theirs unevenly.
COLUMNS = "8fr 2.8fr 1.2fr 4fr 8fr"
TRACKS = {1: (5,), 2: (3, 2), 3: (1, 3, 1)}


def show(form: Form, axes: Axes) -> Frame:
    pasted = paste_controls(form, lambda: subject.whole)
    # Lesson files of format 1 ask for this, which opens on the draws, a range and a quantile.
    former = "layout" in form.state.texts and bool(form.read("layout", "", lambda text: one_of(text, "layout", ["1"])))
    subject = subject_controls(form, axes)
    whole, symbol, scale = subject.whole, subject.symbol, subject.scale
    summary = summary_on(subject.law, scale, LEVELS)
    _belief(form, subject, summary, former)
    alike = isinstance(whole, JointLaw) and len(whole.marginals()) == 1
    pins = pin_controls(form, whole if alike else subject.law, scale)

    form.section("View")
    x, y = _axes(form, axes, subject, [summary, *(pin.summary for pin in pins)])
    shading = shading_controls(form, summary, x, former)
    detail = form.toggle("detail", "Draws, CDF and moments", former or bool(DRAW_NAMES & form.state.texts.keys()))
    draws = None
    if detail:
        n, seed = draw_controls(form, 2000)
        draws = scale.forward(subject.draw(n, seed)) if scale else subject.draw(n, seed)

    in_percent = scale is not None and scale.shown == "probability"
    facts = Facts(summary, shading, in_percent)
    ink = Ink(ink_of(subject.law).color)
    scene = Scene(facts, ink, _name(subject), pins, x, None if draws is None else np.sort(draws))
    cards: dict[str, Card] = {"density": density_chart(scene, y)}
    if scene.draws is not None:
        cards["cdf"] = cdf_chart(scene, scene.draws)
    if isinstance(whole, JointLaw) and isinstance(whole.support, CorrelationMatrices):
        size = whole.support.size
        if size <= MOST_SIZE:
            cards["matrices"] = matrices_chart(whole, size, seed if detail else seed_control(form))
        cards["sizes"] = sizes_chart(whole, size, shading.mass, ink)
    charts = list(cards)

    rows = [("this prior", facts, ink)]
    for pin in pins:
        key = (pin.summary, shading, in_percent)
        rows.append((pin.label, form.cached(key, partial(Facts, *key)), pin.ink))
    cards["summary"] = summary_table(rows, symbol)
    below: dict[str, Card] = {}
    if scene.draws is not None:
        tables = below if pasted else cards  # the first screen has no room for both
        tables |= {"moments": moments_table(facts, scene.draws), "quantiles": quantiles_table(facts, scene.draws)}
    if pasted:
        cards = {"pasted": pasted, **cards}
    onward_links(form, whole, "laws")

    return Frame(
        facts.sentence(law_title(whole), symbol, f"the {symbol}" if scale else symbol, draws),
        cards,
        _grid(charts, cards),
        extras=below | code_card(form, whole, "x"),
        formulas=[subject.uncut.formula] if subject.uncut else [],
        story=[subject.uncut.story] if subject.uncut else [],
        draws={} if draws is None else {symbol: draws},
        projected=_grid(charts[:3], ["moments"] if "moments" in cards else ["summary"]),
    )


def _belief(form: Form, subject: Subject, summary: QuantileSummary[Scalar], former: bool) -> None:
    law = subject.uncut
    if isinstance(law, Law):
        law_belief(form, Believed(law, subject.cut, subject.scale, summary, subject.symbol), former)
    elif isinstance(law, JointLaw):
        name = law.parameters[0].name
        joint_belief(form, law, lambda value: {key: rounded(each, 7) for key, each in entries(name, value).items()})


def _axes(form: Form, axes: Axes, subject: Subject, summaries: list[QuantileSummary[Scalar]]) -> tuple[Axis, Axis]:
    symbol = subject.symbol
    logx = form.toggle("logx", "Log x", disabled=any(each.lower < 0 or each.law.discrete for each in summaries))
    logy = form.toggle("logy", "Log density")
    if isinstance(subject.whole.support, CorrelationMatrices):  # the whole range, so that a change of size shows
        x = axes.fit("x", "r, one correlation", -1, 1, within=(-1, 1))
    else:
        x = value_axis(axes, "x", symbol, summaries, logx)
    label = f"p(log {symbol})" if logx else f"p({symbol})"
    if subject.law.discrete:
        label = "probability"
    elif subject.scale:
        label = f"density of the log {symbol}" if logx else "density"
    return x, density_axis(axes, "density", label, summaries, logy, logx)


def _name(subject: Subject) -> str:
    name = law_label(subject.whole)
    return f"{name} on the {subject.scale.given}" if subject.scale else name


def _grid(charts: list[str], tables: Collection[str]) -> Grid:
    """Pasted priors, the charts, and then the other tables."""

    def row(names: list[str], tracks: tuple[int, ...] = ()) -> str:
        return " ".join(name for name, n in zip(names, tracks or TRACKS[len(names)], strict=True) for _ in range(n))

    rows = [(row(["pasted"]), "fit-content(42%)")] if "pasted" in tables else []
    rows += [(row(each), "1fr") for each in ([charts] if len(charts) <= 3 else [charts[:2], charts[2:]])]
    if "summary" in tables:
        rows.append((row(["summary"]), "auto"))
    if "moments" in tables:
        rows.append((row(["moments", "quantiles"], (2, 3)) if "quantiles" in tables else row(["moments"]), "auto"))
    return Grid([areas for areas, _ in rows], COLUMNS, " ".join(size for _, size in rows))


PAGE = Page("laws", "Laws", "What does this prior say?", show, format_1={"layout": "1"})
