"""Whole sets of priors at once: a library's defaults, or those in pasted code."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from dashboard.kit.form import Form
from dashboard.kit.state import Change
from dashboard.kit.words import law_name, rounded
from priors import LKJ, Normal
from priors.errors import InputError
from priors.law import Law
from priors.reading import LIBRARIES, read_model
from priors.reading import Prior as PastedPrior
from priors.reading.pasted import likely_libraries
from priors.regression import Regression, default_priors
from priors.regression.defaults import typical_response
from priors.regression.roles import Prior, class_of

from .roles import MOST_OWN, label_of, texts_of
from .sources import prior_names
from .structure import Structure

PRESETS = {"brms": "brms", "rstanarm": "rstanarm", "vague": "Normal(0, 10)"}
#: What hand-written models tend to call each class.
USUAL_NAMES = {
    "Intercept": ("a", "alpha", "intercept", "b0", "beta0", "beta_0", "mu", "a_bar"),
    "b": ("b", "beta", "betas", "slope", "slopes"),
    "sd": ("tau", "sd", "sigma_a", "sigma_u", "sigma_group"),
    "sigma": ("sigma", "sigma_y"),
    "shape": ("phi", "r"),
}
NOWHERE, ANY_LIBRARY, MOST_PASTED = "none", "auto", 20
GUESS_AGAIN = Change(forget=[f"paste-to{i}" for i in range(MOST_PASTED)])


def preset_controls(form: Form, structure: Structure, plausible: tuple[float, float]) -> list[str]:
    """What has to be said about a preset, for as long as its priors are in force."""

    def press(source: str) -> Change:
        return _replacing(prior_names(form), _preset(structure, source, plausible)[0] | {"preset": source})

    for source, label in PRESETS.items():
        form.button(source, label, partial(press, source))
    if form.state.texts.get("preset") not in PRESETS:
        return []
    source = form.read("preset", "", str)
    key = structure.whole, source, plausible, structure.observed is None
    texts, notes = form.cached(key, lambda: _preset(structure, source, plausible))
    slopes = {name: text for name, text in texts.items() if class_of(name.rpartition("-")[0]) == "b"} or texts
    return notes if slopes.items() <= form.texts.items() else []


def _replacing(old: list[str], texts: dict[str, str]) -> Change:
    """The new values are the visitor's choice, so none of them is also forgotten."""
    return Change(texts, [name for name in old if name not in texts], refit=True)


def _preset(structure: Structure, source: str, plausible: tuple[float, float]) -> tuple[dict[str, str], list[str]]:
    model = structure.whole
    y = typical_response(model.family, *plausible) if structure.observed is None else structure.observed
    priors, notes = default_priors(model, source, y)
    if structure.observed is None and y is not None and priors != default_priors(model, source).priors:
        notes.append(f"{source} takes its scale from the response; your range stands in for that.")
    if len(own := [key for key in priors if key.startswith("b_")]) > MOST_OWN:
        priors["b"] = Normal(0, np.median([cast(Normal, priors.pop(key)).sigma for key in own]))
        notes.append(f"{source} scales each slope by its predictor; here they share the median scale.")
    return texts_of({key: _rounded(prior) for key, prior in priors.items()}), notes


def _rounded(prior: Prior) -> Prior:
    if not isinstance(prior, Law):
        return prior
    return type(prior)(*(rounded(prior.values[each.name], 3 if each.log else 6) for each in prior.parameters))


def paste_controls(form: Form, model: Regression) -> None:
    form.section("Paste priors", folded=True)
    hint = 'prior(normal(0, 1), class = b)\nsigma ~ exponential(1);\npm.Normal("Intercept", 0, 2)'
    text = form.text("paste", "Code from brms, Stan, PyMC and others", hint, then=lambda _: GUESS_AGAIN)
    if not text.strip():
        return
    with form.private(lasting=True):
        options = {ANY_LIBRARY: "Work it out"} | {name: name for name in LIBRARIES}
        library = form.choice("paste-library", "Written for", options, then=lambda _: GUESS_AGAIN)
        try:
            reading = form.cached(
                (text, library), lambda: read_model(text, None if library == ANY_LIBRARY else library)
            )
        except InputError as error:
            form.note("paste-fault", str(error))
            return
        pasted = _without_repeats(reading.priors)
        maybe_jags = "JAGS" in form.cached(
            (text, library, "libraries"), lambda: [reading.library] if reading.library else likely_libraries(text)
        )
        chosen = []
        for i, (name, law, _, _, role, _) in enumerate(pasted[:MOST_PASTED]):
            keys = _keys(model, name, role, law, maybe_jags)
            places = {",".join(keys): ", ".join(map(label_of, keys))[:40]} if keys else {}
            places |= {NOWHERE: "(leave out)"} | {kind: label_of(kind) for kind in model.roles.members}
            places.setdefault(form.state.texts.get(f"paste-to{i}", NOWHERE), "(leave out)")
            form.note(f"paste-prior{i}", f"{name[:24]} ~ {law_name(law)}")
            place = form.choice(f"paste-to{i}", "is for", places)
            if place != ",".join(keys):
                keys = [place] if place in model.roles.members else []
            chosen += [(key, law, len(keys)) for key in keys]
    for i, unread in enumerate(reading.unread[:5]):
        form.note(f"paste-unread{i}", str(unread))
    if more := max(len(pasted) - MOST_PASTED, 0) + max(len(reading.unread) - 5, 0):
        form.note("paste-more", f"{more} more are not shown, and will not be used.")

    def use() -> Change:
        """The narrower of two names wins, and a class's prior replaces those that its members had."""
        priors: dict[str, Prior] = {}
        for key, law, width in chosen:
            if width > min(other for each, _, other in chosen if each == key):
                continue
            if isinstance(law, LKJ) and model.roles.sizes:
                law = LKJ(law.eta, model.roles.sizes[0])
            if priors.setdefault(key, cast(Prior, law)) != law:
                raise InputError(f"Two priors are for “{label_of(key)}”: leave one out")
        replaced = [name for name in prior_names(form) if class_of(name.rpartition("-")[0]) in priors]
        return _replacing(replaced, texts_of({key: model.roles.checked(key, law) for key, law in priors.items()}))

    form.button("paste-use", "Use these priors", use, disabled=not chosen)


def _without_repeats(priors: Sequence[PastedPrior]) -> list[PastedPrior]:
    """A brms table repeats a class's prior for each of its members."""
    uniform = {
        whole.role
        for whole in priors
        if whole.name == whole.role and all(each.law == whole.law for each in priors if each.role == whole.role)
    }
    return [each for each in priors if each.role not in uniform or each.name == each.role]


def _keys(model: Regression, name: str, role: str, law: object, maybe_jags: bool) -> list[str]:
    """A guess at what a pasted prior is for. One whose name is of a parameter that the model lacks goes nowhere."""
    roles = model.roles
    usual = [kind for kind, names in USUAL_NAMES.items() if name.casefold() in names and not role]
    if maybe_jags and name.casefold() == "tau":  # there it is as a rule a precision, and often the residuals'
        usual = []
    guesses = [name, name.replace("beta_", "b_"), *usual, *["cor"] * isinstance(law, LKJ)]
    return next(filter(None, map(roles.keys_for, guesses)), [])
