"""The chosen prior, on its way to the other pages and into code."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dashboard.controls.common import code_card
from dashboard.controls.onward import LOOK, UPDATE, look_texts, update_texts
from dashboard.controls.prior import LONGEST_WRITTEN, law_texts
from dashboard.kit.cards import Code
from dashboard.kit.form import Form
from dashboard.kit.words import to_text
from priors.derived.affine import Affine
from priors.derived.mixture import Mixture
from priors.elicitation.experts import Question
from priors.scalar import Scalar
from priors.snippets import LIBRARIES, snippet

from .answer import family_control
from .group import LEVELS, Pool
from .ranking import job_in_hand
from .wording import formula_of

NAME = "theta"
#: The most characters that a weight, and a change from per cent to a share, add to an expert's law as text.
TEXT_PER_MEMBER = 80


class Prior(NamedTuple):
    law: Scalar
    #: For the record.
    words: str
    #: Fits what goes to the other pages, where `law` is too long to be written in a link.
    stand_in: Callable[[], Scalar] | None = None


class Lagging:
    """A job that holds the law whose code is on show. Writing code waits until the controls rest."""

    def __init__(self, wanted: Scalar, shown: Scalar | None) -> None:
        self._wanted = wanted
        self.law = shown or wanted
        self.done = int(shown is None)

    def step(self) -> None:
        self.law = self._wanted
        self.done = 1


def pooled_prior(form: Form, question: Question, pooled: Pool) -> Prior:
    family = family_control(form, "pool", "Prior", {"itself": "The pool itself"}, question, len(LEVELS))
    if family:
        fit = form.cached((pooled, family), lambda: pooled.closest(family))
        return Prior(fit.law, f"One curve, fitted to the pool's quantiles: {formula_of(fit)}.")
    words = "The linear pool: the weighted average of the experts' curves."
    if sum(member.text_length + TEXT_PER_MEMBER for member in pooled.members) <= LONGEST_WRITTEN:
        return Prior(pooled.law, words)
    return Prior(pooled.law, words, lambda: pooled.closest("").law)


def onward_controls(form: Form, question: Question, prior: Prior) -> dict[str, Code]:
    def link(name: str, label: str, page: str, texts: Callable[[Scalar], dict[str, str]]) -> None:
        form.link(name, label, page, lambda _: texts(prior.stand_in() if prior.stand_in else prior.law))

    form.section("Take it away", aside=True)
    link("to-laws", LOOK, "laws", look_texts)
    link("to-update", UPDATE, "update", partial(_for_update, question))
    link("to-model", "As an intercept", "model", partial(_for_model, question, "Intercept"))
    link("to-slope", "As a slope", "model", partial(_for_model, question, "b"))
    if prior.stand_in:
        form.note(
            "stand-in", "The pool is too long for a link, so those take one curve fitted to it. The code has it all."
        )
    return code_card(form, _at_rest(form, prior.law), NAME, title="prior")


def code_of(law: Scalar) -> Code:
    return Code("This prior in your model", {library: snippet(law, library, NAME) for library in LIBRARIES})


def _at_rest(form: Form, law: Scalar) -> Scalar:
    before = job_in_hand(form, "code")
    shown = before.law if isinstance(before, Lagging) else None
    return form.job("code", law, lambda: Lagging(law, shown), goal=1).law


def _for_model(question: Question, role: str, law: Scalar) -> dict[str, str]:
    """The quantity is on its own scale, so the model is Gaussian. As an intercept, it also says what is plausible."""
    sent = {"family": "gaussian"} | law_texts(law, f"{role}-")
    if role == "Intercept":
        sent |= {"from": to_text(question.lower), "to": to_text(question.upper)}
    return sent


def _for_update(question: Question, law: Scalar) -> dict[str, str]:
    """A share meets successes in trials, and anything else an estimate."""
    in_percent = question.unit == "%" and question.lower >= 0 and question.upper <= 100
    return update_texts(_as_share(law) if in_percent else law, if_positive="normal")


def _as_share(law: Scalar) -> Scalar:
    """Of a percentage. A mixture stays one, since it is updated part by part."""
    if isinstance(law, Mixture):
        return Mixture([_as_share(part) for part in law.laws], law.weights)
    if isinstance(law, Affine) and (law.shift, law.scale) == (0, 100):
        return law.base
    return Affine(law, 0, 0.01)
