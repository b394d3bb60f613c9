"""A fit, and what it implies, in plain words."""

from collections.abc import Sequence

from dashboard.kit.words import law_name, number, percent
from priors.derived.affine import Affine
from priors.elicitation.experts import Question
from priors.elicitation.feedback import INDISTINCT, Implication, disagreement, implications, rivals, worst_gap
from priors.elicitation.fits import Fit

from .question import amount, stated


def spread_of(fit: Fit) -> float:
    """What decides the digits of its values."""
    return fit.judgements[-1].value - fit.judgements[0].value


def formula_of(fit: Fit) -> str:
    """Such as 100 − Gamma(33.5, 0.483), cut."""
    law = fit.uncut
    text = law_name(law.base if isinstance(law, Affine) else law)
    if isinstance(law, Affine):
        if abs(law.scale) != 1:
            text = f"{number(abs(law.scale), 12)} × {text}"
        if law.scale < 0:
            text = f"{number(law.shift, 12)} − {text}"
        elif law.shift:
            text = f"{number(law.shift, 12)} + {text}"
    return text + (", cut" if fit.spills else "")


def check_back(question: Question, fit: Fit, implication: Implication) -> str:
    chance, value, above = implication
    place = f"{'above' if above else 'below'} {amount(question, value, spread_of(fit))}"
    return f"a {percent(chance)} chance that it is {place}"


def sentence_of(question: Question, fit: Fit) -> str:
    above, _ = implications(fit)
    return (
        f"With this {fit.title} curve, there is {check_back(question, fit, above)}. "
        "Is that right? If not, change an answer or the curve."
    )


def feedback_of(question: Question, fit: Fit, fits: Sequence[Fit]) -> list[str]:
    """`fits` is empty until the ranking is ready."""
    above, below = (check_back(question, fit, each) for each in implications(fit))
    return [
        f"There is {above}, and {below}. Would either surprise you that much?",
        _worst_miss(question, fit),
        _tails(question, fit, rivals(fit, fits)) if fits else "Comparing the other curves…",
    ]


def _worst_miss(question: Question, fit: Fit) -> str:
    judgement, fitted = worst_gap(fit)
    if abs(fitted - judgement.probability) < INDISTINCT:
        return "The curve meets every answer to within one chance in a hundred."
    return (
        f"The answers give a {percent(judgement.probability)} chance below {stated(question, judgement.value)}, and "
        f"the curve gives {percent(fitted)}. That is its largest miss."
    )


def _tails(question: Question, fit: Fit, others: list[Fit]) -> str:
    if not others:
        return "No other curve fits as well."
    chance, above, (short, low), (long, high) = disagreement([fit, *others])
    side = "above" if above else "below"
    near, far = (f"{side} {amount(question, value, spread_of(fit))}" for value in (low, high))
    count = "One other curve fits" if len(others) == 1 else f"{len(others)} other curves fit"
    tail = f"a {percent(chance)} chance"
    if near == far:
        return f"{count} as well, and all leave {tail} {near}."
    return f"{count} as well, but the {short.title} leaves {tail} {near}, and the {long.title} {far}."
