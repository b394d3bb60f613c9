"""The forest plot: each study's estimate and shrunken effect, the pooled mean's diamond and the prediction's bar."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Chart
from dashboard.kit.layers import Layer, bars, dots, labels, shape, squares, strokes, upright
from dashboard.kit.palette import GREY, TEXT, Ink
from priors import Normal
from priors.arrays import Array
from priors.inference.scale_posterior import ScalePosterior
from priors.tables.studies import Studies

from .analysis import Analysis
from .units import Units

MOST_ROWS = 200
LONGEST_NAME, MOST_LETTERS = 20, 60  # of a name, and of a row in a card of the usual width
POOLED = "μ, pooled"
SMALLEST_SQUARE, LARGEST_SQUARE = 3, 9  # pixels
UNDER = 0.35  # of a row, from a study's estimate down to its shrunken effect


def forest_chart(axes: Axes, analysis: Analysis, shrunken: bool, longest_name: int = LONGEST_NAME) -> Chart:
    """Its third column has the `shrunken` effects, or else the weights."""
    studies, units, question, prior = analysis.studies, analysis.units, analysis.question, analysis.main
    shown, observed, texts = analysis.keep(_observed, studies, units, question.mass)
    answer = analysis.answers.get(prior.key)
    rows = -1.0 - np.arange(shown.size)
    names = [units.member.capitalize(), *(_shortened(studies.labels[i], longest_name) for i in shown)]
    columns = [[f"Estimate [{question.level}]", *texts]]
    x = _effect_axis(axes, analysis, observed)
    weights = studies.se[shown] ** -2
    lines = [(rows, *observed[1:])]
    layers = []
    if answer:
        posterior = answer.tau.law
        mu, prediction, *_ = answer.summary
        ink = Ink(prior.ink.color)
        weights, effects = analysis.keep(_fitted, posterior, tuple(shown), question.mass, question.shortest)
        pooled_row, new_row = rows[-1] - 1, rows[-1] - 2
        names += [POOLED, f"New {units.member}"]
        columns[0] += map(units.spell_interval, (mu, prediction))
        lines.append(([pooled_row, new_row], [mu.low, prediction.low], [mu.high, prediction.high]))
        layers += [
            shape([mu.low, mu.median, mu.high, mu.median], pooled_row + np.array([0, 0.4, 0, -0.4]), ink, alpha=1),
            bars(prediction.low, prediction.high, new_row - 0.13, new_row + 0.13, ink, alpha=0.7),
        ]
        if shrunken:
            median, low, high = effects
            columns.append([f"Shrunken [{question.level}]", *map(units.spell_interval, effects.T.tolist()), "", ""])
            tips = dict(zip(("posterior median", "from", "to"), units.kind.shown(effects), strict=True))
            layers += [
                _intervals(rows - UNDER, low, high, ink),
                dots(median, rows - UNDER, ink, "shrunken", 5, tips=tips),
            ]
        else:
            columns.append(["Weight", *(f"{weight:.1%}" for weight in weights), "", ""])
    y = Axis("", 0.4 - len(names), 0.5, marks=tuple((-float(row), name) for row, name in enumerate(names)))
    sides = np.maximum(LARGEST_SQUARE * np.sqrt(weights / weights.max()), SMALLEST_SQUARE)
    tips = dict(zip(("estimate", "from", "to"), units.kind.shown(observed), strict=True))
    layers = [
        upright(question.threshold, replace(y, high=-0.5)),
        strokes([([x.low, x.high], row) for row in (-0.5, rows[-1] - 0.58)], Ink(GREY), width=0.8),
        _intervals(rows, observed[1], observed[2], TEXT),
        squares(observed[0], rows, sides, TEXT, "estimate", tips),
        *layers,
        *_arrows(x, *np.hstack(lines)),
    ]
    columns = [[head, *_aligned(texts)] for head, *texts in columns]
    some = f", {MOST_ROWS} shown by rank," if shown.size < studies.y.size else ""
    title = f"{analysis.title}{some} under {prior.name}" if answer else f"{analysis.title}{some}".rstrip(",")
    return Chart(title, x, y, layers, legend=shrunken, numbers=partial(effect_columns, analysis), columns=columns)


def is_wordy(analysis: Analysis) -> bool:
    """Whether names and numbers would crowd out the plot. It rests on the data alone, so no slider changes it."""
    shown, _, texts = analysis.keep(_observed, analysis.studies, analysis.units, analysis.question.mass)
    names = (min(len(analysis.studies.labels[i]), LONGEST_NAME) for i in shown)
    return max(names) + 2 * max(map(len, texts)) > MOST_LETTERS


def effect_columns(analysis: Analysis) -> dict[str, list[object]]:
    """Every study, and not only those on show, in the units of the analysis."""
    studies, question, prior = analysis.studies, analysis.question, analysis.main
    heads = ["group", analysis.units.analysed_name, "standard error"]
    columns: list[list[object]] = [[*studies.labels], studies.y.tolist(), studies.se.tolist()]
    if answer := analysis.answers.get(prior.key):
        posterior = answer.tau.law
        for column, last in zip(columns, ([POOLED, f"new {analysis.units.member}"], ["", ""], ["", ""]), strict=True):
            column += last
        heads += [f"posterior median, {prior.name}", f"{question.level} from", f"{question.level} to"]
        effects = posterior.shrunken(question.mass, shortest=question.shortest)
        columns += np.column_stack([effects, answer.summary.mu, answer.summary.prediction]).tolist()
    return dict(zip(heads, columns, strict=True))


def confidence_intervals(studies: Studies, mass: float) -> Array:
    """Rows of each study's own estimate and its interval's ends."""
    return np.array([studies.y, *Normal(studies.y, studies.se).interval(mass)])


def _observed(studies: Studies, units: Units, mass: float) -> tuple[Array, Array, list[str]]:
    """The indices of the rows on show, and their estimates as numbers and as text."""
    shown = np.arange(studies.y.size)
    if shown.size > MOST_ROWS:
        shown = np.argsort(studies.y)[np.linspace(shown.size - 1, 0, MOST_ROWS).round().astype(int)]
    observed = confidence_intervals(studies, mass)[:, shown]
    return shown, observed, list(map(units.spell_interval, observed.T.tolist()))


def _fitted(posterior: ScalePosterior, shown: Sequence[int], mass: float, shortest: bool) -> tuple[Array, Array]:
    return posterior.weights(shown), np.array(posterior.shrunken(mass, shown, shortest))


def _effect_axis(axes: Axes, analysis: Analysis, observed: Array) -> Axis:
    """It reaches for the threshold and the prediction only so far that the studies stay legible."""
    studies, units = analysis.studies, analysis.units
    low, high = observed.min(), observed.max()
    wanted: list[Array | float] = [analysis.question.threshold]
    if answer := analysis.answers.get(analysis.main.key):
        wanted += answer.summary.prediction
    ends = [low, high, *(each for each in wanted if 2 * low - high <= each <= 2 * high - low)]
    label = units.name
    if studies.numerator:
        label += f", {studies.numerator[:20]} {'over' if studies.log_ratio else 'less'} {studies.denominator[:20]}"
    x = axes.fit("effect", label, min(ends), max(ends), room=0)
    return replace(x, marks=analysis.keep(Units.marks, units, x))


def _intervals(rows: Array, low: Array, high: Array, ink: Ink) -> Layer:
    """As one line with gaps, which is quicker than a piece for each row."""
    gaps = np.full(rows.size, np.nan)
    return strokes([(np.column_stack([low, high, gaps]).ravel(), rows.repeat(3))], ink, width=1.4)


def _arrows(x: Axis, rows: Array, low: Array, high: Array) -> list[Layer]:
    """They mark an interval that runs off the axis."""
    left, right = rows[low < x.low], rows[high > x.high]
    return [
        labels(np.full(left.size, x.low), left, ["◀"] * left.size, TEXT, "left"),
        labels(np.full(right.size, x.high), right, ["▶"] * right.size, TEXT, "right"),
    ]


def _aligned(texts: list[str]) -> list[str]:
    """With spaces as wide as a digit, so that the first numbers end level."""
    places = [len(text.partition(" ")[0]) for text in texts]
    widest = max(places)
    return [text and "\N{FIGURE SPACE}" * (widest - place) + text for text, place in zip(texts, places, strict=True)]


def _shortened(name: str, longest: int) -> str:
    """Long names often differ only at the end, so it is the middle that goes."""
    return name if len(name) <= longest else f"{name[: longest - 8]}…{name[-7:]}"
