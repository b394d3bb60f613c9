"""Buttons that take a prior to another page in one click. Each sets only that prior's controls there."""

from collections.abc import Callable, Mapping
from functools import partial

from dashboard.kit.form import Form
from priors.distribution import Distribution
from priors.regression.roles import class_of
from priors.scalar import Scalar
from priors.snippets.brms import ROLES

from .prior import law_texts

#: On `posterior`, the controls that say what each added prior is. One is on show while its control has a value.
ADDED = tuple(f"prior{n}" for n in range(1, 6))
ORIGIN = "origin"
LOOK, UPDATE = "Look at it", "Update it"


def onward_links(form: Form, law: Distribution | Scalar, here: str) -> None:
    """To the pages that can use this law, other than the one named `here`."""
    if not isinstance(law, Scalar) or law.discrete:
        return
    form.section("Take it away", aside=True)
    with form.private():  # it may be named after a column of the visitor's table
        origin = form.read(ORIGIN, "", str) if form.state.texts.get(ORIGIN) else ""
    ways: dict[str, tuple[str, Callable[[Scalar, Mapping[str, str]], dict[str, str]]]] = {
        "laws": (LOOK, _as_it_is),
        "update": (UPDATE, _for_update),
        "model": ("Back to the model" if origin else "In a model", partial(_for_model, origin)),
    }
    if law.support[0] >= 0 and law.support[1] > 1:
        ways["posterior"] = "In a meta-analysis", _for_posterior
    for page, (label, texts) in ways.items():
        if page != here:
            form.link(f"to-{page}", label, page, partial(texts, law))


def look_texts(law: Scalar, origin: str = "") -> dict[str, str]:
    """For `laws`. `origin` is the key of the model's prior that this is, to which it can then go back."""
    role = class_of(origin)
    return law_texts(law) | {ORIGIN: origin} | ({"role": role} if role in ROLES else {})


def update_texts(law: Scalar, if_positive: str) -> dict[str, str]:
    """With the kind of data that suits the law. One that is positive and passes 1 could meet either of two."""
    low, high = law.support
    return {"data": "normal" if low < 0 else "binomial" if high <= 1 else if_positive} | law_texts(law)


def _as_it_is(law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    return look_texts(law)


def _for_update(law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    return update_texts(law, if_positive="poisson")


def _for_model(origin: str, law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    """Where it came from, or else in the first role of the model there that suits it."""
    roles = (origin, "sd", "sigma", "b") if law.support[0] >= 0 else (origin, "b")
    return law_texts(law, next((f"{role}-" for role in roles if f"{role}-law" in there), "Intercept-"))


def _for_posterior(law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    key = next((key for key in ADDED if key not in there), ADDED[-1])
    return {key: "tau", "focus": key} | law_texts(law, f"{key}-")
