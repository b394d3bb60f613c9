"""The controls for one prior: a menu of families, and the sliders of the one chosen."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from dashboard.kit.form import Form
from dashboard.kit.state import Change
from priors.distribution import Distribution

D = TypeVar("D", bound=Distribution)
#: The headings of a menu, in order. The main laws come first, by their jobs.
CATEGORIES = {
    "constrain": "Constrain",
    "mix scales": "Mix scales",
    "linearise": "Linearise",
    "simplex": "Simplex",
    "companion": "Companions",
}


def family_control(
    form: Form, families: Iterable[type[D]], default: str, name: str, label: str, then: Callable[[str], Change]
) -> type[D]:
    order = list(CATEGORIES)
    listed = {family.__name__: family for family in sorted(families, key=lambda each: order.index(each.category))}
    titles = {key: family.title for key, family in listed.items()}
    groups = {key: CATEGORIES[family.category] for key, family in listed.items()}
    return listed[form.choice(name, label, titles, default, groups, then)]


def law_controls(form: Form, families: Iterable[type[D]], default: D, prefix: str = "", label: str = "Law") -> D:
    """The controls are named `law` and as the parameters are, each after `prefix`."""

    def switch(_: str) -> Change:
        return Change(forget=[prefix + parameter.name for parameter in family.parameters], refit=True)

    family = family_control(form, families, type(default).__name__, f"{prefix}law", label, switch)
    starts: Mapping[str, float] = {}
    if family is type(default):
        starts = {name: float(value) for name, value in default.values.items()}
    return family(*(form.parameter(each, starts.get(each.name), prefix + each.name) for each in family.parameters))
