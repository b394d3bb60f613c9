"""The prior on the sliders: its family, parameters and cut, and the scale on which it is seen."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from dashboard.controls.beliefs import solve_for, stated, unstated
from dashboard.controls.common import vector_controls
from dashboard.controls.onward import ORIGIN
from dashboard.controls.pins import SLOTS
from dashboard.controls.prior import (
    FAMILIES_SHELF,
    WRITTEN,
    exchange,
    family_control,
    law_texts,
    parameter_control,
    written_control,
)
from dashboard.kit.axes import Axes
from dashboard.kit.fields import LARGEST
from dashboard.kit.form import Form, refit
from dashboard.kit.shelf import shelf_names
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops
from dashboard.kit.summaries import SCALE_KEYS, QuantileSummary, value_axis
from dashboard.kit.words import rounded
from priors import FAMILIES, Law
from priors.arrays import Array
from priors.derived.scales import Scale
from priors.derived.truncated import Truncated
from priors.distribution import Distribution
from priors.fitting.space import without_bounds
from priors.joint import JointLaw
from priors.parameters import EXTENDED_REAL, Parameter
from priors.scalar import Scalar

FIRST_LAW = "TruncatedNormal"
EXAMPLES = {name: family.example() for name, family in FAMILIES.items()}
#: Those with bounds of their own that can be lifted, which are not offered more.
BOUNDED = {family for family in FAMILIES.values() if issubclass(family, Law) and without_bounds(family)}
MOST_ENTRIES = 50  # of a parameter that is a vector
UNSCALED = "x"
SCALE_LABELS = {UNSCALED: "x itself"} | {key: f"{each.given} → {each.shown}" for key, each in SCALE_KEYS.items()}
SCALE_GROUPS = {UNSCALED: ""} | {key: f"x is the {each.given}" for key, each in SCALE_KEYS.items()}
KEPT_ACROSS_LAWS = {"paste", "library", "mass", "logx", "logy", "detail", "draws", "seed", "role", *SLOTS}


class Subject(NamedTuple):
    #: As the sliders give it, before any cut. A law that is held as text has none.
    uncut: Distribution | None
    cut: tuple[float, float] | None
    #: As it goes into a model.
    whole: Distribution | Scalar
    #: What is drawn: the whole, or one component of it.
    law: Scalar
    symbol: str
    draw: Callable[[int, int], Array]
    scale: Scale | None = None


def subject_controls(form: Form, axes: Axes) -> Subject:
    def switch(new: str) -> Change:
        family = FAMILIES.get(new)
        solve = {"solve": solve_for(form, family)} if family and issubclass(family, Law) else {}
        return afresh(form, {**exchange(form, name, own, new).values, **solve}, also=("view", "text", ORIGIN))

    own: set[str] = set()
    form.section("The prior")
    name = family_control(form, FAMILIES.values(), FIRST_LAW, "law", "Law", switch)
    if name == WRITTEN:
        return _scaled(form, None, None, written_control(form, "text"))
    family = FAMILIES[name]
    before = set(form.texts)
    uncut = family(
        *(_parameter(form, parameter, EXAMPLES[name].values[parameter.name]) for parameter in family.parameters)
    )
    own = form.texts.keys() - before
    if isinstance(uncut, JointLaw):
        return _component(form, uncut)
    assert isinstance(uncut, Law)
    cut = _cut(form, axes, uncut)
    own |= {"min", "max"}  # but not the tick, which would also cut a law that another page sends
    for each in form.texts.keys() - before:
        form.reactions[each] = lambda _: Change(forget=unstated(form))
    return _scaled(form, uncut, cut, Truncated(uncut, *cut) if cut else uncut)


def afresh(form: Form, values: Mapping[str, float | str], also: Collection[str] = ()) -> Change:
    """To another law. The view and what the visitor stated stay, and so do the controls named in `also`."""
    kept = {*KEPT_ACROSS_LAWS, *stated(form), *shelf_names(FAMILIES_SHELF, form.state.texts), *also}
    if form.texts.get("interval") != "range":
        kept.add("interval")
    return Change(values, forget=form.all_but(kept), refit=True)


def settings_of(law: Distribution | Scalar) -> Mapping[str, float | str]:
    """The values of the controls that give this law."""
    if isinstance(law, Truncated) and isinstance(law.law, Law):
        return {**law_texts(law.law), "truncate": "yes", "min": float(law.lower), "max": float(law.upper)}
    if not isinstance(law, JointLaw):
        return law_texts(law)
    settings: dict[str, float | str] = {"law": type(law).__name__}
    for name, value in law.values.items():
        settings |= entries(name, value) | ({"k": value.size} if value.ndim else {})
    return settings


def entries(name: str, value: Array) -> dict[str, float]:
    """A parameter's value, by control."""
    return {f"{name}{i}": float(each) for i, each in enumerate(value, 1)} if value.ndim else {name: float(value)}


def _parameter(form: Form, parameter: Parameter, example: Array) -> float | list[float]:
    if not example.ndim:
        return parameter_control(form, parameter)
    k = form.whole("k", "Components", example.size, (), 2, MOST_ENTRIES)
    form.reactions["k"] = lambda _: Change(forget=["component", "share"], refit=True)
    return vector_controls(form, parameter, k)


def _component(form: Form, joint: JointLaw) -> Subject:
    symbols = list(joint.marginals())
    if len(symbols) == 1:
        law = joint.marginal(0)
        return Subject(joint, None, joint, law, symbols[0], law.rvs)
    options = {str(i): symbol for i, symbol in enumerate(symbols, 1)}
    i = int(form.choice("component", "Share to show", options, then=refit)) - 1

    def draw(n: int, seed: int) -> Array:
        return joint.components(joint.rvs(n, seed))[:, i]

    return Subject(joint, None, joint, joint.marginal(i), symbols[i], draw)


def _cut(form: Form, axes: Axes, law: Law) -> tuple[float, float] | None:
    if type(law) in BOUNDED and "truncate" not in form.state.texts:
        return None
    if not form.toggle("truncate", "Truncate it"):
        return None
    summary = QuantileSummary(law)
    along = value_axis(axes, "cut", "", [summary])
    first, last = np.clip([along.low, along.high], -LARGEST, LARGEST)
    stops = (
        linear_stops(first, last, 1 if law.discrete and last - first < 200 else None) if last - first > 1e-27 else ()
    )
    start = min(stops, key=lambda stop: abs(stop - summary.median), default=-np.inf)
    lower = form.number("min", "Keep x from", rounded(start, 14), (-np.inf, *stops), EXTENDED_REAL)
    return lower, form.number("max", "Keep x up to", np.inf, (*stops, np.inf), EXTENDED_REAL)


def _scaled(form: Form, uncut: Law | None, cut: tuple[float, float] | None, law: Scalar) -> Subject:
    scale = _scale(form, law)
    return Subject(uncut, cut, law, law, scale.shown if scale else "x", law.rvs, scale)


def _scale(form: Form, law: Scalar) -> Scale | None:
    def rescale(_: str) -> Change:
        ranged = form.texts["interval"] == "range" and not {"from", "to"} & set(form.state.edited)
        return Change(forget={*unstated(form), *(("interval", "from", "to") if ranged else ())}, refit=True)

    if law.discrete:
        return None
    scale = SCALE_KEYS.get(form.choice("view", "Scale", SCALE_LABELS, groups=SCALE_GROUPS, then=rescale))
    if scale and not scale.suits(law):
        form.note(
            "unscaled", f"This law goes below 0, and no {scale.given} does. Cut it at 0 to see the {scale.shown}."
        )
        return None
    return scale
