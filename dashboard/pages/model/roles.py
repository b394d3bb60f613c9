"""The controls of each prior. Those for the slopes are named b-law, b-sigma and so on; for one slope, b_age-law."""

import math
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import NamedTuple, cast

import numpy as np

from dashboard.controls.prior import WRITTEN, exchange, family_control, law_texts, written_control
from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.stops import Stops, linear_stops, log_stops
from dashboard.kit.words import rounded, to_text
from priors import LAWS, LKJ
from priors.distribution import Distribution
from priors.parameters import Parameter
from priors.regression import R2D2, Horseshoe, Regression, RegularisedHorseshoe
from priors.regression.roles import POSITIVE_CLASSES, Prior, class_of, meaning_of
from priors.regression.scaling import centre_of, standard
from priors.scalar import Scalar

SHRINKAGE: dict[str, type[Distribution]] = {kind.__name__: kind for kind in (Horseshoe, RegularisedHorseshoe, R2D2)}
KINDS: dict[str, type[Distribution]] = {**LAWS, **SHRINKAGE}
MOST_OWN = 20  # priors for single parameters, so that a link holds them all
LABELS = {"b": "Slopes", "sd": "Groups' sd", "cor": "Correlations", "sigma": "Residual sd", "nu": "Tails, ν"}


class Units(NamedTuple):
    """Where a parameter's sliders lie."""

    centre: float
    scale: float


class RoleControls:
    def __init__(self, form: Form, model: Regression, defaults: Mapping[str, Scalar], plausible: tuple[float, float]):
        self.form = form
        self.model = model
        #: The controls that are worth seeing at once.
        self.main: list[str] = []
        members = model.roles.members
        named = [name.removesuffix("-law") for name in form.state.texts if name.endswith("-law") and "_" in name]
        self.own = [key for key in named if key in members.get(class_of(key), ())][:MOST_OWN]
        self.priors: dict[str, Prior] = {}
        units = form.cached((model, plausible), lambda: _units(model, *plausible))
        for kind, names in sorted(members.items(), key=lambda item: item[0] != "b"):
            own = sorted((key for key in self.own if key in names), key=names.__getitem__)
            for key in [kind] * (len(own) < len(names)) + own:
                self.priors[key] = self._lkj(key) if kind == "cor" else self._law(key, defaults[kind], units[kind])
                if key != kind:
                    names_of_key = [name for name in form.all_but(()) if name.rpartition("-")[0] == key]
                    form.button(f"un-{key}", f"✕ {label_of(key)}'s own prior", Change(forget=names_of_key))
        self._offer_own(defaults["b"])

    def _lkj(self, key: str) -> LKJ:
        if key != "cor":
            self.form.read(f"{key}-law", "LKJ", str)
        self.main.append(f"{key}-eta")
        return LKJ(self.form.parameter(LKJ.eta, 2, f"{key}-eta", f"{label_of(key)}: η"), self.model.roles.sizes[0])

    def _law(self, key: str, default: Scalar, units: Units) -> Prior:
        def switch(chosen: str) -> Change:
            """The new law starts with the old one's centre and scale. A sparse one has neither, so it is kept whole."""
            old = [f"{key}-{each.name}" for each in KINDS[kind].parameters] if kind in KINDS else []
            values = dict(exchange(form, kind, old if kind in SHRINKAGE else (), chosen, f"{key}-").values)
            if chosen in LAWS:
                starts = _starts(LAWS[chosen], _units_of(prior, units), class_of(key) in POSITIVE_CLASSES)
                values |= {f"{key}-{name}": value for name, value in starts.items()}
            return Change(values, old)

        form = self.form
        offered = (KINDS if key == "b" else LAWS).values()
        kind = family_control(form, offered, type(default).__name__, f"{key}-law", label_of(key), switch)
        prior: Prior
        if kind == WRITTEN:
            self.main.append(f"{key}-text")
            prior = written_control(form, f"{key}-text", label_of(key))
            return prior
        family = KINDS[kind]
        starts = default.values if isinstance(default, family) else {}
        scale = next((each for each in family.parameters if each.log and each.unit), None)
        main = scale or next((each for each in family.parameters if each.name == "upper"), family.parameters[0])
        values = []
        for each in family.parameters:
            name = f"{key}-{each.name}"
            label = f"{each.symbol}, {each.meaning}"
            if each is main or (key == "Intercept" and each.name == "mu"):
                self.main.append(name)
                label = f"{label_of(key)}: {_short(each)}"
            stops = _stops(each.log, each.unit, each.typical, units, class_of(key) in POSITIVE_CLASSES)
            values.append(form.number(name, label, float(starts.get(each.name, each.example)), stops, each.domain))
        prior = cast(Prior, family(*values))
        return prior

    def _offer_own(self, default: Scalar) -> None:
        """For the first few. Any other can be given one by pasting."""
        members = self.model.roles.members
        free = [key for kind in ("b", "sd") for key in members.get(kind, ()) if key not in self.own]

        def add(key: str) -> Change:
            shared = self.priors[class_of(key)]
            return Change(texts_of({key: shared if isinstance(shared, Scalar) else default}))

        if offered := free[: MOST_OWN - len(self.own)]:
            self.form.note("own", "Give one its own prior:")
        for key in offered:
            self.form.button(f"own-{key}", f"+ {label_of(key)[:32]}", partial(add, key))


def label_of(key: str) -> str:
    meaning = meaning_of(key).removeprefix("the ").replace("the ", "")
    return LABELS.get(key) or meaning[:1].upper() + meaning[1:]


def texts_of(priors: Mapping[str, Prior]) -> dict[str, str]:
    """The values under which the controls give these priors."""
    texts: dict[str, str] = {}
    for key, prior in priors.items():
        if isinstance(prior, LKJ):
            texts |= {f"{key}-eta": to_text(prior.eta)} | ({} if key == "cor" else {f"{key}-law": "LKJ"})
        elif isinstance(prior, Scalar):
            texts |= law_texts(prior, f"{key}-")
        else:
            texts[f"{key}-law"] = type(prior).__name__
            texts |= {f"{key}-{name}": to_text(value) for name, value in prior.values.items()}
    return texts


def _short(parameter: Parameter) -> str:
    if parameter.log and parameter.unit:
        return "scale" if parameter.unit > 0 else "rate"
    return "centre" if parameter.name == "mu" else parameter.symbol


def _units(model: Regression, low: float, high: float) -> dict[str, Units]:
    centre = 0.0
    scale = 1.0
    if model.family.link == "identity" and 0 < high - low < math.inf:
        centre = rounded((low + high) / 2, 6)
        scale = rounded((high - low) / 5, 1)
    spreads = model.design.sd(model.design.x.T[~model.design.constant])
    spread = float(np.median(spreads)) if spreads.any() else 1.0
    units = {"Intercept": Units(centre, scale), "b": Units(0, rounded(scale / spread, 1))}
    return units | dict.fromkeys(("sd", "sigma"), Units(0, scale)) | dict.fromkeys(("nu", "shape"), Units(0, 10))


def _units_of(prior: Prior, otherwise: Units) -> Units:
    if not isinstance(prior, Scalar) or standard(prior).law is prior:
        return otherwise
    return Units(centre_of(prior), rounded(standard(prior).scale))


def _starts(family: type[Distribution], units: Units, positive: bool) -> dict[str, float]:
    starts = {}
    for each in family.parameters:
        starts[each.name] = each.example
        if each.log:
            starts[each.name] = rounded(each.example * units.scale**each.unit)
        elif each.unit == 1:
            place = rounded(units.centre + each.example * units.scale, 12)
            starts[each.name] = max(place, 0) if positive else place
    return starts


@lru_cache(512)
def _stops(log: bool, unit: float, typical: tuple[float, float], units: Units, positive: bool) -> Stops:
    if log:
        low, high = (float(np.clip(end * units.scale**unit, 1e-29, 1e29)) for end in typical)
        return log_stops(low, high)
    if unit != 1:
        return linear_stops(*typical)
    stops = linear_stops(units.centre - 5 * units.scale, units.centre + 5 * units.scale)
    return tuple(stop for stop in stops if stop > 0) if positive else stops
