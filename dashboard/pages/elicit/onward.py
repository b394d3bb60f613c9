"""The chosen prior, on its way to the other pages and into code."""

from typing import NamedTuple

from dashboard.controls.common import code_card
from dashboard.controls.prior import LONGEST_WRITTEN, law_texts
from dashboard.kit.cards import Code
from dashboard.kit.form import Form
from dashboard.kit.words import to_text
from priors.derived.affine import Affine
from priors.elicitation.experts import Question
from priors.scalar import Scalar
from priors.snippets import LIBRARIES, snippet

from .answer import family_control
from .group import LEVELS, Pool
from .ranking import job_in_hand
from .wording import formula_of

NAME = "theta"


class Prior(NamedTuple):
    law: Scalar
    #: For the record.
    words: str
    #: What goes to the other pages, where `law` is too long to be written in a link.
    stand_in: Scalar | None = None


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
    if form.cached((pooled, "fits a link"), lambda: len(law_texts(pooled.law)["text"]) <= LONGEST_WRITTEN):
        return Prior(pooled.law, words)
    return Prior(pooled.law, words, form.cached((pooled, ""), lambda: pooled.closest("")).law)


def onward_controls(form: Form, question: Question, prior: Prior) -> dict[str, Code]:
    law = prior.stand_in or prior.law
    texts = form.cached(("texts", law), lambda: law_texts(law))
    form.section("Take it away", aside=True)
    form.link("to-laws", "Look at it", "laws", texts)
    form.link("to-update", "Update it", "update", _for_update(question, law, texts))
    for name, label, role in (("to-model", "As an intercept", "Intercept"), ("to-slope", "As a slope", "b")):
        form.link(name, label, "model", _for_model(question, role, texts))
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


def _for_model(question: Question, role: str, texts: dict[str, str]) -> dict[str, str]:
    """The quantity is on its own scale, so the model is Gaussian. As an intercept, it also says what is plausible."""
    sent = {"family": "gaussian"} | {f"{role}-{name}": text for name, text in texts.items()}
    if role == "Intercept":
        sent |= {"from": to_text(question.lower), "to": to_text(question.upper)}
    return sent


def _for_update(question: Question, law: Scalar, texts: dict[str, str]) -> dict[str, str]:
    """A share meets successes in trials, and anything else an estimate."""
    if question.unit == "%" and question.lower >= 0 and question.upper <= 100:
        stretched = isinstance(law, Affine) and (law.shift, law.scale) == (0, 100)
        share = law.base if isinstance(law, Affine) and stretched else Affine(law, 0, 0.01)
        return {"data": "binomial"} | law_texts(share)
    return {"data": "binomial" if question.lower >= 0 and question.upper <= 1 else "normal"} | texts
