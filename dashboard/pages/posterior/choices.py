"""The controls for the priors on τ: common ones that share a scale, and up to five with parameters of their own."""

import math
import re
from functools import partial
from typing import NamedTuple

from dashboard.controls.common import epsilon_control
from dashboard.controls.onward import ADDED
from dashboard.controls.prior import any_law_controls
from dashboard.kit.fields import LARGEST, SMALLEST
from dashboard.kit.form import Form, refit
from dashboard.kit.palette import BLUE, GOLD, GREEN, GREY, ORANGE, PURPLE, ROSE, TEXT, Ink, ink_of
from dashboard.kit.state import Change
from dashboard.kit.stops import log_stops
from dashboard.kit.words import law_name, rounded
from priors import (
    LAWS,
    Exponential,
    HalfCauchy,
    HalfNormal,
    HalfStudentT,
    InverseGamma,
    Law,
    LogNormal,
    Power,
    Truncated,
)
from priors.errors import InputError
from priors.inference.published import SOURCES, Source
from priors.scalar import Scalar
from priors.tables.studies import MEASURES

COMMON = {
    "half-normal": "Half-Normal",
    "half-t": "Half-t",
    "half-cauchy": "Half-Cauchy",
    "exponential": "Exponential",
    "uniform": "Uniform",
    "inverse-gamma": "IG(ε, ε) on τ²",
    "inverse-gamma-1": "IG(1, 1) on τ²",
}
OPENING = ("half-normal", "half-cauchy", "uniform")
INKS = {"uniform": TEXT, "inverse-gamma-1": Ink(PURPLE, "dashed")}
SPARE_COLORS = PURPLE, GOLD, ROSE, ORANGE, BLUE, GREY, GREEN  # green last, as it is close to many laws' teal
PUBLISHED = "published"
#: Those that are positive, or can be made so.
FAMILIES = {name: each for name, each in LAWS.items() if each.example().support[0] >= 0 or hasattr(each, "lower")}


class Prior(NamedTuple):
    key: str
    label: str
    #: With all its parameters, for whatever leaves the page.
    name: str
    ink: Ink
    #: None for the uniform prior.
    law: Scalar | None
    #: Where it was published, and for what.
    source: str = ""


def choose_priors(form: Form, measure: str | None, start: float, private: bool) -> tuple[list[Prior], Prior]:
    """Those on show, and the main one. `start` is a scale that suits the data."""
    form.section("Priors on τ")
    priors = _common(form, start, private)
    added = [key for key in ADDED if key in form.state.texts]
    if free := [key for key in ADDED if key not in added]:
        form.button("add", "Add a prior", Change({free[0]: "tau", "focus": free[0]}))
        if measure in SOURCES:
            form.button("add-published", "Add a published one", Change({free[0]: PUBLISHED, "focus": free[0]}))
    for key in added:
        if prior := _added(form, key, measure, start, private):
            priors.append(_distinct(prior, priors))
    if not priors:
        raise InputError("Keep at least one prior" + " that suits these data" * bool(added))
    form.section("The main prior")
    by_key = {prior.key: prior for prior in priors}
    return priors, by_key[form.choice("focus", "Report", {key: prior.label for key, prior in by_key.items()})]


def _common(form: Form, start: float, private: bool) -> list[Prior]:
    def ticked(key: str, on: bool) -> Change:
        return Change() if on else _dropping(form, key)

    shown = [key for key, label in COMMON.items() if form.toggle(key, label, key in OPENING, then=partial(ticked, key))]
    scale = nu = epsilon = 1.0
    if any(key.startswith(("half", "exponential")) for key in shown):
        stops = log_stops(rounded(start / 50), rounded(start * 200))
        with form.private(private):
            scale = form.number("scale", "Scale", start, stops, HalfNormal.sigma.domain)
    if "half-t" in shown:
        nu = form.parameter(HalfStudentT.nu, label="ν of the Half-t")
    if "inverse-gamma" in shown:
        epsilon = epsilon_control(form)
    laws: dict[str, Law] = {
        "half-normal": HalfNormal(scale),
        "half-t": HalfStudentT(scale, nu),
        "half-cauchy": HalfCauchy(scale),
        "exponential": Exponential(1 / scale),
        "inverse-gamma": InverseGamma(epsilon, epsilon),
        "inverse-gamma-1": InverseGamma(1, 1),
    }
    priors = []
    for key in shown:
        prior = (
            _prior(key, laws[key], key.startswith("inverse")) if key in laws else Prior(key, "", "Uniform", TEXT, None)
        )
        priors.append(prior._replace(label=COMMON[key], ink=INKS.get(key, prior.ink)))
    return priors


def _added(form: Form, key: str, measure: str | None, start: float, private: bool) -> Prior | None:
    """None for a published prior while the data are of a measure that has none."""
    form.section(f"Prior {ADDED.index(key) + 1}")
    source = SOURCES.get(measure or "")
    kinds = {"tau": "A law on τ", "variance": "A law on τ²"}
    if source or form.state.texts[key] == PUBLISHED:
        kinds[PUBLISHED] = "Published"
    kind = form.choice(key, "Kind", kinds, then=refit)
    prior = None
    with form.private(private):
        if kind != PUBLISHED:
            family = FAMILIES.get(form.state.texts.get(f"{key}-law", ""), LogNormal)
            size = start**2 if kind == "variance" else start
            law = any_law_controls(form, FAMILIES.values(), _starting_law(family, size), f"{key}-")
            if law.discrete:
                raise InputError(f"A prior on τ must be continuous, unlike {law_name(law)}")
            if law.support[0] < 0:  # as in Stan and brms; its name then says so
                law = Truncated(law, 0, math.inf)
            prior = _prior(key, law, kind == "variance")
        elif source:
            prior = _published(form, key, source)
        else:
            measures = " and ".join(f"{MEASURES[each]}s" for each in SOURCES)
            form.note(f"{key}-note", f"Set aside: the published priors hold only for {measures}.")
    form.button(f"remove-{key}", "Remove", Change(forget=[key, *_dropping(form, key).forget]))
    return prior


def _starting_law(family: type[Law], size: float) -> Law:
    """The family's example, in the data's units and with no negative values."""
    if family is LogNormal:
        return LogNormal(round(math.log(size), 1), 1)
    size = min(max(size, 10 * SMALLEST), LARGEST / 10)
    values = {each.name: rounded(each.example * size**each.unit, 2) for each in family.parameters}
    return family(**values | ({"lower": 0} if "lower" in values else {}))


def _prior(key: str, law: Scalar, on_variance: bool) -> Prior:
    name = f"{law_name(law)} on τ²" if on_variance else law_name(law)
    return Prior(key, name, name, ink_of(law), Power(law, 0.5) if on_variance else law)


def _published(form: Form, key: str, source: Source) -> Prior:
    chosen = {}
    for setting, options in source.settings.items():
        keyed = {re.sub(r"\W+", "-", option).strip("-"): option for option in options}
        chosen[setting] = keyed[form.choice(f"{key}-{source.author.lower()}-{setting}", setting.capitalize(), keyed)]
    law = source.law(chosen)
    settings = "; ".join(f"{setting}: {option}" for setting, option in chosen.items())
    form.note(f"{key}-note", f"{source.citation}, for {settings}.")
    name = f"{source.author} prior"
    return Prior(key, name, name, Ink(ROSE), law, f"{source.citation} ({settings})")


def _distinct(prior: Prior, others: list[Prior]) -> Prior:
    """With a colour and a name that none of the others has."""
    taken = {other.ink.color for other in others}
    color = next((each for each in (prior.ink.color, *SPARE_COLORS) if each not in taken), prior.ink.color)
    name = prior.name
    if any(other.name == name for other in others):
        name += f" no. {ADDED.index(prior.key) + 1}"
    return prior._replace(label=name, name=name, ink=prior.ink._replace(color=color))


def _dropping(form: Form, key: str) -> Change:
    """Another prior becomes the main one."""
    return Change(forget=["focus"] if form.state.texts.get("focus") == key else [])
