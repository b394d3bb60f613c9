"""One expert's answer: its questions in plain words, its controls, and what keeps it from being fitted."""

import math
from contextlib import nullcontext
from dataclasses import replace

from dashboard.kit.cards import Table
from dashboard.kit.cells import Slot
from dashboard.kit.form import Form
from dashboard.kit.stops import Stops, linear_stops
from dashboard.kit.words import number, percent, to_text
from priors.elicitation.experts import METHODS, Chips, Expert, Question
from priors.elicitation.families import FAMILIES, suitable
from priors.elicitation.judgements import Judgement, contradictions

from .chips import CHIPS, chips_control, counts_text, moved_note
from .question import heading_of, in_per_cent, is_example, method_texts, stated

BEST = "best"
THIRDS = {1 / 3: "t1", 2 / 3: "t2"}
EXAMPLE_VALUES = {0.05: 15.0, 0.25: 25.0, 1 / 3: 27.0, 0.5: 30.0, 2 / 3: 36.0, 0.75: 40.0, 0.95: 60.0}
LEAST_COLUMNS = 3  # with chips in them, which give two different chances
PROMPT = "Answer each question with a number. There is no right answer: it is your own uncertainty that counts."
CHIP_PROMPT = "Place about twenty chips, over three columns or more. The likelier a range, the more chips it gets."


def answer_controls(form: Form, question: Question, alone: bool, hidden: bool = False) -> Expert:
    """An expert who works `alone` gets no example and no slider, since either would anchor them.

    The values show only where a card has their slots. While the answer is `hidden`, so is the menu of curves.
    """
    quantiles: tuple[Judgement, ...] = ()
    chips = None
    with form.in_table():
        if question.method == "roulette":
            chips = chips_control(form, question, example=is_example(question) and not alone)
        else:
            quantiles = _quantiles(form, question, alone, () if alone or hidden else _stops(question))
    if chips and not hidden:
        moved_note(form, question, chips)
    expert = Expert("", quantiles, chips)
    chances = len(question.asked) or LEAST_COLUMNS + 1
    if chips and not obstacles(question, expert):
        chances = len({judgement.probability for judgement in expert.judgements})
    with form.in_table() if hidden else nullcontext():
        return replace(expert, family=family_control(form, "family", "Curve", {BEST: "Best fit"}, question, chances))


def family_control(form: Form, name: str, label: str, first: dict[str, str], question: Question, chances: int) -> str:
    """Empty for the `first` option. A choice that has ceased to suit stays in the menu, and is passed over."""
    titles = {family.name: family.title for family in suitable(question.lower, question.upper, chances)}
    options = first | titles
    if (held := form.state.texts.get(name, "")) in FAMILIES and held not in titles:
        options[held] = f"{FAMILIES[held].title} (does not suit)"
    chosen = form.choice(name, label, options)
    return chosen if chosen in titles else ""


def answer_texts(question: Question, expert: Expert) -> dict[str, str]:
    """The values of the method and the answer. The method is the question's, if it has room for this answer."""
    given = dict(expert.quantiles)
    if expert.chips:
        counts, low, high = expert.chips
        if question.method != "roulette" or (question.bins, question.grid) != (len(counts), (low, high)):
            question = replace(question, method="roulette", bins=len(counts), grid_low=low, grid_high=high)
    elif not given.keys() <= set(question.asked):
        method = next((method for method, chances in METHODS.items() if given.keys() == set(chances)), "quantiles")
        question = replace(question, method=method, chances=tuple(sorted(given)))
    texts = method_texts(question)
    if question.method == "roulette":
        texts[CHIPS] = counts_text(expert.chips) if expert.chips else ""
    texts |= {_name(chance): to_text(given[chance]) if chance in given else "" for chance in question.asked}
    return texts | {"family": expert.family or BEST}


def answer_card(question: Question) -> Table:
    names = [CHIPS] if question.method == "roulette" else map(_name, _in_asking_order(question))
    return Table(heading_of(question), [], [[Slot(name)] for name in names])


def unanswered(question: Question, expert: Expert) -> list[str]:
    """No curve is shown until every question is answered, since it would anchor the rest."""
    if question.method == "roulette" or len(expert.quantiles) == len(question.asked):
        return []
    return [*contradictions(expert.quantiles, question.lower, question.upper), PROMPT]


def obstacles(question: Question, expert: Expert) -> list[str]:
    """Sentences that say why there can be no fit yet."""
    if expert.chips:
        return _chip_obstacles(question, expert.chips)
    if question.method == "roulette" and not expert.quantiles:
        return ["Say where the grid starts and ends."]
    if faults := contradictions(expert.quantiles, question.lower, question.upper):
        return faults
    if not expert.quantiles or not suitable(question.lower, question.upper, len(expert.quantiles)):
        return ["A curve needs answers for two chances at least."]
    return []


def said(expert: Expert) -> str:
    """The answer in one line."""
    if expert.chips:
        counts, low, high = expert.chips
        return f"chips {' '.join(map(str, counts))}, from {number(low, 15)} to {number(high, 15)}"
    return ", ".join(f"{percent(chance)} below {number(value, 15)}" for chance, value in expert.quantiles)


def _chip_obstacles(question: Question, chips: Chips) -> list[str]:
    counts, low, high = chips
    if not question.lower <= low < high <= question.upper:
        return ["The grid must start below where it ends, and lie within the possible values."]
    if question.method == "roulette" and len(counts) > question.bins:
        return [f"There are chips in column {len(counts)}, but only {question.bins} columns. Add some, or start again."]
    if sum(map(bool, counts)) < LEAST_COLUMNS:
        return [CHIP_PROMPT]
    return []


def _quantiles(form: Form, question: Question, alone: bool, stops: Stops) -> tuple[Judgement, ...]:
    texts = form.state.texts
    untouched = all(texts.get(_name(p), to_text(value)) == to_text(value) for p, value in EXAMPLE_VALUES.items())
    examples = EXAMPLE_VALUES if is_example(question) and untouched and not alone else {}
    given: dict[float, float] = {}
    for chance in _in_asking_order(question):
        label = _wording(question, chance, given.get(0.5))
        value = form.optional(_name(chance), label, examples.get(chance), question.unit, stops, question.unit)
        if value is not None:
            given[chance] = value
    return tuple(sorted(Judgement(*pair) for pair in given.items()))


def _stops(question: Question) -> Stops:
    return linear_stops(question.lower, question.upper) if math.isfinite(question.upper - question.lower) else ()


def _name(chance: float) -> str:
    return THIRDS.get(chance) or f"q{in_per_cent(chance)}"


def _in_asking_order(question: Question) -> list[float]:
    """Quarters are found by halving each half. Elsewhere the middle comes last, so that it anchors nothing."""
    first = question.method == "quartiles"
    return sorted(question.asked, key=lambda chance: ((chance == 0.5) != first, chance))


def _wording(question: Question, chance: float, median: float | None) -> str:
    if chance == 0.5:
        return "What value is it just as likely to be above as below?"
    if question.method == "quartiles":
        side = "below" if chance < 0.5 else "above"
        middle = "that" if median is None else stated(question, median)
        return f"Suppose you learn that it is {side} {middle}. What value is it now as likely to be above as below?"
    if question.method == "tertiles" and chance < 0.5:
        return "Think of a low, a middle and a high range, all equally likely. Where does the low one end?"
    if question.method == "tertiles":
        return "And where does the high one begin?"
    side, tail = ("below", chance) if chance < 0.5 else ("above", 1 - chance)
    return f"What value has only a {percent(tail)} chance that the truth is {side} it?"
