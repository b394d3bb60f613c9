"""The choice of data, and of a prior that suits them."""

from functools import cache, reduce
from typing import NamedTuple

from dashboard.controls.prior import law_controls
from dashboard.kit.fields import LONGEST_TEXT, FieldError
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops
from dashboard.kit.words import law_name, to_text
from priors import LAWS, Law
from priors.errors import InputError
from priors.inference.update.model import Data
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
        """A prior that the visitor chose stays, if it can."""
        family = LAWS[form.texts["law"]]
        names = [parameter.name for parameter in family.parameters]
        law = family(*(float(form.texts[name]) for name in names))
        stays = law != kind.prior and KINDS[keyword].model.suits(law)
        return Change(forget=["seen"] if stays else ["seen", "law", *names], refit=True)

    named = LAWS.get(form.state.texts.get("law", "Beta"), LAWS["Beta"]).example()
    start = next(keyword for keyword, each in KINDS.items() if each.model.suits(named))
    kind = KINDS[form.choice("data", "Data", {key: each.label for key, each in KINDS.items()}, start, then=switch)]
    return kind


def data_controls(form: Form, kind: Kind) -> Evidence:
    if not form.toggle("series", "One observation at a time", then=lambda _: Change(refit=True)):
        return Evidence(kind.controls(form))
    name, label, example, domain = kind.series
    values = form.numbers(name, label, domain, example, default=example)
    form.reactions[name] = lambda _: Change(forget=["seen"])
    model = kind.each(form)
    if isinstance(model.outcomes, Integers) and not all(value.is_integer() for value in values):
        raise FieldError(name, "Each must be a whole number")
    if not values:
        raise FieldError(name, "There must be at least one observation")
    seen = form.whole("seen", "Seen so far", len(values), linear_stops(1, len(values), 1), 1, len(values))
    if isinstance(kind, Proportion):
        _outcome_buttons(form, name, values)
    *earlier, latest = (Data(model, value) for value in values[:seen])
    return Evidence(latest, reduce(Data.pooled, earlier) if earlier else None, seen)


def _outcome_buttons(form: Form, name: str, values: list[float]) -> None:
    """For a class that tosses a coin. The series starts afresh if its box has been emptied."""
    emptied = not form.state.pending.get(name, "held").strip()
    for outcome, word in ((1, "success"), (0, "failure")):
        text = " ".join(map(to_text, [outcome] if emptied else [*values, outcome]))
        added = Change({name: text}, forget=["seen"])
        form.button(word, f"Add a {word}", added, [] if emptied else [name], disabled=len(text) > LONGEST_TEXT)


def prior_controls(form: Form, kind: Kind) -> Law:
    form.section("Prior")
    law = law_controls(form, _families(kind), kind.prior)
    if kind.model.suits(law):
        return law
    low, high = kind.model.space
    values = law.values | {"lower": max(law.support[0], low), "upper": min(law.support[1], high)}
    if not values["lower"] < values["upper"]:
        raise InputError(f"Cut to where {kind.model.subject} lies, {low:g} to {high:g}, lower must be below upper")
    cut = type(law)(**values)
    form.note("cut", f"Cut to where {kind.model.subject} lies: {law_name(cut)}.")
    return cut


@cache
def _families(kind: Kind) -> list[type[Law]]:
    """Those that suit it, or have bounds that can make them."""
    return [
        each for each in LAWS.values() if kind.model.suits(each.example()) or each.example().values.keys() >= BOUNDS
    ]
