"""The controls for one prior: a menu of families, and the sliders of the one chosen."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import TypeVar, cast

from dashboard.controls.notation import NotALaw, read_law, write_law
from dashboard.kit.form import Form, refit
from dashboard.kit.shelf import shelf_names, shelve, shelved
from dashboard.kit.state import Change
from dashboard.kit.stops import linear_stops
from dashboard.kit.words import to_text
from priors import FAMILIES
from priors.distribution import Distribution
from priors.errors import InputError
from priors.parameters import Parameter
from priors.regression.shrinkage import Shrinkage
from priors.scalar import Scalar
from priors.supports import CorrelationMatrices, Integers

D = TypeVar("D", bound=Distribution)
#: The main laws come first in a menu, by their jobs. The others follow, by the values that they take.
JOBS = {"constrain": "Constrain", "mix scales": "Mix scales", "linearise": "Linearise", "simplex": "Simplex"}
ANY, POSITIVE, BOUNDED, COUNTS, MATRICES = "Any number", "Positive", "Between two bounds", "Counts", "Correlations"
SPARSE = "Few slopes matter"
HEADINGS = [*JOBS.values(), ANY, SPARSE, POSITIVE, BOUNDED, COUNTS, MATRICES]
WRITTEN = "written"
FIRST_WRITTEN = "Mixture([Normal(0,1),Normal(4,1)],[0.7,0.3])"
LONGEST_WRITTEN = 6000
#: Where a family's values wait while another is on show.
FAMILIES_SHELF = "family"


def family_control(
    form: Form,
    families: Iterable[type[Distribution]],
    default: str,
    name: str,
    label: str,
    then: Callable[[str], Change],
) -> str:
    """The name of the family chosen. Or WRITTEN, the menu's last entry, for any law at all."""
    titles, groups = _menu(cast(Hashable, tuple(families)))
    return form.choice(name, label, titles, default, groups, then)


def exchange(form: Form, old: str, names: Collection[str], new: str, prefix: str = "") -> Change:
    """The controls `names` of the old family go on the shelf, and the new one gets back any that it left there."""
    texts = {**form.state.texts, **form.texts}
    leaving = shelve(f"{FAMILIES_SHELF}:{prefix}{old}", {name: texts[name] for name in names if name in texts})
    texts |= leaving
    place = f"{FAMILIES_SHELF}:{prefix}{new}"
    return Change(leaving | shelved(place, texts), forget=[*names, *shelf_names(place, texts)], refit=True)


def written_control(form: Form, name: str, label: str = "As text") -> Scalar:
    """A law that has no sliders."""

    def parse(text: str) -> Scalar:
        try:
            law = read_law(text)
        except NotALaw as error:
            raise InputError(f"This must be {error}") from None
        if not isinstance(law, Scalar):
            raise InputError(f"This must be the law of one number, and not the {law.title}")
        return law

    return form.line(name, label, FIRST_WRITTEN, parse, FIRST_WRITTEN, LONGEST_WRITTEN, refit)


def parameter_control(form: Form, parameter: Parameter, default: float | None = None, name: str = "") -> float:
    """A whole number slides in whole steps."""
    if not parameter.domain.whole:
        return form.parameter(parameter, default, name)
    label = f"{parameter.symbol}, {parameter.meaning}"
    default = parameter.example if default is None else default
    return form.number(name or parameter.name, label, default, linear_stops(*parameter.typical, 1), parameter.domain)


def any_law_controls(
    form: Form, families: Iterable[type[D]], default: D, prefix: str = "", label: str = "Law"
) -> D | Scalar:
    """The controls are named `law`, and as the parameters are or `text`, each after `prefix`."""

    def switch(new: str) -> Change:
        names = [prefix + parameter.name for parameter in listed[key].parameters] if key in listed else []
        # A family may start elsewhere by the time that it comes back, so its start is not kept.
        untouched = key != WRITTEN and law in (default, family.example()) and not set(names) & set(form.state.edited)
        change = exchange(form, key, () if untouched else names, new, prefix)
        return replace(change, forget=[*change.forget, *names])

    listed = {family.__name__: family for family in families}
    key = family_control(form, listed.values(), type(default).__name__, f"{prefix}law", label, switch)
    if key == WRITTEN:
        return written_control(form, f"{prefix}text")
    family = listed[key]
    starts: Mapping[str, float] = {}
    if family is type(default):
        starts = {name: float(value) for name, value in default.values.items()}
    law = family(*(parameter_control(form, p, starts.get(p.name), prefix + p.name) for p in family.parameters))
    return law


def law_texts(law: Distribution | Scalar, prefix: str = "") -> dict[str, str]:
    """The values under which `any_law_controls` gives this law."""
    if isinstance(law, Distribution) and type(law).__name__ in FAMILIES:
        texts = {"law": type(law).__name__} | {name: to_text(value) for name, value in law.values.items()}
    else:
        texts = {"law": WRITTEN, "text": write_law(law)}
    return {prefix + name: text for name, text in texts.items()}


@cache
def _menu(families: tuple[type[Distribution], ...]) -> tuple[dict[str, str], dict[str, str]]:
    """Each key's title, and its heading."""
    listed = sorted(families, key=lambda family: HEADINGS.index(_heading(family)))
    titles = {family.__name__: family.title for family in listed}
    groups = {family.__name__: _heading(family) for family in listed}
    return titles | {WRITTEN: "Any law, as text"}, groups | {WRITTEN: "Other"}


def _heading(family: type[Distribution]) -> str:
    if issubclass(family, Shrinkage):
        return SPARSE
    if family.category in JOBS:
        return JOBS[family.category]
    support = family.example().support
    if isinstance(support, Integers | CorrelationMatrices):
        return COUNTS if isinstance(support, Integers) else MATRICES
    return (ANY, POSITIVE, BOUNDED)[sum(map(math.isfinite, support))]
