"""The interval that is shaded: one that holds a stated mass, or a range that the visitor chose."""

import math
from typing import NamedTuple

from dashboard.controls.common import range_controls
from dashboard.kit.axes import Axis, Span
from dashboard.kit.fields import LARGEST, PER_CENT
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.stops import round_step
from dashboard.kit.summaries import QuantileSummary
from dashboard.kit.words import percent, rounded
from priors.scalar import Scalar

KINDS = {"central": "central", "shortest": "shortest", "range": "a range that I choose"}
ENDS = {"from", "to"}
USUAL_MASS = 0.95


class Shading(NamedTuple):
    mass: float = USUAL_MASS
    shortest: bool = False
    #: It holds the x above its start, and up to its end.
    chosen: Span | None = None

    @property
    def name(self) -> str:
        return f"{'shortest' if self.shortest else 'central'} {percent(self.mass)}"


def shading_controls(form: Form, summary: QuantileSummary[Scalar], x: Axis, ranged: bool) -> Shading:
    """It opens on a range if `ranged`, or if a link gives an end of one."""
    default = "range" if ranged or ENDS & form.state.texts.keys() else "central"
    kind = form.choice(
        "interval", "Interval", KINDS, default, then=lambda _: Change(forget=ENDS - {*form.state.edited})
    )
    if kind == "range":
        return Shading(chosen=range_controls(form, x, *_near_quartiles(summary), "interval"))
    for end in ENDS:  # a drag along a chart sets them
        form.reactions[end] = lambda _: Change({"interval": "range"})
    return Shading(form.number("mass", "% inside it", 100 * USUAL_MASS, domain=PER_CENT) / 100, kind == "shortest")


def _near_quartiles(summary: QuantileSummary[Scalar]) -> Span:
    left, right = (0, 0.5) if summary.piled else (min(summary.quantile[q], LARGEST / 2) for q in (0.25, 0.75))
    if summary.law.discrete:
        return left - 1, right
    step = round_step(max((right - left) / 10, 1e-28))
    return rounded(math.floor(left / step) * step, 14), rounded(math.ceil(right / step) * step, 14)
