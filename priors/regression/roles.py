"""Which prior belongs to which parameter. The names are those of brms."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TypeAlias

from ..derived.truncated import Truncated
from ..errors import InputError
from ..laws.gamma import Gamma
from ..laws.inverse_gamma import InverseGamma
from ..laws.lkj import LKJ
from ..scalar import Scalar
from .design import Design
from .families import Family
from .shrinkage import Shrinkage
from .variables import nearest

Prior: TypeAlias = Scalar | LKJ | Shrinkage
#: For each class, what it is the prior of.
MEANINGS = {
    "Intercept": "the intercept",
    "b": "the slopes",
    "sd": "the sd between groups",
    "cor": "the correlations",
    "sigma": "the residual sd",
    "nu": "the degrees of freedom",
    "shape": "the shape",
}
POSITIVE_CLASSES = ("sd", "sigma", "nu", "shape")
#: For the classes that have no units.
DEFAULTS: dict[str, Prior] = {"nu": Gamma(2, 0.1), "shape": InverseGamma(0.4, 0.3)}


def class_of(key: str) -> str:
    return key.partition("_")[0]


def key_of(parameter: str, priors: Mapping[str, Prior]) -> str:
    """Where its prior is: under its own name, or else under its class."""
    return parameter if parameter in priors else class_of(parameter)


def meaning_of(key: str) -> str:
    kind, _, name = key.partition("_")
    if not name:
        return MEANINGS[kind]
    if kind == "sd":
        group, _, effect = name.rpartition("__")
        return f"the sd of {'the intercept' if effect == 'Intercept' else f'the slope of {effect}'} by {group}"
    return f"the slope of {name}" if kind == "b" else f"the correlations by {name}"


class Roles:
    """The parameters of one model."""

    def __init__(self, design: Design, family: Family) -> None:
        self.design = design
        members = {
            "Intercept": ["Intercept"] if design.intercept else [],
            "b": [f"b_{column.name}" for column in design.columns],
            "sd": [group.sd_name(column) for group in design.groups for column in group.columns],
            "cor": list(dict.fromkeys(f"cor_{group.name}" for group in design.groups if group.correlated)),
        } | {name: [name] for name in family.parameters}
        #: For each class that the model has, its parameters, each with its place.
        self.members = {kind: {name: i for i, name in enumerate(names)} for kind, names in members.items() if names}
        #: The sizes of its correlation matrices.
        self.sizes = sorted({len(group.columns) for group in design.groups if group.correlated})

    def keys_for(self, name: str) -> list[str]:
        """The class or the parameters that a name stands for: none, if the model has no such thing."""
        if name in self.members or name in self.members.get(class_of(name), ()):
            return [name]
        if name in MEANINGS and f"b_{name}" not in self.members.get("b", ()):
            return []
        return self._aliases.get(_plain(name)) or self._aliases.get(_plain(f"b_{name}"), [])

    def assign(self, given: Mapping[str, Prior]) -> dict[str, Prior]:
        """By class or parameter. A narrower name comes before a wider one, and a class that is left idle goes."""
        if not isinstance(given, Mapping):
            raise InputError('Regression: priors must be given by name, as in {"b": Normal(0, 1)}')
        priors = {kind: law for kind, law in DEFAULTS.items() if kind in self.members}
        if self.sizes:
            priors["cor"] = LKJ(1, self.sizes[0])
        for name in sorted(given, key=lambda name: -len(self.keys_for(str(name)))):
            if not (keys := self.keys_for(str(name))):
                known = dict.fromkeys([*self.members, *(key for names in self.members.values() for key in names)])
                raise InputError(f"The model has no parameter “{name}”. {nearest(str(name), known)}")
            priors |= {key: self.checked(key, given[name]) for key in keys}
        assigned: dict[str, Prior] = {}
        for kind, names in self.members.items():
            own = sorted((key for key in priors if key in names), key=names.__getitem__)
            if len(own) < len(names) or own == [kind]:
                own = list(dict.fromkeys([kind, *own]))
            if missing := [key for key in own if key not in priors]:
                raise InputError(
                    f'Give a prior for "{missing[0]}", {MEANINGS[kind]}: a flat one has no prior predictive'
                )
            assigned |= {key: priors[key] for key in own}
        return assigned

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        """A term stands for all its slopes, and a group for all its sds. Punctuation does not matter."""
        pairs = [("b_Intercept", "Intercept")] if self.design.intercept else []
        for column in self.design.columns:
            pairs += [(f"b_{name}", f"b_{column.name}") for name in (column.name, ":".join(column.term))]
        for group in self.design.groups:
            for column in group.columns:
                key = group.sd_name(column)
                pairs += [(key, key), (f"sd_{group.name}", key)]
        aliases: dict[str, list[str]] = {}
        for alias, key in dict.fromkeys(pairs):
            aliases.setdefault(_plain(alias), []).append(key)
        return aliases

    def checked(self, key: str, prior: Prior) -> Prior:
        if class_of(key) == "cor":
            if not isinstance(prior, LKJ) or prior.batch_shape or prior.size not in self.sizes:
                raise InputError(f"The prior for {key} must be LKJ(eta, {self.sizes[0]}), got {prior!r}")
            return prior
        if isinstance(prior, Shrinkage):
            if key != "b":
                raise InputError(f'The {prior.title} is a prior for all the slopes, "b", and not for {key}')
            return prior
        if not isinstance(prior, Scalar) or len(prior.elements()) != 1:
            raise InputError(f"The prior for {key} must be the law of one number, such as Normal(0, 1); got {prior!r}")
        if class_of(key) not in POSITIVE_CLASSES:
            return prior
        if prior.support[1] <= 0 or (prior.discrete and key in DEFAULTS and prior.support[0] <= 0):
            raise InputError(f"The prior for {key} must be on positive values, got {prior!r}")
        if prior.support[0] >= 0:
            return prior
        return prior.truncated(0.0, prior.support[1]) or Truncated(prior, 0)  # as in Stan and brms


def _plain(name: str) -> str:
    kind, _, rest = name.partition("_")
    parts = (re.sub(r"[\W_]", "", part) for part in rest.split(":"))
    return f"{kind} {':'.join(sorted(parts))}"
