"""The controls that say what is asked and how, and the words for its values."""

import math

from dashboard.kit.fields import PER_CENT, FieldError
from dashboard.kit.form import Form, refit
from dashboard.kit.stops import linear_stops
from dashboard.kit.words import number, rounded, to_text
from priors.elicitation.experts import Question
from priors.parameters import EXTENDED_REAL

EXAMPLE = Question("the mean pain score", "points", 0, 100)
METHOD_LABELS = {
    "quartiles": "Halves and quarters",
    "tertiles": "Thirds",
    "quantiles": "Chances that I list",
    "roulette": "Chips on a grid",
}
MOST_CHANCES, MOST_BINS = 30, 20
#: The controls that say which quantity it is. Answers can be pooled only if they agree in these.
SUBJECT = ("quantity", "unit", "lower", "upper")


def question_controls(form: Form) -> Question:
    quantity = form.line("quantity", "Quantity", EXAMPLE.quantity, str.strip, "such as: the share who respond")
    unit = form.line("unit", "Unit", EXAMPLE.unit, str.strip, "such as: days")
    lower = form.optional("lower", "It cannot be below", EXAMPLE.lower, unit, hint="no limit", domain=EXTENDED_REAL)
    upper = form.optional("upper", "It cannot be above", EXAMPLE.upper, unit, hint="no limit", domain=EXTENDED_REAL)
    lower = -math.inf if lower is None else lower
    upper = math.inf if upper is None else upper
    if lower >= upper:
        raise FieldError("upper", "The lowest possible value must be below the highest")
    method = form.choice("method", "Ask for", METHOD_LABELS, then=refit)
    if method == "quantiles":
        return Question(quantity, unit, lower, upper, method, _chances(form))
    if method == "roulette":
        bins = form.whole("bins", "Columns", EXAMPLE.bins, linear_stops(3, MOST_BINS, 1), 3, MOST_BINS)
        low = form.optional("from", "The grid starts at", None, unit, hint=_hint(lower))
        high = form.optional("to", "The grid ends at", None, unit, hint=_hint(upper))
        return Question(quantity, unit, lower, upper, method, bins=bins, grid_low=low, grid_high=high)
    return Question(quantity, unit, lower, upper, method)


def question_texts(question: Question) -> dict[str, str]:
    """The values that make `question_controls` return it."""
    subject = question.quantity, question.unit, blank_or(question.lower), blank_or(question.upper)
    return dict(zip(SUBJECT, subject, strict=True)) | method_texts(question)


def method_texts(question: Question) -> dict[str, str]:
    texts = {"method": question.method}
    if question.method == "quantiles":
        texts["chances"] = " ".join(map(in_per_cent, question.chances))
    if question.method == "roulette":
        texts |= {"bins": str(question.bins), "from": blank_or(question.grid_low), "to": blank_or(question.grid_high)}
    return texts


def subject_of(question: Question) -> tuple[str, str, float, float]:
    return question.quantity.casefold(), question.unit, question.lower, question.upper


def is_example(question: Question) -> bool:
    return subject_of(question) == subject_of(EXAMPLE)


def blank_or(value: float | None) -> str:
    return "" if value is None or math.isinf(value) else to_text(value)


def in_per_cent(chance: float) -> str:
    return to_text(rounded(100 * chance, 12))


def figures(bounds: tuple[float, float], value: float, beside: float) -> str:
    """With the digits that a spread of `beside` calls for, and enough to differ from each bound."""
    gaps = (10 * abs(value - bound) for bound in bounds if bound != value)
    return number(value, 3, min(beside, *gaps))


def amount(question: Question, value: float, beside: float) -> str:
    """Its `figures`, with its unit."""
    return _with_unit(question, figures((question.lower, question.upper), value, beside))


def _with_unit(question: Question, text: str) -> str:
    return f"{text}{'' if question.unit in ('', '%') else ' '}{question.unit}"


def stated(question: Question, value: float) -> str:
    """With every digit that was typed."""
    return _with_unit(question, number(value, 15))


def name_of(question: Question) -> str:
    return question.quantity or "the quantity"


def heading_of(question: Question) -> str:
    """Such as: The length of stay (at least 0 days)."""
    name = name_of(question)
    lower, upper = math.isfinite(question.lower), math.isfinite(question.upper)
    limits = question.unit
    if lower and upper:
        limits = f"{number(question.lower, 15)} to {stated(question, question.upper)}"
    elif lower or upper:
        limits = (
            f"at least {stated(question, question.lower)}" if lower else f"at most {stated(question, question.upper)}"
        )
    return name[0].upper() + name[1:] + (f" ({limits})" if limits else "")


def _chances(form: Form) -> tuple[float, ...]:
    default = " ".join(map(in_per_cent, EXAMPLE.chances))
    listed = form.numbers("chances", "Chances, in %", PER_CENT, "such as: 5 50 95", default)
    if len(listed) > MOST_CHANCES:
        raise FieldError("chances", f"List at most {MOST_CHANCES} chances")
    if listed and max(listed) < 1:
        raise FieldError("chances", "Give the chances in per cent, such as 5 50 95")
    return tuple(sorted({rounded(each / 100, 12) for each in listed}))


def _hint(bound: float) -> str:
    return blank_or(bound) or "needed"
