"""Several experts side by side, and their pool."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from dashboard.controls.notation import write_law
from dashboard.kit.axes import Axes, Axis
from dashboard.kit.cards import Card, Chart, Frame, Grid, Table
from dashboard.kit.cells import Cell, Interval, Ruler, Slot
from dashboard.kit.form import Form
from dashboard.kit.palette import CYCLE, TEXT, Ink
from dashboard.kit.stops import linear_stops, round_step
from dashboard.kit.words import number
from priors.arrays import Array
from priors.derived.mixture import Mixture
from priors.elicitation.experts import Expert, Question, pool, pool_quantiles
from priors.elicitation.fits import Fit
from priors.elicitation.judgements import Judgement
from priors.errors import InputError
from priors.parameters import NON_NEGATIVE

from .answer import obstacles, said
from .charts import Curves, curves_of, several_experts, span_of, value_axis
from .lone import prose_card
from .question import amount, figures, name_of

#: The pool's quantiles that are shown, and to which one curve is fitted in its place.
LEVELS = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95)
SHOWN = [0, 3, 6]
WEIGHTS = linear_stops(0, 5, 0.25)
LONGEST_NAME = 14
FEW = 5  # experts, whose table fits under the charts


@dataclass(frozen=True, eq=False)
class Member:
    """An expert who can be fitted, with all that no weight changes."""

    fit: Fit

    @cached_property
    def interval(self) -> list[float]:
        return [*self.fit.quantiles([LEVELS[i] for i in SHOWN])]

    @cached_property
    def span(self) -> tuple[float, float]:
        return span_of(self.fit)

    @cached_property
    def text_length(self) -> int:
        return len(write_law(self.fit.law))


@dataclass(frozen=True, eq=False)
class Pool:
    question: Question
    members: tuple[Member, ...]
    weights: tuple[float, ...]

    @cached_property
    def quantiles(self) -> Array:
        return pool_quantiles([member.fit for member in self.members], self.weights, LEVELS)

    @cached_property
    def law(self) -> Mixture:
        return pool([member.fit for member in self.members], self.weights)

    def closest(self, family: str) -> Fit:
        """One curve that stands for it."""
        points = tuple(map(Judgement, LEVELS, self.quantiles.tolist()))
        return Expert("", points, family=family).fit(self.question.lower, self.question.upper)

    @property
    def sentence(self) -> str:
        low, middle, high = self.quantiles[SHOWN]
        spell = partial(amount, self.question, beside=high - low)
        count = np.count_nonzero(self.weights)
        return (
            f"Pooled over {count} expert{'s' if count > 1 else ''}, {name_of(self.question)} is as likely to be above "
            f"{spell(middle)} as below. There is a 5% chance that it is above {spell(high)}, and a 5% chance that it "
            f"is below {spell(low)}: is that right?"
        )


def weighted(form: Form, experts: Sequence[Expert]) -> tuple[Expert, ...]:
    """A weight goes with its name, so it stays when other lines of the box come and go."""

    def weight(expert: Expert) -> float:
        return form.number(_weight_name(expert), f"Weight of {expert.name}", expert.weight, WEIGHTS, NON_NEGATIVE)

    with form.in_table():
        return tuple(replace(each, weight=weight(each)) for each in experts)


def member_of(question: Question, expert: Expert) -> Member | str:
    """Or the reason why they have no curve."""
    if not (expert.chips or expert.quantiles):
        return "There is no answer."
    if faults := obstacles(replace(question, method="quantiles"), expert):
        return " ".join(faults)
    try:
        return Member(expert.fit(question.lower, question.upper))
    except InputError as error:
        return str(error).removeprefix("elicit: ").capitalize() + "."


class Group:
    def __init__(self, form: Form, question: Question, experts: Sequence[Expert], faults: Sequence[str]) -> None:
        """`experts` have the weights that they came with, and `faults` are about links that were left out."""
        self._form = form
        self._given = experts
        self.question = question
        self.experts = weighted(form, experts)
        self.members: dict[str, Member] = {}
        self.faults = list(faults)
        for expert in experts:
            found = form.cached((question.lower, question.upper, expert), partial(member_of, question, expert))
            if isinstance(found, Member):
                self.members[expert.name] = found
            else:
                self.faults.append(f"{expert.name} is left out of the pool. {found}")
        weights = tuple(expert.weight for expert in self.experts if expert.name in self.members)
        arguments = question, tuple(self.members.values()), weights
        self.pool = form.cached(arguments, lambda: Pool(*arguments)) if any(weights) else None

    def frame(self, axes: Axes) -> Frame:
        cards: dict[str, Card] = {"left-out": prose_card("To mend", self.faults)} if self.faults else {}
        x = None
        if self.pool:
            x = value_axis(axes, self.question, [member.span for member in self.pool.members])
            cards |= self.charts(axes, x, self.pool)
        cards["experts"] = self._table(x)
        if not self.pool:
            sentence = "There is no pool yet: it needs an expert with a curve, and with a weight above 0."
            return Frame(sentence, cards, Grid(["experts left-out" if self.faults else "experts ."]))
        return Frame(self.pool.sentence, cards, self._grid(), extras={"said": self.answers_table()})

    def _grid(self) -> Grid:
        if self.faults:
            return Grid(["experts density", "left-out cdf"], "1.1fr 1fr", "1.4fr 1fr")
        if len(self.experts) <= FEW:
            return Grid(["density cdf", "experts experts"], rows="1fr fit-content(50%)")
        return Grid(["experts density", "experts cdf"], "1.1fr 1fr", "1fr 1fr")

    def charts(self, axes: Axes, x: Axis, pooled: Pool) -> dict[str, Chart]:
        fits = [member.fit for member in pooled.members]
        each = [self._form.cached((member, x), partial(curves_of, member.fit, x, 80)) for member in pooled.members]
        shared = self._form.cached((pooled.members, x), lambda: _on_one_grid(fits, each, x))
        pdf, cdf = (np.average(rows, axis=0, weights=pooled.weights) for rows in shared[1:])
        return several_experts(axes, x, dict(zip(self.members, fits, strict=True)), each, Curves(shared.x, pdf, cdf))

    def answers_table(self) -> Table:
        rows = [
            [each.name, number(each.weight), said(each), member.fit.title if member else "none"]
            for each in self.experts
            for member in [self.members.get(each.name)]
        ]
        return Table("What each expert said", ["expert", "weight", "answer", "curve"], rows)

    def _table(self, x: Axis | None) -> Table:
        rows: list[list[Cell]] = []
        inks: list[Ink | None] = []
        ruler: Cell = ""
        if self.pool and x:
            ticks = linear_stops(x.low, x.high, round_step((x.high - x.low) / 4))
            ruler = Ruler([(x.share(tick), number(tick, 3, x.high - x.low)) for tick in ticks])
            rows.append(["Pool", "", *self._interval([*self.pool.quantiles[SHOWN]], x)])
            inks.append(TEXT)
        colors = {name: Ink(CYCLE[i % len(CYCLE)]) for i, name in enumerate(self.members)}
        for expert in self._given:
            member = self.members.get(expert.name)
            cells = self._interval(member.interval, x) if member and x else ["", "" if member else "left out"]
            rows.append([_short(expert.name), Slot(_weight_name(expert)), *cells])
            inks.append(colors.get(expert.name))
        return Table("The experts, side by side", ["", "weight", ruler, "middle (90%)"], rows, inks)

    def _interval(self, values: list[float], x: Axis) -> list[Cell]:
        assert self.pool
        bounds = self.question.lower, self.question.upper
        low, middle, high = (figures(bounds, value, values[2] - values[0]) for value in values)
        return [
            Interval.along(x, values[0], values[1], values[2], self.pool.quantiles[SHOWN[1]]),
            f"{middle} ({low}\u00a0to\u00a0{high})",  # a narrow card breaks the line before the bracket
        ]


def _short(name: str) -> str:
    """The table below the plots has it whole."""
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _weight_name(expert: Expert) -> str:
    return f"weight-{zlib.crc32(ascii((expert.name, expert.weight)).encode()):x}"


def _on_one_grid(fits: Sequence[Fit], each: Sequence[Curves], x: Axis) -> Curves:
    """A row for each expert, at points that leave out nobody's spike."""
    points = np.unique(np.concatenate([curves.x for curves in each]))
    grid = np.union1d(x.spaced(100).clip(points[0], points[-1]), points[:: 1 + points.size // 200])
    return Curves(grid, np.array([fit.pdf(grid) for fit in fits]), np.array([fit.cdf(grid) for fit in fits]))
