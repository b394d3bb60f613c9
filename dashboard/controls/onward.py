"""Buttons that take a prior to another page in one click. Each sets only that prior's controls there."""

from collections.abc import Mapping
from functools import partial

from dashboard.kit.form import Form
from priors.distribution import Distribution
from priors.scalar import Scalar

from .prior import law_texts

#: On `posterior`, the controls that say what each added prior is. One is on show while its control has a value.
ADDED = tuple(f"prior{n}" for n in range(1, 6))
LOOK, UPDATE = "Look at it", "Update it"


def onward_links(form: Form, law: Distribution | Scalar, here: str) -> None:
    """To the pages that can use this law, other than the one named `here`."""
    if not isinstance(law, Scalar) or law.discrete:
        return
    form.section("Take it away", aside=True)
    ways = {
        "laws": (LOOK, _as_it_is),
        "update": (UPDATE, _for_update),
        "model": ("In a model", _for_model),
    }
    if law.support[0] >= 0 and law.support[1] > 1:
        ways["posterior"] = "In a meta-analysis", _for_posterior
    for page, (label, texts) in ways.items():
        if page != here:
            form.link(f"to-{page}", label, page, partial(texts, law))


def update_texts(law: Scalar, if_positive: str) -> dict[str, str]:
    """With the kind of data that suits the law. One that is positive and passes 1 could meet either of two."""
    low, high = law.support
    return {"data": "normal" if low < 0 else "binomial" if high <= 1 else if_positive} | law_texts(law)


def _as_it_is(law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    return law_texts(law)


def _for_update(law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    return update_texts(law, if_positive="poisson")


def _for_model(law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    """In the first role of the model there that suits it."""
    roles = ("sd", "sigma", "b") if law.support[0] >= 0 else ("b",)
    return law_texts(law, next((f"{role}-" for role in roles if f"{role}-law" in there), "Intercept-"))


def _for_posterior(law: Scalar, there: Mapping[str, str]) -> dict[str, str]:
    key = next((key for key in ADDED if key not in there), ADDED[-1])
    return {key: "tau", "focus": key} | law_texts(law, f"{key}-")
