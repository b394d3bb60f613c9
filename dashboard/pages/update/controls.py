"""The choice of data, and of a prior that suits them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from dashboard.controls.notation import law_label, read_law
from dashboard.controls.prior import FIRST_WRITTEN, WRITTEN, any_law_controls, exchange
from dashboard.kit.fields import LONGEST_TEXT, FieldError
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops
from dashboard.kit.summaries import drawn_part
from dashboard.kit.words import from_text, to_text
from priors import LAWS, Truncated
from priors.errors import InputError
from priors.inference.update.model import Data
from priors.scalar import Scalar
from priors.supports import Integers

from .kinds import KINDS, Kind, Proportion

BOUNDS = {"lower", "upper"}


class Evidence(NamedTuple):
    #: What is drawn as the likelihood.
    latest: Data
    #: In a series: those before it, pooled, and its own place.
    earlier: Data | None = None
    place: int = 0


def kind_control(form: Form) -> Kind:
    """A link that names only a law gets the data that suit it."""

    def switch(keyword: str) -> Change:
        """A prior that the visitor chose stays. The page's own gives way to the family that goes with the new data."""
        if form.texts["law"] == WRITTEN or _stated(form.texts, kind.prior) != kind.prior:
            return Change(forget=["seen"], refit=True)
        change = exchange(form, form.texts["law"], (), type(KINDS[keyword].prior).__name__)
        return replace(change, forget=[*change.forget, "seen", "law", *kind.prior.values])

    labels = {keyword: each.label for keyword, each in KINDS.items()}
    kind = KINDS[form.choice("data", "Data", labels, _suited(_stated(form.state.texts, Proportion.prior)), then=switch)]
    return kind


def data_controls(form: Form, kind: Kind) -> Evidence | None:
    """None before the first of a series."""
    if not form.toggle("series", "One observation at a time", then=lambda _: Change(refit=True)):
        return Evidence(kind.controls(form, _stated(form.state.texts, kind.prior)))
    name, label, example, domain = kind.series
    values = form.numbers(name, label, domain, f"such as {example[:7]}", default=example)
    form.reactions[name] = lambda _: Change(forget=["seen"])
    model = kind.each(form)
    if isinstance(model.outcomes, Integers) and not all(value.is_integer() for value in values):
        raise FieldError(name, "Each must be a whole number")
    seen = form.whole("seen", "Seen so far", len(values), linear_stops(0, len(values), 1), 0, len(values))
    if isinstance(kind, Proportion):
        _outcome_buttons(form, name, values)
    if not seen:
        return None
    *earlier, latest = (Data(model, value) for value in values[:seen])
    return Evidence(latest, reduce(Data.pooled, earlier) if earlier else None, seen)


def _outcome_buttons(form: Form, name: str, values: list[float]) -> None:
    """For a class that tosses a coin."""
    for outcome, word in ((1, "success"), (0, "failure")):
        text = " ".join(map(to_text, [*values, outcome]))
        added = Change({name: text}, forget=["seen"])
        form.button(word, f"Add a {word}", added, [name], disabled=len(text) > LONGEST_TEXT)


def prior_controls(form: Form, kind: Kind) -> Scalar:
    """Any continuous law. One that reaches beyond the range of θ is cut, with a note."""

    def switch(name: str) -> Change:
        """A family that no sliders could fit into that range brings data that suit it."""
        change = usual(name)
        if name == WRITTEN:
            return change if "text" in form.state.texts else _with(change, text=kind.mixture)
        start = _stated({"law": name} | {key: str(text) for key, text in change.values.items()}, kind.prior)
        bounded = {parameter.name for parameter in LAWS[name].parameters} >= BOUNDS
        if kind.model.suits(start) or (bounded and _overlap(start, kind)):
            return change
        return replace(_with(change, data=_suited(start)), forget=[*change.forget, "seen"])

    form.section("Prior")
    law = any_law_controls(form, LAWS.values(), kind.prior)
    usual = form.reactions["law"]
    form.reactions["law"] = switch
    if law.discrete:
        raise FieldError("text", f"A prior for the {kind.parameter} must be a continuous law")
    if kind.model.suits(law):
        return law
    where = f"where {kind.model.subject} lies"
    if not (ends := _overlap(law, kind)):
        raise InputError(f"This prior has no mass {where}")
    cut = law.truncated(*ends) or Truncated(law, *ends)
    form.note("cut", f"Cut to {where}: {law_label(cut)}.")
    return cut


def _overlap(law: Scalar, kind: Kind) -> tuple[float, float] | None:
    """The part of its support where θ can lie."""
    low, high = np.clip(np.array(law.support), *kind.model.space)
    return (low, high) if low < high else None


def _with(change: Change, **values: str) -> Change:
    return replace(change, values={**change.values, **values})


def _stated(texts: Mapping[str, str], default: Scalar) -> Scalar:
    """The prior that these values give, for the controls that come ahead of its own. Those report any fault."""
    name = texts.get("law", "")
    with suppress(InputError):
        if name == WRITTEN:
            return drawn_part(read_law(texts.get("text", FIRST_WRITTEN)))
        if family := LAWS.get(name):
            return family(*(from_text(texts[p.name]) if p.name in texts else p.example for p in family.parameters))
    return LAWS[name].example() if name in LAWS else default


def _suited(law: Scalar) -> str:
    return next(keyword for keyword, kind in KINDS.items() if kind.model.suits(law))
